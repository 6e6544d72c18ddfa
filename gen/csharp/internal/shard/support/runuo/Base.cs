using System;

namespace Template
{
    /// <summary>A packet that is encoded and checked in full before the shard sees any of it. One that is refused sends nothing.</summary>
    public abstract class ProtoPacketBase : global::Server.Network.Packet
    {
        private static readonly global::System.Reflection.FieldInfo CompiledBuffer = typeof(global::Server.Network.Packet).GetField("m_CompiledBuffer", global::System.Reflection.BindingFlags.Instance | global::System.Reflection.BindingFlags.NonPublic);

        // With its true length given, the shard sends the bytes as they are, whatever their frame. A refused packet has none.
        internal ProtoPacketBase(ArraySegment<byte> encoded)
            : base(encoded.Count > 0 ? encoded.Array[0] : 0, global::System.Math.Max(encoded.Count, 1))
        {
            if (encoded.Count > 0)
            {
                m_Stream.Write(encoded.Array, 1, encoded.Count - 1);
            }
            else
            {
                CompileToNothing();
            }
        }

        // Send passes over a packet that has compiled to no bytes. Left to itself, it would compress an empty one to an end mark.
        private void CompileToNothing()
        {
            m_Stream = new global::Server.Network.PacketWriter();
            Acquire();
            if (CompiledBuffer != null)
            {
                CompiledBuffer.SetValue(this, new byte[0]);
            }
            else
            {
                int length;
                Compile(false, out length); // which also warns of a bad length
            }
        }
    }
}
