namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // Adds to an error the state in which the reader's bytes are a packet that does not exist now.
        // In a stream the bytes may be fewer or more than that packet.
        internal static ProtoPacketException NameState(ProtoPacketException error, CodecReader bytes, ProtoPacketSender sender, ProtoPacketContext now, bool inStream = false)
        {
            for (int i = 0; ; i++)
            {
                ProtoPacketContext context = now;
                string state = EnterState(i, ref context);
                if (state == null)
                {
                    return error;
                }

                CodecReader r = bytes;
                r.Fault = null;
                Header header = Find(ref r, sender, context);
                string packet = AbsentPacket(header, now);
                if (packet != null && Fits(r, header, sender, context, inStream))
                {
                    error.OtherState = "; with " + state + " these bytes " + (inStream ? "start " : "are ") + packet;
                    return error;
                }
            }
        }

        private static bool Fits(CodecReader r, Header header, ProtoPacketSender sender, ProtoPacketContext context, bool inStream)
        {
            try
            {
#if PLAIN
                if (inStream)
                {
                    Marks marks = null;
                    if (!Measure(sender, r.Data, ref marks, out int size, context) || size > r.End)
                    {
                        return true;
                    }

                    r = new CodecReader(r.Data.Slice(0, size));
                }

#endif
                Read(ref r, header, context);
                return true;
            }
            catch (ProtoPacketException)
            {
                return false;
            }
        }
    }
}
