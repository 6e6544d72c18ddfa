// This program decodes the packets on its standard input, and prints them as it encodes them again. It is C# 9.
using System;
using MessagePack;

for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
{
    Spells.IPacket packet = MessagePackSerializer.Deserialize<Spells.IPacket>(Convert.FromHexString(line));
    Console.WriteLine(Convert.ToHexString(MessagePackSerializer.Serialize(packet)));
}

var cast = new Spells.Cast { Id = Guid.Empty, At = DateTime.UnixEpoch, Effects = { new Spells.Heal { Caster = "Ann" } } };
return cast.Effects.Count + new Spells.Node().Kids.Length - 1;
