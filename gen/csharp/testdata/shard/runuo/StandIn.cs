// The part of a RunUO or ServUO core that scripts see, with the traps that the real ones have.
// With ServUO58 it is like that branch: one handler table, and a version that is a struct.
using System;
using System.Collections.Generic;
using System.IO;

namespace Server
{
    public class Timer { }
    public enum Layer : byte { Invalid }
    public enum Direction : byte { North }
    public enum Season { Spring }
    public class CallPriorityAttribute : Attribute { public CallPriorityAttribute(int priority) { } }

#if ServUO58
    public struct ClientVersion
#else
    public class ClientVersion
#endif
    {
        public readonly int Major, Minor, Revision, Patch;

        public ClientVersion(int major, int minor, int revision, int patch)
        {
            Major = major;
            Minor = minor;
            Revision = revision;
            Patch = patch;
        }

        public ClientVersion(string text)
        {
            bool lettered = char.IsLetter(text[text.Length - 1]);
            int[] parts = Array.ConvertAll((lettered ? text.Substring(0, text.Length - 1) : text).Split('.'), int.Parse);
            Major = parts[0];
            Minor = parts[1];
            Revision = parts[2];
            Patch = lettered ? text[text.Length - 1] - 'a' + 1 : parts.Length > 3 ? parts[3] : 0;
        }
    }

    public class Mobile
    {
        public Network.NetState NetState { get; set; }
        public bool Deleted { get; private set; }
        public void SendMessage(string text) { Console.WriteLine("message: " + text); }
    }

    public class LoginEventArgs : EventArgs
    {
        public LoginEventArgs(Mobile mobile) { Mobile = mobile; }
        public Mobile Mobile { get; private set; }
    }

    public delegate void LoginEventHandler(LoginEventArgs e);

    public static class EventSink
    {
        public static event LoginEventHandler Login;
        public static void InvokeLogin(LoginEventArgs e) { Login(e); }
    }
}

namespace Server.Network
{
    public class NetState
    {
        public ClientVersion Version { get; set; }
        public Mobile Mobile { get; set; }

        public virtual void Send(Packet packet)
        {
            int length;
            Console.WriteLine("sent: " + BitConverter.ToString(packet.Compile(false, out length), 0, length));
        }

        public PacketHandler GetHandler(int id)
        {
#if !ServUO58
            if (Version != null && new System.Version(Version.Major, Version.Minor, Version.Revision, Version.Patch) >= new System.Version(6, 0, 1, 7))
            {
                return PacketHandlers.Get6017Handler(id);
            }
#endif
            return PacketHandlers.GetHandler(id);
        }
    }

    // There is no 64-bit overload and no Write(byte[]), and nothing is checked.
    public class PacketWriter
    {
        internal readonly MemoryStream Bytes = new MemoryStream();

        public long Length { get { return Bytes.Length; } }
        public long Seek(long offset, SeekOrigin origin) { return Bytes.Seek(offset, origin); }
        public void Write(byte value) { Bytes.WriteByte(value); }
        public void Write(bool value) { Write((byte)(value ? 1 : 0)); }
        public void Write(short value) { Write((ushort)value); }
        public void Write(ushort value) { Write((byte)(value >> 8)); Write((byte)value); }
        public void Write(uint value) { Write((int)value); }
        public void Write(int value) { Write((ushort)(value >> 16)); Write((ushort)value); }
        public void Write(byte[] buffer, int offset, int size) { Bytes.Write(buffer, offset, size); }

        public void WriteBigUniNull(string text)
        {
            Write(System.Text.Encoding.BigEndianUnicode.GetBytes(text), 0, 2 * text.Length);
            Write((ushort)0);
        }
    }

    public abstract class Packet
    {
        protected PacketWriter m_Stream;
        private readonly int _length;
        private byte[] m_CompiledBuffer;
        private int _compiledLength;
        private bool _kept;

        protected Packet(int packetID) { PacketID = packetID; }

        protected Packet(int packetID, int length)
        {
            PacketID = packetID;
            _length = length;
            m_Stream = new PacketWriter();
            m_Stream.Write((byte)packetID);
        }

        public int PacketID { get; private set; }

        public static Packet Acquire(Packet packet) { packet.Acquire(); return packet; }
        public void Acquire() { _kept = true; }
        public void Release() { _compiledLength = 0; }
        public void OnSend() { _compiledLength = _kept ? _compiledLength : 0; }

        public void EnsureCapacity(int length)
        {
            m_Stream = new PacketWriter();
            m_Stream.Write((byte)PacketID);
            m_Stream.Write((ushort)0);
        }

