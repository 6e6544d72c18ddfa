// The part of ModernUO's core that scripts see, with the traps that the real one has.
// With REAL_SPANS, the two span types come from a real core.
using System;
using System.Buffers;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text;
using static System.Buffers.Binary.BinaryPrimitives;

#if !REAL_SPANS
namespace System.Buffers
{
    // A copy has its own position, and Span ends at the position. Writes are inlined, and may call out to grow, as the real ones do.
    public ref struct SpanWriter(Span<byte> initial, bool resize = false)
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        private Span<byte> _buffer = initial;

        public int Position { get; private set; }
        public ReadOnlySpan<byte> Span => _buffer[..Position];

        [MethodImpl(Inline)] public void Write(bool value) => Take(1)[0] = (byte)(value ? 1 : 0);
        [MethodImpl(Inline)] public void Write(byte value) => Take(1)[0] = value;
        [MethodImpl(Inline)] public void Write(short value) => WriteInt16BigEndian(Take(2), value);
        [MethodImpl(Inline)] public void Write(ushort value) => WriteUInt16BigEndian(Take(2), value);
        [MethodImpl(Inline)] public void Write(int value) => WriteInt32BigEndian(Take(4), value);
        [MethodImpl(Inline)] public void Write(uint value) => WriteUInt32BigEndian(Take(4), value);
        public void Write(scoped ReadOnlySpan<byte> bytes) => bytes.CopyTo(Take(bytes.Length));
        public int Seek(int offset, SeekOrigin origin) => Position = origin == SeekOrigin.Current ? Position + offset : offset;

        public void WriteBigUniNull(ReadOnlySpan<char> text)
        {
            Encoding.BigEndianUnicode.GetBytes(text, Take(2 * text.Length));
            Write((ushort)0);
        }

        [MethodImpl(Inline)]
        private Span<byte> Take(int count)
        {
            if (Position + count > _buffer.Length)
            {
                Enlarge(count);
            }

            Position += count;
            return _buffer.Slice(Position - count, count);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void Enlarge(int count)
        {
            var larger = resize ? new byte[2 * (Position + count)] : throw new InvalidOperationException("The buffer is full.");
            _buffer.CopyTo(larger);
            _buffer = larger;
        }
    }

    public ref struct SpanReader(ReadOnlySpan<byte> buffer)
    {
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        public ReadOnlySpan<byte> Buffer { get; } = buffer;
        public int Position { get; private set; }
        public int Remaining => Buffer.Length - Position;

        [MethodImpl(Inline)] public bool ReadBoolean() => Take(1)[0] != 0;
        [MethodImpl(Inline)] public byte ReadByte() => Take(1)[0];
        [MethodImpl(Inline)] public short ReadInt16() => ReadInt16BigEndian(Take(2));
        [MethodImpl(Inline)] public ushort ReadUInt16() => ReadUInt16BigEndian(Take(2));
        [MethodImpl(Inline)] public uint ReadUInt32() => ReadUInt32BigEndian(Take(4));

        public string ReadBigUni()
        {
            int units = Runtime.InteropServices.MemoryMarshal.Cast<byte, char>(Buffer[Position..]).IndexOf('\0');
            return Encoding.BigEndianUnicode.GetString(Take(2 * units + 2)[..^2]);
        }

        [MethodImpl(Inline)]
        private ReadOnlySpan<byte> Take(int count)
        {
            if (count > Remaining)
            {
                throw new EndOfStreamException();
            }

            Position += count;
            return Buffer.Slice(Position - count, count);
        }
    }
}
#endif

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

        [MethodImpl(MethodImplOptions.NoInlining)]
        public void Send(ReadOnlySpan<byte> span) => Sent(span);
    }

    public static class OutgoingPackets
    {
        public static bool CannotSendPackets(this NetState ns) => ns == null;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void WritePacketLength(this ref SpanWriter writer)
        {
            int end = writer.Position;
            writer.Seek(1, SeekOrigin.Begin);
            writer.Write((ushort)end);
            writer.Seek(end, SeekOrigin.Begin);
        }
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
