using System;
using System.Buffers;
using System.IO;
using System.Text;
using Pktgen;
using static System.Buffers.Binary.BinaryPrimitives;

internal static partial class Race
{
    private static readonly ArrayBufferWriter<byte> Output = new(4096);
    private static IOrionPacket _decoded;

    private static void AddRaces()
    {
        Func<byte[]> written = () => Output.WrittenSpan.ToArray(), decoded = () => OrionPacketCodec.Encode(_decoded);
        Add("encode Earthquake", _quakeBytes, written,
            n => { while (n-- > 0) { OrionPacketCodec.Encode(_quake, Emptied()); } },
            n => { while (n-- > 0) { Hand.Encode(_quake, Emptied()); } });
        Add("encode AddDisplayTimer", _timerBytes, written,
            n => { while (n-- > 0) { OrionPacketCodec.Encode(_timer, Emptied()); } },
            n => { while (n-- > 0) { Hand.Encode(_timer, Emptied()); } });
        Add("encode 100 auras", _auraBytes, written,
            n => { while (n-- > 0) { OrionPacketCodec.Encode(_auras, Emptied()); } },
            n => { while (n-- > 0) { Hand.Encode(_auras, Emptied()); } });
        Add("decode Earthquake", _quakeBytes, decoded,
            n => { while (n-- > 0) { _decoded = OrionPacketCodec.DecodeEarthquake(_quakeBytes); } },
            n => { while (n-- > 0) { _decoded = Hand.DecodeEarthquake(_quakeBytes); } });
        Add("decode AddDisplayTimer", _timerBytes, decoded,
            n => { while (n-- > 0) { _decoded = OrionPacketCodec.DecodeAddDisplayTimer(_timerBytes); } },
            n => { while (n-- > 0) { _decoded = Hand.DecodeTimer(_timerBytes); } });
        Add("decode 100 auras", _auraBytes, decoded,
            n => { while (n-- > 0) { _decoded = OrionPacketCodec.DecodeAddItemAura(_auraBytes); } },
            n => { while (n-- > 0) { _decoded = Hand.DecodeAuras(_auraBytes); } });
    }

    private static ArrayBufferWriter<byte> Emptied()
    {
        Output.ResetWrittenCount();
        return Output;
    }
}

// These refuse what generated code refuses, but do not say what is wrong or where.
internal static class Hand
{
    private static readonly UnicodeEncoding Utf16 = new(bigEndian: true, byteOrderMark: false, throwOnInvalidBytes: true);

    public static void Encode(OrionEarthquake p, IBufferWriter<byte> output)
    {
        Require(p.Magnitude <= 30);
        Span<byte> b = output.GetSpan(17)[..17];
        WriteHeader(b, 0x36, 17);
        b[7] = p.Magnitude;
        b[8] = (byte)p.Mode;
        WriteUInt32BigEndian(b[9..], p.Duration);
        WriteUInt16BigEndian(b[13..], p.X);
        WriteUInt16BigEndian(b[15..], p.Y);
        output.Advance(17);
    }

    public static OrionEarthquake DecodeEarthquake(ReadOnlySpan<byte> b)
    {
        Require(b.Length == 17 && HasHeader(b, 0x36) && b[7] <= 30);
        return new OrionEarthquake
        {
            Magnitude = b[7], Mode = (OrionShakeMode)b[8], Duration = ReadUInt32BigEndian(b[9..]),
            X = ReadUInt16BigEndian(b[13..]), Y = ReadUInt16BigEndian(b[15..]),
        };
    }

    public static void Encode(OrionAddItemAura p, IBufferWriter<byte> output)
    {
        bool bySerial = p.Type == OrionAuraKey.Serial;
        int size = 10 + p.Items.Length * (bySerial ? 14 : 12), at = 10;
        Require(p.Type <= OrionAuraKey.Serial && size <= 0xFFFF);
        Span<byte> b = output.GetSpan(size);
        WriteHeader(b, 0x3C, size);
        b[7] = (byte)p.Type;
        WriteUInt16BigEndian(b[8..], (ushort)p.Items.Length);
        foreach (OrionItemAura item in p.Items)
        {
            Require(item.Saturation <= 5 && (bySerial ? item.Graphic == 0 : item.Serial == 0));
            if (bySerial)
            {
                WriteUInt32BigEndian(b[at..], item.Serial);
                at += 4;
            }
            else
            {
                WriteUInt16BigEndian(b[at..], item.Graphic);
                at += 2;
            }

            Span<byte> rest = b.Slice(at, 10);
            WriteUInt32BigEndian(rest, item.Color);
            WriteInt16BigEndian(rest[4..], item.OffsetX);
            WriteInt16BigEndian(rest[6..], item.OffsetY);
            rest[8] = item.Radius;
            rest[9] = item.Saturation;
            at += 10;
        }

        output.Advance(size);
    }

