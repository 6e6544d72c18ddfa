using System;
#if SPANS
using System.Buffers;
#endif

namespace Template
{
    public static partial class ProtoPacketCodec
    {
#if SPANS
        [global::System.Runtime.CompilerServices.MethodImpl(global::System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
        private static void HandOver(IBufferWriter<byte> output, byte[] packet) => output.Write(packet);

#endif
        /// <summary>The room that a packet is written into. A method that fails sets Fault, and returns false or -1.</summary>
#if SPANS
        internal ref partial struct CodecWriter
#else
        internal partial struct CodecWriter
#endif
        {
            public ByteOutput Buffer;
            public ProtoPacket_Fault Fault;

#if SPANS
            private byte[] _rented; // the buffer, once the packet has outgrown the first

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public CodecWriter(Span<byte> buffer)
            {
                this = default;
                Buffer = buffer;
            }

            /// <summary>Returns the room for a run of fields, whose one size check spares the checks of its words.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public Span<byte> Run(int at, int size)
            {
                Reserve(at, size);
                return Buffer.Slice(at, size);
            }

            public byte[] Copy(int at, int size) => Buffer.Slice(at, size).ToArray();

            public CodecReader ReadBack(int size) => new CodecReader(Buffer.Slice(0, size));

            public int Zeros(int at, int size)
            {
                Run(at, size).Clear();
                return at + size;
            }

            public int Append(int at, ReadOnlySpan<byte> bytes)
            {
                bytes.CopyTo(Run(at, bytes.Length));
                return at + bytes.Length;
            }

            /// <summary>Hands over a packet that was begun in the output's own span.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public void Commit(IBufferWriter<byte> output, int size)
            {
                if (_rented == null)
                {
                    output.Advance(size);
                }
                else
                {
                    CopyOut(output, size);
                }
            }

            [global::System.Runtime.CompilerServices.MethodImpl(global::System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
            private void CopyOut(IBufferWriter<byte> output, int size)
            {
                output.Write(Buffer.Slice(0, size));
                Release();
            }

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public void Release()
            {
                if (_rented != null)
                {
                    ArrayPool<byte>.Shared.Return(_rented);
                    _rented = null;
                }
            }

            [global::System.Runtime.CompilerServices.MethodImpl(global::System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
            private void Grow(int used, int more)
            {
                byte[] larger = ArrayPool<byte>.Shared.Rent(global::System.Math.Max(checked(used + more), 2 * used));
                Buffer.Slice(0, used).CopyTo(larger);
                Release();
                Buffer = _rented = larger;
            }

            private void Shift(int start, int end, int distance) => Buffer.Slice(start, end - start).CopyTo(Buffer.Slice(start + distance));
#else
            // No other code runs between a packet's first byte and its copying out, so one buffer serves a whole thread.
            [global::System.ThreadStatic]
            private static byte[] _spare;

            public static CodecWriter OfThread()
            {
                return new CodecWriter { Buffer = _spare ?? (_spare = new byte[256]) };
            }

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public byte[] Run(int at, int size)
            {
                Reserve(at, size);
                return Buffer;
            }

            public byte[] Copy(int at, int size)
            {
                var copy = new byte[size];
                global::System.Array.Copy(Buffer, at, copy, 0, size);
                return copy;
            }

            public CodecReader ReadBack(int size)
            {
                return new CodecReader(Buffer, size);
            }

            public int Zeros(int at, int size)
            {
                global::System.Array.Clear(Run(at, size), at, size);
                return at + size;
            }

            public int Append(int at, byte[] bytes)
            {
                bytes.CopyTo(Run(at, bytes.Length), at);
                return at + bytes.Length;
            }

            private void Grow(int used, int more)
            {
                const int largestKept = 0x20000;
                global::System.Array.Resize(ref Buffer, global::System.Math.Max(checked(used + more), 2 * used));
                _spare = Buffer.Length <= largestKept ? Buffer : _spare;
            }

            private void Shift(int start, int end, int distance)
            {
                global::System.Array.Copy(Buffer, start, Buffer, start + distance, end - start);
            }
#endif

            /// <summary>Makes room after the bytes that are written. It may replace Buffer.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public void Reserve(int at, int size)
            {
                if (size > Buffer.Length - at)
                {
                    Grow(at, size);
                }
            }

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public void ReserveList(int at, int count, int mostItemSize)
            {
                Reserve(at, checked(count * mostItemSize));
            }

            /// <summary>Moves the bytes from start to end by a distance, and returns that.</summary>
            public int Widen(int start, int end, int distance)
            {
                if (distance > 0)
                {
                    Reserve(end, distance);
                    Shift(start, end, distance);
                }

                return distance;
            }

            public byte[] ToArray(int size)
            {
                byte[] packet = Copy(0, size);
#if SPANS
                Release();
#endif
                return packet;
            }

            [global::System.Runtime.CompilerServices.MethodImpl(global::System.Runtime.CompilerServices.MethodImplOptions.NoInlining)]
            public ProtoPacketException Refusal(string packet)
            {
#if SPANS
                Release();
#endif
                return Fault.ToException(packet);
            }

            /// <summary>Reports whether a reader, looking every step bytes from start, would find a terminator before end.</summary>
            public bool EndsEarly(int start, int end, ulong terminator, int size, int step)
            {
                while (start < end && GetWord(Buffer, start, size) != terminator)
                {
                    start += step;
                }

                return start < end;
            }

            public ProtoPacket_Fault Outside(object number, string range)
            {
                return Bad(number + " is outside " + range);
            }

            public ProtoPacket_Fault Unnamed(object number, string type)
            {
                return Bad(number + " has no name in " + type + ", which is closed");
            }

            public ProtoPacket_Fault BadCount(long length, string range)
            {
                return Bad("a length of " + length + " is outside " + range);
            }

            public ProtoPacket_Fault NotOfLength(int length, int found)
            {
                return Bad("its length must be " + length + ", not " + found);
            }

            public ProtoPacket_Fault Unsent(string decidedBy)
            {
                return Bad("it has a value, but with this " + decidedBy + " it is not sent");
            }

            public ProtoPacket_Fault NoLayout()
            {
                return Bad("there is no layout for this value");
            }

            public ProtoPacket_Fault Bad(string detail)
            {
                return Fault = new ProtoPacket_Fault(ProtoPacketErrorKind.BadValue, detail, -1);
            }

            /// <summary>A shard drops a packet that outgrows its compression buffer, so that is refused here.</summary>
            public bool Compresses(int size)
            {
                const int bufferBits = 8 * 0x10000, endBits = 4;
                const string codeBits = // of each byte, in hex
                    "256776678878986788987788997988886989A8AA999A999A9996999999999999" +
                    "5889999999999999999989999999AA9AA798879987998877897877968999AAA9" +
                    "9997899AAAAAAAAA78AAA9AAAAAAAAAA9AA9AABBBAAAAABAAA9BBABBAABABBAA" +
                    "9ABABABAAAAAAAAAAAAAABAAAAAAAABBBABABBABAB8AAAAAAAAAABAB9AAABAA7";

                long bits = endBits;
                for (int i = 0; i < size; i++)
                {
                    char digit = codeBits[Buffer[i]];
                    bits += digit < 'A' ? digit - '0' : digit - 'A' + 10;
                }

                if (bits > bufferBits)
                {
                    Bad("compressed, the packet would outgrow the shard's buffer of 64 KiB");
                }

                return bits <= bufferBits;
            }
        }
    }
}
