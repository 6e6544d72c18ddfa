using System;
using System.Reflection;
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

        // A stock script that starts after ours takes the id, until the output's own last Initialize hooks it again.
        public static void LastOfAllScripts(NetState state)
        {
            UoPacketHandlers.PingReceived += (sender, ping) => Console.WriteLine("ping " + ping.Sequence);
            UoPacketHandlers.Register();
            Shard.Configure();
            Deliver(state, "7301");
            foreach (Type type in typeof(UoPacketHandlers).Assembly.GetTypes())
            {
                MethodInfo initialize = type.GetMethod("Initialize", BindingFlags.Static | BindingFlags.Public);
                if (initialize != null && initialize.IsDefined(typeof(Server.CallPriorityAttribute), true))
                {
                    initialize.Invoke(null, null);
                }
            }

            Deliver(state, "7302");
            Deliver(Shard.Connect("5.0.9.1", true), "7303");
        }

        public static void Refusal(NetState state)
        {
            Report(Shard.Sent(new PacketUoUnicodeMessage(HalfAnEmoji())));
            UoPacketHandlers.Refused += error => Console.WriteLine(error.Kind + " in " + error.Path);
            Report(Shard.Sent(new PacketUoUnicodeMessage(HalfAnEmoji())));
        }

        // A script may send one packet to many clients.
        public static void RefusalWithCompression(NetState state)
        {
            UoPacketHandlers.Refused += error => Console.WriteLine("refused");
            Packet packet = Packet.Acquire(new PacketUoUnicodeMessage(HalfAnEmoji()));
            for (int client = 0; client < 2; client++)
            {
                int length;
                Console.WriteLine(packet.Compile(true, out length) != null ? length + " bytes" : "no buffer");
                packet.OnSend();
            }

            packet.Release();
        }

        public static void LongPackets(NetState state)
        {
            Report(Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(32762, 0), null)));
            Report(Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(32763, 0), null)));
            Report(Shard.Sent(new PacketOrionIgnoreTilesInFilters(Tiles(30000, 0xA6A6), null)));
        }
    }
}
