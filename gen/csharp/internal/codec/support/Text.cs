using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // The characters from byte 0x80 on. They are tables here, since not every .NET has the code pages.
        private const string HighCp1251 =
            "\u0402\u0403\u201A\u0453\u201E\u2026\u2020\u2021\u20AC\u2030\u0409\u2039\u040A\u040C\u040B\u040F" +
            "\u0452\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u0098\u2122\u0459\u203A\u045A\u045C\u045B\u045F" +
            "\u00A0\u040E\u045E\u0408\u00A4\u0490\u00A6\u00A7\u0401\u00A9\u0404\u00AB\u00AC\u00AD\u00AE\u0407" +
            "\u00B0\u00B1\u0406\u0456\u0491\u00B5\u00B6\u00B7\u0451\u2116\u0454\u00BB\u0458\u0405\u0455\u0457" +
            "\u0410\u0411\u0412\u0413\u0414\u0415\u0416\u0417\u0418\u0419\u041A\u041B\u041C\u041D\u041E\u041F" +
            "\u0420\u0421\u0422\u0423\u0424\u0425\u0426\u0427\u0428\u0429\u042A\u042B\u042C\u042D\u042E\u042F" +
            "\u0430\u0431\u0432\u0433\u0434\u0435\u0436\u0437\u0438\u0439\u043A\u043B\u043C\u043D\u043E\u043F" +
            "\u0440\u0441\u0442\u0443\u0444\u0445\u0446\u0447\u0448\u0449\u044A\u044B\u044C\u044D\u044E\u044F";

        private const string HighCp1252 =
            "\u20AC\u0081\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\u008D\u017D\u008F" +
            "\u0090\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\u009D\u017E\u0178" +
            "\u00A0\u00A1\u00A2\u00A3\u00A4\u00A5\u00A6\u00A7\u00A8\u00A9\u00AA\u00AB\u00AC\u00AD\u00AE\u00AF" +
            "\u00B0\u00B1\u00B2\u00B3\u00B4\u00B5\u00B6\u00B7\u00B8\u00B9\u00BA\u00BB\u00BC\u00BD\u00BE\u00BF" +
            "\u00C0\u00C1\u00C2\u00C3\u00C4\u00C5\u00C6\u00C7\u00C8\u00C9\u00CA\u00CB\u00CC\u00CD\u00CE\u00CF" +
            "\u00D0\u00D1\u00D2\u00D3\u00D4\u00D5\u00D6\u00D7\u00D8\u00D9\u00DA\u00DB\u00DC\u00DD\u00DE\u00DF" +
            "\u00E0\u00E1\u00E2\u00E3\u00E4\u00E5\u00E6\u00E7\u00E8\u00E9\u00EA\u00EB\u00EC\u00ED\u00EE\u00EF" +
            "\u00F0\u00F1\u00F2\u00F3\u00F4\u00F5\u00F6\u00F7\u00F8\u00F9\u00FA\u00FB\u00FC\u00FD\u00FE\u00FF";

        private static readonly global::System.Text.UTF8Encoding StrictUtf8 = new global::System.Text.UTF8Encoding(false, true);

        private static int CharsOf(string text)
        {
            return text == null ? 0 : text.Length;
        }

        // It does not throw for text that is ill-formed, which is refused when it is written.
        private static int Utf8SizeOf(string text)
        {
            return global::System.Text.Encoding.UTF8.GetByteCount(text ?? "");
        }

        // Reports whether a character is neither a NUL nor, perhaps, a surrogate.
        private static bool IsPlain(char c)
        {
            return unchecked((uint)(c - 1)) < 0xD7FF;
        }

        // Returns why no charset may carry the text, or null.
        private static string FindFault(string text, bool mayHoldNul)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] == '\0' && !mayHoldNul)
                {
                    return "the text holds a NUL";
                }

                if (char.IsSurrogatePair(text, i))
                {
                    i++;
                }
                else if (char.IsSurrogate(text[i]))
                {
                    return "the text has half of a UTF-16 surrogate pair";
                }
            }

            return null;
        }

        internal partial struct CodecReader
        {
            /// <summary>Returns the size of the text in a field that NULs fill up.</summary>
            public int BeforeNul(int at, int size, int unit)
            {
                int used = 0;
                while (used + unit <= size && (Data[at + used] | Data[at + used + unit - 1]) != 0)
                {
                    used += unit;
                }

                return used + unit <= size ? used : size;
            }

            public bool LacksNul(int at, int size, int unit)
            {
                return BeforeNul(at, size, unit) == size || Accept("the text holds a NUL");
            }

            /// <summary>Returns the size of text that may end with a NUL.</summary>
            public int WithoutNul(int at, int size, int unit)
            {
                return size >= unit && GetWord(Data, at + size - unit, unit) == 0 ? size - unit : size;
            }

            public bool Ascii(int at, int size, out string text) { return CodePage(at, size, "", out text); }
            public bool Cp1251(int at, int size, out string text) { return CodePage(at, size, HighCp1251, out text); }
            public bool Cp1252(int at, int size, out string text) { return CodePage(at, size, HighCp1252, out text); }
            public bool Utf16BE(int at, int size, out string text) { return Utf16(at, size, false, out text); }
            public bool Utf16LE(int at, int size, out string text) { return Utf16(at, size, true, out text); }

            public bool Utf8(int at, int size, out string text)
            {
                if (!SpendOnText(size, out text))
                {
                    return false;
                }

                try
                {
#if SPANS
                    text = StrictUtf8.GetString(Data.Slice(at, size));
#else
                    text = StrictUtf8.GetString(Data, at, size);
#endif
                }
                catch (global::System.Text.DecoderFallbackException)
                {
                    return Accept("the text is not valid utf8");
                }

                return true;
            }

            private bool CodePage(int at, int size, string high, out string text)
            {
                if (!SpendOnText(size, out text))
                {
                    return false;
                }

#if SPANS
                Span<char> chars = size <= 256 ? stackalloc char[size] : new char[size];
#else
                var chars = new char[size];
#endif
                ByteInput data = Data;
                for (int i = 0; i < chars.Length; i++)
                {
                    int b = data[at + i];
                    if (b - 0x80 >= high.Length)
                    {
                        return Accept("the text is not valid ascii");
                    }

                    chars[i] = b < 0x80 ? (char)b : high[b - 0x80];
                }

                text = new string(chars);
                return true;
            }

            private bool Utf16(int at, int size, bool littleEndian, out string text)
            {
                if (!SpendOnText(size / 2, out text))
                {
                    return false;
                }

#if SPANS
                Span<char> chars = size <= 512 ? stackalloc char[size / 2] : new char[size / 2];
#else
                var chars = new char[size / 2];
#endif
                ByteInput data = Data;
                bool plain = true;
                for (int i = 0; i < chars.Length; i++, at += 2)
                {
                    chars[i] = (char)(littleEndian ? Get16LE(data, at) : Get16(data, at));
                    plain &= IsPlain(chars[i]);
                }

                text = new string(chars);
                return size % 2 == 0 ? plain || Accept(FindFault(text, true)) : Accept("the text ends inside a UTF-16 code unit");
            }

            private bool SpendOnText(int length, out string unset)
            {
                unset = null;
                return length == 0 || SpendOnList(length, sizeof(char));
            }

            private bool Accept(string fault)
            {
                if (fault != null)
                {
                    Bad(fault);
                }

                return fault == null;
            }
        }

        internal partial struct CodecWriter
        {
            public int Ascii(int at, string text, bool mayHoldNul) { return CodePage(at, text ?? "", mayHoldNul, "", "ascii"); }
            public int Cp1251(int at, string text, bool mayHoldNul) { return CodePage(at, text ?? "", mayHoldNul, HighCp1251, "cp1251"); }
            public int Cp1252(int at, string text, bool mayHoldNul) { return CodePage(at, text ?? "", mayHoldNul, HighCp1252, "cp1252"); }
            public int Utf16BE(int at, string text, bool mayHoldNul) { return Utf16(at, text ?? "", mayHoldNul, false); }
            public int Utf16LE(int at, string text, bool mayHoldNul) { return Utf16(at, text ?? "", mayHoldNul, true); }

            public int Utf8(int at, string text, bool mayHoldNul)
            {
                text = text ?? "";
                Reserve(at, text.Length);
                ByteOutput b = Buffer;
                int ascii = 0;
                for (; ascii < text.Length && unchecked((uint)(text[ascii] - 1)) < 0x7F; ascii++)
                {
                    b[at + ascii] = (byte)text[ascii];
                }

                if (ascii == text.Length)
                {
                    return at + ascii;
                }

                if (!IsSendable(text, mayHoldNul))
                {
                    return -1;
                }

                int size = StrictUtf8.GetByteCount(text);
#if SPANS
                return at + StrictUtf8.GetBytes(text, Run(at, size));
#else
                return at + StrictUtf8.GetBytes(text, 0, text.Length, Run(at, size), at);
#endif
            }

            /// <summary>Fills up a fixed field, whose text lies from start to end. An end of -1 is passed on.</summary>
            public int PadText(int start, int end, int room)
            {
                if (end - start > room)
                {
                    Bad("the text takes " + (end - start) + " bytes, with room for " + room);
                    return -1;
                }

                return end < 0 ? end : Zeros(end, start + room - end);
            }

            private int CodePage(int at, string text, bool mayHoldNul, string high, string charset)
            {
                Reserve(at, text.Length);
                ByteOutput b = Buffer;
                foreach (char c in text)
                {
                    int code = c < 0x80 ? c : 0x80 + high.IndexOf(c);
                    if ((c == 0 && !mayHoldNul) || (c >= 0x80 && code < 0x80))
                    {
                        Bad(FindFault(text, mayHoldNul) ?? "U+" + ((int)c).ToString("X4") + " cannot be written in " + charset);
                        return -1;
                    }

                    b[at++] = (byte)code;
                }

                return at;
            }

            private int Utf16(int at, string text, bool mayHoldNul, bool littleEndian)
            {
                Reserve(at, 2 * text.Length);
                ByteOutput b = Buffer;
                bool plain = true;
                foreach (char c in text)
                {
                    Put16LE(b, at, unchecked((ushort)(littleEndian ? c : c << 8 | c >> 8)));
                    plain &= IsPlain(c);
                    at += 2;
                }

                return plain || IsSendable(text, mayHoldNul) ? at : -1;
            }

            private bool IsSendable(string text, bool mayHoldNul)
            {
                string fault = FindFault(text, mayHoldNul);
                if (fault != null)
                {
                    Bad(fault);
                }

                return fault == null;
            }
        }
    }
}
