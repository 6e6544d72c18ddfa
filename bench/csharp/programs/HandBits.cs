using System;
using System.Buffers;
using System.Collections.Generic;
using System.IO;
using System.Runtime.CompilerServices;
using Pktgen;
using static System.Buffers.Binary.BinaryPrimitives;
using static System.Runtime.CompilerServices.MethodImplOptions;

// These refuse what generated code refuses, but do not say what is wrong or where.
internal static class Hand
{
    private const int MaxPlayers = 64, FirstPlayer = 31, PlayerBits = 72, MostChangeBits = 82;
    private const float LeastMetres = -256.00098f, MostMetres = 255.99901f;

    public static void Encode(ArenaSnapshot p, IBufferWriter<byte> output)
    {
        List<ArenaPlayer> players = p.Players;
        Require(players.Count <= MaxPlayers);
        var w = new BitWriter(output.GetSpan(12 + PlayerBits / 8 * players.Count));
        w.Put(1 | (ulong)ReverseEndianness(p.Tick) << 8 | (ulong)players.Count << 24, FirstPlayer);
        for (int i = 0; i < players.Count; i++)
        {
            ArenaPlayer player = players[i];
            Require(player.Health <= 100 && player.Team <= ArenaTeam.Blue);
            w.Put(Steps(player.At.X) | Steps(player.At.Y) << 18 | Steps(player.At.Z) << 36, 54);
            w.Put(Degrees(player.Yaw) | (ulong)player.Health << 9 | (ulong)player.Team << 16, 18);
        }

        output.Advance(w.Size);
    }

    public static void DecodeInto(ReadOnlySpan<byte> b, ArenaSnapshot p)
    {
        Require(b.Length >= 4 && b[0] == 1);
        int count = b[3] & 0x7F;
        Require(count <= MaxPlayers && b.Length == 4 + PlayerBits / 8 * count);
        p.Tick = ReadUInt16BigEndian(b[1..]);
        List<ArenaPlayer> players = p.Players ??= new List<ArenaPlayer>(MaxPlayers);
        players.Clear();

        // A player is nine bytes, so each starts at the last bit of one.
        for (b = b[3..]; b.Length >= 10; b = b[9..])
        {
            ulong place = ReadUInt64LittleEndian(b) >> 7;
            uint rest = ReadUInt32LittleEndian(b[6..]) >> 13, yaw = rest & 0x1FF, health = rest >> 9 & 0x7F, team = rest >> 16 & 3;
            Require(yaw <= 359 && health <= 100 && team <= 2);
            players.Add(new ArenaPlayer
            {
                At = new ArenaVec3 { X = Metres(place), Y = Metres(place >> 18), Z = Metres(place >> 36) },
                Yaw = (int)yaw, Health = (byte)health, Team = (ArenaTeam)team,
            });
        }
    }

    public static void Encode(ArenaDelta p, IBufferWriter<byte> output)
    {
        ArenaPlayerChanges[] players = p.Players;
        Require(players.Length <= MaxPlayers);
        var w = new BitWriter(output.GetSpan(13 + MostChangeBits * players.Length / 8));
        w.Put(2 | (ulong)p.Baseline << 8 | (ulong)players.Length << 24, FirstPlayer);
        for (int i = 0; i < players.Length; i++)
        {
            ref ArenaPlayerChanges c = ref players[i];
            ref ArenaVec3Changes at = ref c.At;
            ulong word = 0;
            int width = 1;
            if (c.AtChanged)
            {
                word = 1;
                AddAxis(ref word, ref width, at.XChanged, at.XNear, at.XBy, at.X);
                AddAxis(ref word, ref width, at.YChanged, at.YNear, at.YBy, at.Y);
                w.Put(word, width);
                (word, width) = (0, 0);
                AddAxis(ref word, ref width, at.ZChanged, at.ZNear, at.ZBy, at.Z);
            }
            else
            {
                Require(!(at.XChanged | at.XNear | at.YChanged | at.YNear | at.ZChanged | at.ZNear));
                Require(((ushort)at.XBy | (ushort)at.YBy | (ushort)at.ZBy | BitsOf(at.X) | BitsOf(at.Y) | BitsOf(at.Z)) == 0);
            }

            if (c.YawChanged)
            {
                word |= (1 | Degrees(c.Yaw) << 1) << width;
                width += 9;
            }
            else
            {
                Require(BitsOf(c.Yaw) == 0);
            }

            width++;
            AddNumber(ref word, ref width, c.HealthChanged, c.Health, 100, 7);
            AddNumber(ref word, ref width, c.TeamChanged, (byte)c.Team, 2, 2);
            w.Put(word, width);
        }

        output.Advance(w.Size);
    }

