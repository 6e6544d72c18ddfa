namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // These never throw. Where a formula has no result, a check nearby refuses it.
        private static long Quotient(long x, long y)
        {
            if (y == 0 || y == -1) // the least number over -1 would throw
            {
                return unchecked(x * y);
            }

            return x % y != 0 && (x ^ y) < 0 ? x / y - 1 : x / y;
        }

        private static ulong Quotient(ulong x, ulong y) { return y == 0 ? 0 : x / y; }
        private static long Remainder(long x, long y) { return y == 0 ? 0 : unchecked(x - Quotient(x, y) * y); }
        private static ulong Remainder(ulong x, ulong y) { return y == 0 ? 0 : x % y; }

        // The operators would take only the low six bits of a count.
        private static long ShiftLeft(long x, ulong count) { return count < 64 ? x << (int)count : 0; }
        private static ulong ShiftLeft(ulong x, ulong count) { return count < 64 ? x << (int)count : 0; }
        private static long ShiftRight(long x, ulong count) { return x >> (count < 64 ? (int)count : 63); }
        private static ulong ShiftRight(ulong x, ulong count) { return count < 64 ? x >> (int)count : 0; }

        private static int Ones(ulong word)
        {
            int count = 0;
            for (; word != 0; word &= word - 1)
            {
                count++;
            }

            return count;
        }
    }
}
