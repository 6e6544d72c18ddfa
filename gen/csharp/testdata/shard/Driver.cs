using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Server.Network;

// Runs generated code for the Go tests. Each line of input is a request, and gets one line in answer.
// The Go side writes AddProtocols, which fills the tables.
internal static partial class Driver
{
    private static readonly Dictionary<string, Protocol> Protocols = new Dictionary<string, Protocol>();
    private static Exception _refused;
#if !PLAIN
    private static string _raised;
#endif

    private static void Main(string[] args)
    {
        if (args.Length > 0)
        {
            RunScenario(args[0]);
            return;
        }

        AddProtocols();
        using (var output = new StreamWriter(Console.OpenStandardOutput()))
        using (var input = new StreamReader(Console.OpenStandardInput()))
        {
            for (string line; (line = input.ReadLine()) != null;)
            {
                output.Write(Answer(new Queue<string>(line.Split(' '))) + "\n");
            }
        }
    }

    static partial void RunScenario(string name);

    private static string Answer(Queue<string> words)
    {
        _quotesErrors = words.Peek().EndsWith("?", StringComparison.Ordinal);
        string verb = words.Dequeue().TrimEnd('?');
        Protocol protocol = Protocols[words.Dequeue()];
        if (verb == "selftest")
        {
            var log = new StringWriter();
            return protocol.SelfTest(log) == 0 ? "passed" : string.Join(" | ", log.ToString().Split('\r', '\n'));
        }

        string subject = words.Dequeue();
        object context = protocol.Context == null ? null : Values.Read(protocol.Context, words);
        try
        {
            if (verb == "diff" || verb == "apply" || verb == "move")
            {
                return AnswerOfChanges(verb, protocol, subject, context, words);
            }

            if (verb == "encode")
            {
                PacketCalls packet = protocol.Packets[subject];
                packet.Sent = words.ToArray();
                return Encode(packet, Values.Read(packet.Data, words), context, ConnectionFor(protocol, context));
            }

            if (verb == "follow")
            {
                return Follow(protocol, Values.Read(protocol.Packets[subject].Data, words), context);
            }

            byte[] bytes = Values.FromHex(words.Dequeue());
            _fromServer = subject != "client";
            switch (verb)
            {
                case "decode":
                    object decoded = protocol.Decode(subject == "server", bytes, context);
                    return DecodeInto(protocol.Packets.Values.First(packet => packet.Data == decoded.GetType()), bytes, context, Describe(decoded));
                case "decodeAs":
                    return DecodeInto(protocol.Packets[subject], bytes, context, Outcome(() => protocol.Packets[subject].Decode(bytes, context)));
#if PLAIN
                case "size": return protocol.Size(subject == "server", bytes, context);
                default: return Trickle(protocol.NewReader(subject == "server", context), bytes);
#else
                default: return Receive(protocol, bytes, ConnectionFor(protocol, context));
#endif
            }
        }
        catch (Exception error)
        {
            return Describe(error);
        }
    }

    // A verb with a question mark asks for an error's message.
    private static bool _quotesErrors;

    // The sender for a packet that is decoded by its type and needs one.
    internal static bool _fromServer;

    // DecodeInto must give what Decode gave, whatever the packet held: what the last call left of it, a value
    // that was to be sent, or its own value with objects in several places. Given the same again, it must keep all.
    private static string DecodeInto(PacketCalls packet, byte[] bytes, object context, string decoded)
    {
        string wrong = null;
        Action<object> decodeInto = used =>
        {
            string outcome = Outcome(() => packet.Used = packet.DecodeInto(bytes, packet.Used = used, context));
            wrong = outcome == decoded ? wrong : outcome;
        };

        decodeInto(packet.Used ?? Activator.CreateInstance(packet.Data));
        if (wrong == null && !decoded.StartsWith("error ", StringComparison.Ordinal))
        {
            List<object> held = Used.Allocations(packet.Used);
            decodeInto(packet.Used);
            wrong = held.Zip(Used.Allocations(packet.Used), ReferenceEquals).All(same => same) ? wrong : "new objects for the same bytes";
            decodeInto(Used.Tangle(packet.Used));
            if (packet.Sent != null)
            {
                decodeInto(Values.Read(packet.Data, new Queue<string>(packet.Sent)));
                decodeInto(Used.Tangle(Values.Read(packet.Data, new Queue<string>(packet.Sent))));
            }
        }

        return wrong == null ? decoded : "Decode gave " + decoded + ", but DecodeInto gave " + wrong;
    }

    // Gives any error, and then the context.
    private static string Follow(Protocol protocol, object packet, object context)
    {
        object[] followed = { context };
        var words = new StringBuilder();
        try
        {
            protocol.Follow(packet, followed);
        }
        catch (Exception error)
        {
            words.Append(Describe(error));
        }

        Values.Write(words, protocol.Context, followed[0], false);
        return words.ToString();
    }

    private static string Outcome(Func<object> run)
    {
        try
        {
            return Describe(run());
        }
        catch (Exception error)
        {
            return Describe(error);
        }
    }

