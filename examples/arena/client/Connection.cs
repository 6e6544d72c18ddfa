using System;
using System.Buffers;
using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace Arena
{
    /// <summary>Joins a server over UDP, feeds a Replica, and acknowledges each world that it takes.</summary>
    public sealed class Connection : IDisposable
    {
        const int RetryMicroseconds = 100_000;

        readonly Socket socket;
        readonly Replica replica;
        readonly TimeSpan timeout;
        readonly Stopwatch sinceWorld = Stopwatch.StartNew();
        readonly byte[] incoming = new byte[1500]; // over the schema's maxSize, so that a datagram which is cut to fit is refused
        readonly ArrayBufferWriter<byte> outgoing = new ArrayBufferWriter<byte>();
        readonly ArenaPacketCodec.Decoder decoder = new ArenaPacketCodec.Decoder();
        readonly ArenaHello hello = new ArenaHello();
        readonly ArenaAck ack = new ArenaAck();

        public Connection(IPEndPoint server, Replica replica, TimeSpan timeout)
        {
            this.replica = replica;
            this.timeout = timeout;
            socket = new Socket(server.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { Blocking = false };
            socket.Connect(server); // the system now drops what comes from other addresses
        }

        /// <summary>Waits a moment for one datagram. Throws TimeoutException if the worlds have stopped coming.</summary>
        public Outcome Receive()
        {
            if (sinceWorld.Elapsed > timeout)
            {
                throw new TimeoutException($"No world from {socket.RemoteEndPoint} for {timeout.TotalSeconds} s. Is the server running, and has it room?");
            }
            if (!socket.Poll(RetryMicroseconds, SelectMode.SelectRead))
            {
                AskToJoin();
                return Outcome.Ignored;
            }
            // An error, such as a closed port, gives no bytes and is one more lost datagram.
            IArenaPacket packet = Decode(incoming.AsSpan(0, socket.Receive(incoming, SocketFlags.None, out _)));
            if (packet is ArenaChallenge challenge)
            {
                hello.Token = ack.Token = challenge.Token;
                AskToJoin();
                return Outcome.Ignored;
            }
            Outcome outcome = replica.Receive(packet);
            if (outcome is Outcome.Snapshot or Outcome.Delta)
            {
                sinceWorld.Restart();
                ack.Tick = replica.World.Tick;
                Send(ack);
            }
            return outcome;
        }

        public void Dispose() => socket.Dispose();

        // A bad datagram gives null.
        IArenaPacket Decode(ReadOnlySpan<byte> datagram)
        {
            try
            {
                return decoder.Decode(ArenaPacketSender.Server, datagram);
            }
            catch (ArenaPacketException)
            {
                return null;
            }
        }

        // A replica joins only once: the ticks of a restarted server would name other worlds.
        void AskToJoin()
        {
            if (replica.World == null)
            {
                Send(hello);
            }
        }

        void Send(IArenaPacket packet)
        {
            outgoing.Clear();
            ArenaPacketCodec.Encode(packet, outgoing);
            socket.Send(outgoing.WrittenSpan, SocketFlags.None, out _);
        }
    }
}
