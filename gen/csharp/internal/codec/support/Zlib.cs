using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        internal partial struct CodecReader
        {
            /// <summary>Returns what the rest of the block inflates to, or null.</summary>
            public byte[] Inflate(int at, int length)
            {
                if (!Spend((long)length + End - at))
                {
                    return null;
                }

                byte[] contents = ProtoPacketZlib.Expand(Copy(at, End - at), length);
                if (contents == null)
                {
                    Bad("the zlib stream is damaged, or does not inflate to the stated " + length + " bytes");
                }

                return contents;
            }

            /// <summary>Goes on in the contents of the block at an offset, which is that of any fault in them. Returns the reader as it was.</summary>
            public CodecReader Divert(byte[] contents, int offset)
            {
                CodecReader outer = this;
                Data = contents;
                End = contents.Length;
                InflatedAt = offset + 1;
                return outer;
            }

            /// <summary>Undoes Divert, and returns the end of the block.</summary>
            public int Rejoin(CodecReader outer)
            {
                Data = outer.Data;
                InflatedAt = 0;
                return End = outer.End;
            }
        }

        internal partial struct CodecWriter
        {
            /// <summary>Replaces the bytes from start to end with their zlib stream, and returns its end.</summary>
            public int Compress(int start, int end)
            {
                byte[] contents = Copy(start, end - start);
                end = Append(Append(start, new byte[] { 0x78, 0x9C }), ProtoPacketZlib.Deflate(contents));
                Reserve(end, 4);
                Put32(Buffer, end, ProtoPacketZlib.Adler32(contents));
                return end + 4;
            }
        }

        /// <summary>
        /// RFC 1950 and 1951. DeflateStream only compresses here: as a reader it neither
        /// reports a stream that is cut short nor says where one ends.
        /// </summary>
        private sealed class ProtoPacketZlib
        {
            private const int EndOfBlock = 256;
            private const int LiteralSymbols = 286;
            private const int DistanceSymbols = 30;
            private const int LongestCode = 15;

            // The most that deflate can expand: 258 bytes for two bits.
            private const int GreatestRatio = 1032;

            private static readonly byte[] CodeLengthOrder = { 16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15 };

            private readonly byte[] _input;
            private readonly byte[] _output;
            private long _bitsRead;
            private int _written;

            private ProtoPacketZlib(byte[] input, int length)
            {
                _input = input;
                _output = new byte[length];
            }

            public static byte[] Deflate(byte[] contents)
            {
                if (contents.Length == 0)
                {
                    // An empty final block. DeflateStream would write nothing at all.
                    return new byte[] { 0x03, 0x00 };
                }

                var output = new global::System.IO.MemoryStream();
                using (var stream = new global::System.IO.Compression.DeflateStream(output, global::System.IO.Compression.CompressionMode.Compress))
                {
                    stream.Write(contents, 0, contents.Length);
                }

                return output.ToArray();
            }

            public static uint Adler32(byte[] contents)
            {
                const uint modulus = 65521;
                uint low = 1, high = 0;
                foreach (byte b in contents)
                {
                    low = (low + b) % modulus;
                    high = (high + low) % modulus;
                }

                return high << 16 | low;
            }

            /// <summary>Returns null unless the input is one whole stream of exactly this many bytes.</summary>
            public static byte[] Expand(byte[] input, int length)
            {
                if (length / GreatestRatio > input.Length)
                {
                    return null;
                }

                try
                {
                    return new ProtoPacketZlib(input, length).ReadStream();
                }
                catch (global::System.IO.InvalidDataException)
                {
                    return null;
                }
            }

            private static void Require(bool condition)
            {
                if (!condition)
                {
                    throw new global::System.IO.InvalidDataException();
                }
            }

            private byte[] ReadStream()
            {
                int method = Bits(8), flags = Bits(8);
                bool needsDictionary = (flags & 0x20) != 0;
                Require((method & 0x8F) == 8 && (method << 8 | flags) % 31 == 0 && !needsDictionary);

                for (bool last = false; !last;)
                {
                    last = Bits(1) == 1;
                    int type = Bits(2);
                    Require(type != 3);
                    if (type == 0)
                    {
                        ReadStoredBlock();
                    }
                    else if (type == 1)
                    {
                        ReadCodedBlock(Code.FixedLiterals, Code.FixedDistances);
                    }
                    else
                    {
                        ReadDynamicBlock();
                    }
                }

                SkipToByte();
                int checksum = Bits(8) << 24 | Bits(8) << 16 | Bits(8) << 8 | Bits(8);
                Require(_written == _output.Length && _bitsRead == 8L * _input.Length && unchecked((uint)checksum) == Adler32(_output));
                return _output;
            }

            private void ReadStoredBlock()
            {
                SkipToByte();
                int length = Bits(16);
                Require((length ^ Bits(16)) == 0xFFFF);
                for (; length > 0; length--)
                {
                    Put(Bits(8));
                }
            }

            private void ReadDynamicBlock()
            {
                int literals = 257 + Bits(5), distances = 1 + Bits(5), listed = 4 + Bits(4);
                Require(literals <= LiteralSymbols && distances <= DistanceSymbols);

                var lengths = new int[CodeLengthOrder.Length];
                for (int i = 0; i < listed; i++)
                {
                    lengths[CodeLengthOrder[i]] = Bits(3);
                }

                var lengthCode = new Code(lengths, 0, lengths.Length);
                lengths = new int[literals + distances];
                for (int filled = 0; filled < lengths.Length;)
                {
                    int symbol = ReadSymbol(lengthCode);
                    Require(symbol != 16 || filled > 0);
                    int length = symbol < 16 ? symbol : symbol == 16 ? lengths[filled - 1] : 0;
                    int times = symbol < 16 ? 1 : symbol == 16 ? 3 + Bits(2) : symbol == 17 ? 3 + Bits(3) : 11 + Bits(7);
                    Require(filled + times <= lengths.Length);
                    for (; times > 0; times--)
                    {
                        lengths[filled++] = length;
                    }
                }

                ReadCodedBlock(new Code(lengths, 0, literals), new Code(lengths, literals, distances));
            }

            private void ReadCodedBlock(Code literals, Code distances)
            {
                for (int symbol = ReadSymbol(literals); symbol != EndOfBlock; symbol = ReadSymbol(literals))
                {
                    if (symbol < EndOfBlock)
                    {
                        Put(symbol);
                        continue;
                    }

                    Require(symbol < LiteralSymbols);
                    int length = symbol == LiteralSymbols - 1 ? 258 : 3 + ReadScaled(symbol - 257, 4);
                    int distanceSymbol = ReadSymbol(distances);
                    Require(distanceSymbol < DistanceSymbols);
                    int distance = 1 + ReadScaled(distanceSymbol, 2);
                    Require(distance <= _written);
                    for (; length > 0; length--)
                    {
                        Put(_output[_written - distance]);
                    }
                }
            }

            // Lengths and distances come in groups of symbols. After two groups, each takes one more extra bit.
            private int ReadScaled(int symbol, int groupSize)
            {
                int extraBits = symbol / groupSize - 1;
                return extraBits <= 0 ? symbol : ((groupSize + symbol % groupSize) << extraBits) + Bits(extraBits);
            }

            private int ReadSymbol(Code code)
            {
                // The rank is the code's place among those of the current length.
                for (int length = 1, rank = 0, shorter = 0; ; length++)
                {
                    Require(length <= LongestCode);
                    rank = 2 * rank + Bits(1);
                    if (rank < code.Counts[length])
                    {
                        return code.Symbols[shorter + rank];
                    }

                    rank -= code.Counts[length];
                    shorter += code.Counts[length];
                }
            }

            private int Bits(int count)
            {
                Require(_bitsRead + count <= 8L * _input.Length);
                int bits = 0;
                for (int i = 0; i < count; i++, _bitsRead++)
                {
                    bits |= (_input[_bitsRead / 8] >> (int)(_bitsRead % 8) & 1) << i;
                }

                return bits;
            }

            private void SkipToByte()
            {
                _bitsRead = (_bitsRead + 7) / 8 * 8;
            }

            private void Put(int value)
            {
                Require(_written < _output.Length);
                _output[_written++] = (byte)value;
            }

            /// <summary>A canonical Huffman code: how many codes have each length, and the symbols in code order.</summary>
            private sealed class Code
            {
                public static readonly Code FixedLiterals = Fixed(288, s => s < 144 ? 8 : s < 256 ? 9 : s < 280 ? 7 : 8);
                public static readonly Code FixedDistances = Fixed(32, s => 5);

                public readonly int[] Counts = new int[LongestCode + 1];
                public readonly int[] Symbols;

                public Code(int[] lengths, int start, int count)
                {
                    Symbols = new int[count];
                    int used = 0, free = 1;
                    for (int length = 1; length <= LongestCode; length++)
                    {
                        for (int symbol = 0; symbol < count; symbol++)
                        {
                            if (lengths[start + symbol] == length)
                            {
                                Symbols[used++] = symbol;
                                Counts[length]++;
                            }
                        }

                        free = 2 * free - Counts[length];
                    }

                    // A code leaves no bit pattern free, unless it is empty or one symbol of one bit.
                    Require(free == 0 || used == 0 || (used == 1 && Counts[1] == 1));
                }

                private static Code Fixed(int count, Func<int, int> lengthOf)
                {
                    var lengths = new int[count];
                    for (int symbol = 0; symbol < count; symbol++)
                    {
                        lengths[symbol] = lengthOf(symbol);
                    }

                    return new Code(lengths, 0, count);
                }
            }
        }
    }
}
