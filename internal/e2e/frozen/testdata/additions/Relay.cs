// This program decodes the packets on its standard input, and prints them as it encodes them again.
// It is C# 5, and serves every binary target.
using System;
using Pktgen;

internal static class Program
{
    private static void Main()
    {
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
        {
            byte[] bytes = new byte[line.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
            {
                bytes[i] = Convert.ToByte(line.Substring(2 * i, 2), 16);
            }

            IRelayPacket packet = RelayPacketCodec.Decode(RelayPacketSender.Server, bytes);
            Console.WriteLine(BitConverter.ToString(Encode(packet)).Replace("-", ""));
        }
    }

    private static byte[] Encode(IRelayPacket packet)
    {
        if (packet is RelayNumbers) return RelayPacketCodec.Encode((RelayNumbers)packet);
        if (packet is RelayTrees) return RelayPacketCodec.Encode((RelayTrees)packet);
        if (packet is RelayConditions) return RelayPacketCodec.Encode((RelayConditions)packet);
        if (packet is RelaySloppy) return RelayPacketCodec.Encode((RelaySloppy)packet);
        if (packet is RelaySloppyFields) return RelayPacketCodec.Encode((RelaySloppyFields)packet);
        return RelayPacketCodec.Encode((RelaySummed)packet);
    }
}
