// This program prints the packets of server.hex and client.hex, and throws if the generated API has changed its ways.
// It is C# 5, and serves both shard targets.
using System;
using System.IO;
using Pktgen;
using Server.Network;

internal static class Program
{
    private static void Main()
    {
        Print(VaultPacketCodec.Encode(new VaultPing { SequenceId = 5 }));
        Print(VaultPacketCodec.Encode(new VaultBye()));
        Print(VaultPacketCodec.Encode(new VaultNumbers
        {
            Percent = 50, Port = 8080, Serial = 0x40000001u, Big = ulong.MaxValue,
            Tiny = sbyte.MinValue, Short = -2, Int = -3, Long = long.MinValue,
            Ratio = 0.5f, Exact = -2.5, Type = true, Wide = true,
            Shape = VaultShape.AutoFit, Style = VaultStyle.Bold | VaultStyle.Hidden | (VaultStyle)4, Cliloc = 3000016, Цвет = 33,
        }));
        Print(VaultPacketCodec.Encode(new VaultTexts { Plain = "hi", Russian = "да", Western = "€é", Line = "я", Big = "🙂", Little = "ok" }));
        Print(VaultPacketCodec.Encode(new VaultLists
        {
            Corner = new VaultPoint { X = 1, Y = -1 }, Points = new[] { new VaultPoint { X = 2, Y = 3 } }, Pair = new byte[] { 7, 8 },
            Rows = new[] { new byte[] { 9 }, new byte[0] }, Serials = new uint[] { 10 }, ClearAll = true, Removed = new ushort[0],
            Keywords = new ushort[] { 0x123, 0xABC }, Pings = new[] { new VaultPing { SequenceId = 1 }, new VaultPing { SequenceId = 2 } },
            Rest = new byte[] { 0xDE, 0xAD },
        }));
        Print(VaultPacketCodec.Encode(new VaultBranches
        {
            Shape = VaultShape.Square, Style = VaultStyle.Bold, High = 5, Named = true, Name = "box", Size = 7, Depth = 3,
            Marks = new[] { new VaultMark { Side = 258 } }, Extra = new VaultExtra { Reason = 9 }, Slot = 4,
        }));

        NetState state = Shard.Connect(null, true);
#if MODERNUO
        Print(Shard.Sent(() => state.SendVaultWord(VaultShape.Square, true, 0x1234, new byte[] { 0xBE, 0xEF })));
        Print(Shard.Sent(() => state.SendVaultBlocks(new VaultBlocks { Title = "hi", Lines = new string[0], Layout = "page 1" })));
        Print(Shard.Sent(() => state.SendVaultHello(7)));
        Print(Shard.Sent(() => state.SendVaultHello(build: 8, frame: VaultHelloFrame.Legacy)));
#else
        Print(Shard.Sent(new PacketVaultWord(VaultShape.Square, true, 0x1234, new byte[] { 0xBE, 0xEF })));
        Print(Shard.Sent(new PacketVaultBlocks(new VaultBlocks { Title = "hi", Lines = new string[0], Layout = "page 1" })));
        Print(Shard.Sent(new PacketVaultHello(7)));
        Print(Shard.Sent(new PacketVaultHello(build: 8, frame: VaultHelloFrame.Legacy)));
        Same(Shard.Sent(new Custom.Net.PacketExtraFeatures(new Custom.Net.ExtraFeatures()))[0], 0xBF);
#endif
        Print(VaultPacketCodec.Encode(new VaultOther { Command = 0x99, Data = new byte[] { 1 } }));
        Print(VaultPacketCodec.Encode(new VaultStamp { Sequence = 9 }));

        byte[] walk = VaultPacketCodec.Encode(new VaultWalk { To = new VaultPoint { X = 1, Y = 2 }, Speed = 3, HasSpeed = true, HasMount = false });
        Print(walk);
        CheckReceiving(state, walk);
        CheckContext();
        CheckErrors();
        Same(VaultPacketSelfTest.Run(TextWriter.Null), 0);
    }

    private static void CheckReceiving(NetState state, byte[] walk)
    {
        string heard = "";
        VaultPacketHandlers.WalkReceived += (sender, packet) => heard += packet.Speed;
        VaultPacketHandlers.Malformed += (sender, error) => heard += " " + error.Kind;
        Shard.Configure();
        VaultPacketHandlers.Register();
        Shard.Deliver(state, walk);
        Shard.Deliver(state, new byte[] { 7, 0, 4, 0 });
        Same(heard, "3 Truncated");
    }

    private static void CheckContext()
    {
        VaultPacketContext old = VaultPacketCodec.DefaultContext;
        old.Client = new VaultPacketVersion(5, 0, 0, 1);
        old.Verbose = true;
        byte[] bytes = VaultPacketCodec.Encode(new VaultBranches { Low = 1, High = 2, Size = 9, Depth = 3, Note = 42 }, old);
        Same(Hex(bytes), "04000F00000000010200000903002A");
        Same(VaultPacketCodec.DecodeBranches(bytes, old).Note, 42);
        IVaultPacket any = VaultPacketCodec.Decode(VaultPacketSender.Server, bytes, old);
        Same(any is VaultBranches, true);
    }

    private static void CheckErrors()
    {
        var marks = new[] { new VaultMark(), new VaultMark { Side = 1 } };
        Expect(() => VaultPacketCodec.Encode(new VaultBranches { Marks = marks }), VaultPacketErrorKind.BadValue, "Branches/marks[1].side/-1");
        Expect(() => VaultPacketCodec.DecodePing(new byte[] { 0x73 }), VaultPacketErrorKind.Truncated, "Ping/sequenceId/1");
        Expect(() => VaultPacketCodec.DecodePing(new byte[] { 0x73, 1, 2 }), VaultPacketErrorKind.TrailingBytes, "Ping//2");
        Expect(() => VaultPacketCodec.Decode(VaultPacketSender.Client, new byte[] { 0x74 }), VaultPacketErrorKind.UnknownOpcode, "/id/0");
    }

    private static void Expect(Action action, VaultPacketErrorKind kind, string place)
    {
        string got = "no error";
        try
        {
            action();
        }
        catch (VaultPacketException error)
        {
            got = error.Kind + " " + error.Packet + "/" + error.Path + "/" + error.Offset;
        }

        Same(got, kind + " " + place);
    }

    private static void Same<T>(T got, T want)
    {
        if (!got.Equals(want))
        {
            throw new InvalidOperationException("got " + got + ", want " + want);
        }
    }

    private static string Hex(byte[] bytes) { return BitConverter.ToString(bytes).Replace("-", ""); }

    private static void Print(byte[] bytes) { Console.WriteLine(Hex(bytes)); }
}
