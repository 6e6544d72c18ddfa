// Reads each line of hex on standard input through the generated serializer, and writes what it read.
using System;
using Loose;
using MessagePack;

while (Console.ReadLine() is string hex)
{
    try
    {
        var packet = LoosePacketSerializer.DeserializePaint(Convert.FromHexString(hex));
        string extra = packet.Extra is object[] items ? string.Join("+", items) : packet.Extra?.ToString() ?? "null";
        Console.WriteLine($"{string.Concat(packet.Layers.ConvertAll(Convert.ToHexString))}, {extra}, {string.Join("+", packet.Owners.Keys)}");
    }
    catch (MessagePackSerializationException e)
    {
        Console.WriteLine(e.Message.Contains("maxMemory") ? "too large" : e.Message.Contains("500 deep") ? "too deep" : "refused");
    }
}
