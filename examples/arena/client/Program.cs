// Watches the arena for a while, and says whether its world matched the server's.
//
//     dotnet run --project examples/arena/client
using System;
using System.Net;
using System.Net.Sockets;
using Arena;

var server = new IPEndPoint(IPAddress.Loopback, 7777);
int wanted = 240, timeout = 5;
bool list = false;
for (int i = 0; i < args.Length; i++)
{
    bool understood = args[i] switch
    {
        "--server" => ++i < args.Length && IPEndPoint.TryParse(args[i], out server) && server.Port > 0,
        "--deltas" => ++i < args.Length && int.TryParse(args[i], out wanted) && wanted > 0,
        "--timeout" => ++i < args.Length && int.TryParse(args[i], out timeout) && timeout > 0,
        "--list" => list = true,
        _ => false,
    };
    if (!understood)
    {
        Console.Error.WriteLine($"Cannot use \"{args[Math.Min(i, args.Length - 1)]}\". The options are --server IP:PORT, --deltas COUNT, --timeout SECONDS and --list.");
        return 2;
    }
}

var replica = new Replica();
int snapshots = 0, deltas = 0, mismatches = 0, missed = 0;
try
{
    using var connection = new Connection(server, replica, TimeSpan.FromSeconds(timeout));
    while (deltas + mismatches < wanted)
    {
        ushort? before = replica.World?.Tick;
        Outcome outcome = connection.Receive();
        if (before != null && before != replica.World.Tick)
        {
            missed += unchecked((ushort)(replica.World.Tick - before - 1));
        }
        snapshots += outcome == Outcome.Snapshot ? 1 : 0;
        mismatches += outcome == Outcome.Mismatch ? 1 : 0;
        if (outcome == Outcome.Delta && ++deltas % 30 == 0)
        {
            Console.WriteLine($"Tick {replica.World.Tick}: {replica.World.Players.Count} players, the same as on the server");
        }
    }
}
catch (Exception e) when (e is TimeoutException or SocketException)
{
    Console.Error.WriteLine(e.Message);
    return 1;
}

if (list)
{
    Console.WriteLine($"At tick {replica.World.Tick}:");
    replica.World.Players.ForEach(player => Console.WriteLine(player));
}
Console.WriteLine($"Snapshots: {snapshots}. Deltas: {deltas}. Ticks lost: {missed}.");
Console.WriteLine(mismatches == 0 ? "The worlds match." : $"The worlds differed {mismatches} times.");
return mismatches == 0 ? 0 : 1;
