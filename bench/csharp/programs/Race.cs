using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using System.Threading;

// Times the races that the arguments name, after the milliseconds to spend on each, and prints a line of JSON for each.
internal static partial class Race
{
    private static readonly Dictionary<string, Action<int>[]> Sides = new Dictionary<string, Action<int>[]>();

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
