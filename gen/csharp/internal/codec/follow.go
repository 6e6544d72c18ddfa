package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

const followDoc = "Gives a context the values that a packet sets, whichever side sent it. After an exception the context is as it was."

// SetsContext reports whether any packet of the output does.
func (g *Output) SetsContext() bool {
	return slices.ContainsFunc(g.Packets, func(p *model.Packet) bool { return len(p.Sets) > 0 })
}

// followMethods prints Follow for any packet, and for each that sets something, which spares a struct its box.
func (g *Output) followMethods(p *cs.Printer) {
	if !g.SetsContext() {
		return
	}
	setters := slices.DeleteFunc(slices.Clone(g.Packets), func(p *model.Packet) bool { return len(p.Sets) == 0 })
	p.Gap()
	p.Doc(followDoc)
	p.Open("public static void Follow(%s packet, ref %s context)", g.Interface(), g.Support("Context"))
	refuseNullArgument(p, "packet")
	for _, packet := range setters {
		p.Linef("if (packet is %[1]s) Follow((%[1]s)packet, ref context);", g.Type(packet.Name))
	}
	p.Close()
	for _, packet := range setters {
		m := g.newMethod(g.lowering.Func(lower.Whole(lower.Follow, packet)))
		m.Printer, m.self = p, m.locals.Add("packet", "")
		p.Gap()
		p.Doc(followDoc)
		p.Open("public static void Follow(%s, ref %s context)", g.ValueParameter(packet.Record, m.self), g.Support("Context"))
		if !g.Target.IsStruct(packet.Record) {
			p.Linef("%[1]s = %[1]s ?? new %[2]s();", m.self, g.Type(packet.Name))
		}
		if g.limitsContext() {
			p.Line(g.Served("", "context") + ";")
		}
		p.Unchecked(func() { m.ops(m.Body) })
		p.Close()
	}
}