    public static OrionAddItemAura DecodeAuras(ReadOnlySpan<byte> b)
    {
        Require(b.Length >= 10 && HasHeader(b, 0x3C) && b[7] <= 1);
        bool bySerial = b[7] == 1;
        int count = ReadUInt16BigEndian(b[8..]), at = 10;
        Require(b.Length == 10 + count * (bySerial ? 14 : 12));
        var items = new OrionItemAura[count];
        for (int i = 0; i < items.Length; i++)
        {
            var item = items[i] = new OrionItemAura();
            if (bySerial)
            {
                item.Serial = ReadUInt32BigEndian(b[at..]);
                at += 4;
            }
            else
            {
                item.Graphic = ReadUInt16BigEndian(b[at..]);
                at += 2;
            }

            ReadOnlySpan<byte> rest = b.Slice(at, 10);
            item.Color = ReadUInt32BigEndian(rest);
            item.OffsetX = ReadInt16BigEndian(rest[4..]);
            item.OffsetY = ReadInt16BigEndian(rest[6..]);
            item.Radius = rest[8];
            item.Saturation = rest[9];
            Require(item.Saturation <= 5);
            at += 10;
        }

        return new OrionAddItemAura { Type = (OrionAuraKey)b[7], Items = items };
    }

    public static void Encode(OrionAddDisplayTimer p, IBufferWriter<byte> output)
    {
        string name = p.Name ?? "";
        Require(p.ColorStages.Length <= 255);
        Span<byte> all = output.GetSpan(59 + 2 * name.Length + 9 * p.ColorStages.Length), b = all[..25];
        WriteUInt32BigEndian(b[7..], p.TimerId);
        b[11] = (byte)p.Position;
        WriteUInt32BigEndian(b[12..], (uint)p.Style << 16 | (uint)p.Shape);
        WriteUInt32BigEndian(b[16..], p.Lifetime);
        WriteInt16BigEndian(b[20..], p.X);
        WriteInt16BigEndian(b[22..], p.Y);
        b[24] = Bit(p.HasName);
        int at = 25;
        if (p.HasName)
        {
            Require(!name.Contains('\0'));
            at += Utf16.GetBytes(name, all[at..]);
            b = all.Slice(at, 5);
            WriteUInt16BigEndian(b, 0);
            b[2] = p.Font;
            WriteUInt16BigEndian(b[3..], p.TextColor);
            at += 5;
        }
        else
        {
            Require((name.Length | p.Font | p.TextColor) == 0);
        }

        b = all.Slice(at, 14);
        WriteUInt32BigEndian(b, p.BackgroundColor);
        b[4] = Bit(p.Reverse);
        b[5] = Bit(p.ShowCounter);
        WriteUInt32BigEndian(b[6..], p.Serial);
        bool round = p.Shape == OrionTimerShape.Circle;
        Require(round ? (p.Width | p.Height) == 0 : p.Radius == 0);
        WriteUInt16BigEndian(b[10..], round ? p.Radius : p.Width);
        WriteUInt16BigEndian(b[12..], p.Height);
        at += round ? 12 : 14;
        all[at++] = Bit(p.HasIcon);
        if (p.HasIcon)
        {
            b = all.Slice(at, 13);
            b[0] = (byte)p.IconPosition;
            WriteUInt16BigEndian(b[1..], p.IconGraphic);
            WriteUInt16BigEndian(b[3..], p.IconColor);
            WriteInt16BigEndian(b[5..], p.IconX);
            WriteInt16BigEndian(b[7..], p.IconY);
            WriteUInt16BigEndian(b[9..], p.IconWidth);
            WriteUInt16BigEndian(b[11..], p.IconHeight);
            at += 13;
        }
        else
        {
            Require(((byte)p.IconPosition | p.IconGraphic | p.IconColor | p.IconWidth | p.IconHeight) == 0 && (p.IconX | p.IconY) == 0);
        }

        all[at++] = (byte)p.ColorStages.Length;
        foreach (OrionColorStage stage in p.ColorStages)
        {
            Require(stage.Percent <= 100);
            b = all.Slice(at, 9);
            b[0] = stage.Percent;
            WriteUInt16BigEndian(b[1..], stage.TextColor);
            WriteUInt32BigEndian(b[3..], stage.BackgroundColor);
            WriteUInt16BigEndian(b[7..], stage.IconColor);
            at += 9;
        }

        Require(at <= 0xFFFF);
        WriteHeader(all, 0x39, at);
        output.Advance(at);
    }

