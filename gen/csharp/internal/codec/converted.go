package codec

import (
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A converted number of a header is read in place by a method of its own. Anywhere else it is just operations.

// peekOf names the method that returns the width of a converted number: 0 if it is cut off, and -1 if it is a bad value.
func (g *Output) peekOf(form *model.Converted) string {
	return g.need(form, "Peek_"+names.Pascal(form.Name), func(p *cs.Printer, name string) {
		m := g.newMethod(lower.Peek(form))
		m.Printer, m.peeks = p, true
		m.locals["data"], m.locals["end"] = true, true
		p.Gap()
		p.Open("private static int %s(%s data, int at, int end, out ulong value)", name, g.Target.inputType())
		p.Unchecked(func() { m.ops(m.Body) })
		p.Close()
	})
}

// endOf names the method that returns where a converted number ends, or the place after its start if it cannot be read.
func (g *Output) endOf(form *model.Converted) string {
	type key struct{ *model.Converted }
	return g.need(key{form}, "End_"+names.Pascal(form.Name), func(p *cs.Printer, name string) {
		p.Gap()
		p.Open("private static int %s(%s data, int at, int end)", name, g.Target.inputType())
		p.Line("ulong value;")
		p.Linef("return at + global::System.Math.Max(1, %s(data, at, end, out value));", g.peekOf(form))
		p.Close()
	})
}

func (m *method) peek(op *lower.PeekNumber) {
	offset, site := m.expr(op.Offset), lower.Site{Path: op.Field, At: op.Offset}
	if op.Converted == nil {
		m.vars[op.End] = m.varint(op.Value, offset, op.Bits, site)
		return
	}
	value, size := m.name(op.Value), m.name(op.Size)
	m.Linef("ulong %s;", value)
	m.Linef("int %s = %s;", size, cs.Call(m.peekOf(op.Converted), "r.Data", offset, "r.End", "out "+value))
	m.failIf(size+" == 0", "r.CutHeader()", site)
	m.failIf(size+" < 0", m.bad("these bytes are no "+op.Converted.Name), site)
	m.Linef("int %s = %s + %s;", m.name(op.End), offset, size)
}
