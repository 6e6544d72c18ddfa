namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static ulong ToZigzag(long number) { return unchecked((ulong)(number << 1 ^ number >> 63)); }
        private static ulong FromZigzag(ulong word) { return word >> 1 ^ unchecked(0 - (word & 1)); }

        private static int VarintSize(ulong word)
        {
            int size = 1;
            for (; word >= 0x80; word >>= 7)
            {
                size++;
            }

            return size;
        }

        // Returns a length plus the bytes of its own varint.
        private static int WithOwnVarint(int length, long offset)
        {
            int width = 1;
            while (length + width + offset >= 0 && VarintSize((ulong)(length + width + offset)) > width)
            {
                width++;
            }

            return length + width;
        }

        // Returns where a varint ends that is all there.
        private static int EndOfVarint(ByteInput b, int at)
        {
            while (b[at] >= 0x80)
            {
                at++;
            }

            return at + 1;
        }

        internal partial struct CodecReader
        {
            /// <summary>Reads LEB128 of at most width bits, and returns where it ends.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int Varint(int at, int width, out ulong word)
            {
                if (at < End && Data[at] < 0x80)
                {
                    word = Data[at];
                    return at + 1;
                }

                return LongVarint(at, width, out word);
            }

            /// <summary>Returns where a varint ends, without checking it. That is past End if it is cut off.</summary>
            public int VarintEnd(int at, int mostBytes)
            {
                while (--mostBytes > 0 && at < End && Data[at] >= 0x80)
                {
                    at++;
                }

                return at + 1;
            }

            private int LongVarint(int at, int width, out ulong word)
            {
                word = 0;
                for (int shift = 0; at < End; shift += 7)
                {
                    int next = Data[at++];
                    if (shift + 7 >= width && next >> (width - shift) != 0)
                    {
                        Bad(next < 0x80 ? "the varint has more than " + width + " bits" : "the varint goes on past " + ByteCount(shift / 7 + 1));
                        return -1;
                    }

                    word |= (ulong)(next & 0x7F) << shift;
                    if (next < 0x80)
                    {
                        return at;
                    }
                }

                Fail(ProtoPacketErrorKind.Truncated, "the bytes end inside the varint");
                return -1;
            }
        }

        internal partial struct CodecWriter
        {
            /// <summary>Writes the shortest LEB128, and returns where it ends.</summary>
            public int Varint(int at, ulong word)
            {
                Reserve(at, VarintSize(word));
                return PutVarint(at, word);
            }

            /// <summary>Fills a slot of one byte, and returns how far that has moved the bytes between it and the end.</summary>
            public int FillVarint(int slot, int end, ulong word)
            {
                int more = Widen(slot + 1, end, VarintSize(word) - 1);
                PutVarint(slot, word);
                return more;
            }

            public int PutVarint(int at, ulong word)
            {
                for (; word >= 0x80; word >>= 7)
                {
                    Buffer[at++] = (byte)(word & 0x7F | 0x80);
                }

                Buffer[at] = (byte)word;
                return at + 1;
            }
        }
    }
}
