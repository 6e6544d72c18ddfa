using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        /// <summary>The bytes that are being read. A method that fails sets Fault, and returns false or -1.</summary>
#if SPANS
        internal ref partial struct CodecReader
#else
        internal partial struct CodecReader
#endif
        {
            public ByteInput Data; // the packet, or an inflated block
            public ProtoPacket_Fault Fault;
            public int End; // of the innermost block or packet that has a length
            public int OpenBlocks; // those with a length, which have all their bytes
            public int InflatedAt; // one more than the offset of the block that Data was inflated from, or 0

#if SPANS
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public CodecReader(ReadOnlySpan<byte> packet)
            {
                this = default;
                Data = packet;
                End = packet.Length;
            }

            /// <summary>Returns a run of fields, whose one size check spares the checks of its words.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public ReadOnlySpan<byte> Run(int at, int size) => Data.Slice(at, size);

            public byte[] Copy(int at, int size) => Data.Slice(at, size).ToArray();
#else
            public CodecReader(byte[] packet)
                : this(packet, packet == null ? 0 : packet.Length)
            {
            }

            public CodecReader(byte[] buffer, int size)
                : this()
            {
                Data = buffer ?? new byte[0];
                End = size;
            }

            public byte[] Copy(int at, int size)
            {
                var copy = new byte[size];
                global::System.Array.Copy(Data, at, copy, 0, size);
                return copy;
            }
#endif

            public bool Raw(int at, int size, out byte[] bytes)
            {
                bytes = size == 0 ? Empty<byte>.List : SpendOnList(size, 1) ? Copy(at, size) : null;
                return bytes != null;
            }

            /// <summary>Returns the number of bytes before a terminator, which is sought every step bytes.</summary>
            public int SizeUntil(int at, ulong terminator, int size, int step)
            {
                int found = Search(at, terminator, size, step);
                if (found < 0)
                {
                    Unterminated();
                    return -1;
                }

                return found - at;
            }

            private int Search(int at, ulong terminator, int size, int step)
            {
                ByteInput data = Data;
                byte last = unchecked((byte)terminator);
                for (int limit = End - size; at <= limit; at += step)
                {
                    if (data[at + size - 1] == last && GetWord(data, at, size) == terminator)
                    {
                        return at;
                    }
                }

                return -1;
            }

            /// <summary>
            /// Finds the first field of a run that is cut off or wrong, and returns -1. The layout has name:size
            /// for a field, name=hex for a constant and name!hex for an opcode.
            /// </summary>
            public int Explain(int at, string layout)
            {
                foreach (string field in layout.Split(' '))
                {
                    int sign = field.LastIndexOfAny(new[] { ':', '=', '!' });
                    string name = field.Substring(0, sign), stated = field.Substring(sign + 1);
                    int size = field[sign] == ':' ? int.Parse(stated) : stated.Length / 2;
                    if (size > End - at)
                    {
                        return Cut(at, size).At(at, name);
                    }

                    string found = field[sign] == ':' ? stated : global::System.BitConverter.ToString(Copy(at, size)).Replace("-", "");
                    if (found != stated)
                    {
                        var kind = field[sign] == '!' ? ProtoPacketErrorKind.UnknownOpcode : ProtoPacketErrorKind.BadValue;
                        return Fail(kind, "expected 0x" + stated + ", found 0x" + found).At(at, name);
                    }

                    at += size;
                }

                return Bad("the bytes changed while they were read").At(at, "");
            }

            /// <summary>Is Explain for a run whose list is still to be named.</summary>
            public ProtoPacket_Fault ExplainItem(int at, string layout)
            {
                Explain(at, layout);
                return Fault;
            }

            /// <summary>Returns a packet's size, from its length and the bytes that this does not count.</summary>
            public int StatedSize(ulong length, long uncounted, int least)
            {
                if (Reaches(length, uncounted, least) && length <= (ulong)(int.MaxValue - uncounted))
                {
                    return (int)((long)length + uncounted);
                }

                Bad("a length field of " + length + " cannot be that of a packet whose frame has " + ByteCount(least));
                return -1;
            }

            /// <summary>The error for a header that Find has refused, or for one whose packet this output lacks.</summary>
            public ProtoPacketException NotFound(Header header)
            {
                if (header == Header.Other)
                {
                    Unknown("this packet was left out of the generated code").At(0, "");
                }

                return Fault.ToException("");
            }

            public ProtoPacketException Absent(string packet, string detail)
            {
                Unknown(detail).At(0, "");
                return Fault.ToException(packet);
            }

            public ProtoPacket_Fault Cut(int at, int size)
            {
                return Fail(ProtoPacketErrorKind.Truncated, "needs " + ByteCount(size) + ", with " + (End - at) + " left");
            }

            public ProtoPacket_Fault CutHeader()
            {
                return Fail(ProtoPacketErrorKind.Truncated, "the input ends inside the header");
            }

            public ProtoPacket_Fault Unterminated()
            {
                return Fail(ProtoPacketErrorKind.Truncated, "the terminator is missing");
            }

            public ProtoPacket_Fault Trailing(int at)
            {
                return Fail(ProtoPacketErrorKind.TrailingBytes, ByteCount(End - at) + " left over");
            }

            public ProtoPacket_Fault Unknown(string detail = "no packet has this header")
            {
                return Fail(ProtoPacketErrorKind.UnknownOpcode, detail);
            }

            public ProtoPacket_Fault Mismatch(ulong found, ulong constant)
            {
                return Bad("expected 0x" + constant.ToString("X2") + ", found 0x" + found.ToString("X2"));
            }

            public ProtoPacket_Fault OtherOpcode(ulong found, ulong opcode)
            {
                Mismatch(found, opcode).Kind = ProtoPacketErrorKind.UnknownOpcode;
                return Fault;
            }

            public ProtoPacket_Fault Outside(object number, string range)
            {
                return Bad(number + " is outside " + range);
            }

            public ProtoPacket_Fault Unnamed(object number, string type)
            {
                return Bad(number + " has no name in " + type + ", which is closed");
            }

            public ProtoPacket_Fault BadCount(object length, string range)
            {
                return Bad("a length of " + length + " is outside " + range);
            }

#if PLAIN
            public ProtoPacket_Fault RefusedSize(int size, string range)
            {
                Bad("a packet of " + ByteCount(size) + " has a length outside " + range).PacketSize = size;
                return Fault;
            }

#endif
            public ProtoPacket_Fault NoLayout()
            {
                return Bad("there is no layout for this value");
            }

            public ProtoPacket_Fault Bad(string detail)
            {
                return Fail(ProtoPacketErrorKind.BadValue, detail);
            }

            public ProtoPacket_Fault Fail(ProtoPacketErrorKind kind, string detail)
            {
                return Fault = new ProtoPacket_Fault(kind, detail, InflatedAt - 1);
            }

            public ProtoPacket_Fault Overrun(int at, ulong count)
            {
                return Fail(ProtoPacketErrorKind.Truncated, "a count of " + count + " needs more than the " + ByteCount(End - at) + " left");
            }

            /// <summary>Refuses the size of the packet from start on, whose header and trailer alone would reach up to at.</summary>
            public ProtoPacket_Fault BadLength(int start, int at, ulong size)
            {
                return size < (ulong)(at - start) || size > int.MaxValue
                    ? Bad(size + " cannot be the length of a packet whose frame has " + ByteCount(at - start))
                    : Fail(ProtoPacketErrorKind.Truncated, "says " + size + " bytes, but there are " + (End - start));
            }

            private static string ByteCount(int count)
            {
                return count == 1 ? "1 byte" : count + " bytes";
            }
        }
    }
}
