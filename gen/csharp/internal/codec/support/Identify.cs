namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // Returns the header from first to last that a receiver takes the bytes for.
        // With no sender, the packet goes both ways, and one of them is enough.
#if WHEN
        private static Header Identify(ref CodecReader r, ProtoPacketSender? sender, Header first, Header last, string packet, ProtoPacketContext context)
#else
        private static Header Identify(ref CodecReader r, ProtoPacketSender? sender, Header first, Header last, string packet)
#endif
        {
            ProtoPacket_Fault firstFault = null;
            for (var side = sender ?? ProtoPacketSender.Server; side <= (sender ?? ProtoPacketSender.Client); side++)
            {
#if WHEN
                Header header = Find(ref r, side, context);
#else
                Header header = Find(ref r, side);
#endif
                if (first <= header && header <= last)
                {
                    return header;
                }

                if (header >= Header.Other)
                {
                    r.Unknown("these bytes are read as another packet");
                    BlameOpcode(ref r, header);
                }

                firstFault = firstFault ?? r.Fault;
            }

            throw firstFault.ToException(packet);
        }

        // A longer header can match the bytes of a packet with a short one.
#if WHEN
        private static bool IsReadAs(CodecReader r, ProtoPacketSender? sender, Header header, ProtoPacketContext context)
        {
            return (sender != ProtoPacketSender.Client && Find(ref r, ProtoPacketSender.Server, context) == header)
                || (sender != ProtoPacketSender.Server && Find(ref r, ProtoPacketSender.Client, context) == header);
        }
#else
        private static bool IsReadAs(CodecReader r, ProtoPacketSender? sender, Header header)
        {
            return (sender != ProtoPacketSender.Client && Find(ref r, ProtoPacketSender.Server) == header)
                || (sender != ProtoPacketSender.Server && Find(ref r, ProtoPacketSender.Client) == header);
        }
#endif
    }
}
