using Server;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static ProtoPacketVersion VersionOf(ClientVersion client)
        {
            return new ProtoPacketVersion(client.Major, client.Minor, client.Revision, client.Patch);
        }
    }
}
