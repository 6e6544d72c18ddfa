namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // Each of these reports whether some bytes are good text, and that of a used packet, which can then stay.
        // It is charged as if it were new, so that DecodeInto refuses what Decode refuses.
        internal partial struct CodecReader
        {
            public bool KeepsAscii(int at, int size, string text) { return KeepsCodePage(at, size, "", text); }
            public bool KeepsCp1251(int at, int size, string text) { return KeepsCodePage(at, size, HighCp1251, text); }
            public bool KeepsCp1252(int at, int size, string text) { return KeepsCodePage(at, size, HighCp1252, text); }
            public bool KeepsUtf16BE(int at, int size, string text) { return KeepsUtf16(at, size, false, text); }
            public bool KeepsUtf16LE(int at, int size, string text) { return KeepsUtf16(at, size, true, text); }

            public bool KeepsUtf8(int at, int size, string text)
            {
                if (text == null)
                {
                    return false;
                }

                int end = at + size;
                for (int i = 0; i < text.Length; i++)
                {
                    int codePoint = at < end ? NextCodePoint(ref at, end) : -1;
                    int held = char.IsSurrogatePair(text, i) ? char.ConvertToUtf32(text, i++) : text[i];
                    if (codePoint != held || codePoint == 0xFFFD)
                    {
                        return false;
                    }
                }

                return at == end && SpendOnText(size, out text);
            }

            private bool KeepsCodePage(int at, int size, string high, string text)
            {
                if (text == null || text.Length != size)
                {
                    return false;
                }

                foreach (char held in text)
                {
                    int b = Data[at++];
                    if (b - 0x80 >= high.Length || held != (b < 0x80 ? (char)b : high[b - 0x80]))
                    {
                        return false;
                    }
                }

                return SpendOnText(size, out text);
            }

            private bool KeepsUtf16(int at, int size, bool littleEndian, string text)
            {
                if (text == null || 2L * text.Length != size)
                {
                    return false;
                }

                foreach (char held in text)
                {
                    if (held != (littleEndian ? Get16LE(Data, at) : Get16(Data, at)))
                    {
                        return false;
                    }

                    at += 2;
                }

                return FindFault(text, true) == null && SpendOnText(size / 2, out text);
            }
        }
    }
}
