using System;
using System.Runtime.InteropServices;

namespace Template
{
    /// <summary>Writes a packet. Where a shard's own writer would cut, wrap or replace a value, this one throws.</summary>
    internal partial struct ProtoPacketWriter
    {
        public bool InsideAnother
        {
            get { return !_path.IsEmpty; }
        }

        /// <summary>Returns where the packet starts.</summary>
        public int BeginPacket(string name)
        {
            if (!InsideAnother)
            {
                _packet = name;
            }

            return Position;
        }

        public void Enter(string field, int index = -1)
        {
            _path.Push(field, index);
        }

        public void Leave()
        {
            _path.Pop();
        }

        public void WriteSByte(sbyte value) { WriteByte((byte)value); }
        public void WriteInt16(short value) { WriteUInt16((ushort)value); }
        public void WriteInt32(int value) { WriteUInt32((uint)value); }
        public void WriteUInt64(ulong value) { WriteWord(value, 8); }
        public void WriteInt64(long value) { WriteWord((ulong)value, 8); }
        public void WriteSingle(float value) { WriteUInt32(ProtoPacketFloat.Bits(value)); }
        public void WriteDouble(double value) { WriteUInt64(ProtoPacketFloat.Bits(value)); }

        public void WriteUInt16LE(ushort value) { WriteWordLE(value, 2); }
        public void WriteInt16LE(short value) { WriteWordLE((ulong)value, 2); }
        public void WriteUInt32LE(uint value) { WriteWordLE(value, 4); }
        public void WriteInt32LE(int value) { WriteWordLE((ulong)value, 4); }
        public void WriteUInt64LE(ulong value) { WriteWordLE(value, 8); }
        public void WriteInt64LE(long value) { WriteWordLE((ulong)value, 8); }
        public void WriteSingleLE(float value) { WriteUInt32LE(ProtoPacketFloat.Bits(value)); }
        public void WriteDoubleLE(double value) { WriteUInt64LE(ProtoPacketFloat.Bits(value)); }

        public void WriteWord(ulong word, int size)
        {
            for (int i = size - 1; i >= 0; i--)
            {
                WriteByte((byte)(word >> 8 * i));
            }
        }

        /// <summary>Writes a constant that has one character for each byte.</summary>
        public void WriteConstant(string bytes)
        {
            foreach (char b in bytes)
            {
                WriteByte((byte)b);
            }
        }

        /// <summary>Writes exactly size bytes. Null stands for zeros.</summary>
        public void WriteFixedBytes(byte[] bytes, int size, string field = null)
        {
            CheckLength(bytes, size, field);
            WriteZeros(size - WriteBytes(bytes));
        }

        /// <summary>Adds to a string of bits, which EndBits ends.</summary>
        public void WriteBits(ulong number, int width)
        {
            for (int i = width - 1; i >= 0; i--)
            {
                if (_bit == 0)
                {
                    WriteByte(0);
                }

                SetBits(Position - 1, (byte)((number >> i & 1) << (7 - _bit)));
                _bit = (_bit + 1) % 8;
            }
        }

        public void EndBits()
        {
            _bit = 0;
        }

        /// <summary>Leaves room for a count that is not known yet, and returns its place.</summary>
        public int Reserve(int size)
        {
            WriteZeros(size);
            return Position - size;
        }

        /// <summary>Sets bits in a word that is already written.</summary>
        public void Fill(int at, int size, ulong bits)
        {
            for (int i = 0; i < size; i++)
            {
                SetBits(at + size - 1 - i, (byte)(bits >> 8 * i));
            }
        }

        public void FillLE(int at, int size, ulong bits)
        {
            for (int i = 0; i < size; i++)
            {
                SetBits(at + i, (byte)(bits >> 8 * i));
            }
        }

        /// <summary>Ends the last size bytes with a terminator, which a reader seeks every step bytes.</summary>
        public void Terminate(int size, int step, ulong terminator, int terminatorSize, string field = null)
        {
            int end = Position;
            WriteWord(terminator, terminatorSize);
            for (int at = end - size; at < end; at += step)
            {
                Require(WordAt(at, terminatorSize) != terminator, "it holds its terminator", field);
            }
        }

