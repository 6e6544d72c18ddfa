namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // The halves of a Guid are its text read as two numbers.
        private static global::System.Guid GuidOf(ulong high, ulong low)
        {
            return unchecked(new global::System.Guid((uint)(high >> 32), (ushort)(high >> 16), (ushort)high,
                (byte)(low >> 56), (byte)(low >> 48), (byte)(low >> 40), (byte)(low >> 32), (byte)(low >> 24), (byte)(low >> 16), (byte)(low >> 8), (byte)low));
        }

        private static ulong HighHalfOf(global::System.Guid guid)
        {
            var parts = new ProtoPacket_Guid { Whole = guid };
            return (ulong)parts.Group1 << 32 | (ulong)parts.Group2 << 16 | parts.Group3;
        }

        private static ulong LowHalfOf(global::System.Guid guid)
        {
            ulong half = new ProtoPacket_Guid { Whole = guid }.LastBytes;
            if (global::System.BitConverter.IsLittleEndian)
            {
                half = (half & 0x00FF00FF00FF00FF) << 8 | half >> 8 & 0x00FF00FF00FF00FF;
                half = (half & 0x0000FFFF0000FFFF) << 16 | half >> 16 & 0x0000FFFF0000FFFF;
                half = half << 32 | half >> 32;
            }

            return half;
        }

        // ToByteArray would make garbage.
        [global::System.Runtime.InteropServices.StructLayout(global::System.Runtime.InteropServices.LayoutKind.Explicit)]
        private struct ProtoPacket_Guid
        {
            [global::System.Runtime.InteropServices.FieldOffset(0)]
            public global::System.Guid Whole;

            [global::System.Runtime.InteropServices.FieldOffset(0)]
            public uint Group1;

            [global::System.Runtime.InteropServices.FieldOffset(4)]
            public ushort Group2;

            [global::System.Runtime.InteropServices.FieldOffset(6)]
            public ushort Group3;

            [global::System.Runtime.InteropServices.FieldOffset(8)]
            public ulong LastBytes;
        }
    }
}
