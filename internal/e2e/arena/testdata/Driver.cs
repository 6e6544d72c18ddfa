using System;
using System.Net;
using Arena;

var replica = new Replica();
if (args.Length > 0)
{
    CountGarbage(IPEndPoint.Parse(args[0]));
}
else
{
    AnswerLines();
}

// Prints the bytes that a warm connection allocates for 60 deltas.
void CountGarbage(IPEndPoint server)
{
    using var connection = new Connection(server, replica, TimeSpan.FromMinutes(10));
    long allocated = 0;
    for (int round = 0; round < 2; round++)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int deltas = 0; deltas < 60;)
        {
            deltas += connection.Receive() is Outcome.Delta or Outcome.Mismatch ? 1 : 0;
        }
        allocated = GC.GetAllocatedBytesForCurrentThread() - before;
    }
    Console.Write(allocated);
}

// Takes each line of hex as a packet, and answers with the outcome, the bytes allocated and the world.
void AnswerLines()
{
    var decoder = new ArenaPacketCodec.Decoder();
    while (Console.ReadLine() is string line)
    {
        byte[] packet = Convert.FromHexString(line);
        long before = GC.GetAllocatedBytesForCurrentThread();
        Outcome outcome = Outcome.Ignored;
        try
        {
            outcome = replica.Receive(decoder.Decode(ArenaPacketSender.Server, packet));
        }
        catch (ArenaPacketException)
        {
        }
        long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        string world = replica.World == null ? "00" : Convert.ToHexString(ArenaPacketCodec.Encode(replica.World));
        Console.Write($"{outcome} {allocated} {world}\n");
    }
}
