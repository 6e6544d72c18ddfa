// Reads each line of hex on standard input through the generated serializer, and writes what it read.
using System;
using MessagePack;
using Shop;

static class Limited
{
    static void Main()
    {
        while (Console.ReadLine() is string hex)
        {
            string step = "read";
            try
            {
                var buy = (Buy)ShopPacketSerializer.Deserialize(Convert.FromHexString(hex));
                step = "written";
                ShopPacketSerializer.Serialize(buy);
                Console.WriteLine($"{buy.Quantity} with {buy.Note.Length + buy.Tags[0].Length} letters, {(buy.ToString().Contains("abc") ? "shown" : "hidden")}");
            }
            catch (MessagePackSerializationException e)
            {
                Console.WriteLine($"not {step}: {e.Message}");
            }
        }
    }
}
