using System;
using System.Collections.Generic;
using System.Runtime.Serialization;
using Server;
using Server.Network;

// What the tests need of a classic shard. It works on the stand-in and on a real core, and opens no socket.
internal static class Shard
{
    // What reached the handlers that were there before Register: the id, and the byte at the reader.
    public static readonly List<string> Stock = new List<string>();

    public static NetState Connect(string version, bool withCharacter)
    {
        var state = (NetState)FormatterServices.GetUninitializedObject(typeof(NetState));
        if (version != null)
        {
            state.Version = new ClientVersion(version);
        }

        state.Mobile = withCharacter ? (Mobile)FormatterServices.GetUninitializedObject(typeof(Mobile)) : null;
        return state;
    }

    public static byte[] Sent(Packet packet)
    {
        int length;
        byte[] buffer = packet.Compile(false, out length);
        Array.Resize(ref buffer, length);
        return buffer;
    }

    // Puts recording handlers on 0x73 (Ping, two bytes) and on 0xBF/0x05.
    public static void Configure()
    {
        OnPacketReceive ping = (state, reader) => Stock.Add("73 " + reader.ReadByte().ToString("X2"));
        PacketHandlers.Register(0x73, 2, false, ping);
        var register6017 = typeof(PacketHandlers).GetMethod("Register6017");
        if (register6017 != null)
        {
            register6017.Invoke(null, new object[] { 0x73, 2, false, ping });
        }

        // The branches differ in the throttle's signature.
        Type[] parameters = Array.ConvertAll(typeof(ThrottlePacketCallback).GetMethod("Invoke").GetParameters(), p => p.ParameterType);
        var throttle = typeof(Shard).GetMethod("Throttle", parameters);
        PacketHandlers.GetHandler(0x73).ThrottleCallback = (ThrottlePacketCallback)Delegate.CreateDelegate(typeof(ThrottlePacketCallback), throttle);
        PacketHandlers.RegisterExtended(0x05, true, (state, reader) => Stock.Add("BF05 " + reader.ReadByte().ToString("X2")));
    }

    public static bool Throttle(NetState state) { return true; }
    public static bool Throttle(NetState state, out bool drop) { return !(drop = false); }
    public static bool Throttle(byte id, NetState state, out bool drop) { return !(drop = false); }

    public static string Describe(NetState state, int id)
    {
        PacketHandler handler = state.GetHandler(id);
        return handler == null ? "none" : handler.Length + (handler.Ingame ? " ingame" : "") + (handler.ThrottleCallback != null ? " throttled" : "");
    }

    // Does as the receive loop does. Returns false unless the loop would cut exactly these bytes from a stream, and take them.
    public static bool Deliver(NetState state, byte[] packet)
    {
        PacketHandler handler = packet.Length > 0 ? state.GetHandler(packet[0]) : null;
        if (handler == null || packet.Length != (handler.Length > 0 ? handler.Length : packet.Length < 3 ? -1 : packet[1] << 8 | packet[2]))
        {
            return false;
        }

        if (handler.Ingame && state.Mobile == null)
        {
            return false;
        }

        var pooled = new byte[packet.Length + 64];
        packet.CopyTo(pooled, 0);
        handler.OnReceive(state, new PacketReader(pooled, packet.Length, handler.Length > 0));
        Array.Clear(pooled, 0, pooled.Length);
        return true;
    }

    public static void LogIn(NetState state)
    {
#if STAND_IN
        state.Mobile.NetState = state;
        EventSink.InvokeLogin(new LoginEventArgs(state.Mobile));
#endif
    }
}
