package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// headerMember names a packet in one frame. Only a name with an underscore cannot be a packet's.
func headerMember(h *model.Header) string {
	name := names.Pascal(h.Packet.Name)
	if len(h.Packet.Headers) > 1 || name == "Other" {
		return name + "_" + names.Pascal(h.Frame.Name)
	}
	return name
}

// HeaderName returns the member of the codec's Header enum that stands for a packet in one frame.
func HeaderName(h *model.Header) string { return "Header." + headerMember(h) }

var sides = []model.Direction{model.FromServer, model.FromClient}

func (g *Output) dispatchesOnContext() bool {
	return slices.ContainsFunc(sides, func(side model.Direction) bool {
		root := g.Schema.Dispatch(side)
		return root != nil && root.When != nil
	})
}

// DispatchContext returns the last argument of Find, which is empty unless a packet has a `when`.
func (g *Output) DispatchContext(context string) string {
	if g.dispatchesOnContext() {
		return context
	}
	return ""
}

// dispatchMembers prints what finds a packet from its first bytes, and then reads it.
func (g *Output) dispatchMembers(p *cs.Printer) {
	p.Gap()
	p.Doc("A packet in one of its frames. Other is any that this output does not hold, and -1 stands for a fault.")
	p.Open("internal enum Header")
	p.Line("Other,")
	for _, packet := range g.Packets {
		for _, h := range packet.Headers {
			p.Line(headerMember(h) + ",")
		}
	}
	p.Close()
	parameter, context := g.requiredContext(g.dispatchesOnContext())
	p.Gap()
	p.Open("internal static Header Find(ref %s r, %s sender%s)", g.ReaderType(), g.Support("Sender"), parameter)
	p.Linef("return sender == %s.Server ? %s : %s;", g.Support("Sender"), cs.Call("FindFromServer", "ref r", context), cs.Call("FindFromClient", "ref r", context))
	p.Close()
	for _, side := range sides {
		p.Gap()
		p.Open("private static Header FindFrom%s(ref %s r%s)", names.Pascal(side.String()), g.ReaderType(), parameter)
		wanted := func(h *model.Header) bool { return g.selected[h.Packet] }
		g.printSearch(p, search{cast: "(Header)", found: headerOrOther}, lower.Dispatch(g.Schema.Dispatch(side), wanted))
		p.Close()
	}
	g.readByHeader(p)
}

// headerOrOther is HeaderName, or for nil what stands for the packets that --packets left out.
func headerOrOther(h *model.Header) string {
	if h == nil {
		return "Header.Other"
	}
	return HeaderName(h)
}

func (g *Output) readByHeader(p *cs.Printer) {
	parameter, context := g.requiredContext(len(g.Schema.Context) > 0)
	p.Gap()
	p.Open("internal static %s Read(ref %s r, Header header%s)", g.Interface(), g.ReaderType(), parameter)
	p.Open("switch (header)")
	for _, packet := range g.Packets {
		for _, h := range packet.Headers {
			p.Linef("case %s: return %s;", HeaderName(h), g.take(packet, g.frameLiteral(h), context))
		}
	}
	p.Line("default: throw r.NotFound(header);")
	p.Close()
	p.Close()
}

// opcodeFaultKey stands for BlameOpcode among the codec's members.
type opcodeFaultKey struct{}

// needOpcodeFault has the method printed with which Identify names the opcode of a packet that was not asked for.
func (g *Output) needOpcodeFault() {
	g.need(opcodeFaultKey{}, "BlameOpcode", func(p *cs.Printer, name string) {
		type field struct{ offset, name string }
		var fields []field
		headers := map[field][]*model.Header{}
		for _, packet := range g.Packets {
			for _, h := range packet.Headers {
				if h.Opcode == nil {
					continue
				}
				opcode := field{g.offsetAsFarAsKnown(h.Opcode.At), h.Opcode.Name}
				if headers[opcode] == nil {
					fields = append(fields, opcode)
				}
				headers[opcode] = append(headers[opcode], h)
			}
		}
		p.Gap()
		p.Open("private static int %s(ref %s r, Header header)", name, g.ReaderType())
		p.Open("switch (header)")
		for _, opcode := range fields {
			for _, h := range headers[opcode] {
				p.Linef("case %s:", HeaderName(h))
			}
			p.Indented(func() { p.Linef("return r.Fault.At(%s, %s);", opcode.offset, cs.String(opcode.name)) })
		}
		p.Line("default:")
		p.Indented(func() { p.Line(`return r.Fault.At(0, "");`) })
		p.Close()
		p.Close()
	})
}
