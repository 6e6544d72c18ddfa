using System;
using System.Buffers;
using System.Collections.Generic;

// What the driver does with the csharp target in place of a shard.
internal static class Shard
{
    public static byte[] Sent(Action<IBufferWriter<byte>> encode)
    {
        var output = new StingyOutput();
        encode(output);
        return output.Bytes.ToArray();
    }

    // It gives no more room than it is asked for, in a new place each time, and that room is dirty.
    private sealed class StingyOutput : IBufferWriter<byte>
    {
        public readonly List<byte> Bytes = new List<byte>();

        private byte[] _room;

        public void Advance(int count) => Bytes.AddRange(_room.AsSpan(0, count).ToArray());
        public Span<byte> GetSpan(int sizeHint) => GetMemory(sizeHint).Span;

        public Memory<byte> GetMemory(int sizeHint)
        {
            _room = new byte[Math.Max(1, sizeHint)];
            Array.Fill(_room, (byte)0xCD);
            return _room;
        }
    }
}
