namespace Template
{
    public static partial class ProtoPacketCodec
    {
        internal partial struct CodecReader
        {
            private long _spent;

            /// <summary>Charges memory to the packet before it is allocated.</summary>
            [MethodImpl(AggressiveInlining)]
            public bool Spend(long bytes)
            {
                _spent += bytes;
                return _spent <= BUDGET_BYTES || OverBudget();
            }

            [MethodImpl(AggressiveInlining)]
            public bool SpendOnList(int count, int itemBytes)
            {
                const int arrayBytes = 24;
                return Spend(arrayBytes + (long)count * itemBytes);
            }

            private bool OverBudget()
            {
                Bad("the packet needs more memory than the schema's maxMemory of BUDGET_WORDS");
                return false;
            }
        }
    }
}