    public static OrionAddDisplayTimer DecodeTimer(ReadOnlySpan<byte> b)
    {
        Require(b.Length >= 39 && HasHeader(b, 0x39));
        var p = new OrionAddDisplayTimer
        {
            TimerId = ReadUInt32BigEndian(b[7..]), Position = (OrionTimerPosition)b[11],
            Style = (OrionTimerStyle)ReadUInt16BigEndian(b[12..]), Shape = (OrionTimerShape)ReadUInt16BigEndian(b[14..]),
            Lifetime = ReadUInt32BigEndian(b[16..]), X = ReadInt16BigEndian(b[20..]), Y = ReadInt16BigEndian(b[22..]), HasName = b[24] != 0,
        };
        b = b[25..];
        if (p.HasName)
        {
            int size = 2 * System.Runtime.InteropServices.MemoryMarshal.Cast<byte, ushort>(b).IndexOf((ushort)0);
            Require(size >= 0 && b.Length >= size + 19);
            p.Name = Utf16.GetString(b[..size]);
            p.Font = b[size + 2];
            p.TextColor = ReadUInt16BigEndian(b[(size + 3)..]);
            b = b[(size + 5)..];
        }

        p.BackgroundColor = ReadUInt32BigEndian(b);
        p.Reverse = b[4] != 0;
        p.ShowCounter = b[5] != 0;
        p.Serial = ReadUInt32BigEndian(b[6..]);
        if (p.Shape == OrionTimerShape.Circle)
        {
            p.Radius = ReadUInt16BigEndian(b[10..]);
            b = b[12..];
        }
        else
        {
            p.Width = ReadUInt16BigEndian(b[10..]);
            p.Height = ReadUInt16BigEndian(b[12..]);
            b = b[14..];
        }

        Require(b.Length >= 2);
        p.HasIcon = b[0] != 0;
        if (p.HasIcon)
        {
            Require(b.Length >= 15);
            p.IconPosition = (OrionTimerPosition)b[1];
            p.IconGraphic = ReadUInt16BigEndian(b[2..]);
            p.IconColor = ReadUInt16BigEndian(b[4..]);
            p.IconX = ReadInt16BigEndian(b[6..]);
            p.IconY = ReadInt16BigEndian(b[8..]);
            p.IconWidth = ReadUInt16BigEndian(b[10..]);
            p.IconHeight = ReadUInt16BigEndian(b[12..]);
            b = b[13..];
        }

        Require(b.Length == 2 + 9 * b[1]);
        var stages = p.ColorStages = new OrionColorStage[b[1]];
        for (int i = 0; i < stages.Length; i++)
        {
            ReadOnlySpan<byte> stage = b.Slice(2 + 9 * i, 9);
            Require(stage[0] <= 100);
            stages[i] = new OrionColorStage
            {
                Percent = stage[0], TextColor = ReadUInt16BigEndian(stage[1..]),
                BackgroundColor = ReadUInt32BigEndian(stage[3..]), IconColor = ReadUInt16BigEndian(stage[7..]),
            };
        }

        return p;
    }

    private static byte Bit(bool value) => (byte)(value ? 1 : 0);

    private static void WriteHeader(Span<byte> b, uint command, int size)
    {
        b[0] = 0xBF;
        WriteUInt16BigEndian(b[1..], (ushort)size);
        WriteUInt32BigEndian(b[3..], 0xFACE0000 | command);
    }

    private static bool HasHeader(ReadOnlySpan<byte> b, uint command)
    {
        return b[0] == 0xBF && ReadUInt16BigEndian(b[1..]) == b.Length && ReadUInt32BigEndian(b[3..]) == (0xFACE0000 | command);
    }

    private static void Require(bool condition)
    {
        if (!condition)
        {
            Refuse();
        }
    }

    private static void Refuse() => throw new InvalidDataException();
}
