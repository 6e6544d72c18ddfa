using System;
using System.Buffers;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Server;
using Server.Network;

// What the tests need of ModernUO. It works on the stand-in and on a real core, and opens no socket.
internal static unsafe class Shard
{
    // What reached the handlers that were there before Register: the id, and the byte at the reader.
    public static readonly List<string> Stock = [];

    public static NetState Connect(string version, bool withCharacter)
    {
        var state = (NetState)RuntimeHelpers.GetUninitializedObject(typeof(NetState));
        if (version != null)
        {
            state.Version = new ClientVersion(version);
        }

        state.Mobile = withCharacter ? (Mobile)RuntimeHelpers.GetUninitializedObject(typeof(Mobile)) : null;
        return state;
    }

    // Returns null on a real core, which sends nothing without a socket.
    public static byte[] Sent(Action send)
    {
        byte[] sent = null;
#if STAND_IN
        var earlier = NetState.Sent;
        NetState.Sent = bytes => sent = bytes.ToArray();
        try
        {
            send();
        }
        finally
        {
            NetState.Sent = earlier;
        }
#endif
        return sent;
    }

    // Puts recording handlers on 0x73 (Ping, two bytes) and on 0xBF/0x05.
    public static void Configure()
    {
        IncomingPackets.Register(0x73, 2, false, &Ping);
        IncomingPackets.GetHandler(0x73).ThrottleCallback = &Throttle;
        IncomingPackets.Register(0xBF, 0, true, &Extended);
    }

    public static string Describe(NetState state, int id)
    {
        var handler = IncomingPackets.GetHandler(id);
        return handler == null ? "none" : handler.GetLength(state) + (handler.InGameOnly ? " ingame" : "") + (handler.ThrottleCallback != null ? " throttled" : "");
    }

    // Does as the receive loop does. Returns false unless the loop would cut exactly these bytes from a stream.
    public static bool Deliver(NetState state, byte[] packet)
    {
        var handler = packet.Length > 0 ? IncomingPackets.GetHandler(packet[0]) : null;
        var length = handler?.GetLength(state) ?? 0;
        if (handler == null || packet.Length != (length > 0 ? length : packet.Length < 3 ? -1 : packet[1] << 8 | packet[2]))
        {
            return false;
        }

        var pooled = packet[(length > 0 ? 1 : 3)..];
        handler.OnReceive(state, new SpanReader(pooled));
        Array.Clear(pooled);
        return true;
    }

    public static void LogIn(NetState state)
    {
#if STAND_IN
        state.Mobile.NetState = state;
        EventSink.InvokeConnected(state.Mobile);
#endif
    }

    private static bool Throttle(int id, NetState state) => false;

    private static void Ping(NetState state, SpanReader reader) => Stock.Add($"73 {reader.ReadByte():X2}");

    private static void Extended(NetState state, SpanReader reader)
    {
        if (reader.Remaining > 2 && reader.ReadUInt16() == 0x05)
        {
            Stock.Add($"BF05 {reader.ReadByte():X2}");
        }
    }
}
