using System;
using System.Buffers;
using System.IO;
using Server.Network;

namespace Template
{
    internal ref partial struct ProtoPacketReader
    {
        private readonly ReadOnlySpan<byte> _packetData;
        private ReadOnlySpan<byte> _data; // the packet, or an inflated block
        private int _position, _bit, _end;
        private int _fieldStart, _zlibStart;
        private string _packet, _field, _lengthField;
        private ProtoPacketPath _path;

        public ProtoPacketReader(ReadOnlySpan<byte> packet)
        {
            _data = _packetData = packet;
            _end = packet.Length;
            _zlibStart = -1;
            _packet = "";
        }

        private void ReturnToPacket() => _data = _packetData;

        private byte[] Copy(int start, int size) => _data.Slice(start, size).ToArray();
    }

    internal ref partial struct ProtoPacketWriter
    {
        private SpanWriter _writer;
        private int _bit;
        private string _packet;
        private ProtoPacketPath _path;

        /// <summary>A packet that outgrows the buffer moves to a pooled one, which Dispose returns.</summary>
        public ProtoPacketWriter(Span<byte> buffer) => _writer = new SpanWriter(buffer, true);

        public int Position => _writer.Position;

        public void WriteByte(byte value) => _writer.Write(value);
        public void WriteUInt16(ushort value) => _writer.Write(value);
        public void WriteUInt32(uint value) => _writer.Write(value);
        public void WriteZeros(int size) => _writer.Clear(size);

        /// <summary>Returns the number of bytes written.</summary>
        public int WriteBytes(ReadOnlySpan<byte> bytes)
        {
            _writer.Write(bytes);
            return bytes.Length;
        }

        public void Rewind(int position) => _writer.Seek(position, SeekOrigin.Begin);

        public byte[] Copy(int start) => _writer.Span[start..].ToArray();

        public ProtoPacketReader ReadBack() => new(_writer.Span);

        public void SendTo(NetState ns)
        {
            CheckSendable();
            ns.Send(_writer.Span);
        }

        public void Dispose() => _writer.Dispose();

        private byte ByteAt(int at) => _writer.Span[at];

        private void SetBits(int at, byte bits)
        {
            var end = Position;
            bits |= ByteAt(at);
            _writer.Seek(at, SeekOrigin.Begin);
            _writer.Write(bits);
            _writer.Seek(end, SeekOrigin.Begin);
        }
    }
}
