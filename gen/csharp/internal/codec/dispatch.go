package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// otherHeader stands for the packets that --packets left out.
const otherHeader = "Header.Other"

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
		tree := dispatchTree{headerMethod: g.newHeaderMethod(p, "(Header)"), outcome: g.headerOutcome}
		tree.root(side)
		p.Close()
	}
	g.readByHeader(p)
}

// headerOutcome returns the one header that a node stands for, or nothing if it must look at more bytes.
func (g *Output) headerOutcome(node *model.Dispatch) string {
	switch {
	case !g.leadsToSelection(node):
		return otherHeader
	case node.Header != nil:
		return HeaderName(node.Header)
	}
	return ""
}

func (g *Output) leadsToSelection(node *model.Dispatch) bool {
	if node == nil {
		return false
	}
	if node.Header != nil {
		return g.selected[node.Header.Packet]
	}
	return g.leadsToSelection(node.Then) || g.leadsToSelection(node.Default) ||
		slices.ContainsFunc(node.Cases, func(c model.DispatchCase) bool { return g.leadsToSelection(c.Next) })
}

// dispatchTree prints a model.Dispatch as statements that end in a return.
type dispatchTree struct {
	*headerMethod
	outcome func(*model.Dispatch) string // the result of a node, or nothing if it must look at more bytes
	unknown func(*model.Header) string   // if set, the result for an unknown opcode whose frame is known
}

func (t dispatchTree) root(side model.Direction) {
	if root := t.Schema.Dispatch(side); root != nil {
		t.node(root)
	} else {
		t.Line(t.refusal(`r.Unknown("this side sends no packets")`, "0", ""))
	}
}

func (t dispatchTree) node(node *model.Dispatch) {
	if result := t.outcome(node); result != "" {
		t.Linef("return %s;", result)
		return
	}
	if node.When != nil {
		t.block(t.ContextCondition(node.When), func() { t.node(node.Then) })
	} else {
		t.withinLength(node)
	}
	t.Gap()
	switch {
	case node.Default != nil:
		t.node(node.Default)
	case node.When != nil:
		t.Line(t.refusal(`r.Unknown("this side sends no packets in this context")`, "0", ""))
	case t.ofUnknown(node) != "":
		t.Linef("return %s;", t.ofUnknown(node))
	default:
		t.Line(t.refusal("r.Unknown()", t.offset(node.At, 0), node.Field))
	}
}

// ofUnknown returns the result for a number that is none of a node's cases, or nothing if that is refused or looked into further.
func (t dispatchTree) ofUnknown(node *model.Dispatch) string {
	if node.Default != nil || node.Unknown == nil || t.unknown == nil {
		return ""
	}
	return t.unknown(node.Unknown)
}

func (t dispatchTree) block(condition string, body func()) {
	t.Open("if (%s)", condition)
	t.scope(body)
	t.Close()
}

// withinLength prints a node's switch, for a packet whose length leaves room for the node's number.
func (t dispatchTree) withinLength(node *model.Dispatch) {
	if node.Length == nil {
		t.withinInput(node)
		return
	}
	bits, uncounted := t.length(node.Length)
	hasRoom := cs.Call("Reaches", bits, uncounted, t.offset(node.At, int64(node.Form.Size().Min)))
	if node.Default != nil {
		t.block(hasRoom, func() { t.withinInput(node) })
		return
	}
	noRoom := cs.Call("r.Bad", cs.String("the length leaves no room for "+node.Field))
	t.Linef("if (!%s) %s", hasRoom, t.refusal(noRoom, t.offset(node.Length.At, 0), node.Length.Name))
	t.withinInput(node)
}

func (t dispatchTree) withinInput(node *model.Dispatch) {
	if node.MayEnd {
		t.block("r.End >= "+offsetAsFarAsKnown(node.At.Plus(node.Form.Size().Min)), func() { t.cases(node) })
	} else {
		t.cases(node)
	}
}

func (t dispatchTree) cases(node *model.Dispatch) {
	selector, size := t.number(node.Field, node.At, node.Form), node.Form.Size().Min
	cases := node.Cases
	if otherwise := t.ofUnknown(node); otherwise != "" {
		cases = slices.DeleteFunc(slices.Clone(cases), func(c model.DispatchCase) bool { return t.outcome(c.Next) == otherwise })
	}
	if len(cases) == 0 {
		return
	}
	if node.Masked() {
		selector += " & " + cs.Hex(node.Mask, size)
	}
	t.Open("switch (%s)", selector)
	for _, c := range cases {
		if result := t.outcome(c.Next); result != "" {
			t.Linef("case %s: return %s;", cs.Hex(c.Value, size), result)
			continue
		}
		t.Linef("case %s:", cs.Hex(c.Value, size))
		t.Indented(func() { t.scope(func() { t.node(c.Next) }) })
	}
	t.Close()
}

func (g *Output) readByHeader(p *cs.Printer) {
	parameter, context := g.requiredContext(len(g.Schema.Context) > 0)
	p.Gap()
	p.Open("internal static %s Read(ref %s r, Header header%s)", g.Interface(), g.ReaderType(), parameter)
	p.Open("switch (header)")
	for _, packet := range g.Packets {
		for i, h := range packet.Headers {
			p.Linef("case %s: return %s;", HeaderName(h), g.take(packet, g.frameLiteral(packet, i), context))
		}
	}
	p.Line("default: throw r.NotFound(header);")
	p.Close()
	p.Close()
}

// frameLiteral writes the frame member for one of a packet's headers. It is empty if there is only one.
func (g *Output) frameLiteral(packet *model.Packet, index int) string {
	if packet.Frame == nil {
		return ""
	}
	return g.Literal(&model.Literal{Value: model.Uint(uint64(index)), Enum: packet.Frame.Type.(*model.Int).Enum})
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
				opcode := field{offsetAsFarAsKnown(h.Opcode.At), h.Opcode.Name}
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
