namespace Template
{
    public static partial class ProtoPacketCodec
    {
        /// <summary>
        /// How far the skim of a packet with no length has got. A skim that runs again on more bytes meets the same
        /// lists, terminators and records in the same order, so it takes their marks in turn and goes on from each.
        /// </summary>
        internal sealed class Marks
        {
            /// <summary>Set while a block is read whose bytes are all there, so that more of them cannot help.</summary>
            public bool InBlock;

            private Mark[] _marks = new Mark[8];
            private int _count;
            private int _next;
            private string _packet;

            public static Marks Rerun(ref Marks marks, string packet)
            {
                marks ??= new Marks();
                marks._next = 0;
                marks._packet = packet;
                return marks;
            }

            /// <summary>Returns false if more bytes may mend a fault, and otherwise throws it.</summary>
            public static bool Wait(Marks marks, ProtoPacket_Fault fault, out int size)
            {
                bool inBlock = marks != null && marks.InBlock;
                if (fault.Kind == ProtoPacketErrorKind.Truncated && !inBlock)
                {
                    size = 0;
                    return false;
                }

                fault.Kind = fault.Kind == ProtoPacketErrorKind.Truncated ? ProtoPacketErrorKind.BadValue : fault.Kind;
                throw fault.ToException(marks?._packet ?? "");
            }

            /// <summary>Returns the end of a packet that no skim can size, and that has been decoded instead.</summary>
            public int Decoded(int end, int openBlocks)
            {
                InBlock = openBlocks > 0;
                return end;
            }

            public void Forget()
            {
                _count = 0;
                _packet = null;
                InBlock = false;
            }

            /// <summary>Returns the next mark, and moves at to where an earlier run left it.</summary>
            public int Resume(ref int at)
            {
                int mark = Next(at, null);
                at = _marks[mark].Position;
                return mark;
            }

            /// <summary>Is Resume for a list in a bits block.</summary>
            public int ResumeBits(ref int at, ref long bit)
            {
                int mark = Resume(ref at);
                bit = _marks[mark].Done > 0 ? _marks[mark].Bit : bit;
                return mark;
            }

            public int Progress(int mark) => _marks[mark].Done;

            /// <summary>Notes that an item has ended, and drops the marks that were inside it.</summary>
            public void Advance(int mark, int at, long bit = 0)
            {
                _marks[mark].Bit = bit;
                _marks[mark].Position = at;
                _marks[mark].Done++;
                _count = _next = mark + 1;
            }

            /// <summary>Returns the record that an earlier run had here, or else this one.</summary>
            public T Keep<T>(T record)
            {
                int mark = Next(0, record);
                return (T)_marks[mark].Record;
            }

            /// <summary>Is the reader's SizeUntil, but looks at no place twice.</summary>
            public int SizeUntilOnce(ref CodecReader r, int at, ulong terminator, int size, int step)
            {
                int mark = Next(at, null), from = _marks[mark].Position;
                int found = r.SizeUntil(from, terminator, size, step);
                _marks[mark].Position += found >= 0 ? found : global::System.Math.Max(0, r.End - size - from + step) / step * step;
                return found < 0 ? found : from - at + found;
            }

            private int Next(int at, object record)
            {
                if (_next == _count)
                {
                    if (_count == _marks.Length)
                    {
                        global::System.Array.Resize(ref _marks, 2 * _count);
                    }

                    _marks[_count++] = new Mark(at, record);
                }

                return _next++;
            }

            private struct Mark
            {
                public int Position;
                public long Bit; // counted from Position
                public int Done;
                public readonly object Record;

                public Mark(int position, object record)
                {
                    Position = position;
                    Bit = Done = 0;
                    Record = record;
                }
            }
        }
    }
}
