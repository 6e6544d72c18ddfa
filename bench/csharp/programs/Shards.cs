// Beside the shard targets: packets as a shard's owner writes and reads them, with no checks.
using System;
#if MODERNUO
using System.Buffers;
#endif
using Pktgen;
using Server.Network;

internal static partial class Race
{
    private static OrionEarthquake _receivedQuake;
    private static OrionAddDisplayTimer _receivedTimer;
    private static OrionAddItemAura _receivedAuras;

    // The first run of each side keeps what it sent, for the sides to be compared.
    private static bool _keeps = true;
    private static byte[] _sent;

    private static void AddRaces()
    {
#if MODERNUO
        var ns = new NetState();
        NetState.Sent = bytes => { if (_keeps) { _sent = bytes.ToArray(); } };
        Add("send Earthquake", _quakeBytes, () => _sent,
            n => { while (n-- > 0) { ns.SendOrionEarthquake(_quake); } },
            n => { while (n-- > 0) { SendQuake(ns, _quake); } });
        Add("send AddDisplayTimer", _timerBytes, () => _sent,
            n => { while (n-- > 0) { ns.SendOrionAddDisplayTimer(_timer); } },
            n => { while (n-- > 0) { SendTimer(ns, _timer); } });
        Add("send 100 auras", _auraBytes, () => _sent,
            n => { while (n-- > 0) { ns.SendOrionAddItemAura(_auras); } },
            n => { while (n-- > 0) { SendAuras(ns, _auras); } });
#else
        Add("send Earthquake", _quakeBytes, () => _sent,
            n => { while (n-- > 0) { Send(new PacketOrionEarthquake(_quake)); } },
            n => { while (n-- > 0) { Send(new QuakePacket(_quake)); } });
        Add("send AddDisplayTimer", _timerBytes, () => _sent,
            n => { while (n-- > 0) { Send(new PacketOrionAddDisplayTimer(_timer)); } },
            n => { while (n-- > 0) { Send(new TimerPacket(_timer)); } });
        Add("send 100 auras", _auraBytes, () => _sent,
            n => { while (n-- > 0) { Send(new PacketOrionAddItemAura(_auras)); } },
            n => { while (n-- > 0) { Send(new AurasPacket(_auras)); } });
#endif
        Add("receive Earthquake", _quakeBytes, () => OrionPacketCodec.Encode(_receivedQuake),
            n => { while (n-- > 0) { _receivedQuake = OrionPacketCodec.DecodeEarthquake(_quakeBytes); } },
            n => { while (n-- > 0) { _receivedQuake = ReceiveQuake(_quakeBytes); } });
        Add("receive AddDisplayTimer", _timerBytes, () => OrionPacketCodec.Encode(_receivedTimer),
            n => { while (n-- > 0) { _receivedTimer = OrionPacketCodec.DecodeAddDisplayTimer(_timerBytes); } },
            n => { while (n-- > 0) { _receivedTimer = ReceiveTimer(_timerBytes); } });
        Add("receive 100 auras", _auraBytes, () => OrionPacketCodec.Encode(_receivedAuras),
            n => { while (n-- > 0) { _receivedAuras = OrionPacketCodec.DecodeAddItemAura(_auraBytes); } },
            n => { while (n-- > 0) { _receivedAuras = ReceiveAuras(_auraBytes); } });
        _keeps = false;
    }

#if MODERNUO
    private static SpanReader AfterCommand(byte[] bytes) => new SpanReader(bytes.AsSpan(7));
#else
    private static PacketReader AfterCommand(byte[] bytes)
    {
        var r = new PacketReader(bytes, bytes.Length, false);
        r.Seek(7, System.IO.SeekOrigin.Begin);
        return r;
    }

    // What NetState.Send does to a packet, without the compression that both sides would share.
    private static void Send(Packet packet)
    {
        int length;
        byte[] buffer = packet.Compile(false, out length);
        if (_keeps)
        {
            _sent = buffer;
            Array.Resize(ref _sent, length);
        }

        packet.OnSend();
    }

