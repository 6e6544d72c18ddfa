using System;
using Pktgen;
using Server.Network;

// Takes two connections of a shard through the states of testdata/plain/quest.yaml. formulas_test.go knows the lines.
internal static class Connections
{
    private static void Main()
    {
        QuestPacketHandlers.ActReceived += (state, act) => Console.WriteLine("act " + act.PerSlot.Length);
        QuestPacketHandlers.GrowReceived += (state, grow) => Console.WriteLine("grown to " + QuestPacketCodec.ContextOf(state).Slots);
        QuestPacketHandlers.Malformed += (state, error) => Console.WriteLine("malformed " + error.Packet);
        QuestPacketHandlers.Refused += error => Console.WriteLine("refused " + error.Packet);
        QuestPacketHandlers.Register();
        NetState first = Shard.Connect(null, true), second = Shard.Connect(null, true);

        Shard.Deliver(first, new byte[] { 0xE0, 0, 3 }); // Hello, which has no subscriber
        Shard.Deliver(first, new byte[] { 0xE0, 0, 4, 7 });
        Shard.Deliver(first, new byte[] { 0xE1, 0, 4, 1 });
        Shard.Deliver(first, new byte[] { 0xE1, 0, 4, 2 });
        second.SendQuestGrow(3);
        Show(first);
        Show(second);

        first.SendQuestGrow(1);
        QuestPacketCodec.Follow(second, new QuestHello());
        Show(first);
        Show(second);
    }

    private static void Show(NetState state)
    {
        QuestPacketContext context = QuestPacketCodec.ContextOf(state);
        Console.WriteLine(context.Stage + " " + context.Slots);
    }
}
