using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
#if SPANS
        private const global::System.Runtime.CompilerServices.MethodImplOptions AggressiveInlining = global::System.Runtime.CompilerServices.MethodImplOptions.AggressiveInlining;
#else
        private const global::System.Runtime.CompilerServices.MethodImplOptions AggressiveInlining = (global::System.Runtime.CompilerServices.MethodImplOptions)256; // .NET 4.0 has no name for it
#endif

#if SPANS
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ushort Get16(ReadOnlySpan<byte> b, int at) => global::System.Buffers.Binary.BinaryPrimitives.ReadUInt16BigEndian(b.Slice(at, 2));

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ushort Get16LE(ReadOnlySpan<byte> b, int at) => global::System.Buffers.Binary.BinaryPrimitives.ReadUInt16LittleEndian(b.Slice(at, 2));

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static uint Get32(ReadOnlySpan<byte> b, int at) => global::System.Buffers.Binary.BinaryPrimitives.ReadUInt32BigEndian(b.Slice(at, 4));

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static uint Get32LE(ReadOnlySpan<byte> b, int at) => global::System.Buffers.Binary.BinaryPrimitives.ReadUInt32LittleEndian(b.Slice(at, 4));

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong Get64(ReadOnlySpan<byte> b, int at) => global::System.Buffers.Binary.BinaryPrimitives.ReadUInt64BigEndian(b.Slice(at, 8));

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong Get64LE(ReadOnlySpan<byte> b, int at) => global::System.Buffers.Binary.BinaryPrimitives.ReadUInt64LittleEndian(b.Slice(at, 8));

#else
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ushort Get16(byte[] b, int at) { return (ushort)(b[at] << 8 | b[at + 1]); }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ushort Get16LE(byte[] b, int at) { return (ushort)(b[at] | b[at + 1] << 8); }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static uint Get32(byte[] b, int at) { return unchecked((uint)(b[at] << 24 | b[at + 1] << 16 | b[at + 2] << 8 | b[at + 3])); }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static uint Get32LE(byte[] b, int at) { return unchecked((uint)(b[at] | b[at + 1] << 8 | b[at + 2] << 16 | b[at + 3] << 24)); }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong Get64(byte[] b, int at) { return (ulong)Get32(b, at) << 32 | Get32(b, at + 4); }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static ulong Get64LE(byte[] b, int at) { return (ulong)Get32LE(b, at + 4) << 32 | Get32LE(b, at); }

#endif
#if SPANS
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put16(Span<byte> b, int at, ushort word) => global::System.Buffers.Binary.BinaryPrimitives.WriteUInt16BigEndian(b.Slice(at, 2), word);

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put16LE(Span<byte> b, int at, ushort word) => global::System.Buffers.Binary.BinaryPrimitives.WriteUInt16LittleEndian(b.Slice(at, 2), word);

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put32(Span<byte> b, int at, uint word) => global::System.Buffers.Binary.BinaryPrimitives.WriteUInt32BigEndian(b.Slice(at, 4), word);

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put32LE(Span<byte> b, int at, uint word) => global::System.Buffers.Binary.BinaryPrimitives.WriteUInt32LittleEndian(b.Slice(at, 4), word);

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put64(Span<byte> b, int at, ulong word) => global::System.Buffers.Binary.BinaryPrimitives.WriteUInt64BigEndian(b.Slice(at, 8), word);

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put64LE(Span<byte> b, int at, ulong word) => global::System.Buffers.Binary.BinaryPrimitives.WriteUInt64LittleEndian(b.Slice(at, 8), word);

#else
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put16(byte[] b, int at, ushort word)
        {
            b[at] = unchecked((byte)(word >> 8));
            b[at + 1] = unchecked((byte)word);
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put16LE(byte[] b, int at, ushort word)
        {
            b[at] = unchecked((byte)word);
            b[at + 1] = unchecked((byte)(word >> 8));
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put32(byte[] b, int at, uint word)
        {
            b[at] = (byte)(word >> 24);
            b[at + 1] = unchecked((byte)(word >> 16));
            b[at + 2] = unchecked((byte)(word >> 8));
            b[at + 3] = unchecked((byte)word);
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put32LE(byte[] b, int at, uint word)
        {
            b[at] = unchecked((byte)word);
            b[at + 1] = unchecked((byte)(word >> 8));
            b[at + 2] = unchecked((byte)(word >> 16));
            b[at + 3] = (byte)(word >> 24);
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put64(byte[] b, int at, ulong word)
        {
            Put32(b, at, (uint)(word >> 32));
            Put32(b, at + 4, unchecked((uint)word));
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static void Put64LE(byte[] b, int at, ulong word)
        {
            Put32LE(b, at + 4, (uint)(word >> 32));
            Put32LE(b, at, unchecked((uint)word));
        }

#endif
        private static ulong GetWord(ByteInput b, int at, int size)
        {
            ulong word = 0;
            for (int i = 0; i < size; i++)
            {
                word = word << 8 | b[at + i];
            }

            return word;
        }

        private static ulong GetWordLE(ByteInput b, int at, int size)
        {
            ulong word = 0;
            for (int i = size - 1; i >= 0; i--)
            {
                word = word << 8 | b[at + i];
            }

            return word;
        }

        private static void PutWord(ByteOutput b, int at, int size, ulong word)
        {
            for (int i = 0; i < size; i++)
            {
                b[at + size - 1 - i] = unchecked((byte)(word >> 8 * i));
            }
        }

        private static void PutWordLE(ByteOutput b, int at, int size, ulong word)
        {
            for (int i = 0; i < size; i++)
            {
                b[at + i] = unchecked((byte)(word >> 8 * i));
            }
        }

        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static long SignExtend(ulong word, int width, int skipped = 0)
        {
            return unchecked((long)(word << (64 - width - skipped))) >> (64 - width);
        }

        internal static ulong BitsOfDouble(double number) { return unchecked((ulong)global::System.BitConverter.DoubleToInt64Bits(number)); }
        internal static double DoubleOf(ulong word) { return global::System.BitConverter.Int64BitsToDouble(unchecked((long)word)); }

#if SPANS
        internal static uint BitsOfSingle(float number) => unchecked((uint)global::System.BitConverter.SingleToInt32Bits(number));
        internal static float SingleOf(uint word) => global::System.BitConverter.Int32BitsToSingle(unchecked((int)word));
#else
        internal static uint BitsOfSingle(float number) { return new ProtoPacketFloat { AsSingle = number }.AsWord; }
        internal static float SingleOf(uint word) { return new ProtoPacketFloat { AsWord = word }.AsSingle; }

        [global::System.Runtime.InteropServices.StructLayout(global::System.Runtime.InteropServices.LayoutKind.Explicit)]
        private struct ProtoPacketFloat
        {
            [global::System.Runtime.InteropServices.FieldOffset(0)]
            public float AsSingle;

            [global::System.Runtime.InteropServices.FieldOffset(0)]
            public uint AsWord;
        }
#endif

        // Reports whether a packet has at least size bytes, if it has some that its length does not count.
        [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
        private static bool Reaches(ulong length, long uncounted, int size)
        {
            return size <= uncounted || length >= (ulong)(size - uncounted);
        }
    }
}
