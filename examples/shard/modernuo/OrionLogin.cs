using System;
using Pktgen;
using Server.Network;

namespace Server.Custom;

/// <summary>Tells an Orion client what this shard allows, and asks for its version.</summary>
public static class OrionLogin
{
    // A flag that is left out forbids its option, so start from all. Without AutoOpenDoors, no bot would open a door.
    private const OrionClientFeatures Allowed = OrionClientFeatures.All & ~(OrionClientFeatures.ChangeTreesToStumps | OrionClientFeatures.NoVegetation);

    // Last of all, so that no other script replaces the hooks.
    [CallPriority(int.MaxValue)]
    public static void Initialize()
    {
        // Connected comes just before the login packets, so the greeting waits for the next tick.
        EventSink.Connected += mobile => Timer.StartTimer(() => Greet(mobile.NetState));
        OrionPacketHandlers.VersionReceived += OnVersion;
        OrionPacketHandlers.Malformed += OnMalformed;
        OrionPacketHandlers.Register();
    }

    private static void Greet(NetState ns)
    {
        ns.SendOrionFeatures(Allowed);
        ns.SendOrionVersionRequest();
    }

    private static void OnVersion(NetState ns, OrionVersion version) =>
        ns.Mobile.SendMessage($"Welcome, Orion {version.Major}.{version.Minor}.{version.Revision}.{version.Build}.");

    private static void OnMalformed(NetState ns, OrionPacketException error) =>
        Console.WriteLine("Bad Orion packet: " + error.Message);
}
