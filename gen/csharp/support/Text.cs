using System.Text;

namespace Template
{
    /// <summary>A text encoding. The code pages are tables here, since not every .NET has them.</summary>
    internal sealed class ProtoPacketCharset
    {
        public static readonly ProtoPacketCharset Ascii = new ProtoPacketCharset("ascii", 1, "");
        public static readonly ProtoPacketCharset Utf8 = new ProtoPacketCharset("utf8", 1, null);
        public static readonly ProtoPacketCharset Utf16BE = new ProtoPacketCharset("utf16be", 2, null);
        public static readonly ProtoPacketCharset Utf16LE = new ProtoPacketCharset("utf16le", 2, null);

        public static readonly ProtoPacketCharset Cp1251 = new ProtoPacketCharset("cp1251", 1,
            "\u0402\u0403\u201A\u0453\u201E\u2026\u2020\u2021\u20AC\u2030\u0409\u2039\u040A\u040C\u040B\u040F" +
            "\u0452\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u0098\u2122\u0459\u203A\u045A\u045C\u045B\u045F" +
            "\u00A0\u040E\u045E\u0408\u00A4\u0490\u00A6\u00A7\u0401\u00A9\u0404\u00AB\u00AC\u00AD\u00AE\u0407" +
            "\u00B0\u00B1\u0406\u0456\u0491\u00B5\u00B6\u00B7\u0451\u2116\u0454\u00BB\u0458\u0405\u0455\u0457" +
            "\u0410\u0411\u0412\u0413\u0414\u0415\u0416\u0417\u0418\u0419\u041A\u041B\u041C\u041D\u041E\u041F" +
            "\u0420\u0421\u0422\u0423\u0424\u0425\u0426\u0427\u0428\u0429\u042A\u042B\u042C\u042D\u042E\u042F" +
            "\u0430\u0431\u0432\u0433\u0434\u0435\u0436\u0437\u0438\u0439\u043A\u043B\u043C\u043D\u043E\u043F" +
            "\u0440\u0441\u0442\u0443\u0444\u0445\u0446\u0447\u0448\u0449\u044A\u044B\u044C\u044D\u044E\u044F");

        public static readonly ProtoPacketCharset Cp1252 = new ProtoPacketCharset("cp1252", 1,
            "\u20AC\u0081\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\u008D\u017D\u008F" +
            "\u0090\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\u009D\u017E\u0178" +
            "\u00A0\u00A1\u00A2\u00A3\u00A4\u00A5\u00A6\u00A7\u00A8\u00A9\u00AA\u00AB\u00AC\u00AD\u00AE\u00AF" +
            "\u00B0\u00B1\u00B2\u00B3\u00B4\u00B5\u00B6\u00B7\u00B8\u00B9\u00BA\u00BB\u00BC\u00BD\u00BE\u00BF" +
            "\u00C0\u00C1\u00C2\u00C3\u00C4\u00C5\u00C6\u00C7\u00C8\u00C9\u00CA\u00CB\u00CC\u00CD\u00CE\u00CF" +
            "\u00D0\u00D1\u00D2\u00D3\u00D4\u00D5\u00D6\u00D7\u00D8\u00D9\u00DA\u00DB\u00DC\u00DD\u00DE\u00DF" +
            "\u00E0\u00E1\u00E2\u00E3\u00E4\u00E5\u00E6\u00E7\u00E8\u00E9\u00EA\u00EB\u00EC\u00ED\u00EE\u00EF" +
            "\u00F0\u00F1\u00F2\u00F3\u00F4\u00F5\u00F6\u00F7\u00F8\u00F9\u00FA\u00FB\u00FC\u00FD\u00FE\u00FF");

        public readonly string Name;

        /// <summary>The size of a code unit in bytes.</summary>
        public readonly int Unit;

        /// <summary>The characters from byte 0x80 on, or null for Unicode.</summary>
        public readonly string HighHalf;

        private ProtoPacketCharset(string name, int unit, string highHalf)
        {
            Name = name;
            Unit = unit;
            HighHalf = highHalf;
        }

