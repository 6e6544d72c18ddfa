using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // Returns at least 57 bits from a bit on, which counts from at, as far as b has them. The first is the lowest of its byte and of the result.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong GetLowBits(ByteInput b, int at, long bit)
        {
            at += (int)(bit >> 3);
            return (at <= b.Length - 8 ? Get64LE(b, at) : GetLastLowBits(b, at)) >> ((int)bit & 7);
        }

        // Is GetLowBits where the first bit is the highest.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong GetHighBits(ByteInput b, int at, long bit)
        {
            at += (int)(bit >> 3);
            return (at <= b.Length - 8 ? Get64(b, at) : GetLastHighBits(b, at)) << ((int)bit & 7);
        }

        private static ulong GetLastLowBits(ByteInput b, int at)
        {
            return GetWordLE(b, at, b.Length - at);
        }

        private static ulong GetLastHighBits(ByteInput b, int at)
        {
            return GetWord(b, at, b.Length - at) << (64 - 8 * (b.Length - at));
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

            /// <summary>Writes the bytes of a word that PutLowBits has begun, and empties it.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int FlushLowBits(int at, ref ulong word, ref int filled)
            {
                int size = (filled + 7) >> 3;
                Reserve(at, size);
                PutWordLE(Buffer, at, size, word);
                word = 0;
                filled = 0;
                return at + size;
            }

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public int FlushHighBits(int at, ref ulong word, ref int filled)
            {
                int size = (filled + 7) >> 3;
                Reserve(at, size);
                PutWord(Buffer, at, size, word >> (64 - 8 * size));
                word = 0;
                filled = 0;
                return at + size;
            }
        }
    }
}
