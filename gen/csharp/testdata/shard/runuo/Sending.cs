using System;
using Pktgen;
using Server.Network;

internal static partial class Driver
{
    private static partial class Scenarios
    {
        public static void Arguments(NetState state)
        {
            Packet[] packets =
            {
                new PacketOrionFeatures(OrionClientFeatures.NoVegetation),
                new PacketOrionVersionRequest(OrionVersionRequestFrame.Legacy),
                new PacketOrionRemoveItemAura(OrionAuraRemoval.AllSerials),
                new PacketOrionAssistantFeatures((OrionAssistantOptions)0x0102030405060708, 0),
            };
            foreach (Packet packet in packets)
            {
                Console.WriteLine(Values.ToHex(Shard.Sent(packet)));
            }
        }

        public static void LongPackets(NetState state)
        {
            Attempt(() => Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(32762, 0), null)));
            Attempt(() => Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(32763, 0), null)));
            Attempt(() => Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(30000, 0xA6A6), null)));
        }
    }
}
