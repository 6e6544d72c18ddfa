namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // An entry goes when its connection does. It is an array of one, since the table takes no struct.
        private static readonly global::System.Runtime.CompilerServices.ConditionalWeakTable<global::Server.Network.NetState, ProtoPacketContext[]> _followed =
            new global::System.Runtime.CompilerServices.ConditionalWeakTable<global::Server.Network.NetState, ProtoPacketContext[]>();

        /// <summary>
        /// Gives a connection's context the values that a packet sets. The handlers and the Send methods do that themselves.
        /// After an exception the context is as it was.
        /// </summary>
        public static void Follow(global::Server.Network.NetState state, IProtoPacket packet)
        {
            ProtoPacketContext context = ContextOf(state);
            Follow(packet, ref context);
            Remember(state, context);
        }

        internal static void Remember(global::Server.Network.NetState state, ProtoPacketContext context)
        {
            if (state != null)
            {
                _followed.GetValue(state, unknown => new ProtoPacketContext[1])[0] = context;
            }
        }
    }
}