        /// <summary>Returns why no charset may carry the text, or null.</summary>
        public static string FindFault(string text)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] == '\0')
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
    }

    internal partial struct ProtoPacketReader
    {
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);

        public string ReadNulText(ProtoPacketCharset charset, string field = null)
        {
            return ReadTextUntil(charset, 0, charset.Unit, field);
        }

        public string ReadTextUntil(ProtoPacketCharset charset, ulong terminator, int terminatorSize, string field = null)
        {
            string text = ReadText(charset, Seek(terminator, terminatorSize, charset.Unit, field));
            _position += terminatorSize;
            return text;
        }

        /// <summary>Reads a field of size bytes, whose text ends at the first NUL.</summary>
        public string ReadFixedText(ProtoPacketCharset charset, int size, string field = null)
        {
            int start = Take(size, field), used = 0;
            while (used < size && WordAt(start + used, charset.Unit, false) != 0)
            {
                used += charset.Unit;
            }

            return Decode(charset, start, used);
        }

        public string ReadText(ProtoPacketCharset charset, int size)
        {
            return Decode(charset, Take(size, null), size);
        }

        /// <summary>Reads size bytes, and drops a NUL at their end.</summary>
        public string ReadTextWithNul(ProtoPacketCharset charset, int size)
        {
            int start = Take(size, null), unit = charset.Unit;
            bool hasNul = size >= unit && WordAt(_position - unit, unit, false) == 0;
            return Decode(charset, start, hasNul ? size - unit : size);
        }

        private string Decode(ProtoPacketCharset charset, int start, int size)
        {
            string text = charset == ProtoPacketCharset.Utf8 ? DecodeUtf8(start, size) : DecodeUnits(charset, start, size);
            string fault = text == null ? "the text is not valid " + charset.Name : ProtoPacketCharset.FindFault(text);
            if (fault != null)
            {
                throw BadValue(fault);
            }

            return text;
        }

        private string DecodeUtf8(int start, int size)
        {
            try
            {
                return StrictUtf8.GetString(Copy(start, size));
            }
            catch (DecoderFallbackException)
            {
                return null;
            }
        }

        private string DecodeUnits(ProtoPacketCharset charset, int start, int size)
        {
            var text = new char[size / charset.Unit];
            for (int i = 0; i < text.Length; i++)
            {
                text[i] = (char)WordAt(start + i * charset.Unit, charset.Unit, charset == ProtoPacketCharset.Utf16LE);
                if (charset.HighHalf != null && text[i] >= 0x80)
                {
                    if (charset == ProtoPacketCharset.Ascii)
                    {
                        return null;
                    }

                    text[i] = charset.HighHalf[text[i] - 0x80];
                }
            }

            return size % charset.Unit == 0 ? new string(text) : null;
        }
    }

    internal partial struct ProtoPacketWriter
    {
        /// <summary>Returns the number of bytes written. Null stands for no text.</summary>
        public int WriteText(string text, ProtoPacketCharset charset, string field = null)
        {
            text = text ?? "";
            string fault = ProtoPacketCharset.FindFault(text);
            Require(fault == null, fault, field);

            int start = Position;
            for (int i = 0; i < text.Length; i++)
            {
                char c = text[i];
                if (charset == ProtoPacketCharset.Utf16BE)
                {
                    WriteUInt16(c);
                }
                else if (charset == ProtoPacketCharset.Utf16LE)
                {
                    WriteUInt16LE(c);
                }
                else if (c < 0x80)
                {
                    WriteByte((byte)c);
                }
                else if (charset == ProtoPacketCharset.Utf8)
                {
                    WriteUtf8(char.IsSurrogate(c) ? char.ConvertToUtf32(c, text[++i]) : c);
                }
                else
                {
                    WriteHighByte(c, charset, field);
                }
            }

            return Position - start;
        }

        /// <summary>Returns the number of bytes written, with the NUL.</summary>
        public int WriteNulText(string text, ProtoPacketCharset charset, string field = null)
        {
            int size = WriteText(text, charset, field);
            WriteZeros(charset.Unit);
            return size + charset.Unit;
        }

        /// <summary>Fills up a fixed field, into which size bytes of text have just gone.</summary>
        public void PadText(int size, int room, string field = null)
        {
            if (size > room)
            {
                throw Refusal("the text takes " + size + " bytes, with room for " + room, field);
            }

            WriteZeros(room - size);
        }

        private void WriteUtf8(int codePoint)
        {
            int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
            WriteByte((byte)(0xFF80 >> following | codePoint >> 6 * following));
            while (following-- > 0)
            {
                WriteByte((byte)(0x80 | codePoint >> 6 * following & 0x3F));
            }
        }

        private void WriteHighByte(char c, ProtoPacketCharset charset, string field)
        {
            int index = charset.HighHalf.IndexOf(c);
            if (index < 0)
            {
                throw Refusal("U+" + ((int)c).ToString("X4") + " cannot be written in " + charset.Name, field);
            }

            WriteByte((byte)(0x80 + index));
        }
    }
}
