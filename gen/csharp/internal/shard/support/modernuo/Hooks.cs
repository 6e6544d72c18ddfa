using System;
using System.Buffers;
using Server.Network;

namespace Template
{
    public static unsafe partial class ProtoPacketHandlers
    {
        private const int ExtendedCommandId = 0xBF;
        private const int LargestOnStack = 1024;

        private static readonly PacketHandler[] Earlier = new PacketHandler[0x100];

        /// <summary>
        /// Raises the event for one whole packet, as the registered handlers do.
        /// Returns false if the bytes match no packet or its event has no subscriber.
        /// </summary>
        public static bool Receive(NetState state, ReadOnlySpan<byte> packet)
        {
            var r = new ProtoPacketCodec.CodecReader(packet);
            return Receive(state, ref r);
        }

        private static void Hook(int id, delegate*<NetState, SpanReader, void> onReceive)
        {
            var earlier = Earlier[id] = IncomingPackets.GetHandler(id);
            IncomingPackets.Register(new Handler(id, earlier, onReceive) { ThrottleCallback = earlier == null ? null : earlier.ThrottleCallback });
        }

        // The shard's own Configure would replace a hook that came before it.
        private static void RequireStockHandlers()
        {
            if (IncomingPackets.GetHandler(ExtendedCommandId) == null)
            {
                throw new InvalidOperationException("The shard has no handler for 0xBF yet: call Register from Initialize, not from Configure.");
            }
        }

        // The reader is a copy, so the caller's stays where it is.
        private static int SubcommandOf(SpanReader reader) => reader.Remaining >= 2 ? reader.ReadUInt16() : -1;

        private static void PassOn(int id, NetState state, SpanReader reader) => Earlier[id].OnReceive(state, reader);

        private static void Handle(int id, NetState state, SpanReader reader)
        {
            // The shard has taken off the id and the length, which the codec reads too.
            var statesLength = LengthOf(id, state) == 0;
            var size = HeaderSize(statesLength) + reader.Remaining;
            var packet = size <= LargestOnStack ? stackalloc byte[size] : new byte[size];
            var writer = new SpanWriter(packet);
            writer.Write((byte)id);
            if (statesLength)
            {
                writer.Write((ushort)size);
            }

            writer.Write(reader.Buffer[reader.Position..]);

            var handled = RaisesFor(state) && Receive(state, packet);
            if (!handled && Earlier[id] is { } earlier)
            {
                var start = Math.Min(size, HeaderSize(earlier.GetLength(state) <= 0));
                earlier.OnReceive(state, new SpanReader(packet[start..]));
            }
        }

        private static int HeaderSize(bool statesLength) => statesLength ? 3 : 1;

        private sealed class Handler : PacketHandler
        {
            public Handler(int id, PacketHandler earlier, delegate*<NetState, SpanReader, void> onReceive)
                : base(id, 0, earlier?.InGameOnly ?? false, earlier?.OutOfGameOnly ?? false, onReceive)
            {
            }

            public override int GetLength(NetState ns) => LengthOf(PacketID, ns);
        }
    }
}
