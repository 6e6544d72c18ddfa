using System;
using System.IO;
using System.Reflection;
using Server.Network;

namespace Template
{
    public static partial class ProtoPacketHandlers
    {
        private static readonly PacketHandler[] Followers = new PacketHandler[0x100]; // what FollowFirstTable has registered
        private static int _round; // of hooking; the hooks of an earlier one only pass packets on

        /// <summary>
        /// Raises the event for one whole packet, as the registered handlers do.
        /// Returns false if the bytes match no packet or its event has no subscriber.
        /// </summary>
        public static bool Receive(NetState state, byte[] buffer, int size)
        {
            if (buffer == null || size < 0 || size > buffer.Length)
            {
                throw new ArgumentOutOfRangeException("size");
            }

            var r = new ProtoPacketCodec.CodecReader(buffer, size);
            return Receive(state, ref r);
        }

        private static void HookExtended(int subcommand)
        {
            // 0xBF itself is for connections with a character only.
            PacketHandler earlier = PacketHandlers.GetExtendedHandler(subcommand);
            PacketHandlers.RegisterExtended(subcommand, true, InFrontOf(earlier, 5));
        }

        // A length of 0 means that the packet states its own.
        private static void Hook(int id, int length)
        {
            Hook(id, length, length);
        }

        private static void Hook(int id, int length, int lengthFrom6017)
        {
            // ServUO p58 has one table. RunUO and pub57 have a second, for clients from 6.0.1.7 on.
            MethodInfo get6017 = typeof(PacketHandlers).GetMethod("Get6017Handler");
            MethodInfo register6017 = typeof(PacketHandlers).GetMethod("Register6017");
            if (get6017 == null || register6017 == null)
            {
                Replace(id, lengthFrom6017, PacketHandlers.GetHandler, PacketHandlers.Register);
                return;
            }

            Func<int, PacketHandler> get = packetId => (PacketHandler)get6017.Invoke(null, new object[] { packetId });
            Action<int, int, bool, OnPacketReceive> register =
                (packetId, size, ingame, handler) => register6017.Invoke(null, new object[] { packetId, size, ingame, handler });
            bool wasFree = get(id) == null || get(id) == Followers[id];
            Replace(id, length, PacketHandlers.GetHandler, PacketHandlers.Register);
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
        private static void FollowFirstTable(int id, int length, Func<int, PacketHandler> get, Action<int, int, bool, OnPacketReceive> register)
        {
            PacketHandler first = PacketHandlers.GetHandler(id), second = null;
            register(id, length, false, (state, reader) =>
            {
                // If both entries have been replaced, the packet has come through their successor already.
                PacketHandler latest = PacketHandlers.GetHandler(id);
                PacketHandler handler = latest != first && get(id) == second ? latest : first;
                if (!handler.Ingame || HasCharacter(state))
                {
                    reader.Seek(BodyStart(handler), SeekOrigin.Begin);
                    handler.OnReceive(state, reader);
                }
            });
            second = Followers[id] = get(id);
        }

        private static int BodyStart(PacketHandler handler)
        {
            return handler.Length == 0 ? 3 : 1;
        }

        private static void Replace(int id, int length, Func<int, PacketHandler> get, Action<int, int, bool, OnPacketReceive> register)
        {
            PacketHandler earlier = get(id);
            if (earlier == null)
            {
                // Not in-game only: for that the shard would disconnect a client that is early.
                register(id, length, false, InFrontOf(null, 0));
                return;
            }

            register(id, length, earlier.Ingame, InFrontOf(earlier, BodyStart(earlier)));
            get(id).ThrottleCallback = earlier.ThrottleCallback;
        }

        private static OnPacketReceive InFrontOf(PacketHandler earlier, int earlierStart)
        {
            int round = _round;
            return (state, reader) =>
            {
                bool handled = round == _round && RaisesFor(state) && Receive(state, reader.Buffer, reader.Size);
                if (!handled && earlier != null)
                {
                    reader.Seek(earlierStart, SeekOrigin.Begin);
                    earlier.OnReceive(state, reader);
                }
            };
        }

        // Scripts start in no fixed order, and the stock ones register ids of their own. So after all of them, hook again.
        private static class LastScript
        {
            [CallPriority(int.MaxValue)]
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
