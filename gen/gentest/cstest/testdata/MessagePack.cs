// A stand-in for the part of MessagePack-CSharp that generated code uses: the attributes,
// and a slow serializer that obeys them by reflection. Like the library, it prefers the
// constructor with the most parameters unless one is marked.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;

namespace MessagePack;

[AttributeUsage(AttributeTargets.Class | AttributeTargets.Struct)]
public class MessagePackObjectAttribute(bool keyAsPropertyName = false) : Attribute
{
    public bool KeyAsPropertyName => keyAsPropertyName;
}

[AttributeUsage(AttributeTargets.Constructor)]
public class SerializationConstructorAttribute : Attribute;

[AttributeUsage(AttributeTargets.Property)]
public class IgnoreMemberAttribute : Attribute;

[AttributeUsage(AttributeTargets.Property)]
public class KeyAttribute : Attribute
{
    public KeyAttribute(int key) => IntKey = key;
    public KeyAttribute(string key) => StringKey = key;

    public int? IntKey { get; }
    public string StringKey { get; }
}

[AttributeUsage(AttributeTargets.Interface, AllowMultiple = true)]
public class UnionAttribute(int key, Type subType) : Attribute
{
    public int Key => key;
    public Type SubType => subType;
}

public class MessagePackSerializationException(string message) : Exception(message);

public enum MessagePackCompression { None, Lz4Block, Lz4BlockArray }

public class MessagePackSecurity
{
    public static readonly MessagePackSecurity UntrustedData = new();

    public MessagePackSecurity WithMaximumObjectGraphDepth(int depth) => this;
}

// No option changes what the stand-in does: it never compresses.
public class MessagePackSerializerOptions
{
    public static MessagePackSerializerOptions Standard { get; } = new();

    public MessagePackSerializerOptions WithSecurity(MessagePackSecurity security) => this;
    public MessagePackSerializerOptions WithCompression(MessagePackCompression compression) => this;
}

public static class MessagePackSerializer
{
    public static byte[] Serialize<T>(T value, MessagePackSerializerOptions options = null)
    {
        var output = new List<byte>();
        Write(output, value, typeof(T));
        return output.ToArray();
    }

    public static T Deserialize<T>(ReadOnlyMemory<byte> bytes, MessagePackSerializerOptions options = null)
    {
        try
        {
            return (T)Build(typeof(T), Parse(new BinaryReader(new MemoryStream(bytes.ToArray()))));
        }
        catch (Exception e) when (e is not MessagePackSerializationException)
        {
            throw new MessagePackSerializationException(e.ToString());
        }
    }

    static Dictionary<object, PropertyInfo> Keys(Type type) =>
        type.GetCustomAttribute<MessagePackObjectAttribute>() == null
            ? throw new InvalidOperationException($"{type} is not a [MessagePackObject]")
            : type.GetProperties().Where(p => p.GetCustomAttribute<IgnoreMemberAttribute>() == null)
                .ToDictionary(p => (object)p.GetCustomAttribute<KeyAttribute>().IntKey ?? p.GetCustomAttribute<KeyAttribute>().StringKey);

    static bool HasNames(Type type) =>
        type.GetCustomAttribute<MessagePackObjectAttribute>().KeyAsPropertyName || Keys(type).Keys.Any(key => key is string);

    static Type ItemType(Type list) => list.GetElementType() ?? list.GenericTypeArguments[0];

