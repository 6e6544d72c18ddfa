namespace Template
{
    /// <summary>The side of a connection that sends a packet.</summary>
    public enum ProtoPacketSender
    {
        Server,
        Client,
    }

    /// <summary>Why a value or some bytes were refused.</summary>
    public enum ProtoPacketErrorKind
    {
        /// <summary>The bytes end inside a field, or before what a count or length promises.</summary>
        Truncated,

        /// <summary>No packet has this header.</summary>
        UnknownOpcode,

        /// <summary>A field holds something that the protocol does not allow.</summary>
        BadValue,

        /// <summary>Bytes are left at the end of a packet or block.</summary>
        TrailingBytes,
    }

    /// <summary>A value that cannot be sent, or bytes that are not a packet.</summary>
    public sealed class ProtoPacketException : global::System.Exception
    {
        internal ProtoPacketException(ProtoPacketErrorKind kind, string packet, string path, int offset, string detail)
            : base(Describe(packet, path, offset, detail))
        {
            Kind = kind;
            Packet = packet;
            Path = path;
            Offset = offset;
        }

        /// <summary>The kind of fault.</summary>
        public ProtoPacketErrorKind Kind { get; private set; }

        /// <summary>The packet's name in the schema. It is empty if the header matched none.</summary>
        public string Packet { get; private set; }

        /// <summary>The field at fault, such as stages[2].percent. It is empty for the packet as a whole.</summary>
        public string Path { get; private set; }

        /// <summary>Where the field starts in the packet, or -1 when encoding.</summary>
        public int Offset { get; private set; }

#if STATES
        /// <summary>The place and the fault, and any state in which the bytes would be a packet.</summary>
        public override string Message
        {
            get { return base.Message + OtherState; }
        }

        internal string OtherState { get; set; }

#endif
#if PLAIN
        /// <summary>The size of a packet whose length is outside its limits, so that a stream can go on after it. Otherwise 0.</summary>
        internal int PacketSize { get; set; }

#endif
        private static string Describe(string packet, string path, int offset, string detail)
        {
            string place = packet.Length > 0 && path.Length > 0 ? packet + "." + path : packet + path;
            return (place + (offset >= 0 ? " at offset " + offset : "")).Trim() + ": " + detail;
        }
    }
}
