using System;
using Server.Network;

namespace Template
{
    /// <summary>A packet that is encoded and checked in full before the shard sees any of it.</summary>
    public abstract class ProtoPacketBase : Packet
    {
        // With its true length given, the shard sends the bytes as they are, whatever their frame.
        internal ProtoPacketBase(ArraySegment<byte> encoded)
            : base(encoded.Array[0], encoded.Count)
        {
            m_Stream.Write(encoded.Array, 1, encoded.Count - 1);
        }
    }
}
