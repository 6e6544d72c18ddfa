using System;
using System.Buffers;
using System.Collections.Generic;
using System.Linq;
using Pktgen;
using UnityEngine;

// A stand-in for the engine.
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }
}

// Uses the csharp target as a real-time game does. The argument names a method, whose lines plain_test.go knows.
internal static class Match
{
    private static void Main(string[] args) => typeof(Match).GetMethod(args[0]).Invoke(null, null);

    public static void ConvertsVectors()
    {
        var player = new ArenaPlayer { At = new Vector3(1, -2.5f, 3) };
        Vector3 back = player.At;
        Console.WriteLine(player);
        Console.WriteLine($"{back.x} {back.y} {back.z}");
    }

    public static void LeavesNoGarbage()
    {
        ArenaPlayer[] before = Players(64, 0).ToArray(), after = Players(64, 0.25f).ToArray();
        byte[] many = ArenaPacketCodec.Encode(new ArenaSnapshot { Players = Players(64, 0) }), few = ArenaPacketCodec.Encode(new ArenaSnapshot { Players = Players(3, 0) });
        byte[] teams = ArenaPacketCodec.Encode(new ArenaTeams
        {
            Teams = Enumerable.Range(1, 100).Select(i => new ArenaTeam { Name = "команда " + i, Scores = new[] { (ushort)i } }).ToArray(),
        });
        var (snapshot, sent, received, usedTeams) = (new ArenaSnapshot(), new ArenaDelta { Players = new List<ArenaPlayerChanges>() }, new ArenaDelta(), new ArenaTeams());
        var output = new ArrayBufferWriter<byte>();
        long allocated = 0;
        for (int round = 0; round < 4; round++)
        {
            allocated = GC.GetAllocatedBytesForCurrentThread();
            ArenaPacketCodec.DecodeInto(teams, usedTeams);
            ArenaPacketCodec.DecodeInto(few, snapshot);
            ArenaPacketCodec.DecodeInto(many, snapshot);
            sent.Players.Clear();
            for (int i = 0; i < before.Length; i++)
            {
                ArenaPlayerChanges changes = default;
                changes.Diff(before[i], after[i]);
                sent.Players.Add(changes);
            }

            output.Clear();
            ArenaPacketCodec.Encode(sent, output);
            ArenaPacketCodec.DecodeInto(output.WrittenSpan, received);
            for (int i = 0; i < before.Length; i++)
            {
                ArenaPlayer player = snapshot.Players[i];
                received.Players[i].Apply(ref player);
                snapshot.Players[i] = player;
            }

            allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        }

        Console.WriteLine($"{allocated} bytes, {snapshot.Players.SequenceEqual(after)}");
    }

    public static void SparesItsInput()
    {
        // Eight flags take a byte, so an array of them can hold the packet that replaces it.
        byte[] bytes = ArenaPacketCodec.Encode(new ArenaFlags { Flags = Enumerable.Range(0, 200).Select(i => (byte)(i % 3 % 2)).ToArray() });
        var used = new ArenaFlags { Flags = new byte[200] };
        bytes.CopyTo(used.Flags, 0);
        ArenaPacketCodec.DecodeInto(used.Flags.AsSpan(0, bytes.Length), used);
        Console.WriteLine(ArenaPacketCodec.Encode(used).SequenceEqual(bytes));
    }

    public static void ChargesWhatItReuses()
    {
        var used = new ArenaDelta { Players = Enumerable.Repeat(new ArenaPlayerChanges(), 60000).ToList() };
        Report(() => ArenaPacketCodec.DecodeInto(ArenaPacketCodec.Encode(used), used));
    }

    public static void AppliesToSharedObjects()
    {
        var origin = new ArenaPlace { X = 7 };
        var camp = new ArenaCamp { Fire = origin, Flag = origin };
        var changes = new ArenaCampChanges();
        changes.Diff(camp, new ArenaCamp { Fire = new ArenaPlace { X = 8 }, Flag = origin });
        changes.Apply(camp);
        Console.WriteLine($"{camp.Fire.X} {camp.Flag.X} {origin.X}");
    }

    public static void RefusesADifference()
    {
        var player = new ArenaPlayer { At = new Vector3(1, 255.9f, 0), Pin = 9999 };
        var changes = new ArenaPlayerChanges { AtChanged = true, At = { XChanged = true, X = 2, YChanged = true, YNear = true, YBy = 500 } };
        Report(() => changes.Apply(ref player));
        Report(() => new ArenaPlayerChanges { PinChanged = true, PinNear = true, PinBy = 3 }.Apply(ref player));
        Console.WriteLine(player);
    }

    public static void ReusesAPacketOfEachType()
    {
        var decoder = new ArenaPacketCodec.Decoder();
        IArenaPacket Decode(IArenaPacket sent) => decoder.Decode(ArenaPacketSender.Server, ArenaPacketCodec.Encode(sent));
        IArenaPacket first = Decode(new ArenaSnapshot { Players = Players(3, 0) });
        Console.WriteLine(Decode(new ArenaChat()).GetType().Name);
        Console.WriteLine($"{first == Decode(new ArenaSnapshot { Players = Players(2, 0) })} {((ArenaSnapshot)first).Players.Count}");
        try
        {
            decoder.Decode(ArenaPacketSender.Server, new byte[] { 0xEE, 0, 4, 0xEE });
        }
        catch (ArenaPacketException e)
        {
            Console.WriteLine(e.Kind);
        }
    }

    public static void KeepsToMaxSize()
    {
        var reader = new ArenaPacketReader(ArenaPacketSender.Server);
        void Feed(params byte[] bytes)
        {
            reader.Feed(bytes);
            Report(() => Console.WriteLine(reader.TryRead(out var packet) ? packet.GetType().Name : "waits"));
            Console.WriteLine($"{reader.Skipped} {reader.Buffered}");
        }

        Feed(1, 0x10, 0);
        Feed(1);
        Feed(new byte[0x1000 - 5]);
        Feed(0, 2, 4, 65, 0);
        Feed(Enumerable.Repeat((byte)65, 47).Prepend((byte)4).Prepend((byte)2).ToArray());
        Feed(65);
    }

    public static void NeverLooksBackInBits()
    {
        var changes = new ArenaPlayerChanges { AtChanged = true, At = { XChanged = true, X = 2 } };
        byte[] bytes = ArenaPacketCodec.Encode(new ArenaDelta { Players = Enumerable.Repeat(changes, 3000).ToList() });
        ArenaPacketCodec.Marks marks = null;
        int length = 1, size;
        for (; !ArenaPacketCodec.Measure(ArenaPacketSender.Server, bytes.AsSpan(0, length), ref marks, out size); length++)
        {
            // It starts on a list only when there are bits for each item.
            if (length > 800)
            {
                bytes[length - 10] = 0;
            }
        }

        Console.WriteLine($"{size} of {bytes.Length}, after {length}");
    }

    private static List<ArenaPlayer> Players(int count, float x) => Enumerable.Range(0, count).Select(i => new ArenaPlayer { At = new Vector3(x + i, i, -i) }).ToList();

    private static void Report(Action attempt)
    {
        try
        {
            attempt();
        }
        catch (ArenaPacketException error)
        {
            Console.WriteLine(error.Message);
        }
    }
}
