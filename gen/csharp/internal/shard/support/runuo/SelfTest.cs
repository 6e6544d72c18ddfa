namespace Template
{
    public static partial class ProtoPacketSelfTest
    {
        private static byte[] Compile(global::Server.Network.Packet packet)
        {
            int length;
            byte[] buffer = packet.Compile(false, out length);
            var bytes = new byte[length];
            global::System.Array.Copy(buffer, bytes, length);
            return bytes;
        }
    }
}
