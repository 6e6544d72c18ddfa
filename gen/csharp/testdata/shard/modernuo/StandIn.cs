// The part of ModernUO's core that scripts see, with the traps that the real one has.
using System;
using System.Buffers;
using System.IO;

namespace System.Buffers
{
    // A copy has its own position, Span ends at the position, and spare room holds stale bytes.
    public ref struct SpanWriter(Span<byte> initial, bool resize = false)
    {
        private Span<byte> _buffer = initial;

        public int Position { get; private set; }
        public ReadOnlySpan<byte> Span => _buffer[..Position];

        public void Write(byte value) => Take(1)[0] = value;
        public void Write(ushort value) => Binary.BinaryPrimitives.WriteUInt16BigEndian(Take(2), value);
        public void Write(int value) => Write((uint)value);
        public void Write(uint value) => Binary.BinaryPrimitives.WriteUInt32BigEndian(Take(4), value);
        public void Write(scoped ReadOnlySpan<byte> bytes) => bytes.CopyTo(Take(bytes.Length));
        public void Clear(int count) => Take(count).Clear();
        public int Seek(int offset, SeekOrigin origin) => Position = origin == SeekOrigin.Current ? Position + offset : offset;

        public void Dispose()
        {
            _buffer.Fill(0xCD);
            _buffer = default;
        }

        private Span<byte> Take(int count)
        {
            if (Position + count > _buffer.Length)
            {
                var larger = resize ? new byte[2 * (Position + count)] : throw new InvalidOperationException("The buffer is full.");
                Array.Fill(larger, (byte)0xCD);
                _buffer.CopyTo(larger);
                _buffer = larger;
            }

            Position += count;
            return _buffer.Slice(Position - count, count);
        }
    }

    public ref struct SpanReader(ReadOnlySpan<byte> buffer)
    {
        public ReadOnlySpan<byte> Buffer { get; } = buffer;
        public int Position { get; private set; }
        public int Remaining => Buffer.Length - Position;

        public byte ReadByte() => Remaining > 0 ? Buffer[Position++] : throw new EndOfStreamException();
        public ushort ReadUInt16() => (ushort)(ReadByte() << 8 | ReadByte());
    }
}

namespace Server
{
    public enum Layer : byte { Invalid }
    public enum Direction : byte { North }
    public enum Season { Spring }
    public class CallPriorityAttribute : Attribute { public CallPriorityAttribute(int priority) { } }

    public class Timer
    {
        public static void StartTimer(Action callback) => callback();
    }

    public class ClientVersion
    {
        public ClientVersion(int major, int minor, int revision, int patch) =>
            (Major, Minor, Revision, Patch, SourceString) = (major, minor, revision, patch, $"{major}.{minor}.{revision}.{patch}");

        // A letter counts from 0.
        public ClientVersion(string text)
        {
            var lettered = char.IsLetter(text[^1]);
            var parts = Array.ConvertAll((lettered ? text[..^1] : text).Split('.'), int.Parse);
            (Major, Minor, Revision, SourceString) = (parts[0], parts[1], parts[2], text);
            Patch = lettered ? text[^1] - 'a' : parts.Length > 3 ? parts[3] : 0;
        }

        public int Major { get; }
        public int Minor { get; }
        public int Revision { get; }
        public int Patch { get; }
        public string SourceString { get; }
    }

    public class Mobile
    {
        public Network.NetState NetState { get; set; }
        public bool Deleted => false;
        public void SendMessage(string text) => Console.WriteLine("message: " + text);
    }

    public static class EventSink
    {
        public static event Action<Mobile> Connected;
        public static void InvokeConnected(Mobile mobile) => Connected(mobile);
    }
}

namespace Server.Network
{
    public class NetState
    {
        public delegate void Sink(ReadOnlySpan<byte> bytes);

        public static Sink Sent = bytes => Console.WriteLine("sent: " + BitConverter.ToString(bytes.ToArray()));

        public ClientVersion Version { get; set; }
        public Mobile Mobile { get; set; }

        public void Send(ReadOnlySpan<byte> span) => Sent(span);
    }

    public static class OutgoingPackets
    {
        public static bool CannotSendPackets(this NetState ns) => ns == null;
    }

    public unsafe class PacketHandler(int packetID, int length, bool inGameOnly, bool outGameOnly, delegate*<NetState, SpanReader, void> onReceive)
    {
        public int PacketID => packetID;
        public bool InGameOnly => inGameOnly;
        public bool OutOfGameOnly => outGameOnly;
        public delegate*<NetState, SpanReader, void> OnReceive => onReceive;
        public delegate*<int, NetState, bool> ThrottleCallback { get; set; }

        public virtual int GetLength(NetState ns) => length;
    }

    // There is no RegisterExtended: the real one is not in the core, and ignores 0xFACE.
    public static unsafe class IncomingPackets
    {
        public static PacketHandler[] Handlers { get; } = new PacketHandler[0x100];

        public static void Register(int id, int length, bool ingame, delegate*<NetState, SpanReader, void> onReceive) =>
            Register(new PacketHandler(id, length, ingame, false, onReceive));

        public static void Register(PacketHandler handler) => Handlers[handler.PacketID] = handler;
        public static PacketHandler GetHandler(int id) => Handlers[id];
    }
}
