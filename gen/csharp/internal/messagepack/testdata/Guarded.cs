// Reads each line of hex on standard input through the generated serializer, and then writes some trees.
using System;
using MessagePack;
using Unitytest;

static class Guarded
{
    static void Main()
    {
        while (Console.ReadLine() is string hex)
        {
            byte[] input = Convert.FromHexString(hex);
            Report(() => Convert.ToHexStringLower(MessagePackSerializer.Serialize(UnitytestPacketSerializer.Deserialize(input))));
        }
        foreach (int levels in new[] { 8, 9 })
        {
            var root = new Node();
            for (int i = 1; i < levels; i++)
            {
                root = i % 2 == 0 ? new Node { Kids = { root } } : new Node { Named = { ["a"] = root } };
            }
            Write(new Tree { Root = root });
        }
        var loop = new Chain();
        loop.Next = loop;
        Write(new Cast { Last = loop });
    }

    static void Write(IPacket packet) => Report(() => UnitytestPacketSerializer.Serialize(packet).Length > 0 ? "written" : "empty");

    static void Report(Func<string> work)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        try
        {
            Console.WriteLine(work());
        }
        catch (MessagePackSerializationException e)
        {
            bool wasCheap = GC.GetAllocatedBytesForCurrentThread() - before < UnitytestPacketSerializer.MaxMemory / 2;
            Console.WriteLine((wasCheap ? "refused: " : "refused too late: ") + e.Message);
        }
    }
}
