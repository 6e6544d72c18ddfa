using System;
using Pktgen;
using Server.Network;

internal static partial class Driver
{
    private static partial class Scenarios
    {
        public static void Arguments(NetState state)
        {
            Action[] sends =
            [
                () => state.SendOrionFeatures(OrionClientFeatures.NoVegetation),
                () => state.SendOrionVersionRequest(OrionVersionRequestFrame.Legacy),
                () => state.SendOrionRemoveItemAura(OrionAuraRemoval.AllSerials),
                () => state.SendOrionAssistantFeatures((OrionAssistantOptions)0x0102030405060708, 0),
            ];
            foreach (var send in sends)
            {
                Console.WriteLine(Values.ToHex(Shard.Sent(send)));
            }

            ((NetState)null).SendOrionVersionRequest();
        }

        public static void LongPackets(NetState state)
        {
            Report(Shard.Sent(() => state.SendOrionIgnoreTilesInFilters(Tiles(32762, 0), null)));
            Report(Shard.Sent(() => state.SendOrionIgnoreTilesInFilters(Tiles(32763, 0), null)));
            Report(Shard.Sent(() => state.SendOrionIgnoreTilesInFilters(Tiles(30000, 0xA6A6), null)));
        }

        public static void Refusal(NetState state)
        {
            Report(Shard.Sent(() => state.SendUoUnicodeMessage(HalfAnEmoji())));
            UoPacketHandlers.Refused += error => Console.WriteLine(error.Kind + " in " + error.Path);
            Report(Shard.Sent(() => state.SendUoUnicodeMessage(HalfAnEmoji())));
        }

        public static void TooEarly(NetState state)
        {
            try
            {
                OrionPacketHandlers.Register();
            }
            catch (InvalidOperationException error)
            {
                Console.WriteLine(error.Message);
            }
        }

#if STAND_IN
        public static void Allocations(NetState state)
        {
            var packets = 0;
            NetState.Sent = _ => packets++;
            var timer = new OrionAddDisplayTimer { HasName = true, Name = "Лечение", ColorStages = new OrionColorStage[2] };
            long allocated = 0;
            for (var round = 0; round < 2; round++)
            {
                // The first round warms up.
                packets = 0;
                var before = GC.GetAllocatedBytesForCurrentThread();
                SendEveryFixedSizePacket(state);
                state.SendOrionFeatures(OrionClientFeatures.NoVegetation);
                state.SendOrionAddDisplayTimer(timer);
                allocated = GC.GetAllocatedBytesForCurrentThread() - before;
            }

            Console.WriteLine($"{packets} packets, {allocated} bytes allocated");
        }
#endif
    }
}
