using System;
using System.IO;
using System.Reflection;

namespace Template
{
    /// <summary>Checks the generated code on the shard's own assemblies. It sends nothing and registers nothing.</summary>
    public static partial class ProtoPacketSelfTest
    {
        /// <summary>
        /// Runs the schema's examples, and values that reach every branch, both ways and cut short at every byte.
        /// Writes a line for each failure and one with the totals, and returns the number of failures.
        /// </summary>
        public static int Run(TextWriter log)
        {
            var tally = new Tally { Log = log };
            RunAll(tally);
            log.WriteLine("{0}: {1} cases, {2} failed", typeof(ProtoPacketSelfTest).Name, tally.Cases, tally.Failures);
            return tally.Failures;
        }

        private static byte[] FromHex(string hex)
        {
            var bytes = new byte[hex.Length / 2];
            for (int i = 0; i < bytes.Length; i++)
            {
                bytes[i] = Convert.ToByte(hex.Substring(2 * i, 2), 16);
            }

            return bytes;
        }

        private static bool Same(object a, object b)
        {
            if (a == null || b == null || a is string || a is Enum)
            {
                return Equals(a, b);
            }

            if (a is float)
            {
                return ProtoPacketFloat.Bits((float)a) == ProtoPacketFloat.Bits((float)b);
            }

            if (a is double)
            {
                return ProtoPacketFloat.Bits((double)a) == ProtoPacketFloat.Bits((double)b);
            }

            if (a is Array)
            {
                return SameItems((Array)a, (Array)b);
            }

            FieldInfo[] fields = a.GetType().GetFields(BindingFlags.Public | BindingFlags.Instance);
            return a.GetType().IsPrimitive ? a.Equals(b) : Array.TrueForAll(fields, field => Same(field.GetValue(a), field.GetValue(b)));
        }

        private static bool SameItems(Array a, Array b)
        {
            bool same = a.Length == b.Length;
            for (int i = 0; same && i < a.Length; i++)
            {
                same = Same(a.GetValue(i), b.GetValue(i));
            }

            return same;
        }

        private sealed class Tally
        {
            public TextWriter Log;
            public int Cases, Failures;
        }

        private sealed class Subject<T>
        {
            private readonly Tally _tally;

            public Subject(Tally tally)
            {
                _tally = tally;
            }

            public Func<T, byte[]> Encode { get; set; }
            public Func<byte[], T> Decode { get; set; }

            /// <summary>Equal values may have different bytes, so encoding is checked by decoding again.</summary>
            public bool Compressed { get; set; }

            /// <summary>A shorter length is listed if the bytes up to there are a whole packet too.</summary>
            public void Check(string name, string hex, T value, params int[] wholeAt)
            {
                string fault;
                try
                {
                    fault = FindFault(FromHex(hex), value, wholeAt);
                }
                catch (Exception error)
                {
                    fault = error.ToString();
                }

                _tally.Cases++;
                if (fault != null)
                {
                    _tally.Failures++;
                    _tally.Log.WriteLine("{0}, {1}: {2}", typeof(T).Name, name, fault);
                }
            }

            private string FindFault(byte[] bytes, T value, int[] wholeAt)
            {
                byte[] encoded = Encode(value);
                if (Compressed ? !Same(Decode(encoded), value) : !Same(encoded, bytes))
                {
                    return "encoding gave " + BitConverter.ToString(encoded);
                }

                if (!Same(Decode(bytes), value))
                {
                    return "decoding gave another value";
                }

                for (int length = 0; length < bytes.Length; length++)
                {
                    bool isWhole = Array.IndexOf(wholeAt, length) >= 0;
                    if (Accepts(bytes, length) != isWhole)
                    {
                        return "the first " + length + " bytes were " + (isWhole ? "refused" : "accepted");
                    }
                }

                return null;
            }

            private bool Accepts(byte[] bytes, int length)
            {
                Array.Resize(ref bytes, length);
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
