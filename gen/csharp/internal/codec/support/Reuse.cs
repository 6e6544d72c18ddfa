using System;
using System.Collections.Generic;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        /// <summary>
        /// What DecodeInto has taken from a used packet. That may hold one object in two places, and then only the first may have it.
        /// Nothing looks into an object whose claim has failed, so what a decoder makes itself needs no claim.
        /// </summary>
#if SPANS
        internal ref struct ProtoPacket_Reuse
#else
        internal struct ProtoPacket_Reuse
#endif
        {
            private readonly ByteInput _input;
            private object _first; // many packets hold no more
            private ProtoPacket_Claims _others;

            public ProtoPacket_Reuse(ByteInput input)
            {
                _input = input;
                _first = _others = null;
            }

            /// <summary>Reports whether an object is there to be written over, which it is only once.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public bool Claim(object used)
            {
                if (used == null || used == _first)
                {
                    return false;
                }

                if (_first == null)
                {
                    _first = used;
                    return true;
                }

                return (_others ?? (_others = ProtoPacket_Claims.Rent())).Add(used);
            }

            /// <summary>Is Claim, but leaves alone the bytes that are being read.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public bool ClaimArray(global::System.Array used)
            {
#if SPANS
                return !(used is byte[] bytes && _input.Overlaps(bytes)) && Claim(used);
#else
                return used != _input && Claim(used);
#endif
            }

            /// <summary>Returns an array of count items. With keepsItems, a new one starts with those of the old.</summary>
            public T[] Fit<T>(T[] used, int count, bool keepsItems)
            {
                if (count == 0)
                {
                    return Empty<T>.List;
                }

                return used != null && (used.Length == count || keepsItems) && ClaimArray(used) ? FirstItems(used, count) : new T[count];
            }

            /// <summary>Returns a list with room for count items, and at most so many of its old ones.</summary>
            public List<T> Fit<T>(List<T> used, int count, bool keepsItems)
            {
                List<T> list = FirstItems(Take(used, keepsItems), count);
                if (list.Capacity < count)
                {
                    list.Capacity = count;
                }

                return list;
            }

            public List<T> Take<T>(List<T> used, bool keepsItems)
            {
                return Claim(used) ? FirstItems(used, keepsItems ? used.Count : 0) : new List<T>();
            }

            public void Release()
            {
                if (_others != null)
                {
                    _others.Return();
                }
            }
        }

        /// <summary>A set of objects by their identity. Unlike a HashSet, it is emptied in time that follows its contents and not its room.</summary>
        private sealed class ProtoPacket_Claims
        {
            [global::System.ThreadStatic]
            private static ProtoPacket_Claims _spare;

            private Slot[] _slots = new Slot[64]; // at most a quarter full
            private int[] _filled = new int[16];
            private int _count;

            public static ProtoPacket_Claims Rent()
            {
                ProtoPacket_Claims claims = _spare ?? new ProtoPacket_Claims();
                _spare = null;
                return claims;
            }

            public void Return()
            {
                const int mostKept = 0x10000;
                while (_count > 0)
                {
                    _slots[_filled[--_count]].Held = null;
                }

                _spare = _filled.Length <= mostKept ? this : null;
            }

            /// <summary>Returns false for an object that is there already.</summary>
            public bool Add(object used)
            {
                if (_count == _filled.Length)
                {
                    Enlarge();
                }

                Slot[] slots = _slots;
                int mask = slots.Length - 1, slot = global::System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(used) & mask;
                for (; slots[slot].Held != null; slot = (slot + 1) & mask)
                {
                    if (slots[slot].Held == used)
                    {
                        return false;
                    }
                }

                slots[slot].Held = used;
                _filled[_count++] = slot;
                return true;
            }

            private void Enlarge()
            {
                Slot[] slots = _slots;
                int[] filled = _filled;
                _slots = new Slot[2 * slots.Length];
                _filled = new int[2 * filled.Length];
                _count = 0;
                foreach (int slot in filled)
                {
                    Add(slots[slot].Held);
                }
            }

            // An array of objects would check the type of each that is stored.
            private struct Slot
            {
                public object Held;
            }
        }

        internal partial struct CodecReader
        {
            /// <summary>Is Raw, but writes over an array of the same length.</summary>
            public bool RawOver(int at, int size, ref byte[] bytes, ref ProtoPacket_Reuse reuse)
            {
                if (size > 0 && !SpendOnList(size, 1))
                {
                    return false;
                }

                bytes = reuse.Fit(bytes, size, false);
#if SPANS
                Data.Slice(at, size).CopyTo(bytes);
#else
                global::System.Array.Copy(Data, at, bytes, 0, size);
#endif
                return true;
            }
        }
    }
}
