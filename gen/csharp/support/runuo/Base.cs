using Server.Network;

namespace Template
{
    /// <summary>A packet that is encoded and checked in full before the shard sees any of it.</summary>
    public abstract class ProtoPacketBase : Packet
    {
        // With its true length given, the shard sends the bytes as they are, whatever their frame.
        internal ProtoPacketBase(ProtoPacketWriter encoded)
            : base(encoded.Buffer[0], encoded.Position)
        {
            m_Stream.Write(encoded.Buffer, 1, encoded.Position - 1);
        }
    }
}
