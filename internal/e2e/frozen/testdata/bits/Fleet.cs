// This program decodes the packets on its standard input, and prints them as it encodes them again.
// It makes the last two anew: the Delta from the two Worlds, and the second World from the first and that Delta.
// It is C# 5, and serves every binary target.
using System;
using System.Collections.Generic;
using Pktgen;

internal static class Program
{
    private static void Main()
    {
        List<byte[]> packets = new List<byte[]>();
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
        {
            byte[] bytes = new byte[line.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
            {
                bytes[i] = Convert.ToByte(line.Substring(2 * i, 2), 16);
            }

            packets.Add(bytes);
        }

        int last = packets.Count - 1;
        for (int i = 0; i < last - 1; i++)
        {
            Print(Encode(FleetPacketCodec.Decode(FleetPacketSender.Server, packets[i])));
        }

        FleetWorld world = new FleetWorld(), after = new FleetWorld();
        FleetShipChanges changes = new FleetShipChanges();
#if MODERNUO // whose types are structs
        FleetPacketCodec.DecodeInto(packets[last - 2], ref world);
        FleetPacketCodec.DecodeInto(packets[last], ref after);
        changes.Diff(world.Ships[0], after.Ships[0]);
        changes.Apply(ref world.Ships[0]);
#else
        FleetPacketCodec.DecodeInto(packets[last - 2], world);
        FleetPacketCodec.DecodeInto(packets[last], after);
        changes.Diff(world.Ships[0], after.Ships[0]);
        changes.Apply(world.Ships[0]);
#endif
        Print(FleetPacketCodec.Encode(new FleetDelta { Ships = new[] { changes } }));
        Print(FleetPacketCodec.Encode(world));
    }

    private static byte[] Encode(IFleetPacket packet)
    {
        if (packet is FleetNumbers) return FleetPacketCodec.Encode((FleetNumbers)packet);
        if (packet is FleetSteps) return FleetPacketCodec.Encode((FleetSteps)packet);
        if (packet is FleetRuns) return FleetPacketCodec.Encode((FleetRuns)packet);
        return FleetPacketCodec.Encode((FleetWorld)packet);
    }

    private static void Print(byte[] bytes)
    {
        Console.WriteLine(BitConverter.ToString(bytes).Replace("-", ""));
    }
}
