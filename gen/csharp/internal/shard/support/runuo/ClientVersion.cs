namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static ProtoPacketVersion VersionOf(global::Server.ClientVersion client, ProtoPacketVersion unknown)
        {
            // In ServUO p58 a version is a struct, and is all zeros until the client has told it.
            if (ReferenceEquals(client, null) || (client.Major | client.Minor | client.Revision | client.Patch) == 0)
            {
                return unknown;
            }

            return new ProtoPacketVersion(client.Major, client.Minor, client.Revision, client.Patch);
        }
    }
}
