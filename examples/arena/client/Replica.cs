using System;
using System.Buffers;
using System.Collections.Generic;

namespace Arena
{
    public enum Outcome
    {
        Ignored, // late, repeated, damaged, or changes to a world that is not kept
        Snapshot,
        Delta,
        Mismatch, // changes that did not give the server's world
    }

    /// <summary>The client's copy of the server's world. It knows no transport, and a good packet leaves no garbage.</summary>
    public sealed class Replica
    {
        const int Kept = 32; // as on the server. It divides 65536, so a tick keeps its place when it wraps
        const int MaxPlayers = 64;

        readonly ArenaSnapshot[] history = new ArenaSnapshot[Kept];
        readonly ArrayBufferWriter<byte> encoded = new ArrayBufferWriter<byte>(1200);

        // The next world is built here, so that a bad packet spoils nothing.
        ArenaSnapshot next = NewWorld();

        public Replica()
        {
            for (int i = 0; i < Kept; i++)
            {
                history[i] = NewWorld();
                history[i].Tick = (ushort)(i + 1); // no tick of this place, so it is no baseline yet
            }
        }

        /// <summary>The newest world, or null. Its memory is used again, so copy what you keep.</summary>
        public ArenaSnapshot World { get; private set; }

        /// <summary>Takes a packet, and keeps no part of it. After a Snapshot or a Delta, acknowledge World.Tick.</summary>
        public Outcome Receive(IArenaPacket packet)
        {
            try
            {
                return packet switch
                {
                    ArenaSnapshot snapshot => ReceiveSnapshot(snapshot),
                    ArenaDelta delta => ReceiveDelta(delta),
                    _ => Outcome.Ignored,
                };
            }
            catch (ArenaPacketException)
            {
                return Outcome.Ignored; // a difference leads out of range
            }
        }

        Outcome ReceiveSnapshot(ArenaSnapshot snapshot)
        {
            if (!IsNew(snapshot.Tick))
            {
                return Outcome.Ignored;
            }
            next.Tick = snapshot.Tick;
            next.Players.Clear();
            next.Players.AddRange(snapshot.Players);
            KeepNext();
            return Outcome.Snapshot;
        }

        Outcome ReceiveDelta(ArenaDelta delta)
        {
            ArenaSnapshot baseline = history[delta.Baseline % Kept];
            if (!IsNew(delta.Tick) || baseline.Tick != delta.Baseline)
            {
                return Outcome.Ignored;
            }
            next.Tick = delta.Tick;
            next.Players.Clear();
            for (int i = 0; i < delta.Players.Count; i++)
            {
                ArenaPlayer player = i < baseline.Players.Count ? baseline.Players[i] : default;
                delta.Players[i].Apply(ref player);
                next.Players.Add(player);
            }
            if (Checksum(next) != delta.Checksum)
            {
                return Outcome.Mismatch;
            }
            KeepNext();
            return Outcome.Delta;
        }

        // Ticks wrap, so the sign of the difference says which is later.
        bool IsNew(ushort tick) => World == null || unchecked((short)(tick - World.Tick)) > 0;

        void KeepNext()
        {
            World = next;
            next = history[World.Tick % Kept];
            history[World.Tick % Kept] = World;
        }

        uint Checksum(ArenaSnapshot world)
        {
            encoded.Clear();
            ArenaPacketCodec.Encode(world, encoded);
            uint hash = 2166136261;
            foreach (byte b in encoded.WrittenSpan)
            {
                hash = unchecked((hash ^ b) * 16777619);
            }
            return hash;
        }

        static ArenaSnapshot NewWorld() => new ArenaSnapshot { Players = new List<ArenaPlayer>(MaxPlayers) };
    }
}