    public static void DecodeInto(ReadOnlySpan<byte> b, ArenaDelta p)
    {
        Require(b.Length >= 4 && b[0] == 2);
        int count = b[3] & 0x7F, bit = FirstPlayer;
        Require(count <= MaxPlayers);
        p.Baseline = ReadUInt16LittleEndian(b[1..]);
        ArenaPlayerChanges[] players = p.Players = p.Players?.Length == count ? p.Players : new ArenaPlayerChanges[count];
        Array.Clear(players, 0, count);
        for (int i = 0; i < players.Length; i++)
        {
            ulong word = Peek(b, bit);
            if ((word & 0xF) == 0)
            {
                bit += 4;
                continue;
            }

            ref ArenaPlayerChanges c = ref players[i];
            if (Take(ref word, ref bit, 1) != 0)
            {
                c.AtChanged = true;
                ReadAxis(ref word, ref bit, ref c.At.XChanged, ref c.At.XNear, ref c.At.XBy, ref c.At.X);
                ReadAxis(ref word, ref bit, ref c.At.YChanged, ref c.At.YNear, ref c.At.YBy, ref c.At.Y);
                word = Peek(b, bit);
                ReadAxis(ref word, ref bit, ref c.At.ZChanged, ref c.At.ZNear, ref c.At.ZBy, ref c.At.Z);
            }

            if (Take(ref word, ref bit, 1) != 0)
            {
                (c.YawChanged, c.Yaw) = (true, Take(ref word, ref bit, 9));
                Require(c.Yaw <= 359);
            }

            if (Take(ref word, ref bit, 1) != 0)
            {
                (c.HealthChanged, c.Health) = (true, (byte)Take(ref word, ref bit, 7));
                Require(c.Health <= 100);
            }

            if (Take(ref word, ref bit, 1) != 0)
            {
                (c.TeamChanged, c.Team) = (true, (ArenaTeam)Take(ref word, ref bit, 2));
                Require(c.Team <= ArenaTeam.Blue);
            }
        }

        // Past the end Peek gives zeros, so one check of the length serves all.
        Require((bit + 7) >> 3 == b.Length);
    }

    [MethodImpl(AggressiveInlining)]
    private static void AddAxis(ref ulong word, ref int width, bool changed, bool near, short by, float value)
    {
        if (changed && near)
        {
            Require((uint)(by + 512) < 1024 && BitsOf(value) == 0);
            word |= (3 | (ulong)(by & 0x3FF) << 2) << width;
            width += 12;
        }
        else if (changed)
        {
            Require(by == 0);
            word |= (1 | Steps(value) << 2) << width;
            width += 20;
        }
        else
        {
            Require(!near && by == 0 && BitsOf(value) == 0);
            width++;
        }
    }

    [MethodImpl(AggressiveInlining)]
    private static void AddNumber(ref ulong word, ref int width, bool changed, byte value, int most, int bits)
    {
        Require(value <= (changed ? most : 0));
        if (changed)
        {
            word |= (1 | (ulong)value << 1) << width;
            width += bits;
        }

        width++;
    }

    [MethodImpl(AggressiveInlining)]
    private static void ReadAxis(ref ulong word, ref int bit, ref bool changed, ref bool near, ref short by, ref float value)
    {
        if ((word & 3) == 3)
        {
            (changed, near, by) = (true, true, (short)(Take(ref word, ref bit, 12) << 20 >> 22));
        }
        else if ((word & 1) != 0)
        {
            (changed, value) = (true, Metres((ulong)Take(ref word, ref bit, 20) >> 2));
        }
        else
        {
            Take(ref word, ref bit, 1);
        }
    }

    [MethodImpl(AggressiveInlining)]
    private static int Take(ref ulong word, ref int bit, int width)
    {
        int bits = (int)word & (1 << width) - 1;
        word >>= width;
        bit += width;
        return bits;
    }

    // Returns at least 57 bits.
    [MethodImpl(AggressiveInlining)]
    private static ulong Peek(ReadOnlySpan<byte> b, int bit)
    {
        int at = bit >> 3;
        return (at <= b.Length - 8 ? ReadUInt64LittleEndian(b.Slice(at, 8)) : LastBytes(b, at)) >> (bit & 7);
    }

    private static ulong LastBytes(ReadOnlySpan<byte> b, int at)
    {
        if (b.Length >= 8 && at < b.Length)
        {
            return ReadUInt64LittleEndian(b[^8..]) >> 8 * (at + 8 - b.Length);
        }

        ulong word = 0;
        for (int i = b.Length - 1; i >= at; i--)
        {
            word = word << 8 | b[i];
        }

        return word;
    }

    [MethodImpl(AggressiveInlining)]
    private static ulong Steps(float metres)
    {
        Require(metres >= LeastMetres && metres <= MostMetres);
        return (ulong)(long)Math.Floor(metres * 512d + 0.5) & 0x3FFFF;
    }

    [MethodImpl(AggressiveInlining)]
    private static ulong Degrees(float yaw)
    {
        Require(yaw >= 0 && yaw <= 359);
        return (ulong)(long)(yaw + 0.5d);
    }

    [MethodImpl(AggressiveInlining)]
    private static float Metres(ulong word) => ((int)word << 14 >> 14) * (1f / 512);

    [MethodImpl(AggressiveInlining)]
    private static int BitsOf(float value) => BitConverter.SingleToInt32Bits(value);

    [MethodImpl(AggressiveInlining)]
    private static void Require(bool condition)
    {
        if (!condition)
        {
            Refuse();
        }
    }

    private static void Refuse() => throw new InvalidDataException();

    // Every Put stores a whole word and keeps less than a byte, so it has no branch. It needs eight spare bytes at the end.
    private ref struct BitWriter
    {
        private readonly Span<byte> _bytes;
        private ulong _word;
        private int _at, _filled;

        public BitWriter(Span<byte> bytes) => _bytes = bytes;

        public readonly int Size => _at + ((_filled + 7) >> 3);

        [MethodImpl(AggressiveInlining)]
        public void Put(ulong bits, int width)
        {
            _word |= bits << _filled;
            _filled += width;
            WriteUInt64LittleEndian(_bytes.Slice(_at, 8), _word);
            _at += _filled >> 3;
            _word >>= _filled & ~7;
            _filled &= 7;
        }
    }
}
