using System;

namespace Template
{
    public static partial class ProtoPacketHandlers
    {
        private static bool _registered;
        private static bool _beforeLogin;

        /// <summary>Raised for bytes that were refused. The packet is dropped, and the connection stays open.</summary>
        public static event Action<global::Server.Network.NetState, ProtoPacketException> Malformed;

        /// <summary>
        /// Hooks the protocol's packet ids. Call it from a script's Initialize; later calls do nothing.
        /// A packet whose event has no subscriber goes on to the handler that its id had before.
        /// </summary>
        /// <param name="beforeLogin">
        /// Also raise events for a connection that has no character, whose Mobile is null.
        /// An id that the shard takes only in game, such as 0xBF, stays so.
        /// </param>
        public static void Register(bool beforeLogin = false)
        {
            if (!_registered)
            {
                _beforeLogin = beforeLogin;
                HookAll();
                _registered = true;
            }
        }

        private static bool RaisesFor(global::Server.Network.NetState state)
        {
            return _beforeLogin || HasCharacter(state);
        }

        private static bool HasCharacter(global::Server.Network.NetState state)
        {
            return state.Mobile != null && !state.Mobile.Deleted;
        }

        private static bool Receive(global::Server.Network.NetState state, ref ProtoPacketCodec.CodecReader r)
        {
            ProtoPacketCodec.Header header = Find(state, ref r);
            if (header < 0)
            {
#if STATES
                Report(state, ProtoPacketCodec.NameState(r.NotFound(header), r, ProtoPacketSender.Client, ProtoPacketCodec.ContextOf(state)));
#else
                Report(state, r.NotFound(header));
#endif
                return false;
            }

            return Dispatch(state, header, ref r);
        }

#if SETS
        // A packet that sets the context is read even if no one listens.
        private static bool Raise<T>(Action<global::Server.Network.NetState, T> subscribers, global::Server.Network.NetState state, ProtoPacketCodec.Header header, ref ProtoPacketCodec.CodecReader r, bool sets) where T : IProtoPacket
        {
            if (subscribers == null && !sets)
#else
        private static bool Raise<T>(Action<global::Server.Network.NetState, T> subscribers, global::Server.Network.NetState state, ProtoPacketCodec.Header header, ref ProtoPacketCodec.CodecReader r)
        {
            if (subscribers == null)
#endif
            {
                return false;
            }

            T packet;
#if STATES
            var bytes = r; // a fault may leave r inside a block
#endif
            try
            {
                packet = (T)Read(state, header, ref r);
#if SETS
                if (sets)
                {
                    ProtoPacketCodec.Follow(state, packet);
                }
#endif
            }
            catch (ProtoPacketException error)
            {
#if STATES
                ProtoPacketCodec.NameState(error, bytes, ProtoPacketSender.Client, ProtoPacketCodec.ContextOf(state));
#endif
                Report(state, error);
                return subscribers != null;
            }

#if SETS
            if (subscribers == null)
            {
                return false;
            }

#endif
            // Outside the try, so that a subscriber's own faulty Encode is not blamed on the client.
            subscribers(state, packet);
            return true;
        }

        private static void Report(global::Server.Network.NetState state, ProtoPacketException error)
        {
            Action<global::Server.Network.NetState, ProtoPacketException> subscribers = Malformed;
            if (subscribers != null)
            {
                subscribers(state, error);
            }
        }
    }
}
