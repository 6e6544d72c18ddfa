using System.Linq;
using Pktgen;

// The packets that every target is timed on.
internal static partial class Race
{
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
}
