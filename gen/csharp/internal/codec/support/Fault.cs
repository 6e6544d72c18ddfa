namespace Template
{
    public static partial class ProtoPacketCodec
    {
        /// <summary>
        /// Why a read or a write failed. The methods that read and write return a position, or -1 after a fault.
        /// Each adds its field to the path on the way out, so a good packet pays nothing for paths.
        /// </summary>
        internal sealed partial class ProtoPacket_Fault
        {
            public ProtoPacketErrorKind Kind;
#if PLAIN
            public int PacketSize; // if only its length is refused, and otherwise 0
#endif

            private string _detail;
            private string _path = "";
            private int _offset;

            /// <summary>An offset other than -1 is final.</summary>
            public ProtoPacket_Fault(ProtoPacketErrorKind kind, string detail, int offset)
            {
                Kind = kind;
                _detail = detail;
                _offset = offset;
            }

            /// <summary>Names the field that could not be read, and returns -1.</summary>
            public int At(int offset, string field)
            {
                _offset = _offset < 0 ? offset : _offset;
                _path = field;
                return -1;
            }

            public int At(int offset, string path, params int[] indexes)
            {
                return At(offset, WithIndexes(path, indexes));
            }

            /// <summary>Names a field that holds the fault, and returns -1.</summary>
            public int In(string field)
            {
                // Inside another packet, an opcode is a constant like any other.
                Kind = Kind == ProtoPacketErrorKind.UnknownOpcode ? ProtoPacketErrorKind.BadValue : Kind;
                _path = _path.Length > 0 && field.Length > 0 ? field + "." + _path : field + _path;
                return -1;
            }

            public int In(string path, params int[] indexes)
            {
                return In(WithIndexes(path, indexes));
            }

            /// <summary>Says that the fault is in a secret, and replaces words that may quote it.</summary>
            public ProtoPacket_Fault Hiding(string detail)
            {
                _detail = Kind == ProtoPacketErrorKind.BadValue ? detail : _detail;
                return this;
            }

            public ProtoPacketException ToException(string packet)
            {
#if PLAIN
                return new ProtoPacketException(Kind, packet, _path, _offset, _detail) { PacketSize = PacketSize };
#else
                return new ProtoPacketException(Kind, packet, _path, _offset, _detail);
#endif
            }

            // Fills each [] of a path.
            private static string WithIndexes(string path, int[] indexes)
            {
                string[] parts = path.Split(']');
                for (int i = 0; i < indexes.Length; i++)
                {
                    parts[i] += indexes[i];
                }

                return string.Join("]", parts);
            }
        }
    }
}
