using System;

namespace Template
{
    /// <summary>Checks the generated code where it will run. It sends nothing and registers nothing.</summary>
    public static partial class ProtoPacketSelfTest
    {
        /// <summary>
        /// Runs the schema's examples, and values that reach every branch, both ways, cut short and past their limits.
        /// Writes a line for each failure and one with the totals, and returns the number of failures.
        /// </summary>
        public static int Run(global::System.IO.TextWriter log)
        {
            var tally = new Tally { Log = log };
            RunAll(tally);
            log.WriteLine("{0}: {1} cases, {2} failed", "ProtoPacketSelfTest", tally.Cases, tally.Failures);
            return tally.Failures;
        }

        private static byte[] FromHex(string hex)
        {
            var bytes = new byte[hex.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
            {
                bytes[i] = global::System.Convert.ToByte(hex.Substring(2 * i, 2), 16);
            }

            return bytes;
        }

        // Each cut costs a decoding, so a long case is cut at every byte only near its ends.
        private static int NextCut(int length, int size)
        {
            const int edge = 256;
            return length < edge || length >= size - edge ? length + 1 : global::System.Math.Min(length + 1 + size / edge, size - edge);
        }

#if SHARD
        private static bool Same(object a, object b)
        {
            if (a == null || b == null || a.GetType() != b.GetType() || a is string || a is global::System.Enum || a is global::System.Guid)
            {
                return Equals(a, b);
            }

            if (a is float)
            {
                return ProtoPacketCodec.BitsOfSingle((float)a) == ProtoPacketCodec.BitsOfSingle((float)b);
            }

            if (a is double)
            {
                return ProtoPacketCodec.BitsOfDouble((double)a) == ProtoPacketCodec.BitsOfDouble((double)b);
            }

            if (a is global::System.Collections.IList)
            {
                return SameItems((global::System.Collections.IList)a, (global::System.Collections.IList)b);
            }

            global::System.Reflection.FieldInfo[] fields = a.GetType().GetFields(global::System.Reflection.BindingFlags.Public | global::System.Reflection.BindingFlags.Instance);
            return a.GetType().IsPrimitive ? a.Equals(b) : global::System.Array.TrueForAll(fields, field => Same(field.GetValue(a), field.GetValue(b)));
        }

        private static bool SameItems(global::System.Collections.IList a, global::System.Collections.IList b)
        {
            bool same = a.Count == b.Count;
            for (int i = 0; same && i < a.Count; i++)
            {
                same = Same(a[i], b[i]);
            }

            return same;
        }

#endif
        private sealed class Tally
        {
            public global::System.IO.TextWriter Log;
            public int Cases, Failures;
        }

        private sealed class Subject<T>
        {
            private readonly Tally _tally;
            private readonly string _packet;
            private T _used; // by the case before

            public Subject(Tally tally, string packet, T empty)
            {
                _tally = tally;
                _packet = packet;
                _used = empty;
            }

            public Func<T, byte[]> Encode { get; set; }
            public Func<byte[], T> Decode { get; set; }
            public Func<byte[], T, T> DecodeInto { get; set; }
#if PLAIN
            public Func<T, string> Describe { get; set; }
#endif

            /// <summary>Equal values may have different bytes, so encoding is checked by decoding again.</summary>
            public bool Compressed { get; set; }

            /// <summary>A shorter length is listed if the bytes up to there are a whole packet too.</summary>
            public void Check(string name, string hex, T value, params int[] wholeAt)
            {
                Count(name, () => FindFault(FromHex(hex), value, wholeAt));
            }

            /// <summary>The bytes have a number or a count outside its limits, in the field at path.</summary>
            public void CheckRefusal(string path, string hex)
            {
                Count(path, () =>
                {
                    try
                    {
                        Decode(FromHex(hex));
                        return "a value outside its limits was accepted";
                    }
                    catch (ProtoPacketException error)
                    {
                        return error.Kind == ProtoPacketErrorKind.BadValue && error.Path == path ? null : error.Message;
                    }
                });
            }

            private void Count(string name, Func<string> findFault)
            {
                string fault;
                try
                {
                    fault = findFault();
                }
                catch (global::System.Exception error)
                {
                    fault = error.ToString();
                }

                _tally.Cases++;
                if (fault != null)
                {
                    _tally.Failures++;
                    _tally.Log.WriteLine("{0}, {1}: {2}", _packet, name, fault);
                }
            }

            private string FindFault(byte[] bytes, T value, int[] wholeAt)
            {
                byte[] encoded = Encode(value);
                if (Compressed ? !Same(Decode(encoded), value) : global::System.BitConverter.ToString(encoded) != global::System.BitConverter.ToString(bytes))
                {
                    return "encoding gave " + global::System.BitConverter.ToString(encoded);
                }

                if (!Same(Decode(bytes), value))
                {
                    return "decoding gave another value";
                }

                if (!Same(_used = DecodeInto(bytes, _used), value))
                {
                    return "decoding into a used packet gave another value";
                }

                for (int length = 0; length < bytes.Length; length = NextCut(length, bytes.Length))
                {
                    bool isWhole = global::System.Array.IndexOf(wholeAt, length) >= 0;
                    if (Accepts(bytes, length) != isWhole)
                    {
                        return "the first " + length + " bytes were " + (isWhole ? "refused" : "accepted");
                    }
                }

                return null;
            }

#if PLAIN
            // The descriptions tell null from empty, and the bytes tell one NaN from another.
            private bool Same(T a, T b)
            {
                return Describe(a) == Describe(b) && global::System.BitConverter.ToString(Encode(a)) == global::System.BitConverter.ToString(Encode(b));
            }

#endif
            private bool Accepts(byte[] bytes, int length)
            {
                global::System.Array.Resize(ref bytes, length);
                try
                {
                    Decode(bytes);
                    return true;
                }
                catch (ProtoPacketException)
                {
                    return false;
                }
            }
        }
    }
}
