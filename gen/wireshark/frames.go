package wireshark

import (
	"fmt"
	"math"

	"github.com/pktgen/pktgen/internal/model"
)

// dispatch returns each side's first step.
func (d *dissector) dispatch() *luaTable {
	t := table("")
	for _, side := range []model.Direction{model.FromClient, model.FromServer} {
		if root := d.schema.Dispatch(side); root != nil {
			t.set(side.String(), d.step(root))
		}
	}
	return t
}

// step is the number of a node, or minus that of a header.
func (d *dissector) step(node *model.Dispatch) code {
	if node.Header != nil {
		return number(-d.headers.of(node.Header))
	}
	return number(d.nodes.of(node))
}

// frames returns the statements for the dispatch tree and the headers.
func (d *dissector) frames() (lines []string) {
	unknown := map[*model.Header]bool{}
	for i := 0; i < len(d.nodes.all); i++ {
		node := d.nodes.all[i]
		if h := node.Unknown; h != nil && d.headers.numbers[h] == 0 {
			unknown[h] = true
		}
		lines = append(lines, d.assignment(fmt.Sprintf("nodes[%d]", i+1), d.node(node)))
	}
	for i, h := range d.headers.all {
		t := block("").set("least", number(h.Width.Min)).set("trailer_size", number(h.TrailerBytes()))
		if h.Length != nil {
			t.set("length", d.length(h.Length).set("limits", withIntLimits(table(""), h.Length.Count().Int)))
		}
		if !unknown[h] {
			d.header(t, h)
		}
		lines = append(lines, d.assignment(fmt.Sprintf("headers[%d]", i+1), t))
	}
	return lines
}

func (d *dissector) node(node *model.Dispatch) *luaTable {
	t := block("")
	if node.Default != nil {
		t.set("default", d.step(node.Default))
	}
	if node.When != nil {
		return d.when(t, node.When).set("yes", d.step(node.Then))
	}
	t.set("name", quote(node.Field)).set("at", d.place(node.At)).set("form", d.bare(node.Form)).set("least", number(node.Form.Size().Min)).flag("may_end", node.MayEnd)
	if node.Masked() {
		t.set("mask", num(model.Uint(node.Mask)))
	}
	if node.Length != nil {
		t.set("length", d.length(node.Length))
	}
	if node.Unknown != nil {
		t.set("unknown", number(d.headers.of(node.Unknown)))
	}
	cases := block("")
	for _, c := range node.Cases {
		cases.add(code(numKey(model.Uint(c.Value))) + " = " + d.step(c.Next))
	}
	return t.set("cases", cases)
}

func (d *dissector) place(p model.Place) fmt.Stringer {
	if p.After == nil {
		return number(p.Offset)
	}
	return table("").set("name", quote(p.After.Name)).set("at", d.place(p.After.At)).set("form", d.bare(p.After.Form())).set("plus", number(p.Offset))
}

func (d *dissector) length(f *model.HeaderField) *luaTable {
	t := table("").set("name", quote(f.Name)).set("at", d.place(f.At)).set("form", d.bare(f.Form())).
		set("from", d.place(f.Covers.From)).set("plus", num(model.Signed(int64(f.Covers.After)-f.Count().Int.Offset)))
	if f.Part != nil {
		t.set("runs", runs(f.Part.Masks...))
	}
	return t
}

func (d *dissector) header(t *luaTable, h *model.Header) {
	p := h.Packet
	t.set("packet", number(d.records.of(p.Record))).flag("fills_input", h.FillsInput)
	if p.Frame != nil {
		frame := table("field").set("name", d.name(p.Frame.Name)).set("type", d.scalarType(p.Frame.Type))
		t.set("frame", frame.set("value", number(int(h.FrameValue().Int64()))))
	}
	if h.Length == nil && !h.FillsInput {
		d.fixedSizes(t, h)
	}
	if len(h.Trailer) > 0 {
		t.set("trailer", d.trailer(h))
	}
	for _, f := range h.Fields {
		t.add(d.item(f.Item))
	}
}

func (d *dissector) fixedSizes(t *luaTable, h *model.Header) {
	cases, fixed := h.FixedSizes(d.schema.DefaultContext())
	if !fixed {
		return
	}
	sizes := table("")
	for _, c := range cases {
		sizes.add(d.when(table("").set("size", number(c.Bytes)), c.When))
	}
	t.set("sizes", sizes)
}

func (d *dissector) trailer(h *model.Header) *luaTable {
	t := table("")
	for _, f := range h.Trailer {
		if f.Const != nil {
			t.add(d.constant(f.Const))
			continue
		}
		d.parts["checksums"] = true
		sum := f.Checksum
		shown := d.withForm(table("int").set("bits", number(sum.Form.Scalar.Bits)).flag("hex", true), sum.Form)
		field := table("checksum").set("name", d.name(f.Name)).set("type", shown).set("from", d.place(sum.From)).set("salt", quoteBytes(h.Packet.Salt))
		t.add(algorithm(field, sum.Algorithm).doc(f.Doc))
	}
	return t
}

func finishName(f model.Finish) string {
	switch f {
	case model.AsIs:
		return "as is"
	case model.Negated:
		return "negated"
	case model.Inverted:
		return "inverted"
	}
	panic(model.Unhandled{Case: f})
}

func algorithm(t *luaTable, a model.Algorithm) *luaTable {
	switch a := a.(type) {
	case model.Sum:
		return t.set("compute", code("byte_sum")).set("width", number(a.Width)).set("finish", quote(finishName(a.Finish)))
	case model.Xor8:
		return t.set("compute", code("xor8"))
	case model.CRC:
		unused := 64 - a.Width
		return t.set("compute", code("crc")).set("poly", pair(a.Poly<<unused)).set("init", pair(a.Init<<unused)).
			set("xor_out", pair(a.XorOut)).flag("reflect", a.Reflect).set("runs", runs(uint64(math.MaxUint64)<<unused))
	default:
		panic(model.Unhandled{Case: a})
	}
}
