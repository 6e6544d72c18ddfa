using System;
using Server.Network;

namespace Template
{
    public static partial class ProtoPacketSelfTest
    {
        private static byte[] Compile(Packet packet)
        {
            int length;
            byte[] buffer = packet.Compile(false, out length);
            var bytes = new byte[length];
            Array.Copy(buffer, bytes, length);
            return bytes;
        }
    }
}
