package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A refill is the decoder of DecodeInto. It clears the members that are absent, and takes lists and objects from `reuse`,
// which hands out each at most once. It is a method of its own, so that the decoder of new values pays for neither.

func (g *Output) reuseType() string { return g.Support("_Reuse") }

func (g *Output) decodeIntoMethod(p *cs.Printer, packet *model.Packet) {
	parameter, context := g.optionalContext(g.NeedsContext(packet))
	p.Gap()
	p.Doc("Reads one whole packet into a used one, and writes over the lists, arrays and objects that it holds. After an exception it is half filled.")
	sender, _ := g.senderParameter(packet)
	p.Open("public static void DecodeInto(%s%s bytes, %s packet%s)", sender, g.Target.inputType(), g.ByReference(packet.Record, g.Type(packet.Name)), parameter)
	defer p.Close()
	if !g.Target.IsStruct(packet.Record) {
		refuseNullArgument(p, "packet")
	}
	p.Linef("var r = new %s(bytes);", g.ReaderType())
	var frame string
	if isIdentified(packet) {
		frame = g.identify(p, packet, context)
	}
	if !lower.UsesContext(packet.Record) {
		context = ""
	}
	name, reuse := g.refillOf(lower.Whole(lower.Decode, packet))
	if reuse != "" {
		p.Linef("var reuse = new %s(bytes);", g.reuseType())
	}
	p.Linef("int end = %s;", cs.Call(name, "ref r", 0, g.ByReference(packet.Record, "packet"), frame, context, reuse))
	if reuse != "" {
		p.Line("reuse.Release();")
	}
	p.Linef("if (end < 0) throw r.Fault.ToException(%s);", cs.String(packet.Name))
}

// refillOf returns the method that decodes into a used value, and its last argument if it takes one more than the usual decoder.
func (g *Output) refillOf(key lower.Key) (name, reuse string) {
	if g.overwritesAll(key) {
		return g.methodOf(key), ""
	}
	if g.holdsReferences(key.Record) {
		reuse = "ref reuse"
	}
	type refill struct{ lower.Key }
	return g.need(refill{key}, methodName("Refill", key), func(p *cs.Printer, name string) {
		m := g.newMethod(g.refilling.Func(key))
		m.refills = true
		m.print(p, name)
	}), reuse
}

// overwritesAll reports whether the usual decoder serves a used value too, since it sets every member and allocates nothing.
func (g *Output) overwritesAll(key lower.Key) bool {
	all, known := g.overwriters[key]
	if known || g.holdsReferences(key.Record) {
		return all
	}
	all = true
	lower.Walk(g.refilling.Func(key).Body, func(op lower.Op) {
		_, clears := op.(*lower.Clear)
		call, calls := op.(*lower.Call)
		all = all && !clears && (!calls || g.overwritesAll(call.Key))
	})
	g.overwriters[key] = all
	return all
}

// holdsReferences reports whether a record has text, bytes, a list, a union or a class, itself or in a struct.
func (g *Output) holdsReferences(r *model.Record) bool {
	holds, known := g.references[r]
	if !known {
		holds = slices.ContainsFunc(r.Members, func(m *model.Member) bool { return g.isOrHoldsReference(m.Type) })
		g.references[r] = holds
	}
	return holds
}

func (g *Output) isOrHoldsReference(t model.Type) bool {
	r := model.RecordOf(model.NotNull(t))
	return g.isReference(t) || r != nil && g.holdsReferences(r)
}

// decoderClass prints DecodeInto for a caller that does not know which packet it has.
func (g *Output) decoderClass(p *cs.Printer) {
	parameter, served := g.optionalContext(len(g.Schema.Context) > 0)
	p.Gap()
	p.Doc("Reads packets into objects that it reuses, one of each type. It is for one thread.")
	p.Open("public sealed class Decoder")
	defer p.Close()
	field := func(packet *model.Packet) string { return "_used" + names.Pascal(packet.Name) }
	for _, packet := range g.Packets {
		p.Linef("private %s %s;", g.Type(packet.Name), field(packet))
	}
	p.Gap()
	p.Doc("Reads one whole packet, which its header identifies. That is valid until the next call.")
	p.Open("public %s Decode(%s sender, %s bytes%s)", g.Interface(), g.Support("Sender"), g.Target.inputType(), parameter)
	defer p.Close()
	if g.limitsContext() { // also for a packet that takes no context
		p.Line(served + ";")
	}
	g.namingState(p, func() { g.decodeIntoUsed(p, served, field) })
}

// decodeIntoUsed prints statements that decode into the field for the packet that `bytes` are.
func (g *Output) decodeIntoUsed(p *cs.Printer, served string, field func(*model.Packet) string) {
	p.Linef("var r = new %s(bytes);", g.ReaderType())
	p.Linef("Header header = %s;", cs.Call("Find", "ref r", "sender", g.DispatchContext(served)))
	p.Open("switch (header)")
	defer p.Close()
	for _, packet := range g.Packets {
		for _, h := range packet.Headers {
			p.Linef("case %s:", HeaderName(h))
		}
		_, context := g.requiredContext(g.NeedsContext(packet))
		p.Indented(func() {
			p.Line(cs.Call("DecodeInto", SenderArgument(packet, "sender"), "bytes", field(packet)+" ??= new "+g.Type(packet.Name)+"()", context) + ";")
			p.Linef("return %s;", field(packet))
		})
	}
	p.Line("default:")
	p.Indented(func() { p.Line("throw r.NotFound(header);") })
}