    static void Write(List<byte> output, object value, Type declared = null)
    {
        void Put(int code, int size = 0, ulong bits = 0)
        {
            output.Add((byte)code);
            output.AddRange(BitConverter.GetBytes(bits).Take(size).Reverse());
        }

        void Length(int n, int fix, int fixMax, int code8, int code16)
        {
            if (n <= fixMax) Put(fix + n);
            else if (n <= 0xFF && code8 != 0) Put(code8, 1, (ulong)n);
            else if (n <= 0xFFFF) Put(code16, 2, (ulong)n);
            else Put(code16 + 1, 4, (ulong)n);
        }

        switch (value)
        {
            case null: Put(0xC0); break;
            case not null when declared is { IsInterface: true }:
                Put(0x92);
                Write(output, declared.GetCustomAttributes<UnionAttribute>().Single(u => u.SubType == value.GetType()).Key);
                Write(output, value);
                break;
            case Guid id: Write(output, id.ToString()); break;
            case DateTime time:
                long seconds = time.Ticks / TimeSpan.TicksPerSecond - DateTime.UnixEpoch.Ticks / TimeSpan.TicksPerSecond;
                ulong nanos = (ulong)(time.Ticks % TimeSpan.TicksPerSecond * 100);
                int size = seconds >> 34 != 0 ? 12 : nanos == 0 && seconds >> 32 == 0 ? 4 : 8;
                Put(size == 12 ? 0xC7 : 0xD5 + size / 4, size / 12, 12);
                Put(0xFF, size == 8 ? 8 : 4, size == 12 ? nanos : nanos << 34 | (ulong)seconds);
                if (size == 12) output.AddRange(BitConverter.GetBytes(seconds).Reverse());
                break;
            case bool b: Put(b ? 0xC3 : 0xC2); break;
            case float f: Put(0xCA, 4, BitConverter.SingleToUInt32Bits(f)); break;
            case double d: Put(0xCB, 8, BitConverter.DoubleToUInt64Bits(d)); break;
            case string s:
                Length(Encoding.UTF8.GetByteCount(s), 0xA0, 31, 0xD9, 0xDA);
                output.AddRange(Encoding.UTF8.GetBytes(s));
                break;
            case byte[] bytes when value.GetType() == typeof(byte[]):
                Length(bytes.Length, 0, -1, 0xC4, 0xC5);
                output.AddRange(bytes);
                break;
            case IList list:
                Length(list.Count, 0x90, 15, 0, 0xDC);
                foreach (object item in list) Write(output, item, ItemType(list.GetType()));
                break;
            case IDictionary map:
                Length(map.Count, 0x80, 15, 0, 0xDE);
                foreach (DictionaryEntry entry in map)
                {
                    Write(output, entry.Key);
                    Write(output, entry.Value, map.GetType().GenericTypeArguments[1]);
                }
                break;
            case IConvertible number:
                var n = (Int128)number.ToDecimal(null);
                int log = Enumerable.Range(0, 4).First(i => (n < 0 ? ~n << 1 : n) >> (8 << i) == 0);
                if (n >= -32 && n < 128) Put((byte)n);
                else Put((n < 0 ? 0xD0 : 0xCC) + log, 1 << log, (ulong)n);
                break;
            case not null when HasNames(value.GetType()):
                Length(Keys(value.GetType()).Count, 0x80, 15, 0, 0xDE);
                foreach (var (name, property) in Keys(value.GetType()))
                {
                    Write(output, name);
                    Write(output, property.GetValue(value), property.PropertyType);
                }
                break;
            default:
                var keys = Keys(value.GetType());
                int count = keys.Keys.Cast<int>().DefaultIfEmpty(-1).Max() + 1;
                Length(count, 0x90, 15, 0, 0xDC);
                for (int i = 0; i < count; i++) Write(output, keys.GetValueOrDefault(i)?.GetValue(value), keys.GetValueOrDefault(i)?.PropertyType);
                break;
        }
    }

    // Gives null, a bool, a decimal for any integer, a float, a double, a string, bytes, an array or pairs.
    static object Parse(BinaryReader input)
    {
        ulong Word(int size) => input.ReadBytes(size).Aggregate(0UL, (word, b) => word << 8 | b);
        object[] Items(ulong n) => Enumerable.Range(0, (int)n).Select(_ => Parse(input)).ToArray();
        string Text(ulong n) => Encoding.UTF8.GetString(input.ReadBytes((int)n));

