using System;

namespace Template
{
    public static partial class ProtoPacketHandlers
    {
        private static readonly global::Server.Network.PacketHandler[] Followers = new global::Server.Network.PacketHandler[0x100]; // what FollowFirstTable has registered
        private static int _round; // of hooking; the hooks of an earlier one only pass packets on

        /// <summary>
        /// Raises the event for one whole packet, as the registered handlers do.
        /// Returns false if the bytes match no packet or its event has no subscriber.
        /// </summary>
        public static bool Receive(global::Server.Network.NetState state, byte[] buffer, int size)
        {
            if (buffer == null || size < 0 || size > buffer.Length)
            {
                throw new global::System.ArgumentOutOfRangeException("size");
            }

            var r = new ProtoPacketCodec.CodecReader(buffer, size);
            return Receive(state, ref r);
        }

        private static void HookExtended(int subcommand)
        {
            // 0xBF itself is for connections with a character only.
            global::Server.Network.PacketHandler earlier = global::Server.Network.PacketHandlers.GetExtendedHandler(subcommand);
            global::Server.Network.PacketHandlers.RegisterExtended(subcommand, true, InFrontOf(earlier, 5));
        }

        // A length of 0 means that the packet states its own.
        private static void Hook(int id, int length)
        {
            Hook(id, length, length);
        }

        private static void Hook(int id, int length, int lengthFrom6017)
        {
            // ServUO p58 has one table. RunUO and pub57 have a second, for clients from 6.0.1.7 on.
            global::System.Reflection.MethodInfo get6017 = typeof(global::Server.Network.PacketHandlers).GetMethod("Get6017Handler");
            global::System.Reflection.MethodInfo register6017 = typeof(global::Server.Network.PacketHandlers).GetMethod("Register6017");
            if (get6017 == null || register6017 == null)
            {
                Replace(id, lengthFrom6017, global::Server.Network.PacketHandlers.GetHandler, global::Server.Network.PacketHandlers.Register);
                return;
            }

            Func<int, global::Server.Network.PacketHandler> get = packetId => (global::Server.Network.PacketHandler)get6017.Invoke(null, new object[] { packetId });
            Action<int, int, bool, global::Server.Network.OnPacketReceive> register =
                (packetId, size, ingame, handler) => register6017.Invoke(null, new object[] { packetId, size, ingame, handler });
            bool wasFree = get(id) == null || get(id) == Followers[id];
            Replace(id, length, global::Server.Network.PacketHandlers.GetHandler, global::Server.Network.PacketHandlers.Register);
            if (wasFree)
            {
                FollowFirstTable(id, lengthFrom6017, get, register);
            }
            else
            {
                Replace(id, lengthFrom6017, get, register);
            }
        }

        // Register fills the second table only where it is empty. A script that registers
        // this id later would never hear from newer clients, unless the entry gives way to it.
        private static void FollowFirstTable(int id, int length, Func<int, global::Server.Network.PacketHandler> get, Action<int, int, bool, global::Server.Network.OnPacketReceive> register)
        {
            global::Server.Network.PacketHandler first = global::Server.Network.PacketHandlers.GetHandler(id), second = null;
            register(id, length, false, (state, reader) =>
            {
                // If both entries have been replaced, the packet has come through their successor already.
                global::Server.Network.PacketHandler latest = global::Server.Network.PacketHandlers.GetHandler(id);
                global::Server.Network.PacketHandler handler = latest != first && get(id) == second ? latest : first;
                if (!handler.Ingame || HasCharacter(state))
                {
                    reader.Seek(BodyStart(handler), global::System.IO.SeekOrigin.Begin);
                    handler.OnReceive(state, reader);
                }
            });
            second = Followers[id] = get(id);
        }

        private static int BodyStart(global::Server.Network.PacketHandler handler)
        {
            return handler.Length == 0 ? 3 : 1;
        }

        private static void Replace(int id, int length, Func<int, global::Server.Network.PacketHandler> get, Action<int, int, bool, global::Server.Network.OnPacketReceive> register)
        {
            global::Server.Network.PacketHandler earlier = get(id);
            if (earlier == null)
            {
                // Not in-game only: for that the shard would disconnect a client that is early.
                register(id, length, false, InFrontOf(null, 0));
                return;
            }

            register(id, length, earlier.Ingame, InFrontOf(earlier, BodyStart(earlier)));
            get(id).ThrottleCallback = earlier.ThrottleCallback;
        }

        private static global::Server.Network.OnPacketReceive InFrontOf(global::Server.Network.PacketHandler earlier, int earlierStart)
        {
            int round = _round;
            return (state, reader) =>
            {
                bool handled = round == _round && RaisesFor(state) && Receive(state, reader.Buffer, reader.Size);
                if (!handled && earlier != null)
                {
                    reader.Seek(earlierStart, global::System.IO.SeekOrigin.Begin);
                    earlier.OnReceive(state, reader);
                }
            };
        }

        // Scripts start in no fixed order, and the stock ones register ids of their own. So after all of them, hook again.
        private static class LastScript
        {
            [global::Server.CallPriority(int.MaxValue)]
            public static void Initialize()
            {
                if (_registered)
                {
                    _round++;
                    HookAll();
                }
            }
        }
    }
}
