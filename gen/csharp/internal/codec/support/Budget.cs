namespace Template
{
    public static partial class ProtoPacketCodec
    {
        /// <summary>Reports whether the thread's stack has room for another level of a tree.</summary>
#if SPANS
        private static bool HasStack() => global::System.Runtime.CompilerServices.RuntimeHelpers.TryEnsureSufficientExecutionStack();
#else
        private static bool HasStack()
        {
            try
            {
                global::System.Runtime.CompilerServices.RuntimeHelpers.EnsureSufficientExecutionStack();
                return true;
            }
            catch (global::System.InsufficientExecutionStackException)
            {
                return false;
            }
        }
#endif

        internal partial struct CodecReader
        {
            private long _spent;

            /// <summary>Charges memory to the packet before it is allocated.</summary>
            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public bool Spend(long bytes)
            {
                _spent += bytes;
                return _spent <= BUDGET_BYTES || OverBudget();
            }

            [global::System.Runtime.CompilerServices.MethodImpl(AggressiveInlining)]
            public bool SpendOnList(int count, int itemBytes)
            {
                const int arrayBytes = 24;
                return Spend(arrayBytes + (long)count * itemBytes);
            }

            /// <summary>Charges one more item to a List that has count of them. A full one moves to twice the room.</summary>
            public bool SpendOnItem(int count, int slotBytes, int objectBytes)
            {
                const int firstRoom = 4;
                bool isFull = count == 0 || count >= firstRoom && (count & count - 1) == 0;
                return Spend(objectBytes) && (!isFull || SpendOnList(global::System.Math.Max(firstRoom, 2 * count), slotBytes));
            }

            private bool OverBudget()
            {
                Bad("the packet needs more memory than the schema's maxMemory of BUDGET_WORDS");
                return false;
            }
        }
    }
}
