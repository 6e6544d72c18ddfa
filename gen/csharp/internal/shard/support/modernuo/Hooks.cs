using System;

namespace Template
{
    public static unsafe partial class ProtoPacketHandlers
    {
        private const int ExtendedCommandId = 0xBF;
        private const int LargestOnStack = 1024;

        private static readonly global::Server.Network.PacketHandler[] Earlier = new global::Server.Network.PacketHandler[0x100];

        /// <summary>
        /// Raises the event for one whole packet, as the registered handlers do.
        /// Returns false if the bytes match no packet or its event has no subscriber.
        /// </summary>
        public static bool Receive(global::Server.Network.NetState state, ReadOnlySpan<byte> packet)
        {
            var r = new ProtoPacketCodec.CodecReader(packet);
            return Receive(state, ref r);
        }

        private static void Hook(int id, delegate*<global::Server.Network.NetState, global::System.Buffers.SpanReader, void> onReceive)
        {
            var earlier = Earlier[id] = global::Server.Network.IncomingPackets.GetHandler(id);
            global::Server.Network.IncomingPackets.Register(new Handler(id, earlier, onReceive) { ThrottleCallback = earlier == null ? null : earlier.ThrottleCallback });
        }

        // The shard's own Configure would replace a hook that came before it.
        private static void RequireStockHandlers()
        {
            if (global::Server.Network.IncomingPackets.GetHandler(ExtendedCommandId) == null)
            {
                throw new global::System.InvalidOperationException("The shard has no handler for 0xBF yet: call Register from Initialize, not from Configure.");
            }
        }

        // The reader is a copy, so the caller's stays where it is.
        private static int SubcommandOf(global::System.Buffers.SpanReader reader) => reader.Remaining >= 2 ? reader.ReadUInt16() : -1;

        private static void PassOn(int id, global::Server.Network.NetState state, global::System.Buffers.SpanReader reader) => Earlier[id].OnReceive(state, reader);

        private static void Handle(int id, global::Server.Network.NetState state, global::System.Buffers.SpanReader reader)
        {
            // The shard has taken off the id and the length, which the codec reads too.
            var statesLength = LengthOf(id, state) == 0;
            var size = HeaderSize(statesLength) + reader.Remaining;
            var packet = size <= LargestOnStack ? stackalloc byte[size] : new byte[size];
            var writer = new global::System.Buffers.SpanWriter(packet);
            writer.Write((byte)id);
            if (statesLength)
            {
                writer.Write((ushort)size);
            }

            writer.Write(reader.Buffer[reader.Position..]);

            var handled = RaisesFor(state) && Receive(state, packet);
            if (!handled && Earlier[id] is { } earlier)
            {
                var start = global::System.Math.Min(size, HeaderSize(earlier.GetLength(state) <= 0));
                earlier.OnReceive(state, new global::System.Buffers.SpanReader(packet[start..]));
            }
        }

        private static int HeaderSize(bool statesLength) => statesLength ? 3 : 1;

        private sealed class Handler : global::Server.Network.PacketHandler
        {
            public Handler(int id, global::Server.Network.PacketHandler earlier, delegate*<global::Server.Network.NetState, global::System.Buffers.SpanReader, void> onReceive)
                : base(id, 0, earlier?.InGameOnly ?? false, earlier?.OutOfGameOnly ?? false, onReceive)
            {
            }

            public override int GetLength(global::Server.Network.NetState ns) => LengthOf(PacketID, ns);
        }
    }
}
