using System;

namespace Template
{
    internal partial struct ProtoPacketReader
    {
        private readonly byte[] _packetData;
        private byte[] _data; // the packet, or an inflated block
        private int _position, _bit, _end;
        private int _fieldStart, _zlibStart;
        private string _packet, _field, _lengthField;
        private ProtoPacketPath _path;

        public ProtoPacketReader(byte[] packet)
            : this(packet, packet == null ? 0 : packet.Length)
        {
        }

        public ProtoPacketReader(byte[] buffer, int size)
            : this()
        {
            _data = _packetData = buffer;
            _end = size;
            _zlibStart = -1;
            _packet = "";
        }

        private void ReturnToPacket()
        {
            _data = _packetData;
        }

        private byte[] Copy(int start, int size)
        {
            var copy = new byte[size];
            Array.Copy(_data, start, copy, 0, size);
            return copy;
        }
    }

    internal partial struct ProtoPacketWriter
    {
        private byte[] _buffer;
        private int _position, _bit;
        private string _packet;
        private ProtoPacketPath _path;

        public ProtoPacketWriter(int capacity)
            : this()
        {
            _buffer = new byte[capacity];
        }

        public byte[] Buffer
        {
            get { return _buffer; }
        }

        public int Position
        {
            get { return _position; }
        }

        public void WriteByte(byte value)
        {
            int at = Extend(1);
            _buffer[at] = value;
        }

        public void WriteUInt16(ushort value) { WriteWord(value, 2); }
        public void WriteUInt32(uint value) { WriteWord(value, 4); }

        public void WriteZeros(int size)
        {
            int at = Extend(size);
            Array.Clear(_buffer, at, size);
        }

        /// <summary>Returns the number of bytes written. Null stands for none.</summary>
        public int WriteBytes(byte[] bytes)
        {
            if (bytes == null)
            {
                return 0;
            }

            int at = Extend(bytes.Length);
            bytes.CopyTo(_buffer, at);
            return bytes.Length;
        }

        public void Rewind(int position)
        {
            _position = position;
        }

        public byte[] Copy(int start)
        {
            var copy = new byte[_position - start];
            Array.Copy(_buffer, start, copy, 0, copy.Length);
            return copy;
        }

        public ProtoPacketReader ReadBack()
        {
            return new ProtoPacketReader(_buffer, _position);
        }

        private byte ByteAt(int at)
        {
            return _buffer[at];
        }

        private void SetBits(int at, byte bits)
        {
            _buffer[at] |= bits;
        }

        // Makes room, which may replace the buffer, and returns where the room starts.
        private int Extend(int size)
        {
            if (size > _buffer.Length - _position)
            {
                Array.Resize(ref _buffer, Math.Max(_position + size, 2 * _buffer.Length));
            }

            _position += size;
            return _position - size;
        }
    }
}
