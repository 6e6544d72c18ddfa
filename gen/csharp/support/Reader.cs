using System;

namespace Template
{
    /// <summary>
    /// Reads a packet with every bound checked, which a shard's own reader does not do.
    /// A call that names a field starts it; a call that names none goes on with the same field.
    /// </summary>
    internal partial struct ProtoPacketReader
    {
        public int Position
        {
            get { return _position; }
        }

        public int End
        {
            get { return _end; }
        }

        public int Remaining
        {
            get { return _end - _position; }
        }

        public void NamePacket(string name)
        {
            if (_path.IsEmpty)
            {
                _packet = name;
            }
        }

        public void Enter(string field, int index = -1)
        {
            _path.Push(field, index);
            Mark("");
        }

        public void Leave()
        {
            _path.Pop();
        }

        public byte ReadByte(string field = null) { return (byte)Word(1, false, field); }
        public sbyte ReadSByte(string field = null) { return (sbyte)Word(1, false, field); }
        public ushort ReadUInt16(string field = null) { return (ushort)Word(2, false, field); }
        public short ReadInt16(string field = null) { return (short)Word(2, false, field); }
        public uint ReadUInt32(string field = null) { return (uint)Word(4, false, field); }
        public int ReadInt32(string field = null) { return (int)Word(4, false, field); }
        public ulong ReadUInt64(string field = null) { return Word(8, false, field); }
        public long ReadInt64(string field = null) { return (long)Word(8, false, field); }
        public float ReadSingle(string field = null) { return ProtoPacketFloat.ToSingle(ReadUInt32(field)); }
        public double ReadDouble(string field = null) { return BitConverter.Int64BitsToDouble(ReadInt64(field)); }

        public ushort ReadUInt16LE(string field = null) { return (ushort)Word(2, true, field); }
        public short ReadInt16LE(string field = null) { return (short)Word(2, true, field); }
        public uint ReadUInt32LE(string field = null) { return (uint)Word(4, true, field); }
        public int ReadInt32LE(string field = null) { return (int)Word(4, true, field); }
        public ulong ReadUInt64LE(string field = null) { return Word(8, true, field); }
        public long ReadInt64LE(string field = null) { return (long)Word(8, true, field); }
        public float ReadSingleLE(string field = null) { return ProtoPacketFloat.ToSingle(ReadUInt32LE(field)); }
        public double ReadDoubleLE(string field = null) { return BitConverter.Int64BitsToDouble(ReadInt64LE(field)); }

        /// <summary>Checks that a stored number fits its type in code. A part of a split word gives its own name.</summary>
        public long Narrow(long number, long min, long max, string part = null)
        {
            if (number < min || number > max)
            {
                _field = part ?? _field;
                throw BadValue(number + " is outside " + min + " to " + max);
            }

            return number;
        }

        public ulong NarrowUnsigned(ulong number, ulong max, string part = null)
        {
            if (number > max)
            {
                _field = part ?? _field;
                throw BadValue(number + " is above " + max);
            }

            return number;
        }

        public static long SignExtend(ulong bits, int width)
        {
            return (long)(bits << (64 - width)) >> (64 - width);
        }

        public void Skip(int size, string field)
        {
            Take(size, field);
        }

        public void Expect(ulong constant, int size, string field)
        {
            ExpectPart(Word(size, false, field), constant, field);
        }

        public void ExpectPart(ulong found, ulong constant, string part)
        {
            if (found != constant)
            {
                _field = part;
                throw BadValue(Mismatch(found, constant));
            }
        }

        public void ExpectOpcode(ulong opcode, int size, string field)
        {
            ulong found = Word(size, false, field);
            if (found != opcode)
            {
                throw Error(_path.IsEmpty ? ProtoPacketErrorKind.UnknownOpcode : ProtoPacketErrorKind.BadValue, Mismatch(found, opcode));
            }
        }

        public void ExpectBytes(string constant, string field)
        {
            int start = Take(constant.Length, field);
            for (int i = 0; i < constant.Length; i++)
            {
                ExpectPart(_data[start + i], constant[i], field);
            }
        }

        /// <summary>Checks a count against the bytes that are left, before anything is allocated for it.</summary>
        public int Fit(ulong count, int leastItemSize, string field = null)
        {
            Mark(field);
            if (count > (ulong)(Remaining / leastItemSize))
            {
                throw Truncated("a count of " + count + " needs more than the " + Bytes(Remaining) + " left");
            }

            return (int)count;
        }

        /// <summary>Starts a field that takes all the bytes that are left.</summary>
        public int Rest(string field = null)
        {
            Mark(field);
            return Remaining;
        }

        public byte[] ReadBytes(int size)
        {
            return Copy(Take(size, null), size);
        }

        public byte[] ReadBytesUntil(ulong terminator, int terminatorSize, string field = null)
        {
            byte[] bytes = ReadBytes(Seek(terminator, terminatorSize, 1, field));
            _position += terminatorSize;
            return bytes;
        }

        /// <summary>Takes the terminator of the list that began at start, if it comes next.</summary>
        public bool TakeTerminator(ulong terminator, int size, int start, string field = "")
        {
            if (Remaining < size)
            {
                MarkAt(field, start);
                throw Truncated("the terminator is missing");
            }

            bool found = WordAt(_position, size, false) == terminator;
            _position += found ? size : 0;
            return found;
        }

