// This program decodes the packets on its standard input, and prints them as it encodes them again.
// It is C# 5, and serves both shard targets.
using System;
using Pktgen;

namespace Pktgen
{
    // The user's own members, beside the generated ones.
#if MODERNUO
    public partial struct WordsSizes
#else
    public sealed partial class WordsSizes
#endif
    {
        public override string ToString() { return "sizes of " + Body; }

        public WordsSizes Clone() { return new WordsSizes { Body = Body }; }
    }
}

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

            IWordsPacket packet = WordsPacketCodec.Decode(WordsPacketSender.Server, bytes);
            Console.WriteLine(BitConverter.ToString(Encode(packet)).Replace("-", ""));
        }

        if (new WordsSizes { Body = "x" }.Clone().ToString() != "sizes of x")
        {
            throw new InvalidOperationException("ToString is not the user's own");
        }
    }

    private static byte[] Encode(IWordsPacket packet)
    {
        if (packet is WordsTypes) return WordsPacketCodec.Encode((WordsTypes)packet);
        if (packet is WordsCounts) return WordsPacketCodec.Encode((WordsCounts)packet);
        if (packet is WordsSizes) return WordsPacketCodec.Encode((WordsSizes)packet);
        if (packet is WordsConditions) return WordsPacketCodec.Encode((WordsConditions)packet);
        if (packet is WordsServerPacket) return WordsPacketCodec.Encode((WordsServerPacket)packet);
        return WordsPacketCodec.Encode((WordsClientPacket)packet);
    }
}
