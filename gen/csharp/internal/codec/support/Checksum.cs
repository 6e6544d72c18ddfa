namespace Template
{
    public static partial class ProtoPacketCodec
    {
        private static ulong SumOfBytes(ByteInput b, int start, int end, string salt)
        {
            ulong sum = 0;
            for (int i = start; i < end; i++)
            {
                sum += b[i];
            }

            foreach (char c in salt)
            {
                sum += c;
            }

            return sum;
        }

        private static ulong Xor8(ByteInput b, int start, int end, string salt)
        {
            int sum = 0;
            for (int i = start; i < end; i++)
            {
                sum = (sum ^ b[i]) & 0xFF;
            }

            foreach (char c in salt)
            {
                sum = (sum ^ c) & 0xFF;
            }

            return (ulong)sum;
        }

        /// <summary>A CRC of up to 64 bits. Its register lies at the bottom of a word if it is reflected, and otherwise at the top.</summary>
        private sealed class Crc
        {
            private readonly ulong[] _table = new ulong[256];
            private readonly ulong _initial;
            private readonly ulong _xorOut;
            private readonly int _unused;
            private readonly bool _reflected;

            public Crc(int width, ulong poly, ulong init, bool reflected, ulong xorOut)
            {
                _unused = 64 - width;
                _reflected = reflected;
                _xorOut = xorOut;
                _initial = Align(init);
                poly = Align(poly);
                for (int b = 0; b < _table.Length; b++)
                {
                    ulong crc = reflected ? (ulong)b : (ulong)b << 56;
                    for (int bit = 0; bit < 8; bit++)
                    {
                        crc = reflected ? crc >> 1 ^ (crc & 1) * poly : crc << 1 ^ (crc >> 63) * poly;
                    }

                    _table[b] = crc;
                }
            }

            /// <summary>The salt has a character for each byte that is covered but not sent.</summary>
            public ulong Of(ByteInput b, int start, int end, string salt)
            {
                ulong crc = _initial;
                for (int i = start; i < end; i++)
                {
                    crc = Step(crc, b[i]);
                }

                foreach (char c in salt)
                {
                    crc = Step(crc, (byte)c);
                }

                return (_reflected ? crc : crc >> _unused) ^ _xorOut;
            }

            private ulong Step(ulong crc, byte b)
            {
                return _reflected ? crc >> 8 ^ _table[(byte)(crc & 0xFF) ^ b] : crc << 8 ^ _table[(byte)(crc >> 56) ^ b];
            }

            private ulong Align(ulong number)
            {
                ulong top = number << _unused, reversed = 0;
                for (int bit = 0; bit < 64; bit++)
                {
                    reversed = reversed << 1 | top >> bit & 1;
                }

                return _reflected ? reversed : top;
            }
        }

        internal partial struct CodecReader
        {
            public ProtoPacket_Fault WrongChecksum(ulong found, ulong computed)
            {
                return Bad("the checksum is 0x" + found.ToString("X2") + ", but the bytes give 0x" + computed.ToString("X2"));
            }
        }
    }
}