        /// <summary>Reads from a string of bits, which EndBits ends.</summary>
        public uint ReadBits(int width, string field = null)
        {
            FitBits(1, width, field);
            uint number = 0;
            for (int i = 0; i < width; i++)
            {
                number = number << 1 | (uint)(_data[_position] >> (7 - _bit) & 1);
                _bit = (_bit + 1) % 8;
                _position += _bit == 0 ? 1 : 0;
            }

            return number;
        }

        public int FitBits(ulong count, int width, string field = null)
        {
            Mark(field);
            if (count > (ulong)Math.Min(int.MaxValue, (8L * Remaining - _bit) / width))
            {
                throw Truncated("the bytes end inside the list");
            }

            return (int)count;
        }

        public void EndBits()
        {
            _position += _bit > 0 ? 1 : 0;
            _bit = 0;
        }

        /// <summary>Stops reads at the end of a sized block, and returns the end to go back to.</summary>
        public int BeginBlock(ulong size, string field = null)
        {
            int outerEnd = _end;
            _end = _position + Fit(size, 1, field);
            return outerEnd;
        }

        public void EndBlock(int outerEnd, string field)
        {
            ExpectEnd(field);
            _end = outerEnd;
        }

        /// <summary>Stops reads at the length that the header, which has just been read, states.</summary>
        public void LimitPacket(ulong length, int headerSize, int lengthOffset, string field)
        {
            int start = _position - headerSize;
            MarkAt(field, start + lengthOffset);
            if (length < (ulong)headerSize || length > int.MaxValue)
            {
                throw BadValue(length + " cannot be the length of a packet whose header has " + headerSize + " bytes");
            }

            if ((int)length > _end - start)
            {
                throw Truncated("says " + length + " bytes, but there are " + (_end - start));
            }

            _end = start + (int)length;
            _lengthField = _path.IsEmpty ? field : _lengthField;
        }

        public void SkipRest()
        {
            _position = _end;
        }

        /// <summary>Ends a packet that may have a length. Nothing may follow, unless it is inside another.</summary>
        public void EndPacket(int outerEnd)
        {
            EndBlock(outerEnd, "");
            if (_path.IsEmpty)
            {
                ExpectEnd(_lengthField);
            }
        }

        /// <summary>Ends a packet that has no length.</summary>
        public void EndPacket()
        {
            if (_path.IsEmpty)
            {
                ExpectEnd("");
            }
        }

        /// <summary>Looks at a header field without moving.</summary>
        public ulong Peek(int offset, int size, string field, bool littleEndian = false)
        {
            MarkAt(field, offset);
            if (offset + size > _end)
            {
                throw Truncated("the input ends inside the header");
            }

            return WordAt(offset, size, littleEndian);
        }

        /// <summary>Says which field an error from here on is about.</summary>
        public void MarkAt(string field, int start)
        {
            _field = field;
            _fieldStart = start;
        }

        /// <summary>The error for the header field that was last looked at.</summary>
        public ProtoPacketException UnknownOpcode(string detail = "no packet has this header")
        {
            return Error(ProtoPacketErrorKind.UnknownOpcode, detail);
        }

        public ProtoPacketException NoLayout(string field)
        {
            Mark(field);
            return BadValue("there is no layout for this value");
        }

        public ProtoPacketException BadValue(string detail)
        {
            return Error(ProtoPacketErrorKind.BadValue, detail);
        }

        private ProtoPacketException Truncated(string detail)
        {
            return Error(ProtoPacketErrorKind.Truncated, detail);
        }

        private ProtoPacketException Error(ProtoPacketErrorKind kind, string detail)
        {
            return new ProtoPacketException(kind, _packet, _path.Spell(_field), _zlibStart >= 0 ? _zlibStart : _fieldStart, detail);
        }

        private static string Bytes(int count)
        {
            return count == 1 ? "1 byte" : count + " bytes";
        }

        private static string Mismatch(ulong found, ulong constant)
        {
            return "expected 0x" + constant.ToString("X2") + ", found 0x" + found.ToString("X2");
        }

        private void ExpectEnd(string field)
        {
            if (Remaining > 0)
            {
                MarkAt(field, _position);
                throw Error(ProtoPacketErrorKind.TrailingBytes, Bytes(Remaining) + " left over");
            }
        }

        private void Mark(string field)
        {
            if (field != null)
            {
                MarkAt(field, _position);
            }
        }

        // Moves past size bytes, and returns where they start.
        private int Take(int size, string field)
        {
            Mark(field);
            if (size > Remaining)
            {
                throw Truncated("needs " + Bytes(size) + ", with " + Remaining + " left");
            }

            _position += size;
            return _position - size;
        }

        // Returns the number of bytes before a terminator.
        private int Seek(ulong terminator, int size, int step, string field)
        {
            Mark(field);
            for (int at = _position; at <= _end - size; at += step)
            {
                if (WordAt(at, size, false) == terminator)
                {
                    return at - _position;
                }
            }

            throw Truncated("the terminator is missing");
        }

        private ulong Word(int size, bool littleEndian, string field)
        {
            return WordAt(Take(size, field), size, littleEndian);
        }

        private ulong WordAt(int start, int size, bool littleEndian)
        {
            ulong word = 0;
            for (int i = 0; i < size; i++)
            {
                word = word << 8 | _data[littleEndian ? start + size - 1 - i : start + i];
            }

            return word;
        }
    }
}