        public void CheckItemStart(int start, ulong terminator, int size)
        {
            Require(WordAt(start, size) != terminator, "the item begins with its list's terminator");
        }

        /// <summary>Returns a length, if its count can hold it.</summary>
        public long Count(int length, long min, long max, string field = null)
        {
            if (length < min || length > max)
            {
                throw Refusal("a length of " + length + " is outside " + min + " to " + max, field);
            }

            return length;
        }

        public void CheckLength(Array items, int length, string field = null)
        {
            if (items != null && items.Length != length)
            {
                throw Refusal("its length must be " + length + ", not " + items.Length, field);
            }
        }

        public void CheckRange(long number, long min, long max, string field = null)
        {
            if (number < min || number > max)
            {
                throw Refusal(number + " is outside " + min + " to " + max, field);
            }
        }

        public void CheckUnsignedRange(ulong number, ulong min, ulong max, string field = null)
        {
            if (number < min || number > max)
            {
                throw Refusal(number + " is outside " + min + " to " + max, field);
            }
        }

        /// <summary>Refuses a value in a field that this layout leaves out.</summary>
        public void CheckUnused(bool isZero, string field, string decidedBy)
        {
            if (!isZero)
            {
                throw Refusal("it has a value, but with this " + decidedBy + " it is not sent", field);
            }
        }

        public void Require(bool condition, string otherwise, string field = null)
        {
            if (!condition)
            {
                throw Refusal(otherwise, field);
            }
        }

        public ProtoPacketException NoLayout(string field)
        {
            return Refusal("there is no layout for this value", field);
        }

        public ProtoPacketException Refusal(string detail, string field)
        {
            return new ProtoPacketException(ProtoPacketErrorKind.BadValue, _packet, _path.Spell(field), -1, detail);
        }

        /// <summary>A shard drops a packet that outgrows its compression buffer, so that is refused here.</summary>
        public void CheckSendable()
        {
            const int bufferBits = 8 * 0x10000, endBits = 4, longestCode = 11;
            const string codeBits = // of each byte, in hex
                "256776678878986788987788997988886989A8AA999A999A9996999999999999" +
                "5889999999999999999989999999AA9AA798879987998877897877968999AAA9" +
                "9997899AAAAAAAAA78AAA9AAAAAAAAAA9AA9AABBBAAAAABAAA9BBABBAABABBAA" +
                "9ABABABAAAAAAAAAAAAAABAAAAAAAABBBABABBABAB8AAAAAAAAAABAB9AAABAA7";

            if (Position <= (bufferBits - endBits) / longestCode)
            {
                return;
            }

            long bits = endBits;
            for (int i = 0; i < Position; i++)
            {
                char digit = codeBits[ByteAt(i)];
                bits += digit < 'A' ? digit - '0' : digit - 'A' + 10;
            }

            Require(bits <= bufferBits, "compressed, the packet would outgrow the shard's buffer of 64 KiB");
        }

        private void WriteWordLE(ulong word, int size)
        {
            for (int i = 0; i < size; i++)
            {
                WriteByte((byte)(word >> 8 * i));
            }
        }

        private ulong WordAt(int start, int size)
        {
            ulong word = 0;
            for (int i = 0; i < size; i++)
            {
                word = word << 8 | ByteAt(start + i);
            }

            return word;
        }
    }

    /// <summary>A float and its bits, in a way that every .NET has.</summary>
    [StructLayout(LayoutKind.Explicit)]
    internal struct ProtoPacketFloat
    {
        [FieldOffset(0)]
        private float _number;

        [FieldOffset(0)]
        private uint _bits;

        public static float ToSingle(uint bits) { return new ProtoPacketFloat { _bits = bits }._number; }
        public static uint Bits(float number) { return new ProtoPacketFloat { _number = number }._bits; }
        public static ulong Bits(double number) { return (ulong)BitConverter.DoubleToInt64Bits(number); }
    }
}
