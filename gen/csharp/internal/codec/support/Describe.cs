using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static string Spell(bool value) => value ? "true" : "false";
        private static string Spell(global::System.IFormattable number) => number.ToString(null, global::System.Globalization.CultureInfo.InvariantCulture);
        private static string Spell(byte[] bytes) => bytes == null ? "null" : "<" + global::System.BitConverter.ToString(bytes).Replace('-', ' ') + ">";

        private static string Spell(string text)
        {
            if (text == null)
            {
                return "null";
            }

            var quoted = new global::System.Text.StringBuilder("\"");
            foreach (char c in text)
            {
                if (char.IsControl(c))
                {
                    quoted.Append("\\u").Append(((int)c).ToString("X4"));
                }
                else
                {
                    quoted.Append(c == '"' || c == '\\' ? "\\" : "").Append(c);
                }
            }

            return quoted.Append('"').ToString();
        }

        private static string SpellList<T>(T[] items, Converter<T, string> spell)
        {
            return items == null ? "null" : "[" + string.Join(", ", global::System.Array.ConvertAll(items, spell)) + "]";
        }

        private static string SpellList<T>(global::System.Collections.Generic.List<T> items, Converter<T, string> spell) => SpellList(items?.ToArray(), spell);

        private static string SpellNullable<T>(T value, Converter<T, string> spell) where T : class => value == null ? "null" : spell(value);
        private static string SpellNullable<T>(T? value, Converter<T, string> spell) where T : struct => value == null ? "null" : spell(value.Value);

        // A member that is not there is null.
        private static string SpellRecord(string name, params string[] members)
        {
            string list = string.Join(", ", global::System.Array.FindAll(members, member => member != null));
            return name + (list.Length > 0 ? " { " + list + " }" : " { }");
        }
    }
}
