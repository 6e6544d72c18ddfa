using System;
using Pktgen;
using Server.Network;

namespace Server.Custom
{
    /// <summary>Tells an Orion client what this shard allows, and asks for its version.</summary>
    public static class OrionLogin
    {
        // A flag that is left out forbids its option, so start from all. Without AutoOpenDoors, no bot would open a door.
        private const OrionClientFeatures Allowed = OrionClientFeatures.All & ~(OrionClientFeatures.ChangeTreesToStumps | OrionClientFeatures.NoVegetation);

        public static void Initialize()
        {
            EventSink.Login += OnLogin;
            OrionPacketHandlers.VersionReceived += OnVersion;
            OrionPacketHandlers.Malformed += OnMalformed;
            OrionPacketHandlers.Register();
        }

        private static void OnLogin(LoginEventArgs e)
        {
            NetState state = e.Mobile.NetState;
            if (state != null)
            {
                state.Send(new PacketOrionFeatures(Allowed));
                state.Send(new PacketOrionVersionRequest());
            }
        }

        private static void OnVersion(NetState state, OrionVersion version)
        {
            state.Mobile.SendMessage(string.Format("Welcome, Orion {0}.{1}.{2}.{3}.", version.Major, version.Minor, version.Revision, version.Build));
        }

        private static void OnMalformed(NetState state, OrionPacketException error)
        {
            Console.WriteLine("Bad Orion packet: " + error.Message);
        }
    }
}
