// This program lists the public API of the assembly that it is compiled into. Each line starts with
// a type's name. It is C# 5, and runs on Mono and on .NET.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

internal static class Listing
{
    private const BindingFlags Declared =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;

    private static void Main()
    {
        using (var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)))
        {
            foreach (Type type in typeof(Listing).Assembly.GetExportedTypes())
            {
                foreach (string fact in Facts(type))
                {
                    output.WriteLine(type.FullName + " " + fact);
                }
            }
        }
    }

    private static IEnumerable<string> Facts(Type type)
    {
        var members = type.GetMembers(Declared).SelectMany(member => Describe(member)).ToList();
        if (type.IsInterface)
        {
            // It stays on one line, since a user's class may implement it.
            members.Sort(StringComparer.Ordinal);
            return new[] { "interface {" + string.Join("; ", members) + "}" };
        }

        // What a base class implements differs between runtimes.
        var interfaces = type.GetInterfaces().Except(type.BaseType.GetInterfaces());
        return new[] { Kind(type) }.Concat(interfaces.Select(each => "implements " + Spell(each))).Concat(members);
    }

    private static string Kind(Type type)
    {
        if (type.IsEnum)
        {
            return (type.IsDefined(typeof(FlagsAttribute), false) ? "flags : " : "enum : ") + Spell(Enum.GetUnderlyingType(type));
        }

        if (type.IsValueType)
        {
            return "struct";
        }

        string modifier = type.IsAbstract ? (type.IsSealed ? "static " : "abstract ") : (type.IsSealed ? "sealed " : "");
        return modifier + "class : " + Spell(type.BaseType);
    }

    // Properties and events show as their accessors.
    private static IEnumerable<string> Describe(MemberInfo member)
    {
        var field = member as FieldInfo;
        if (field != null && (field.IsPublic || field.IsFamily) && !field.IsSpecialName)
        {
            string modifiers = field.IsLiteral ? "const " : (field.IsStatic ? "static " : "") + (field.IsInitOnly ? "readonly " : "");
            yield return modifiers + Spell(field.FieldType) + " " + field.Name + (field.IsLiteral ? " = " + Text(field.GetRawConstantValue()) : "");
        }

        var method = member as MethodBase;
        if (method != null && (method.IsPublic || method.IsFamily))
        {
            yield return (method.IsFamily ? "protected " : "")
                + (method.IsStatic ? "static " : "")
                + (method.IsVirtual && !method.IsFinal ? "virtual " : "")
                + (method is MethodInfo ? Spell(((MethodInfo)method).ReturnType) + " " : "")
                + method.Name + "(" + (method.IsDefined(typeof(ExtensionAttribute), false) ? "this " : "")
                + string.Join(", ", method.GetParameters().Select(parameter => Spell(parameter))) + ")";
        }
    }

    // A caller may give an argument by its name.
    private static string Spell(ParameterInfo parameter)
    {
        return (parameter.IsOut ? "out " : "") + Spell(parameter.ParameterType) + " " + parameter.Name
            + (parameter.IsOptional ? " = " + Text(parameter.RawDefaultValue) : "");
    }

    private static string Spell(Type type)
    {
        if (type.HasElementType)
        {
            return Spell(type.GetElementType()) + (type.IsArray ? "[]" : "&");
        }

        return type.IsGenericType
            ? type.Name.Split('`')[0] + "<" + string.Join(", ", type.GetGenericArguments().Select(argument => Spell(argument))) + ">"
            : type.Name;
    }

    private static string Text(object value)
    {
        return value == null ? "default" : Convert.ToString(value, CultureInfo.InvariantCulture);
    }
}
