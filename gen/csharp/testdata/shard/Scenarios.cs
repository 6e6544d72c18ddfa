using System;
using Pktgen;
using Server;
using Server.Network;

// Uses the output for orion and uo as a script does. Each scenario has a process to itself, and prints what happens.
internal static partial class Driver
{
    private const string OrionVersion = "BF000BFACE003401000302";

    // With both outputs in scope, these still name the shard's own types.
    public static readonly Type[] ShardTypes = { typeof(Timer), typeof(Layer), typeof(Direction) };

    static partial void RunScenario(string name)
    {
        NetState state = Shard.Connect("7.0.61.0", true);
        if (name != "TooEarly")
        {
            Shard.Configure();
        }

        typeof(Scenarios).GetMethod(name).Invoke(null, new object[] { state });
    }

    private static void Deliver(NetState state, string hex)
    {
        Console.WriteLine(Shard.Deliver(state, Values.FromHex(hex)) ? "delivered " + hex : "no handler for " + hex);
        Shard.Stock.ForEach(seen => Console.WriteLine("  stock: " + seen));
        Shard.Stock.Clear();
    }

    private static void ListenToOrion()
    {
        OrionPacketHandlers.VersionReceived += (state, v) => Console.WriteLine("version {0}.{1}.{2}.{3} in {4}", v.Major, v.Minor, v.Revision, v.Build, v.Frame);
        OrionPacketHandlers.Malformed += (state, error) => Console.WriteLine("{0}: {1}", error.Kind, error.Message);
    }

    private static partial class Scenarios
    {
        public static void Example(NetState state)
        {
            Server.Custom.OrionLogin.Initialize();
            Shard.LogIn(state);
            Deliver(state, OrionVersion);
            Deliver(state, "BF000AFACE0034010003");
        }

        public static void Register(NetState state)
        {
            ListenToOrion();
            Deliver(state, "FC0009003401000302");
            OrionPacketHandlers.Register();
            OrionPacketHandlers.Register();
            Deliver(state, OrionVersion);
            Deliver(state, "FC0009003401000302");
            Deliver(state, "BF0006000542");
            Deliver(state, "BF0007FACE0041");
            Deliver(state, "BF000CFACE00340100030200");
            Deliver(state, "BF0008FACE00437A");
        }

        public static void StockHandlers(NetState state)
        {
            NetState old = Shard.Connect("5.0.9.1", true);
            ListenToOrion();
            UoPacketHandlers.Register();
            OrionPacketHandlers.Register();
            Console.WriteLine("73: {0}; BF: {1}; 08: {2}", Shard.Describe(old, 0x73), Shard.Describe(state, 0xBF), Shard.Describe(state, 0x08).Split(' ')[0]);
            Deliver(state, "7301");
            Deliver(old, "7302");
            Deliver(state, "BF0006000542");
            Deliver(state, OrionVersion);
            UoPacketHandlers.PingReceived += (sender, ping) => Console.WriteLine("ping " + ping.Sequence);
            Deliver(state, "7303");
            Deliver(old, "7304");
        }

        public static void BeforeLogin(NetState state)
        {
            NetState early = Shard.Connect(null, false);
            ListenToOrion();
            UoPacketHandlers.PingReceived += (sender, ping) => Console.WriteLine("ping " + ping.Sequence);
            UoPacketHandlers.Register(beforeLogin: true);
            OrionPacketHandlers.Register();
            Deliver(early, "FC0009003401000302");
            Deliver(early, "7301");
        }

        public static void FaultySubscriber(NetState state)
        {
            ListenToOrion();
            OrionPacketHandlers.VersionReceived += (sender, v) => OrionPacketCodec.Encode(new OrionFastTextPrint { Text = "a\0b" });
            OrionPacketHandlers.Register();
            try
            {
                Deliver(state, OrionVersion);
            }
            catch (OrionPacketException error)
            {
                Console.WriteLine("thrown: " + error.Message);
            }
        }

        public static void Versions(NetState state)
        {
            foreach (string text in new[] { "5.0.0", "5.0.0a", "5.0.2b", "6.0.1.7", "7.0.99999.1" })
            {
                Console.WriteLine(UoPacketCodec.ContextOf(Shard.Connect(text, true)).Client);
            }

            Console.WriteLine(UoPacketCodec.ContextOf(Shard.Connect(null, false)).Client);
        }

        private static void Report(byte[] sent)
        {
            Console.WriteLine((sent == null ? 0 : sent.Length) + " bytes");
        }

        // Cut at ten chars, the emoji loses its second half.
        private static UoUnicodeMessage HalfAnEmoji()
        {
            return new UoUnicodeMessage { Language = "ENU", Text = "nice shot\uD83D\uDE00".Substring(0, 10) };
        }

        private static ushort[] Tiles(int count, ushort tile)
        {
            return Array.ConvertAll(new ushort[count], zero => tile);
        }
    }
}
