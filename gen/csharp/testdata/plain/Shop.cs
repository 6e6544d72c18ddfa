using System;
using System.IO;
using System.Linq;
using System.Threading;
using Pktgen;

// Uses the csharp target with no care taken. The argument names a method, whose lines plain_test.go knows.
internal static class Shop
{
    private static void Main(string[] args) => typeof(Shop).GetMethod(args[0]).Invoke(null, null);

    public static void HidesSecrets()
    {
        Console.WriteLine(new ShopLogin { User = "ann", Password = "hunter2", Pin = 1234 });
        Report(() => ShopPacketCodec.Encode(new ShopLogin { Password = "hunterЯ" }));
        Report(() => ShopPacketCodec.Encode(new ShopLogin { Pin = 12345 }));
        Report(() => ShopPacketCodec.DecodeLogin(new byte[] { 1, 1, 0, 4, 0, 0, 0x30, 0x39 }));
    }

    public static void FillsInTheContext()
    {
        var move = new ShopMove { X = 5, Z = 6 };
        var playing = new ShopPacketContext { State = ShopState.Play };
        Console.WriteLine(playing.Client);
        Console.WriteLine(Convert.ToHexString(ShopPacketCodec.Encode(move, playing)));
        playing.Client = new ShopPacketVersion(0, 0, 0, 0);
        Console.WriteLine(Convert.ToHexString(ShopPacketCodec.Encode(move, playing)));
    }

    public static void PassesOverALengthPastItsLimit()
    {
        byte[] tooLong = new byte[] { 1, 1, 0, 200 }.Concat(new byte[200]).ToArray();
        byte[] good = ShopPacketCodec.Encode(new ShopLogin { User = "ann" });
        var reader = new ShopPacketReader(ShopPacketSender.Client, new MemoryStream(tooLong.Concat(good).ToArray()));
        Report(reader.Read);
        Console.WriteLine(reader.Skipped);
        Report(reader.Read);
    }

    public static void WatchesTheStack()
    {
        var shelf = new ShopShelf();
        for (int level = 1; level < 1000; level++)
        {
            shelf = new ShopShelf { Shelves = new[] { shelf } };
        }

        var stock = new ShopStock { Root = shelf };
        byte[] bytes = ShopPacketCodec.Encode(stock);
        Report(() => ShopPacketCodec.DecodeStock(bytes));
        var thread = new Thread(() => Console.WriteLine($"{KindOf(() => ShopPacketCodec.DecodeStock(bytes))} {KindOf(() => ShopPacketCodec.Encode(stock))}"), 160 << 10);
        thread.Start();
        thread.Join();
    }

    public static void HasRoomForTheLargestZlibBlock()
    {
        byte[] bytes = ShopPacketCodec.Encode(new ShopCatalogue { Pages = new byte[40 << 20] });
        Console.WriteLine(ShopPacketCodec.DecodeCatalogue(bytes).Pages.Length >> 20);
    }

    private static void Report(Func<object> attempt)
    {
        try
        {
            Console.WriteLine(attempt().GetType().Name);
        }
        catch (ShopPacketException error)
        {
            Console.WriteLine(error.Message);
        }
    }

    private static ShopPacketErrorKind? KindOf(Action attempt)
    {
        try
        {
            attempt();
            return null;
        }
        catch (ShopPacketException error)
        {
            return error.Kind;
        }
    }
}