    private sealed class QuakePacket : Packet
    {
        public QuakePacket(OrionEarthquake p)
            : base(0xBF)
        {
            EnsureCapacity(17);
            WriteQuake(m_Stream, p);
        }
    }

    private sealed class TimerPacket : Packet
    {
        public TimerPacket(OrionAddDisplayTimer p)
            : base(0xBF)
        {
            EnsureCapacity(59 + 2 * p.Name.Length + 9 * p.ColorStages.Length);
            WriteTimer(m_Stream, p);
        }
    }

    private sealed class AurasPacket : Packet
    {
        public AurasPacket(OrionAddItemAura p)
            : base(0xBF)
        {
            EnsureCapacity(10 + 14 * p.Items.Length);
            WriteAuras(m_Stream, p);
        }
    }
#endif

#if MODERNUO
    private static void SendQuake(NetState ns, in OrionEarthquake p)
    {
        if (ns.CannotSendPackets())
        {
            return;
        }

        var w = new SpanWriter(stackalloc byte[17]);
        w.Write((byte)0xBF);
        w.Write((ushort)0);
#else
    private static void WriteQuake(PacketWriter w, OrionEarthquake p)
    {
#endif
        w.Write((ushort)0xFACE);
        w.Write((ushort)0x36);
        w.Write(p.Magnitude);
        w.Write((byte)p.Mode);
        w.Write(p.Duration);
        w.Write(p.X);
        w.Write(p.Y);
#if MODERNUO
        w.WritePacketLength();
        ns.Send(w.Span);
#endif
    }

    private static OrionEarthquake ReceiveQuake(byte[] bytes)
    {
        var r = AfterCommand(bytes);
        var p = new OrionEarthquake();
        p.Magnitude = r.ReadByte();
        p.Mode = (OrionShakeMode)r.ReadByte();
        p.Duration = r.ReadUInt32();
        p.X = r.ReadUInt16();
        p.Y = r.ReadUInt16();
        return p;
    }

#if MODERNUO
    private static void SendTimer(NetState ns, in OrionAddDisplayTimer p)
    {
        if (ns.CannotSendPackets())
        {
            return;
        }

        var w = new SpanWriter(stackalloc byte[59 + 2 * p.Name.Length + 9 * p.ColorStages.Length]);
        w.Write((byte)0xBF);
        w.Write((ushort)0);
#else
    private static void WriteTimer(PacketWriter w, OrionAddDisplayTimer p)
    {
#endif
        w.Write((ushort)0xFACE);
        w.Write((ushort)0x39);
        w.Write(p.TimerId);
        w.Write((byte)p.Position);
        w.Write((uint)p.Style << 16 | (uint)p.Shape);
        w.Write(p.Lifetime);
        w.Write(p.X);
        w.Write(p.Y);
        w.Write(p.HasName);
        if (p.HasName)
        {
            w.WriteBigUniNull(p.Name);
            w.Write(p.Font);
            w.Write(p.TextColor);
        }

        w.Write(p.BackgroundColor);
        w.Write(p.Reverse);
        w.Write(p.ShowCounter);
        w.Write(p.Serial);
        if (p.Shape == OrionTimerShape.Circle)
        {
            w.Write(p.Radius);
        }
        else
        {
            w.Write(p.Width);
            w.Write(p.Height);
        }

        w.Write(p.HasIcon);
        if (p.HasIcon)
        {
            w.Write((byte)p.IconPosition);
            w.Write(p.IconGraphic);
            w.Write(p.IconColor);
            w.Write(p.IconX);
            w.Write(p.IconY);
            w.Write(p.IconWidth);
            w.Write(p.IconHeight);
        }

        w.Write((byte)p.ColorStages.Length);
        foreach (OrionColorStage stage in p.ColorStages)
        {
            w.Write(stage.Percent);
            w.Write(stage.TextColor);
            w.Write(stage.BackgroundColor);
            w.Write(stage.IconColor);
        }
#if MODERNUO
        w.WritePacketLength();
        ns.Send(w.Span);
#endif
    }

    private static OrionAddDisplayTimer ReceiveTimer(byte[] bytes)
    {
        var r = AfterCommand(bytes);
        var p = new OrionAddDisplayTimer();
        p.TimerId = r.ReadUInt32();
        p.Position = (OrionTimerPosition)r.ReadByte();
        p.Style = (OrionTimerStyle)r.ReadUInt16();
        p.Shape = (OrionTimerShape)r.ReadUInt16();
        p.Lifetime = r.ReadUInt32();
        p.X = r.ReadInt16();
        p.Y = r.ReadInt16();
        p.HasName = r.ReadBoolean();
        if (p.HasName)
        {
#if MODERNUO
            p.Name = r.ReadBigUni();
#else
            p.Name = r.ReadUnicodeString();
#endif
            p.Font = r.ReadByte();
            p.TextColor = r.ReadUInt16();
        }

        p.BackgroundColor = r.ReadUInt32();
        p.Reverse = r.ReadBoolean();
        p.ShowCounter = r.ReadBoolean();
        p.Serial = r.ReadUInt32();
        if (p.Shape == OrionTimerShape.Circle)
        {
            p.Radius = r.ReadUInt16();
        }
        else
        {
            p.Width = r.ReadUInt16();
            p.Height = r.ReadUInt16();
        }

        p.HasIcon = r.ReadBoolean();
        if (p.HasIcon)
        {
            p.IconPosition = (OrionTimerPosition)r.ReadByte();
            p.IconGraphic = r.ReadUInt16();
            p.IconColor = r.ReadUInt16();
            p.IconX = r.ReadInt16();
            p.IconY = r.ReadInt16();
            p.IconWidth = r.ReadUInt16();
            p.IconHeight = r.ReadUInt16();
        }

        p.ColorStages = new OrionColorStage[r.ReadByte()];
        for (int i = 0; i < p.ColorStages.Length; i++)
        {
            p.ColorStages[i] = new OrionColorStage { Percent = r.ReadByte(), TextColor = r.ReadUInt16(), BackgroundColor = r.ReadUInt32(), IconColor = r.ReadUInt16() };
        }

        return p;
    }

#if MODERNUO
    private static void SendAuras(NetState ns, in OrionAddItemAura p)
    {
        if (ns.CannotSendPackets())
        {
            return;
        }

        var w = new SpanWriter(stackalloc byte[10 + 14 * p.Items.Length]);
        w.Write((byte)0xBF);
        w.Write((ushort)0);
#else
    private static void WriteAuras(PacketWriter w, OrionAddItemAura p)
    {
#endif
        w.Write((ushort)0xFACE);
        w.Write((ushort)0x3C);
        w.Write((byte)p.Type);
        w.Write((ushort)p.Items.Length);
        foreach (OrionItemAura item in p.Items)
        {
            if (p.Type == OrionAuraKey.Serial)
            {
                w.Write(item.Serial);
            }
            else
            {
                w.Write(item.Graphic);
            }

            w.Write(item.Color);
            w.Write(item.OffsetX);
            w.Write(item.OffsetY);
            w.Write(item.Radius);
            w.Write(item.Saturation);
        }
#if MODERNUO
        w.WritePacketLength();
        ns.Send(w.Span);
#endif
    }

    private static OrionAddItemAura ReceiveAuras(byte[] bytes)
    {
        var r = AfterCommand(bytes);
        var p = new OrionAddItemAura();
        p.Type = (OrionAuraKey)r.ReadByte();
        p.Items = new OrionItemAura[r.ReadUInt16()];
        bool bySerial = p.Type == OrionAuraKey.Serial;
        for (int i = 0; i < p.Items.Length; i++)
        {
            p.Items[i] = new OrionItemAura
            {
                Serial = bySerial ? r.ReadUInt32() : 0, Graphic = bySerial ? (ushort)0 : r.ReadUInt16(), Color = r.ReadUInt32(),
                OffsetX = r.ReadInt16(), OffsetY = r.ReadInt16(), Radius = r.ReadByte(), Saturation = r.ReadByte(),
            };
        }

        return p;
    }
}
