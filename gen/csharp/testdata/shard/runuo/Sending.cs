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

        // The order of the scripts' Initialize methods is not fixed, and the stock ones register ids of uo.
        public static void LaterScript(NetState state)
        {
            const string mapPin = "5640000001010000020003";
            ListenToOrion();
            UoPacketHandlers.Register();
            OrionPacketHandlers.Register();
            PacketHandlers.Register(0x56, 11, true, (sender, reader) => Shard.Stock.Add("56 " + reader.ReadByte().ToString("X2")));
            Deliver(state, mapPin);
            Deliver(Shard.Connect("5.0.9.1", true), mapPin);
            Shard.Deliver(Shard.Connect("7.0.61.0", false), Values.FromHex(mapPin));
            Console.WriteLine(Shard.Stock.Count + " without a character");

            // Both outputs hook 0xFC, and each sees a packet once.
            Deliver(state, "FC00050041");
        }

        public static void LongPackets(NetState state)
        {
            Attempt(() => Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(32762, 0), null)));
            Attempt(() => Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(32763, 0), null)));
            Attempt(() => Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(30000, 0xA6A6), null)));
        }
    }
}