        // The buffer is too long, and a second send gives nothing.
        public byte[] Compile(bool compress, out int length)
        {
            m_CompiledBuffer = m_CompiledBuffer ?? Finish(compress);
            length = _compiledLength;
            return m_CompiledBuffer;
        }

        // A length wraps, a wrong fixed length only warns, and compression adds an end mark, even to no bytes.
        private byte[] Finish(bool compress)
        {
            _compiledLength = (int)m_Stream.Length + (compress ? 1 : 0);
            if (_length == 0)
            {
                m_Stream.Seek(1, SeekOrigin.Begin);
                m_Stream.Write((ushort)m_Stream.Length);
            }
            else if (m_Stream.Length != _length)
            {
                Console.WriteLine("Bad packet length!");
            }

            byte[] buffer = m_Stream.Bytes.ToArray();
            Array.Resize(ref buffer, buffer.Length + 16);
            return buffer;
        }
    }

    // A read past the end gives 0, and Buffer holds stale bytes after Size.
    public class PacketReader
    {
        private int _index;

        public PacketReader(byte[] data, int size, bool fixedSize)
        {
            Buffer = data;
            Size = size;
            _index = fixedSize ? 1 : 3;
        }

        public byte[] Buffer { get; private set; }
        public int Size { get; private set; }

        public int Seek(int offset, SeekOrigin origin)
        {
            return _index = offset + (origin == SeekOrigin.Begin ? 0 : origin == SeekOrigin.Current ? _index : Size);
        }

        public byte ReadByte() { return _index + 1 > Size ? (byte)0 : Buffer[_index++]; }
        public ushort ReadUInt16() { return _index + 2 > Size ? (ushort)0 : (ushort)(ReadByte() << 8 | ReadByte()); }
        public bool ReadBoolean() { return ReadByte() != 0; }
        public short ReadInt16() { return (short)ReadUInt16(); }
        public uint ReadUInt32() { return _index + 4 > Size ? 0 : (uint)(ReadUInt16() << 16 | ReadUInt16()); }

        public string ReadUnicodeString()
        {
            var text = new System.Text.StringBuilder();
            for (int unit = ReadUInt16(); unit != 0; unit = ReadUInt16())
            {
                text.Append((char)unit);
            }

            return text.ToString();
        }
    }

    public delegate void OnPacketReceive(NetState state, PacketReader reader);

#if ServUO58
    public delegate bool ThrottlePacketCallback(byte packetID, NetState state, out bool drop);
#else
    public delegate bool ThrottlePacketCallback(NetState state);
#endif

    public class PacketHandler
    {
        public int Length { get; internal set; }
        public bool Ingame { get; internal set; }
        public OnPacketReceive OnReceive { get; internal set; }
        public ThrottlePacketCallback ThrottleCallback { get; set; }
    }

    public static class PacketHandlers
    {
        private static readonly PacketHandler[] Handlers = new PacketHandler[0x100], From6017 = new PacketHandler[0x100];
        private static readonly Dictionary<int, PacketHandler> Extended = new Dictionary<int, PacketHandler>();

        static PacketHandlers()
        {
            Register(0xBF, 0, true, (state, reader) =>
            {
                PacketHandler handler = GetExtendedHandler(reader.ReadUInt16());
                if (handler != null)
                {
                    handler.OnReceive(state, reader);
                }
            });
        }

        // The second table is filled only where it is empty.
        public static void Register(int id, int length, bool ingame, OnPacketReceive onReceive)
        {
            Handlers[id] = new PacketHandler { Length = length, Ingame = ingame, OnReceive = onReceive };
            From6017[id] = From6017[id] ?? new PacketHandler { Length = length, Ingame = ingame, OnReceive = onReceive };
        }

        public static PacketHandler GetHandler(int id) { return Handlers[id]; }

#if !ServUO58
        public static void Register6017(int id, int length, bool ingame, OnPacketReceive onReceive)
        {
            From6017[id] = new PacketHandler { Length = length, Ingame = ingame, OnReceive = onReceive };
        }

        public static PacketHandler Get6017Handler(int id) { return From6017[id]; }
#endif

        public static void RegisterExtended(int subcommand, bool ingame, OnPacketReceive onReceive)
        {
            Extended[subcommand] = new PacketHandler { Ingame = ingame, OnReceive = onReceive };
        }

        public static PacketHandler GetExtendedHandler(int subcommand)
        {
            PacketHandler handler;
            Extended.TryGetValue(subcommand, out handler);
            return handler;
        }
    }
}
