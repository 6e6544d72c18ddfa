using System;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static ProtoPacketVersion VersionOf(global::Server.ClientVersion client, ProtoPacketVersion unknown)
        {
            if (client is null || (client.Major | client.Minor | client.Revision | client.Patch) == 0)
            {
                return unknown;
            }

            // ModernUO counts a letter from 0, so its Patch does not tell 5.0.0a from 5.0.0.
            var suffix = client.SourceString.AsSpan().TrimStart("0123456789.");
            var lettered = client.Major <= 5 && !suffix.IsEmpty && suffix[0] == 'a' + client.Patch;
            return new ProtoPacketVersion(client.Major, client.Minor, client.Revision, client.Patch + (lettered ? 1 : 0));
        }
    }
}
