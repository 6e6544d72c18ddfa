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
public class MessagePackObjectAttribute : Attribute;

[AttributeUsage(AttributeTargets.Constructor)]
public class SerializationConstructorAttribute : Attribute;

[AttributeUsage(AttributeTargets.Property)]
public class IgnoreMemberAttribute : Attribute;

[AttributeUsage(AttributeTargets.Property)]
public class KeyAttribute(int key) : Attribute
{
    public int? IntKey => key;
}

[AttributeUsage(AttributeTargets.Interface, AllowMultiple = true)]
public class UnionAttribute(int key, Type subType) : Attribute
{
    public int Key => key;
    public Type SubType => subType;
}

public class MessagePackSerializerOptions;

public static class MessagePackSerializer
{
    public static byte[] Serialize<T>(T value, MessagePackSerializerOptions options = null)
    {
        var output = new List<byte> { 0x92 };
        Write(output, typeof(T).GetCustomAttributes<UnionAttribute>().Single(u => u.SubType == value.GetType()).Key);
        Write(output, value);
        return output.ToArray();
    }

    public static T Deserialize<T>(byte[] bytes, MessagePackSerializerOptions options = null)
    {
        if (Parse(new BinaryReader(new MemoryStream(bytes))) is not object[] envelope)
        {
            return default;
        }
        var union = typeof(T).GetCustomAttributes<UnionAttribute>().SingleOrDefault(u => u.Key == (decimal)envelope[0]);
        return union == null ? default : (T)Build(union.SubType, envelope[1]);
    }

    static Dictionary<int, PropertyInfo> Keys(Type type) =>
        type.GetCustomAttribute<MessagePackObjectAttribute>() == null
            ? throw new InvalidOperationException($"{type} is not a [MessagePackObject]")
            : type.GetProperties().Where(p => p.GetCustomAttribute<IgnoreMemberAttribute>() == null)
                .ToDictionary(p => p.GetCustomAttribute<KeyAttribute>().IntKey.Value);

    static void Write(List<byte> output, object value)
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
            case bool b: Put(b ? 0xC3 : 0xC2); break;
            case float f: Put(0xCA, 4, BitConverter.SingleToUInt32Bits(f)); break;
            case double d: Put(0xCB, 8, BitConverter.DoubleToUInt64Bits(d)); break;
            case string s:
                Length(Encoding.UTF8.GetByteCount(s), 0xA0, 31, 0xD9, 0xDA);
                output.AddRange(Encoding.UTF8.GetBytes(s));
                break;
            case byte[] bytes:
                Length(bytes.Length, 0, -1, 0xC4, 0xC5);
                output.AddRange(bytes);
                break;
            case IList list:
                Length(list.Count, 0x90, 15, 0, 0xDC);
                foreach (object item in list) Write(output, item);
                break;
            case IDictionary map:
                Length(map.Count, 0x80, 15, 0, 0xDE);
                foreach (DictionaryEntry entry in map)
                {
                    Write(output, entry.Key);
                    Write(output, entry.Value);
                }
                break;
            case IConvertible number:
                var n = (Int128)number.ToDecimal(null);
                int log = Enumerable.Range(0, 4).First(i => (n < 0 ? ~n << 1 : n) >> (8 << i) == 0);
                if (n >= -32 && n < 128) Put((byte)n);
                else Put((n < 0 ? 0xD0 : 0xCC) + log, 1 << log, (ulong)n);
                break;
            default:
                var keys = Keys(value.GetType());
                Write(output, Enumerable.Range(0, keys.Keys.DefaultIfEmpty(-1).Max() + 1).Select(i => keys.GetValueOrDefault(i)?.GetValue(value)).ToList());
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
                foreach (var (key, property) in Keys(type))
                {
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
