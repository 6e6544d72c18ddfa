// This program decodes the packets on its standard input, and prints them as it encodes them again. It is C# 9.
using System;
using MessagePack;

for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
{
    Terms.None packet = MessagePackSerializer.Deserialize<Terms.None>(Convert.FromHexString(line));
    Console.WriteLine(Convert.ToHexString(MessagePackSerializer.Serialize(packet)));
}

return new Terms.Timestamp { Seconds = 5 }.ToString() == "5 s" ? 0 : 1;

namespace Terms
{
    // The user's own member, beside the generated ones.
    public partial class Timestamp
    {
        public override string ToString() => Seconds + " s";
    }
}