        int code = input.ReadByte();
        return code switch
        {
            < 0x80 or >= 0xE0 => (decimal)(sbyte)code,
            < 0x90 => Items((ulong)(code - 0x80) * 2).Chunk(2).ToList(),
            < 0xA0 => Items((ulong)(code - 0x90)),
            < 0xC0 => Text((ulong)(code - 0xA0)),
            < 0xC2 => null,
            < 0xC4 => code == 0xC3,
            < 0xC7 => input.ReadBytes((int)Word(1 << code - 0xC4)),
            < 0xCA => input.ReadBytes((int)Word(1 << code - 0xC7) + 1),
            0xCA => BitConverter.UInt32BitsToSingle((uint)Word(4)),
            0xCB => BitConverter.UInt64BitsToDouble(Word(8)),
            < 0xD0 => (decimal)Word(1 << code - 0xCC),
            < 0xD4 => (decimal)((long)(Word(1 << code - 0xD0) << 64 - (8 << code - 0xD0)) >> 64 - (8 << code - 0xD0)),
            < 0xD9 => input.ReadBytes((1 << code - 0xD4) + 1),
            < 0xDC => Text(Word(1 << code - 0xD9)),
            < 0xDE => Items(Word(2 << code - 0xDC)),
            _ => Items(Word(2 << code - 0xDE) * 2).Chunk(2).ToList(),
        };
    }

    static object Build(Type type, object parsed)
    {
        type = Nullable.GetUnderlyingType(type) ?? type;
        switch (parsed)
        {
            case not null when type == typeof(object):
                return parsed;
            case string text when type == typeof(Guid):
                return new Guid(text);
            case byte[] extension when type == typeof(DateTime):
                var number = extension.Skip(1).Aggregate(UInt128.Zero, (word, b) => word << 8 | b);
                int secondBits = extension.Length == 13 ? 64 : 34;
                long seconds = (long)(number & (UInt128.One << secondBits) - 1);
                return DateTime.UnixEpoch.AddTicks(seconds * TimeSpan.TicksPerSecond + (long)(number >> secondBits) / 100);
            case object[] pair when type.IsInterface:
                var union = type.GetCustomAttributes<UnionAttribute>().SingleOrDefault(u => u.Key == (decimal)pair[0]);
                return union == null ? null : Build(union.SubType, pair[1]);
            case object[] items when type.IsArray:
                var array = Array.CreateInstance(ItemType(type), items.Length);
                for (int i = 0; i < items.Length; i++) array.SetValue(Build(ItemType(type), items[i]), i);
                return array;
            case List<object[]> entries when !type.IsGenericType:
                object named = Activator.CreateInstance(type);
                foreach (object[] entry in entries)
                {
                    if (Keys(type).TryGetValue(entry[0] ?? "", out var member)) member.SetValue(named, Build(member.PropertyType, entry[1]));
                }
                return named;
            case null or string or byte[]:
                return parsed;
            case IConvertible:
                return type.IsEnum ? Enum.ToObject(type, Convert.ChangeType(parsed, type.GetEnumUnderlyingType())) : Convert.ChangeType(parsed, type);
            case object[] items when type.IsGenericType:
                var list = (IList)Activator.CreateInstance(type);
                foreach (object item in items) list.Add(Build(type.GenericTypeArguments[0], item));
                return list;
            case object[] members:
                var constructor = type.GetConstructors()
                    .MaxBy(c => c.GetCustomAttribute<SerializationConstructorAttribute>() == null ? c.GetParameters().Length : int.MaxValue);
                object record = constructor?.Invoke(new object[constructor.GetParameters().Length]) ?? Activator.CreateInstance(type);
                foreach (var (index, property) in Keys(type))
                {
                    int key = (int)index;
                    if (key < members.Length) property.SetValue(record, Build(property.PropertyType, members[key]));
                    else if (key < constructor?.GetParameters().Length) property.SetValue(record, null);
                }
                return record;
            default:
                var map = (IDictionary)Activator.CreateInstance(type);
                foreach (object[] pair in (List<object[]>)parsed)
                {
                    map.Add(Build(type.GenericTypeArguments[0], pair[0]), Build(type.GenericTypeArguments[1], pair[1]));
                }
                return map;
        }
    }
}
