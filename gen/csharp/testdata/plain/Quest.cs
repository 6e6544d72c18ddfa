using System;
using System.Buffers;
using System.Linq;
using Pktgen;

// Uses unions, nullable values and `sets` with the csharp target. The argument names a method, whose lines formulas_test.go knows.
internal static class Quest
{
    private static readonly QuestPacketContext Playing = new QuestPacketContext { Stage = QuestStage.Play };

    private static void Main(string[] args) => typeof(Quest).GetMethod(args[0]).Invoke(null, null);

    public static void Describes()
    {
        var key = new QuestKey { Id = new Guid("00112233-4455-6677-8899-aabbccddeeff"), Pin = 1234 };
        Console.WriteLine(new QuestLoot { Rewards = new QuestReward[] { new QuestGold { Amount = 5 }, new QuestChest { Inside = key }, null } });
        Console.WriteLine(new QuestLoot { Key = new QuestKey { Pin = 1234 }, Note = "", Id = key.Id });
    }

    public static void RefusesWhatIsNoCase()
    {
        var endless = new QuestChest();
        endless.Inside = endless;
        foreach (var reward in new QuestReward[] { null, new Forgery(), endless })
        {
            Report(() => QuestPacketCodec.Encode(new QuestLoot { Rewards = new[] { reward } }, Playing), error => error.Path.Split('.').Length + " " + error.Kind);
        }

        Console.WriteLine(endless.ToString().Contains("Inside = ... }"));
    }

    public static void ChargesForEachCase()
    {
        foreach (var reward in new QuestReward[] { new QuestGold(), new QuestWide() })
        {
            byte[] bytes = QuestPacketCodec.Encode(new QuestLoot { Rewards = Enumerable.Repeat(reward, 20000).ToArray() }, Playing);
            Report(() => QuestPacketCodec.DecodeLoot(bytes, Playing).Rewards.Length, error => error.Message.Split(": ")[1]);
        }
    }

    public static void LeavesNoGarbage()
    {
        var loot = new QuestLoot { Rewards = new QuestReward[] { new QuestKey { Id = Guid.NewGuid() } }, Key = new QuestKey(), Note = "a", Id = Guid.NewGuid() };
        var (output, used) = (new ArrayBufferWriter<byte>(), new QuestLoot());
        long garbage = 0;
        for (int round = 0; round < 3; round++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            output.Clear();
            QuestPacketCodec.Encode(loot, output, Playing);
            QuestPacketCodec.DecodeInto(output.WrittenSpan, used, Playing);
            garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        }

        Console.WriteLine(garbage + " bytes, " + (used.ToString() == loot.ToString()));
    }

    public static void FollowsBothSides()
    {
        var reader = new QuestPacketReader(QuestPacketSender.Server);
        reader.Follow(new QuestHello());
        Console.WriteLine(reader.Context.Stage);
        foreach (byte by in new byte[] { 1, 2, 1 })
        {
            reader.Feed(QuestPacketCodec.Encode(new QuestGrow { By = by }));
            Report(() => reader.TryRead(out _), error => error.Kind + " " + reader.Skipped);
            Console.WriteLine(reader.Context.Slots);
        }
    }

    // The block is whole and lacks a code, so no more bytes can help.
    public static void WaitsOnlyOutsideABlock()
    {
        var reader = new QuestPacketReader(QuestPacketSender.Server);
        foreach (string hex in new[] { "016162", "0001", "07" })
        {
            reader.Feed(Convert.FromHexString(hex));
            Report(() => reader.TryRead(out _), error => error.Kind + " " + error.Packet + "." + error.Path);
        }
    }

    private static void Report(Func<object> run, Func<QuestPacketException, string> describe)
    {
        try
        {
            Console.WriteLine(run());
        }
        catch (QuestPacketException error)
        {
            Console.WriteLine(describe(error));
        }
    }

    private sealed class Forgery : QuestReward
    {
        public byte Tag => 1;
    }
}
