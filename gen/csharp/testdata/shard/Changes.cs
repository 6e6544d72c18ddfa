using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text;

// The driver's answers about Diff and Apply.
internal static partial class Driver
{
    private static string AnswerOfChanges(string verb, Protocol protocol, string subject, object context, Queue<string> words)
    {
        if (verb == "move")
        {
            return Move(protocol, protocol.Packets[subject], context, words);
        }

        var entry = protocol.Changes.First(changes => changes.Value.Index == subject);
        return verb == "diff"
            ? Diff(entry.Key, entry.Value, Values.Read(entry.Value.Of, words), Values.Read(entry.Value.Of, words))
            : Apply(entry.Value, Values.Read(entry.Key, words), Values.Read(entry.Value.Of, words));
    }

    private static string Diff(Type type, ChangesCalls calls, object from, object to)
    {
        string arguments = Dense(calls.Of, from) + Dense(calls.Of, to);
        calls.Used = calls.Diff(calls.Used ?? Activator.CreateInstance(type), from, to);
        if (arguments != Dense(calls.Of, from) + Dense(calls.Of, to))
        {
            return "Diff changed its arguments";
        }

        return ShareMemory(calls.Used, from) || ShareMemory(calls.Used, to) ? "the changes share memory" : Dense(type, calls.Used);
    }

    // A receiver may keep a shallow copy as its baseline, and may have one object in several members.
    private static string Apply(ChangesCalls calls, object changes, object value)
    {
        object baseline = typeof(object).GetMethod("MemberwiseClone", BindingFlags.Instance | BindingFlags.NonPublic).Invoke(value, null);
        object[] target = { value };
        string before = Dense(calls.Of, value), news = Dense(changes.GetType(), changes), answer;
        try
        {
            calls.Apply(changes, target);
            answer = ShareMemory(target[0], changes) ? "the value shares memory" : Dense(calls.Of, target[0]);
        }
        catch (Exception error)
        {
            answer = Dense(calls.Of, target[0]) == before ? Describe(error) : "a refusal changed the value";
        }

        return Dense(calls.Of, baseline) == before && Dense(changes.GetType(), changes) == news ? answer : "Apply changed more than its target";
    }

    // Sends the changes between two values in a packet that holds just those, and applies what arrives to the first.
    private static string Move(Protocol protocol, PacketCalls packet, object context, Queue<string> words)
    {
        FieldInfo member = Values.FieldsOf(packet.Data).Single();
        ChangesCalls calls = protocol.Changes[member.FieldType];
        object from = Values.Read(calls.Of, words), to = Values.Read(calls.Of, words), baseline = Values.Read(calls.Of, words);
        object sent = Activator.CreateInstance(packet.Data);
        member.SetValue(sent, calls.Diff(Activator.CreateInstance(member.FieldType), from, to));
        packet.Used = packet.DecodeInto(packet.Encode(sent, context), packet.Used ?? Activator.CreateInstance(packet.Data), context);
        return Apply(calls, member.GetValue(packet.Used), baseline);
    }

    private static bool ShareMemory(object a, object b)
    {
        return a != null && b != null && Used.Allocations(a).Any(held => !(held is string) && Used.Allocations(b).Any(other => other == held));
    }

    private static string Dense(Type type, object value)
    {
        var words = new StringBuilder();
        Values.Write(words, type, value, true);
        return words.ToString();
    }

    private sealed class ChangesCalls
    {
        public string Index { get; set; } // among the schema's structs
        public Type Of { get; set; }
        public Func<object, object, object, object> Diff { get; set; }
        public Action<object, object[]> Apply { get; set; } // to the array's one item
        public object Used { get; set; } // by the last Diff
    }
}
