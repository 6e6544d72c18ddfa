using System.Collections.Generic;

namespace Template
{
    public static partial class ProtoPacketCodec
    {
        // A null list is empty or, if its length is fixed, all zeros.
        private static class Empty<T>
        {
            public static readonly T[] List = new T[0];
        }

        // Unlike an empty array, this could be changed, so only an encoder may have it.
        private static class EmptyGrowable<T>
        {
            public static readonly List<T> List = new List<T>();
        }

        private static int LengthOf<T>(T[] items, int ofNull)
        {
            return items == null ? ofNull : items.Length;
        }

        private static int LengthOf<T>(List<T> items, int ofNull)
        {
            return items == null ? ofNull : items.Count;
        }

        private static T ItemAt<T>(T[] items, int index)
        {
            return items == null ? default(T) : items[index];
        }

        private static T ItemAt<T>(List<T> items, int index)
        {
            return items == null ? default(T) : items[index];
        }

        private static void PutItem<T>(List<T> items, int index, T item)
        {
            if (index < items.Count)
            {
                items[index] = item;
            }
            else
            {
                items.Add(item);
            }
        }

        private static void GrowItems<T>(ref T[] items)
        {
            const int firstRoom = 4;
            global::System.Array.Resize(ref items, global::System.Math.Max(firstRoom, 2 * items.Length));
        }

        private static T[] FirstItems<T>(T[] items, int count)
        {
            global::System.Array.Resize(ref items, count);
            return items;
        }

        private static List<T> FirstItems<T>(List<T> items, int count)
        {
            if (items.Count > count)
            {
                items.RemoveRange(count, items.Count - count);
            }

            return items;
        }
    }
}
