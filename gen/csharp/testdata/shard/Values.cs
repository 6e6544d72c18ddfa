using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text;

// Reads and writes values as the words that shard_values_test.go makes: fields in order, a
// number as its bits in hex, bytes and UTF-16LE text in hex after a quote, a list as its length and items,
// a union as its tag and its struct, and - for null.
internal static class Values
{
    // A bit for each level of a field that is nullable: the field itself, its items, their items and so on.
    public static readonly Dictionary<FieldInfo, int> NullableLevels = new Dictionary<FieldInfo, int>();

    private static readonly Dictionary<Type, Dictionary<ulong, Type>> Cases = new Dictionary<Type, Dictionary<ulong, Type>>();
    private static readonly Dictionary<Type, FieldInfo[]> Fields = new Dictionary<Type, FieldInfo[]>();

    public static object Read(Type type, Queue<string> words)
    {
        if (words.Count > 0 && words.Peek() == "-" && (!type.IsValueType || Nullable.GetUnderlyingType(type) != null))
        {
            words.Dequeue();
            return null;
        }

        type = Nullable.GetUnderlyingType(type) ?? type;
        if (type.IsInterface)
        {
            return Read(CasesOf(type)[Convert.ToUInt64(words.Dequeue(), 16)], words);
        }

        if (type == typeof(Guid))
        {
            return new Guid(words.Dequeue());
        }

        if (type == typeof(string))
        {
            byte[] units = FromHex(words.Dequeue().Substring(1));
            var text = new char[units.Length / 2];
            Buffer.BlockCopy(units, 0, text, 0, units.Length);
            return new string(text);
        }

        if (type == typeof(byte[]))
        {
            return FromHex(words.Dequeue().Substring(1));
        }

        if (IsList(type) && !type.IsArray)
        {
            return Activator.CreateInstance(type, Read(ArrayFor(type), words));
        }

        if (type.IsArray)
        {
            var items = Array.CreateInstance(type.GetElementType(), Convert.ToInt32(words.Dequeue(), 16));
            for (int i = 0; i < items.Length; i++)
            {
                items.SetValue(Read(type.GetElementType(), words), i);
            }

            return items;
        }

        if (type.IsEnum || type.IsPrimitive)
        {
            return FromBits(type, Convert.ToUInt64(words.Dequeue(), 16));
        }

        object record = Activator.CreateInstance(type);
        if (words.Dequeue() == "-")
        {
            return record;
        }

        foreach (FieldInfo field in FieldsOf(type))
        {
            field.SetValue(record, Read(field.FieldType, words));
        }

        return record;
    }

    // A null record is written out as zeros, so that classes and structs look the same. With dense, all else that is null is empty.
    public static void Write(StringBuilder words, Type type, object value, bool dense, int nullableLevels = 0)
    {
        type = Nullable.GetUnderlyingType(type) ?? type;
        if (value == null && (type.IsInterface || (nullableLevels & 1) != 0))
        {
            words.Append(" -");
        }
        else if (type.IsInterface)
        {
            Write(words.Append(' ').Append(TagOf(type, value).ToString("X")), value.GetType(), value, dense);
        }
        else if (type == typeof(Guid))
        {
            words.Append(' ').Append(((Guid)value).ToString("N"));
        }
        else if (IsList(type) && !type.IsArray)
        {
            Write(words, ArrayFor(type), value == null ? null : type.GetMethod("ToArray").Invoke(value, null), dense, nullableLevels);
        }
        else if (type.IsEnum || type.IsPrimitive)
        {
            words.Append(' ').Append(BitsOf(value).ToString("X"));
        }
        else if (type != typeof(string) && !type.IsArray)
        {
            words.Append(" {");
            value = value ?? Activator.CreateInstance(type);
            foreach (FieldInfo field in FieldsOf(type))
            {
                Write(words, field.FieldType, field.GetValue(value), dense, NullableLevels.ContainsKey(field) ? NullableLevels[field] : 0);
            }
        }
        else if (value == null)
        {
            words.Append(!dense ? " -" : type == typeof(string) || type == typeof(byte[]) ? " '" : " 0");
        }
        else if (value is string)
        {
            words.Append(" '").Append(ToHex(((string)value).SelectMany(BitConverter.GetBytes).ToArray()));
        }
        else if (type == typeof(byte[]))
        {
            words.Append(" '").Append(ToHex((byte[])value));
        }
        else
        {
            words.Append(' ').Append(((Array)value).Length.ToString("X"));
            foreach (object item in (Array)value)
            {
                Write(words, type.GetElementType(), item, dense, nullableLevels >> 1);
            }
        }
    }

    public static byte[] FromHex(string hex)
    {
        var bytes = new byte[hex.Length / 2];
        for (int i = 0; i < hex.Length; i++)
        {
            bytes[i / 2] = (byte)(bytes[i / 2] << 4 | (hex[i] < 'A' ? hex[i] - '0' : hex[i] - 'A' + 10));
        }

        return bytes;
    }

    public static string ToHex(byte[] bytes)
    {
        return BitConverter.ToString(bytes).Replace("-", "");
    }

    public static FieldInfo[] FieldsOf(Type type)
    {
        if (!Fields.ContainsKey(type))
        {
            const BindingFlags all = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
            Fields[type] = type.GetFields(all).OrderBy(field => field.MetadataToken).ToArray();
        }

        return Fields[type];
    }

    private static Dictionary<ulong, Type> CasesOf(Type union)
    {
        if (!Cases.ContainsKey(union))
        {
            Cases[union] = union.Assembly.GetTypes().Where(type => type != union && union.IsAssignableFrom(type)).ToDictionary(type => TagOf(union, Activator.CreateInstance(type)));
        }

        return Cases[union];
    }

    private static ulong TagOf(Type union, object held)
    {
        return BitsOf(union.GetProperty("Tag").GetValue(held, null));
    }

    private static bool IsList(Type type)
    {
        return typeof(IList).IsAssignableFrom(type);
    }

    private static Type ArrayFor(Type list)
    {
        return list.GetGenericArguments()[0].MakeArrayType();
    }

    private static object FromBits(Type type, ulong bits)
    {
        if (type.IsEnum)
        {
            return Enum.ToObject(type, bits);
        }

        switch (Type.GetTypeCode(type))
        {
            case TypeCode.Single: return BitConverter.ToSingle(BitConverter.GetBytes(unchecked((uint)bits)), 0);
            case TypeCode.Double: return BitConverter.Int64BitsToDouble(unchecked((long)bits));
            case TypeCode.UInt64: return bits;
            default: return Convert.ChangeType(unchecked((long)bits), type);
        }
    }

    private static ulong BitsOf(object value)
    {
        switch (Convert.GetTypeCode(value))
        {
            case TypeCode.Single: return BitConverter.ToUInt32(BitConverter.GetBytes((float)value), 0);
            case TypeCode.Double: return unchecked((ulong)BitConverter.DoubleToInt64Bits((double)value));
            case TypeCode.UInt64: return Convert.ToUInt64(value);
            default: return unchecked((ulong)Convert.ToInt64(value));
        }
    }
}
