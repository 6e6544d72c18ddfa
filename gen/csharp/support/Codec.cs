using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static int LengthOf(Array items)
        {
            return items == null ? 0 : items.Length;
        }

        // A null list of fixed length stands for zeros.
        private static T ItemAt<T>(T[] items, int index)
        {
            return items == null ? default(T) : items[index];
        }

        private static Header Find(ref ProtoPacketReader r, ProtoPacketSender sender)
        {
            return sender == ProtoPacketSender.Server ? FindFromServer(ref r) : FindFromClient(ref r);
        }

        // Returns the header from first to last that a receiver would take the bytes for.
        // With no sender, the packet goes both ways, and one of them is enough.
        private static Header Identify(ref ProtoPacketReader r, ProtoPacketSender? sender, Header first, Header last)
        {
            try
            {
                Header header = Find(ref r, sender ?? ProtoPacketSender.Server);
                if (header < first || header > last)
                {
                    throw r.UnknownOpcode("these bytes are read as another packet");
                }

                return header;
            }
            catch (ProtoPacketException)
            {
                Header header = sender == null ? TryFind(ref r, ProtoPacketSender.Client) : Header.Other;
                if (header < first || header > last)
                {
                    throw;
                }

                return header;
            }
        }

        private static Header TryFind(ref ProtoPacketReader r, ProtoPacketSender sender)
        {
            try
            {
                return Find(ref r, sender);
            }
            catch (ProtoPacketException)
            {
                return Header.Other;
            }
        }

        // A longer header can match the bytes of a packet with a short one.
        private static void CheckIdentity(ref ProtoPacketWriter w, ProtoPacketSender? sender, Header header, string field = null)
        {
            if (!w.InsideAnother)
            {
                ProtoPacketReader r = w.ReadBack();
                bool wins = (sender != ProtoPacketSender.Client && TryFind(ref r, ProtoPacketSender.Server) == header)
                    || (sender != ProtoPacketSender.Server && TryFind(ref r, ProtoPacketSender.Client) == header);
                w.Require(wins, "these bytes would be read as another packet", field);
            }
        }
    }
}
