using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;

// Makes used packets hard to decode into, and looks at what became of them.
internal static class Used
{
    // Puts one object in all the places of its type, so that a tree may even hold itself.
    public static object Tangle(object packet)
    {
        var first = new Dictionary<Type, object>();
        Replace(packet, held =>
        {
            if (!first.ContainsKey(held.GetType()))
            {
                first[held.GetType()] = held;
                return null;
            }

            return first[held.GetType()];
        });
        return packet;
    }

    // Returns the lists, arrays, objects and text of a packet that cost an allocation.
    public static List<object> Allocations(object packet)
    {
        var all = new List<object>();
        Replace(packet, held =>
        {
            bool isFree = held is Array ? ((Array)held).Length == 0 : held is string && ((string)held == "" || ((string)held).Contains('\uFFFD'));
            all.AddRange(isFree ? new object[0] : new[] { held });
            return null;
        });
        return all;
    }

    // Offers each reference inside a value to a function. Where that returns null it stays, and is looked into.
    private static void Replace(object value, Func<object, object> replacement)
    {
        Func<object, object> visit = held =>
        {
            object other = held == null || held is ValueType ? null : replacement(held);
            if (held != null && other == null)
            {
                Replace(held, replacement);
            }

            return other ?? held;
        };

        if (value is IList)
        {
            var items = (IList)value;
            for (int i = 0; !(value is byte[]) && i < items.Count; i++)
            {
                items[i] = visit(items[i]);
            }
        }
        else if (!(value is string || value is Enum || value.GetType().IsPrimitive))
        {
            foreach (var field in Values.FieldsOf(value.GetType()))
            {
                field.SetValue(value, visit(field.GetValue(value)));
            }
        }
    }
}
