using System;
using System.Buffers;
using System.IO;
using System.Linq;
using Pktgen;

// Uses the csharp target as a game would. The argument names a method, whose lines plain_test.go knows.
internal static class Chat
{
    private static readonly ChatSay Hello = new ChatSay { Text = "hi" };

    private static void Main(string[] args) => typeof(Chat).GetMethod(args[0]).Invoke(null, null);

    public static void Describes()
    {
        System.Globalization.CultureInfo.CurrentCulture = new System.Globalization.CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
        Console.WriteLine(new ChatSay { Text = "a\"b\n", Mood = ChatMood.Glad, At = 1.5f, Data = new byte[] { 1, 0xAB }, Tags = new[] { "x", null } });
        Console.WriteLine(new ChatSay { HasLoud = true });
        Console.WriteLine(new ChatSmile());
    }

    public static void RefusesAValueThatHoldsItself()
    {
        var node = new ChatNode();
        node.Children = new[] { node };
        var output = new ArrayOutput();
        try
        {
            ChatPacketCodec.Encode(new ChatTree { Root = node }, output);
        }
        catch (ChatPacketException error)
        {
            Console.WriteLine($"{error.Kind} at level {error.Path.Split('.').Length}, {output.Written} bytes written");
        }

        Console.WriteLine(node.ToString().Contains("[...]"));
    }

    public static void GoesOnAfterBadPackets()
    {
        byte[] good = ChatPacketCodec.Encode(Hello), damaged = ChatPacketCodec.Encode(Hello), unknown = ChatPacketCodec.Encode(Hello);
        damaged[6] = 0xFF;
        unknown[1] = 9;
        byte[] large = ChatPacketCodec.Encode(new ChatSay { Data = new byte[20000] });
        var reader = ReaderOf(good, damaged, unknown, large, good, new byte[] { 2, 9 }, good);
        reader.MaxPacketSize = 100;
        Report(reader, 7);
    }

    public static void TellsACleanEndFromACut()
    {
        byte[] good = ChatPacketCodec.Encode(Hello);
        Report(ReaderOf(good), 2);
        Report(ReaderOf(good, good.Take(8).ToArray()), 2);
        var reader = ReaderOf(good);
        Console.WriteLine(reader.ReadAsync().AsTask().Result is ChatSay && reader.ReadAsync().AsTask().Result == null);
    }

    public static void FollowsTheContext()
    {
        var reader = ReaderOf(new byte[] { 2, 3 });
        Report(reader, 1);
        reader.Context = new ChatPacketContext { Mood = ChatMood.Glad };
        Report(reader, 1);
    }

    public static void BoundsAPacketWithNoLength()
    {
        var reader = ReaderOf(ChatPacketCodec.Encode(new ChatNames { Last = new string('a', 50000) }));
        reader.MaxPacketSize = 10000;
        Report(reader, 1);
        Console.WriteLine(reader.Buffered < 30000);
    }

    // Each byte is spoiled once it is well behind, so a reader that went over old bytes again would lose its way.
    public static void NeverLooksBack()
    {
        byte[] bytes = ChatPacketCodec.Encode(new ChatNames { Names = Enumerable.Repeat("name", 3000).ToArray(), Last = new string('a', 3000) });
        ChatPacketCodec.Marks marks = null;
        int length = 1, size;
        for (; !ChatPacketCodec.Measure(ChatPacketSender.Client, bytes.AsSpan(0, length), ref marks, out size, default); length++)
        {
            // It starts on a list only when there is a byte for each item.
            if (length > 3100)
            {
                bytes[length - 10] = 0;
            }
        }

        Console.WriteLine($"{size} of {bytes.Length}, after {length}");
    }

    public static void KeepsToTheBudget()
    {
        byte[] many = ChatPacketCodec.Encode(new ChatNames { Names = new string[200000] });
        Report(ReaderOf(many, ChatPacketCodec.Encode(Hello)), 2);
    }

    public static void EncodesWithoutAllocating()
    {
        var output = new ArrayOutput();
        var say = new ChatSay { Text = "Привет", Tags = new[] { "a", "b" }, Data = new byte[2000] };
        ChatPacketCodec.Encode(say, output);
        ChatPacketCodec.Encode(Hello, output);
        long before = GC.GetAllocatedBytesForCurrentThread();
        ChatPacketCodec.Encode(say, output);
        ChatPacketCodec.Encode((IChatPacket)Hello, output);
        Console.WriteLine(GC.GetAllocatedBytesForCurrentThread() - before);
    }

    private static ChatPacketReader ReaderOf(params byte[][] packets)
    {
        return new ChatPacketReader(ChatPacketSender.Client, new MemoryStream(packets.SelectMany(bytes => bytes).ToArray()));
    }

    private static void Report(ChatPacketReader reader, int reads)
    {
        for (int i = 0; i < reads; i++)
        {
            try
            {
                Console.WriteLine(reader.Read()?.GetType().Name ?? "end");
            }
            catch (ChatPacketException error)
            {
                Console.WriteLine((reader.Skipped ? "skipped " : "lost ") + error.Message);
            }
        }
    }

    private sealed class ArrayOutput : IBufferWriter<byte>
    {
        private readonly byte[] _bytes = new byte[8192];

        public int Written { get; private set; }

        public void Advance(int count) => Written += count;
        public Memory<byte> GetMemory(int sizeHint) => _bytes.AsMemory(Written);
        public Span<byte> GetSpan(int sizeHint) => _bytes.AsSpan(Written);
    }
}
