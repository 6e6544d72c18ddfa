using System;
using System.Buffers;
using System.IO;
using System.Linq;
using Pktgen;

// The races on 64 players. Each side takes many worlds in turn, since a branch predictor would learn one.
internal static partial class Race
{
    private const int Ticks = 256, Players = 64;

    private static readonly ArrayBufferWriter<byte> Output = new(4096);
    private static readonly ArenaSnapshot[] Snapshots = new ArenaSnapshot[Ticks];
    private static readonly ArenaDelta[] Deltas = new ArenaDelta[Ticks];
    private static readonly ArenaSnapshot UsedSnapshot = new();
    private static readonly ArenaDelta UsedDelta = new();
    private static byte _tick; // which wraps at Ticks

    private static void AddRaces()
    {
        var random = new Random(2);
        for (int tick = 0; tick < Ticks; tick++)
        {
            MakeTick(random, tick);
        }

        byte[][] snapshots = Array.ConvertAll(Snapshots, ArenaPacketCodec.Encode), deltas = Array.ConvertAll(Deltas, ArenaPacketCodec.Encode);
        CheckHand(random, snapshots, deltas);
        Sides["encode 64 players"] = new Action<int>[]
        {
            n => { while (n-- > 0) { ArenaPacketCodec.Encode(Snapshots[_tick++], Emptied()); } },
            n => { while (n-- > 0) { Hand.Encode(Snapshots[_tick++], Emptied()); } },
        };
        Sides["encode changes of 64 players"] = new Action<int>[]
        {
            n => { while (n-- > 0) { ArenaPacketCodec.Encode(Deltas[_tick++], Emptied()); } },
            n => { while (n-- > 0) { Hand.Encode(Deltas[_tick++], Emptied()); } },
        };
        Sides["DecodeInto 64 players"] = new Action<int>[]
        {
            n => { while (n-- > 0) { ArenaPacketCodec.DecodeInto(snapshots[_tick++], UsedSnapshot); } },
            n => { while (n-- > 0) { Hand.DecodeInto(snapshots[_tick++], UsedSnapshot); } },
        };
        Sides["DecodeInto changes of 64 players"] = new Action<int>[]
        {
            n => { while (n-- > 0) { ArenaPacketCodec.DecodeInto(deltas[_tick++], UsedDelta); } },
            n => { while (n-- > 0) { Hand.DecodeInto(deltas[_tick++], UsedDelta); } },
        };
    }

    // A quarter of the players move by up to half a metre on each axis. Half of those also turn, and one in eight gets another health.
    private static void MakeTick(Random random, int tick)
    {
        float Within(float limit) => (2 * random.NextSingle() - 1) * limit;
        var from = Enumerable.Range(0, Players).Select(_ => new ArenaPlayer
        {
            At = new ArenaVec3 { X = Within(250), Y = Within(250), Z = Within(250) },
            Yaw = 359 * random.NextSingle(), Health = (byte)random.Next(101), Team = (ArenaTeam)random.Next(3),
        }).ToArray();
        var to = from.ToArray();
        foreach (int i in Enumerable.Range(0, Players).OrderBy(_ => random.Next()).Take(Players / 4))
        {
            to[i].At = new ArenaVec3 { X = from[i].At.X + Within(0.5f), Y = from[i].At.Y + Within(0.5f), Z = from[i].At.Z + Within(0.5f) };
            to[i].Yaw = random.Next(2) == 0 ? 359 * random.NextSingle() : from[i].Yaw;
            to[i].Health = random.Next(8) == 0 ? (byte)random.Next(101) : from[i].Health;
        }

        Snapshots[tick] = new ArenaSnapshot { Tick = (ushort)(tick + 1), Players = to.ToList() };
        Deltas[tick] = new ArenaDelta { Baseline = (ushort)tick, Players = new ArenaPlayerChanges[Players] };
        for (int i = 0; i < Players; i++)
        {
            Deltas[tick].Players[i].Diff(from[i], to[i]);
        }
    }

    // Both sides must give the same bytes and values, and refuse the same, also where a bit or a member is wrong.
    private static void CheckHand(Random random, byte[][] snapshots, byte[][] deltas)
    {
        for (int round = 0; round < 8 * Ticks; round++)
        {
            bool spoils = round >= Ticks;
            byte[] snapshot = spoils ? Damaged(random, snapshots[round % Ticks]) : snapshots[round], delta = spoils ? Damaged(random, deltas[round % Ticks]) : deltas[round];
            Agree(() => { ArenaPacketCodec.DecodeInto(snapshot, UsedSnapshot); return UsedSnapshot; }, () => { Hand.DecodeInto(snapshot, UsedSnapshot); return UsedSnapshot; });
            Agree(() => { ArenaPacketCodec.DecodeInto(delta, UsedDelta); return UsedDelta; }, () => { Hand.DecodeInto(delta, UsedDelta); return UsedDelta; });

            var whole = new ArenaSnapshot { Tick = (ushort)round, Players = Snapshots[round % Ticks].Players.ToList() };
            var changes = new ArenaDelta { Baseline = (ushort)round, Players = Deltas[round % Ticks].Players.ToArray() };
            if (spoils)
            {
                int i = random.Next(Players);
                whole.Players[i] = (ArenaPlayer)Spoiled(random, whole.Players[i]);
                changes.Players[i] = (ArenaPlayerChanges)Spoiled(random, changes.Players[i]);
            }

            Agree(() => Convert.ToHexString(ArenaPacketCodec.Encode(whole)), () => { Hand.Encode(whole, Emptied()); return Convert.ToHexString(Output.WrittenSpan); });
            Agree(() => Convert.ToHexString(ArenaPacketCodec.Encode(changes)), () => { Hand.Encode(changes, Emptied()); return Convert.ToHexString(Output.WrittenSpan); });
        }
    }

    private static byte[] Damaged(Random random, byte[] packet)
    {
        byte[] damaged = packet.ToArray();
        damaged[random.Next(packet.Length)] ^= (byte)(1 << random.Next(8));
        Array.Resize(ref damaged, random.Next(4) == 0 ? random.Next(packet.Length + 9) : packet.Length);
        return damaged;
    }

    private static object Spoiled(Random random, object value)
    {
        T Pick<T>(params T[] options) => options[random.Next(options.Length)];
        switch (value)
        {
            case bool flag: return !flag;
            case byte: return Pick<byte>(1, 100, 101);
            case short: return Pick<short>(-513, -512, 511, 512);
            case float: return Pick(float.NaN, -0f, -257f, -256f, 255.999f, 256f, 359f, 359.1f);
            case ArenaTeam: return Pick(ArenaTeam.Blue, ArenaTeam.Blue + 1);
        }

        var field = Pick(value.GetType().GetFields());
        field.SetValue(value, Spoiled(random, field.GetValue(value)));
        return value;
    }

    private static void Agree(Func<object> ours, Func<object> theirs)
    {
        static string Outcome(Func<object> side)
        {
            try
            {
                return side().ToString();
            }
            catch (Exception error) when (error is ArenaPacketException or InvalidDataException)
            {
                return "refused";
            }
        }

        if (Outcome(ours) != Outcome(theirs))
        {
            throw new InvalidOperationException($"the sides disagree:\n{Outcome(ours)}\n{Outcome(theirs)}");
        }
    }

    private static ArrayBufferWriter<byte> Emptied()
    {
        Output.ResetWrittenCount();
        return Output;
    }
}
