package codec

import (
	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// CodecFile holds the public Encode and Decode, and the readers and writers that they need.
func (g *Output) CodecFile() gen.File {
	usings := []string{"System"}
	if g.Target == Plain {
		usings = append(usings, "System.Buffers")
	}
	p := g.NewFile(sortUsings(usings)...)
	p.Line("#pragma warning disable 162, 219, 429, 652, 675, 1718 // a schema may have a condition that always holds, a position that nothing reads, or a signed number that is never negative")
	p.Gap()
	p.Doc("Turns " + g.Schema.Name + " packets into bytes and back. What it refuses, it refuses with " + g.Support("Exception") + ".")
	p.Open("public static partial class %s", g.Support("Codec"))
	if len(g.Schema.Context) > 0 {
		p.Doc("The schema's defaults, which apply where no context is given.")
		p.Linef("public static readonly %s DefaultContext = %s;", g.Support("Context"), g.contextLiteral(g.Schema.DefaultContext()))
	}
	g.decodeAny(p)
	if g.Target == Plain {
		g.encodeAny(p)
		g.sizeMethods(p)
		g.decoderClass(p)
	}
	for _, packet := range g.Packets {
		g.encodeMethods(p, packet)
		g.decodeMethod(p, packet)
		g.decodeIntoMethod(p, packet)
	}
	g.followMethods(p)
	g.changesMethods(p)
	g.maxSizeMethod(p)
	g.servedMethods(p)
	g.dispatchMembers(p)
	g.stateMethods(p)
	g.printNeeded(p)
	return p.File(g.Support("Codec") + ".cs")
}

// NeedsContext reports whether a packet's layout depends on the context, or whether telling it from others does.
func (g *Output) NeedsContext(packet *model.Packet) bool {
	return lower.UsesContext(packet.Record) || isIdentified(packet) && g.dispatchesOnContext()
}

// isIdentified reports whether dispatch must run even where the packet's type is known.
func isIdentified(packet *model.Packet) bool { return packet.Frame != nil || lower.Contested(packet) }

// optionalContext returns the last parameter of a public method and the argument that passes it on, if one is needed.
func (g *Output) optionalContext(needed bool) (parameter, argument string) {
	if !needed {
		return "", ""
	}
	return ", " + g.Support("Context") + "? context = null", g.Served("", "context ?? DefaultContext")
}

// requiredContext is optionalContext for a method that is not public.
func (g *Output) requiredContext(needed bool) (parameter, argument string) {
	if !needed {
		return "", ""
	}
	return ", " + g.Support("Context") + " context", "context"
}

func (g *Output) decodeAny(p *cs.Printer) {
	parameter, context := g.optionalContext(len(g.Schema.Context) > 0)
	p.Gap()
	p.Doc("Reads one whole packet, which its header identifies.")
	p.Open("public static %s Decode(%s sender, %s bytes%s)", g.Interface(), g.Support("Sender"), g.Target.inputType(), parameter)
	g.namingState(p, func() {
		p.Linef("var r = new %s(bytes);", g.ReaderType())
		p.Linef("return %s;", cs.Call("Read", "ref r", cs.Call("Find", "ref r", "sender", g.DispatchContext(context)), context))
	})
	p.Close()
}

func (g *Output) decodeMethod(p *cs.Printer, packet *model.Packet) {
	parameter, context := g.optionalContext(g.NeedsContext(packet))
	p.Gap()
	p.Doc("Reads one whole packet, which must be this one.")
	sender, _ := g.senderParameter(packet)
	p.Open("public static %s Decode%s(%s%s bytes%s)", g.Type(packet.Name), names.Pascal(packet.Name), sender, g.Target.inputType(), parameter)
	p.Linef("var r = new %s(bytes);", g.ReaderType())
	var frame string
	if isIdentified(packet) {
		frame = g.identify(p, packet, context)
	}
	p.Linef("return %s;", g.take(packet, frame, context))
	p.Close()
}

// identify prints the dispatch for a packet of known type, and returns its frame if it has several.
func (g *Output) identify(p *cs.Printer, packet *model.Packet, context string) (frame string) {
	if packet.When != nil {
		p.Linef("if (%s) throw r.Absent(%s, %s);", g.conditionIn(model.Negate(packet.When), cs.Grouped(context)), cs.String(packet.Name), onlyWhen(packet.When))
	}
	first, last := HeaderName(packet.Headers[0]), HeaderName(packet.Headers[len(packet.Headers)-1])
	g.needOpcodeFault()
	_, sender := g.senderParameter(packet)
	identify := cs.Call("Identify", "ref r", sender, first, last, cs.String(packet.Name), g.DispatchContext(context))
	if packet.Frame == nil {
		p.Line(identify + ";")
		return ""
	}
	p.Linef("Header header = %s;", identify)
	return cs.Cast(g.TypeName(packet.Frame.Type), cs.Plus("header - "+first, packet.Headers[0].FrameValue().Int64()))
}

// take returns a call that reads all of `r` as a packet, or throws.
func (g *Output) take(packet *model.Packet, frame, context string) string {
	type key struct{ *model.Packet }
	parameter, argument := g.requiredContext(lower.UsesContext(packet.Record))
	name := g.need(key{packet}, "Take"+names.Pascal(packet.Name), func(p *cs.Printer, name string) {
		var frame string
		if packet.Frame != nil {
			parameter, frame = ", "+g.TypeName(packet.Frame.Type)+" frame"+parameter, "frame"
		}
		p.Gap()
		p.Line(inline)
		p.Open("private static %s %s(ref %s r%s)", g.Type(packet.Name), name, g.ReaderType(), parameter)
		p.Linef("var value = %s;", cs.Initializer(g.Type(packet.Name), nil))
		read := cs.Call(g.methodOf(lower.Whole(lower.Decode, packet)), "ref r", 0, g.ByReference(packet.Record, "value"), frame, argument)
		p.Linef("if (%s < 0) throw r.Fault.ToException(%s);", read, cs.String(packet.Name))
		p.Line("return value;")
		p.Close()
	})
	if argument == "" {
		context = ""
	}
	return cs.Call(name, "ref r", frame, context)
}
