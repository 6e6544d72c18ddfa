// A user's half of the codec, which names types of the user's own. It is C# 5, and serves both shard targets.
using System;
using Server.Network;

namespace Pktgen
{
    internal static class Reader { public const int Level = 1; }
    internal static class Writer { public const int Level = 2; }
    internal static class Fault { public const int Level = 4; }
    internal static class Zlib { public const int Level = 8; }
    internal static class Overlay { public const int Level = 16; }
    internal static class Inline { public const int Level = 32; }
    internal static class Empty { public const int Level = 64; }

    public static partial class HalfPacketCodec
    {
        static partial void AdjustContext(NetState state, ref HalfPacketContext context)
        {
            context.Level = Reader.Level + Writer.Level + Fault.Level + Zlib.Level + Overlay.Level + Inline.Level + Empty.Level;
        }
    }

    internal static class Program
    {
        private static void Main()
        {
            Console.WriteLine(HalfPacketCodec.ContextOf(Shard.Connect(null, true)).Level);
        }
    }
}
