namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // Null is empty or, for bytes of a fixed size, zeros.
        private static bool HasSameText(string a, string b)
        {
            return (a ?? "") == (b ?? "");
        }

        private static bool HasSameBytes(byte[] a, byte[] b, int ofNull)
        {
            int length = LengthOf(a, ofNull);
            bool same = length == LengthOf(b, ofNull);
            for (int i = 0; same && i < length; i++)
            {
                same = ItemAt(a, i) == ItemAt(b, i);
            }

            return same;
        }

        private static byte[] CopyOfBytes(byte[] bytes, int ofNull)
        {
            return bytes == null ? new byte[ofNull] : (byte[])bytes.Clone();
        }

        // Apply and Follow have neither a reader nor a writer to make their faults.
        private static class ProtoPacket_Apply
        {
            public static ProtoPacket_Fault NoLayout()
            {
                return Bad("there is no layout for this value");
            }

            public static ProtoPacket_Fault Bad(string detail)
            {
                return new ProtoPacket_Fault(ProtoPacketErrorKind.BadValue, detail, -1);
            }
        }

        internal sealed partial class ProtoPacket_Fault
        {
            public ProtoPacketException Unapplied(string subject, string path)
            {
                In(path);
                return ToException(subject);
            }
        }
    }
}
