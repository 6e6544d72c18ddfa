using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // Returns at least 57 bits from a bit on, which counts from at, as far as b has them. The first is the lowest of its byte and of the result.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong GetLowBits(ByteInput b, int at, long bit)
        {
            return b.Length >= 8 ? PeekLowBits(b, at, bit) : GetWordLE(b, 0, b.Length) >> (8 * at + (int)bit);
        }

        // Is GetLowBits where the first bit is the highest.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong GetHighBits(ByteInput b, int at, long bit)
        {
            return b.Length >= 8 ? PeekHighBits(b, at, bit) : GetWord(b, 0, b.Length) << (8 * (at + 8 - b.Length) + (int)bit);
        }

        // Is GetLowBits for eight bytes or more. It makes no call, which would drive a loop's numbers out of their registers.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong PeekLowBits(ByteInput b, int at, long bit)
        {
            int first = at + (int)(bit >> 3);
            return HasWordAt(b, first) ? Get64LE(b, first) >> ((int)bit & 7) : Get64LE(b, b.Length - 8) >> (8 * (at + 8 - b.Length) + (int)bit);
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong PeekHighBits(ByteInput b, int at, long bit)
        {
            int first = at + (int)(bit >> 3);
            return HasWordAt(b, first) ? Get64(b, first) << ((int)bit & 7) : Get64(b, b.Length - 8) << (8 * (at + 8 - b.Length) + (int)bit);
        }

        // This is how a span checks a slice, so the JIT drops that check.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static bool HasWordAt(ByteInput b, int at)
        {
            return unchecked((ulong)(uint)at + 8 <= (uint)b.Length);
        }

        // These are PutLowBits and PutHighBits in two moves, for a word that is known to have room.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void AddLowBits(ref ulong word, ref int filled, ulong bits, int width)
        {
            word |= bits << filled;
            filled += width;
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void AddHighBits(ref ulong word, ref int filled, ulong bits, int width)
        {
            word |= bits << (64 - width) >> filled;
            filled += width;
        }

        // Stores all of a word, and keeps in it only the bits that fill no byte.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static int SpillLowBits(ByteOutput b, int at, ref ulong word, ref int filled)
        {
            Put64LE(b, at, word);
            word >>= filled & ~7;
            at += filled >> 3;
            filled &= 7;
            return at;
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static int SpillHighBits(ByteOutput b, int at, ref ulong word, ref int filled)
        {
            Put64(b, at, word);
            word <<= filled & ~7;
            at += filled >> 3;
            filled &= 7;
            return at;
        }

        internal partial struct CodecReader
        {
            /// <summary>Finds the first of some fields that is cut off. The layout has name:width for each.</summary>
            public ProtoPacket_Fault CutBits(int at, long bit, string layout)
            {
                foreach (string field in layout.Split(' '))
                {
                    int colon = field.LastIndexOf(':'), width = int.Parse(field.Substring(colon + 1));
                    long left = 8L * (End - at) - bit;
                    if (width > left)
                    {
                        Fail(ProtoPacketErrorKind.Truncated, "needs " + width + (width == 1 ? " bit" : " bits") + ", with " + left + " left").At(at + (int)(bit >> 3), field.Substring(0, colon));
                        break;
                    }

                    bit += width;
                }

                return Fault;
            }

            public ProtoPacket_Fault OverrunBits(ulong count, long left)
            {
                return Fail(ProtoPacketErrorKind.Truncated, "a count of " + count + " needs more than the " + left + " bits left");
            }
        }

        internal partial struct CodecWriter
        {
            /// <summary>Adds up to 63 bits above those that fill a word so far, and writes the word once it is full.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int PutLowBits(int at, ref ulong word, ref int filled, ulong bits, int width)
            {
                word |= bits << filled;
                filled += width;
                if (filled >= 64)
                {
                    Reserve(at, 8);
                    Put64LE(Buffer, at, word);
                    at += 8;
                    filled -= 64;
                    word = bits >> (width - filled);
                }

                return at;
            }

            /// <summary>Is PutLowBits for a word that fills from its highest bit down.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int PutHighBits(int at, ref ulong word, ref int filled, ulong bits, int width)
            {
                bits <<= 64 - width;
                word |= bits >> filled;
                filled += width;
                if (filled >= 64)
                {
                    Reserve(at, 8);
                    Put64(Buffer, at, word);
                    at += 8;
                    filled -= 64;
                    word = bits << (width - filled);
                }

                return at;
            }

            /// <summary>Makes room for a list whose items all take their most, unless that might waste much.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public bool ReserveBits(int at, int count, int mostItemBits, int spare)
            {
                const int mostRoom = 1 << 20;
                long size = ((long)count * mostItemBits >> 3) + spare;
                if (size <= mostRoom)
                {
                    Reserve(at, (int)size);
                }

                return size <= mostRoom;
            }

            /// <summary>Writes the bytes of a word that PutLowBits has begun.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int FlushLowBits(int at, ulong word, int filled)
            {
                int size = (filled + 7) >> 3;
                Reserve(at, size);
                PutWordLE(Buffer, at, size, word);
                return at + size;
            }

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int FlushHighBits(int at, ulong word, int filled)
            {
                int size = (filled + 7) >> 3;
                Reserve(at, size);
                PutWord(Buffer, at, size, word >> (64 - 8 * size));
                return at + size;
            }
        }
    }
}