    // The shard's way of sending must give what Encode gives, or refuse as it does.
    private static string Encode(PacketCalls packet, object value, object context, NetState state)
    {
        string encoded = Attempt(() => packet.Encode(value, context));
        string sent = packet.Send == null || state == null ? null : Send(packet, state, value);
        string due = packet.ServerFrames == null ? encoded : EncodeAsServer(packet, value, context, encoded);
        bool setsTooMuch = sent != null && packet.Sets && sent.EndsWith("||-1", StringComparison.Ordinal); // which "follow" asks about
        bool tooLongToSend = sent != null && sent[0] == 'e' && due.Length > 2 * 47000;
        return sent == null || sent == due || tooLongToSend || setsTooMuch ? encoded : "Encode gave " + due + ", but sending gave " + sent;
    }

    // A shard sends a packet with a header of the server, and leaves its value as it was.
    private static string EncodeAsServer(PacketCalls packet, object value, object context, string encoded)
    {
        if (Attempt(() => packet.Encode(value, context)) != encoded)
        {
            return "another value after sending";
        }

        var frame = packet.Data.GetField("Frame");
        int named = Convert.ToInt32(frame.GetValue(value));
        frame.SetValue(value, Enum.ToObject(frame.FieldType, named < packet.ServerFrames.Length ? packet.ServerFrames[named] : named));
        return Attempt(() => packet.Encode(value, context));
    }

    // The csharp target throws. A shard raises Refused, and sends nothing.
    private static string Send(PacketCalls packet, NetState state, object value)
    {
        _refused = null;
#if PLAIN
        string sent = Attempt(() => packet.Send(state, value));
#else
        string sent = Values.ToHex(packet.Send(state, value) ?? new byte[0]);
#endif
        return _refused != null ? Describe(_refused) + sent : sent == "" ? null : sent;
    }

    private static string Attempt(Func<byte[]> encode)
    {
        try
        {
            return Values.ToHex(encode());
        }
        catch (Exception error)
        {
            return Describe(error);
        }
    }

#if PLAIN
    // Feeds a stream reader one byte at a time.
    private static string Trickle(Func<byte, object> feed, byte[] bytes)
    {
        return string.Join("; ", bytes.Select(feed).Where(packet => packet != null).Select(Describe));
    }

    private static NetState ConnectionFor(Protocol protocol, object context)
    {
        return new NetState { Context = context };
    }
#else
    private static string Receive(Protocol protocol, byte[] bytes, NetState state)
    {
        if (protocol.Subscribe != null)
        {
            Shard.Configure();
            protocol.Subscribe((sender, raised) => _raised += Describe(raised));
            protocol.Subscribe = null;
        }

        _raised = "";
        return state != null && Shard.Deliver(state, bytes) ? _raised : "unframed";
    }

    // Returns null if no connection has that context.
    private static NetState ConnectionFor(Protocol protocol, object context)
    {
        var client = context == null ? null : protocol.Context.GetProperty("Client");
        bool isVersion = client != null && !client.PropertyType.IsPrimitive && !client.PropertyType.IsEnum;
        NetState state = Shard.Connect(isVersion ? client.GetValue(context, null).ToString() : null, true);
        return context == null || context.Equals(protocol.ContextOf(state)) ? state : null;
    }
#endif

    private static string Describe(object result)
    {
        Type type = result.GetType();
        if (type.Name.EndsWith("PacketException", StringComparison.Ordinal))
        {
            return _quotesErrors ? ((Exception)result).Message : "error " + string.Join("|", new[] { "Kind", "Packet", "Path", "Offset" }.Select(name => Ascii(type.GetProperty(name).GetValue(result, null))));
        }

        if (result is Exception)
        {
            return "crash " + Ascii(result);
        }

        var words = new StringBuilder(Ascii(type.Name));
        Values.Write(words, type, result, false);
        return words.ToString();
    }

    private static string Ascii(object text)
    {
        return string.Concat(text.ToString().Select(c => c >= ' ' && c <= '~' ? c.ToString() : "\\u" + ((int)c).ToString("X4")));
    }

    private sealed class Protocol
    {
        public readonly Dictionary<string, PacketCalls> Packets = new Dictionary<string, PacketCalls>();
        public readonly Dictionary<Type, ChangesCalls> Changes = new Dictionary<Type, ChangesCalls>();

        public Type Context { get; set; }
        public Func<NetState, object> ContextOf { get; set; }
        public Func<bool, byte[], object, object> Decode { get; set; }
        public Func<bool, byte[], object, string> Size { get; set; }
        public Func<bool, object, Func<byte, object>> NewReader { get; set; }
        public Action<object, object[]> Follow { get; set; } // with the array's one item as the context
        public Func<TextWriter, int> SelfTest { get; set; }
        public Action<Action<NetState, object>> Subscribe { get; set; }
    }

    private sealed class PacketCalls
    {
        public Type Data { get; set; }
        public Func<object, object, byte[]> Encode { get; set; }
        public Func<byte[], object, object> Decode { get; set; }
        public Func<byte[], object, object, object> DecodeInto { get; set; }
        public Func<NetState, object, byte[]> Send { get; set; }
        public bool Sets { get; set; }
        public int[] ServerFrames { get; set; } // by the frame that a value names, if each side has its own
        public object Used { get; set; } // by the last DecodeInto
        public string[] Sent { get; set; } // the words of the last value to be encoded
    }
}
