using System;
using Server;
using Server.Items;
using Server.Network;

// As much of the game as the example's script uses, with a chest at 10 and a locked one.
namespace Server
{
    public partial class Mobile
    {
        public object Map;
        public int Location;
        public bool InRange(int place, int range) { return Math.Abs(place - Location) <= range; }
        public bool InLOS(object target) { return true; }
    }

    public static class World
    {
        public static object FindItem(int serial)
        {
            return serial > 0x40000002 ? null : new Container { Location = 10, TotalItems = 4, TotalGold = 250, Locked = serial == 0x40000002 };
        }
    }
}

namespace Server.Items
{
    public interface ILockable { bool Locked { get; } }

    public class Container : ILockable
    {
        public object Parent, Map;
        public int Location, TotalItems, TotalGold;
        public bool Locked { get; set; }
        public bool IsAccessibleTo(Mobile mobile) { return true; }
    }
}

internal static class Program
{
    private static void Main()
    {
        Server.Custom.Appraiser.Initialize();
        NetState state = Shard.Connect("7.0.61.0", true);
        Ask(state, 1);
        state.Mobile.Location = 8;
        Ask(state, 1);
        Ask(state, 2);
        Ask(state, 3);
    }

    private static void Ask(NetState state, byte chest)
    {
        Shard.Deliver(state, new byte[] { 0xBF, 0, 9, 0x70, 0x01, 0x40, 0, 0, chest });
    }
}
