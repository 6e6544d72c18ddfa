namespace Template
{
    public static partial class ProtoPacketCodec
    {
        internal partial struct CodecReader
        {
            /// <summary>Returns the size of what a count promises, as far as there are bytes.</summary>
            public int AtMost(int at, ulong count, int unit)
            {
                return count > (ulong)((End - at) / unit) ? End - at : (int)count * unit;
            }

            public int SizeUntilLeniently(int at, ulong terminator, int size, int step)
            {
                int found = Search(at, terminator, size, step);
                return (found < 0 ? End : found) - at;
            }

            public bool AsciiLeniently(int at, int size, out string text)
            {
                if (!SpendOnText(size, out text))
                {
                    return false;
                }

                var chars = new char[size];
                for (int i = 0; i < size; i++)
                {
                    chars[i] = Data[at + i] < 0x80 ? (char)Data[at + i] : '\uFFFD';
                }

                text = new string(chars);
                return true;
            }

            public bool Utf16BELeniently(int at, int size, out string text) { return MendUtf16(at, size, false, out text); }
            public bool Utf16LELeniently(int at, int size, out string text) { return MendUtf16(at, size, true, out text); }

            /// <summary>Each broken sequence becomes one U+FFFD. The runtimes' own decoders differ in how many they give.</summary>
            public bool Utf8Leniently(int at, int size, out string text)
            {
                if (!SpendOnText(size, out text))
                {
                    return false;
                }

                var chars = new char[size];
                int length = 0;
                for (int end = at + size; at < end;)
                {
                    int codePoint = NextCodePoint(ref at, end);
                    if (codePoint > 0xFFFF)
                    {
                        chars[length++] = (char)(0xD7C0 + (codePoint >> 10));
                        codePoint = 0xDC00 + (codePoint & 0x3FF);
                    }

                    chars[length++] = (char)codePoint;
                }

                text = new string(chars, 0, length);
                return true;
            }

            private int NextCodePoint(ref int at, int end)
            {
                int first = Data[at++];
                if (first < 0xC2 || first > 0xF4)
                {
                    return first < 0x80 ? first : 0xFFFD;
                }

                // The second byte's range rules out padded forms, surrogates and what lies past U+10FFFF.
                int low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
                int high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
                int following = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
                int codePoint = first & 0x3F >> following;
                for (; following > 0; following--, low = 0x80, high = 0xBF)
                {
                    if (at == end || Data[at] < low || Data[at] > high)
                    {
                        return 0xFFFD;
                    }

                    codePoint = codePoint << 6 | Data[at++] & 0x3F;
                }

                return codePoint;
            }

            private bool MendUtf16(int at, int size, bool littleEndian, out string text)
            {
                if (!SpendOnText((size + 1) / 2, out text))
                {
                    return false;
                }

                var chars = new char[(size + 1) / 2];
                for (int i = 0; i < chars.Length; i++, at += 2)
                {
                    chars[i] = 2 * i + 1 == size ? '\uFFFD' : (char)(littleEndian ? Get16LE(Data, at) : Get16(Data, at));
                }

                for (int i = 0; i < chars.Length; i++)
                {
                    if (i + 1 < chars.Length && char.IsSurrogatePair(chars[i], chars[i + 1]))
                    {
                        i++;
                    }
                    else if (char.IsSurrogate(chars[i]))
                    {
                        chars[i] = '\uFFFD';
                    }
                }

                text = new string(chars);
                return true;
            }
        }
    }
}
