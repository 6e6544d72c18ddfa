using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Threading;
using Pktgen;

// Times the races that the arguments name, after the milliseconds to spend on each, and prints a line of JSON for each.
internal static partial class Race
{
    private static readonly Dictionary<string, Action<int>[]> Sides = new Dictionary<string, Action<int>[]>();

    // The values are not readonly, so that the JIT cannot fold them into either side.
    private static OrionEarthquake _quake = new OrionEarthquake { Magnitude = 12, Mode = (OrionShakeMode)3, Duration = 70000, X = 1496, Y = 1628 };

    private static OrionAddDisplayTimer _timer = new OrionAddDisplayTimer
    {
        TimerId = 7, Position = OrionTimerPosition.Top, Shape = OrionTimerShape.Rectangle, Style = OrionTimerStyle.Animated,
        Lifetime = 7500, X = -10, Y = 40, HasName = true, Name = "Greater Heal", Font = 2, TextColor = 0x44,
        BackgroundColor = 0xFF0000FF, ShowCounter = true, Serial = 0x40001234, Width = 100, Height = 20,
        HasIcon = true, IconGraphic = 0x0E21, IconX = -3, IconY = -18, IconWidth = 22, IconHeight = 22,
        ColorStages = new[]
        {
            new OrionColorStage { Percent = 100, TextColor = 0x44, BackgroundColor = 0xFF00FF00, IconColor = 1 },
            new OrionColorStage { Percent = 50, TextColor = 0x35, BackgroundColor = 0xFFFFFF00, IconColor = 2 },
            new OrionColorStage { Percent = 10, TextColor = 0x21, BackgroundColor = 0xFFFF0000, IconColor = 3 },
        },
    };

    private static OrionAddItemAura _auras = new OrionAddItemAura
    {
        Type = OrionAuraKey.Graphic,
        Items = Enumerable.Range(0, 100).Select(i => new OrionItemAura
        {
            Graphic = (ushort)(0x0EED + i), Color = 0xFF000000 | (uint)(i * 7919), OffsetX = (short)(i % 21 - 10), OffsetY = (short)(-i % 13),
            Radius = (byte)(10 + i % 40), Saturation = (byte)(i % 6),
        }).ToArray(),
    };

    private static byte[] _quakeBytes = OrionPacketCodec.Encode(_quake);
    private static byte[] _timerBytes = OrionPacketCodec.Encode(_timer);
    private static byte[] _auraBytes = OrionPacketCodec.Encode(_auras);

    private static void Main(string[] args)
    {
        AddRaces();
        foreach (string name in args.Skip(1))
        {
            Run(Sides[name], int.Parse(args[0]));
        }
    }

    // Each side's loop is its own, so that a call of a delegate is not timed with it. Both must give the expected bytes.
    private static void Add(string name, byte[] expected, Func<byte[]> result, Action<int> ours, Action<int> theirs)
    {
        Sides[name] = new[] { ours, theirs };
        foreach (Action<int> side in Sides[name])
        {
            side(1);
            if (!result().SequenceEqual(expected))
            {
                throw new InvalidOperationException(name + ": the sides disagree");
            }
        }
    }

    private static void Run(Action<int>[] sides, int milliseconds)
    {
        // .NET optimizes a method in the background, once it has been called often, in two steps.
        for (int round = 0; round < 5; round++)
        {
            for (int call = 0; call < 100; call++)
            {
                Array.ForEach(sides, side => side(5));
            }

            Thread.Sleep(150);
        }

        int[] batches = Array.ConvertAll(sides, BatchOf);
        List<double>[] times = { new List<double>(), new List<double>() };
        for (var clock = Stopwatch.StartNew(); clock.ElapsedMilliseconds < milliseconds || times[0].Count < 3;)
        {
            for (int i = 0; i < sides.Length; i++)
            {
                times[i].Add(Nanoseconds(sides[i], batches[i]) / batches[i]);
            }
        }

        Console.WriteLine("[" + Cost(sides[0], times[0]) + ", " + Cost(sides[1], times[1]) + "]");
    }

    private static int BatchOf(Action<int> side)
    {
        const double batchNanoseconds = 500000;
        int batch = 1;
        while (Math.Min(Nanoseconds(side, batch), Nanoseconds(side, batch)) < batchNanoseconds)
        {
            batch *= 2;
        }

        return batch;
    }

    private static double Nanoseconds(Action<int> side, int runs)
    {
        long start = Stopwatch.GetTimestamp();
        side(runs);
        return (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
    }

    private static string Cost(Action<int> side, List<double> times)
    {
        const int runs = 1000;
        long before = GC.GetAllocatedBytesForCurrentThread();
        side(runs);
        long bytes = (GC.GetAllocatedBytesForCurrentThread() - before) / runs;
        times.Sort();
        return string.Format(CultureInfo.InvariantCulture, "{{\"nanos\": {0:F3}, \"bytes\": {1}}}", times[times.Count / 2], bytes);
    }
}
