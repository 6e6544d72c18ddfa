// This program prints the packets of arena.hex, and fails if the self-test does. It is C# 9.
using System;
using System.Collections.Generic;
using System.IO;
using Game.Dto;
using Game.Network;
using MessagePack;

var packets = new IMessage[]
{
    new Quit(),
    new Numbers
    {
        A = 200, B = 256, C = ulong.MaxValue, D = sbyte.MinValue, E = -5, F = -65536,
        Ratio = 0.5f, Alive = true, Team = Team.Nobody, Buffs = Buffs.Haste | Buffs.Shield,
    },
    new World
    {
        Players = new List<Player> { new Player { Id = 7, At = new Vector { X = 1.5f, Y = -2.0 } }, null },
        Grid = new List<List<byte>> { new List<byte> { 1, 2 } },
        Scores = new Dictionary<string, int> { ["a"] = 1, ["b"] = 2 },
        Names = new Dictionary<ushort, string> { [5] = "x" },
        Leaders = new Dictionary<Team, uint> { [Team.Nobody] = 0, [Team.Blue] = 7 },
        Token = new byte[] { 0xBE, 0xEF }, Motd = null, Round = (int?)3,
    },
};
foreach (IMessage packet in packets)
{
    Console.WriteLine(Convert.ToHexString(MessagePackSerializer.Serialize(packet)));
}
return ArenaPacketSelfTest.Run(TextWriter.Null);
