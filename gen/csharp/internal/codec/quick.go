package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A quick writer is for records of plain numbers. Its caller has made room, and it gives -1 for a null or a refused value
// without saying why. So it calls nothing, and the JIT keeps it in registers. After a -1 the usual writer does the work again.

// isQuick reports whether some operations are checks, and stores of what is known at once.
func isQuick(ops []lower.Op) bool {
	quick := true
	lower.Walk(ops, func(op lower.Op) {
		run, isRun := op.(*lower.Run)
		_, isCheck := op.(*lower.Refuse)
		_, isBranch := op.(*lower.If)
		quick = quick && (isCheck || isBranch || isRun && !slices.ContainsFunc(run.Cells, func(cell lower.Cell) bool { return cell.Slot != nil || isLongPad(cell) }))
	})
	return quick
}

// quickFunc returns the function for a key, if it can be a quick writer, and otherwise nil.
func (g *Output) quickFunc(key lower.Key) *lower.Func {
	if !isSmall(key) {
		return nil
	}
	if f := g.lowering.Func(key); isQuick(f.Body) {
		return f
	}
	return nil
}

func (g *Output) printQuick(p *cs.Printer, name, data string, f *lower.Func, body func(*method)) {
	m := g.newMethod(f)
	m.Printer, m.quick = p, true
	room := g.Target.outputType()
	p.Open("private static int %s(%s room, int at, %s%s)", name, room, data, m.parameters(lower.UsesContext(f.Record)))
	p.Linef("%s b;", room)
	p.Unchecked(func() {
		body(m)
		m.Linef("return %s;", m.here())
	})
	p.Close()
}

// quickly writes a list's items quickly if they allow it, and prints the usual loop for when that fails.
func (m *method) quickly(loop *lower.Each, usual func()) {
	type key struct {
		record *model.Record
		list   string
	}
	t := loop.Of.Item
	id, what, arguments := key{list: m.TypeName(loop.Of) + t.String()}, "Numbers", ""
	var item *lower.Func
	if call, ok := loop.Body[0].(*lower.Call); ok && len(loop.Body) == 1 && call.Packet == nil {
		item, id, what, arguments = m.quickFunc(call.Key), key{call.Record, m.TypeName(loop.Of)}, names.Pascal(call.Record.Name), m.arguments(call)
	} else if loop.Start == nil && isQuick(loop.Body) {
		item = &lower.Func{Key: lower.Key{Mode: lower.Encode, Record: &model.Record{}}, Body: loop.Body}
	}
	if item == nil {
		usual()
		return
	}
	writer := m.need(id, "Quick_"+what, func(p *cs.Printer, name string) {
		p.Gap()
		p.Line(noInline)
		m.printQuick(p, name, m.TypeName(loop.Of)+" items", item, func(m *method) {
			m.Line("if (items == null) return -1;")
			m.Open("foreach (%s value in items)", m.TypeName(t))
			if id.record != nil {
				m.refuseNull()
			}
			m.items[lower.Item{List: loop.List, Index: loop.Index}] = "value"
			m.block(m.Body)
			m.Close()
			m.Gap()
		})
	})
	end := m.locals.Add(loop.Path, "End")
	m.do("w.ReserveList", "at", m.expr(loop.Count), model.Sizer{}.Type(t).Max)
	m.Linef("int %s = %s(w.Buffer, at, %s%s);", end, writer, m.expr(loop.List), arguments)
	m.orElse(end, "at", usual)
}

// orElse moves a position to the end that a quick method has returned, or else does the work again.
func (m *method) orElse(end, position string, usual func()) {
	m.Open("if (%s >= 0)", end)
	m.Linef("%s = %s;", position, end)
	m.Close()
	m.Open("else")
	usual()
	m.Close()
}

func (m *method) refuseNull() {
	if !m.Target.IsStruct(m.Record) {
		m.Line("if (value == null) return -1;")
	}
}

// quickPacket returns the name of the quick writer of a whole packet, or nothing if it has none.
func (g *Output) quickPacket(packet *model.Packet) string {
	type key struct{ *model.Packet }
	f := g.quickFunc(lower.Whole(lower.Encode, packet))
	if f == nil || isIdentified(packet) || packet.MaxSize > 0 && largest(packet) >= packet.MaxSize {
		return ""
	}
	return g.need(key{packet}, "Quick_"+names.Pascal(packet.Name), func(p *cs.Printer, name string) {
		p.Gap()
		p.Line(inline)
		g.printQuick(p, name, g.ValueParameter(packet.Record, "value"), f, func(m *method) {
			m.refuseNull()
			m.ops(m.Body)
		})
	})
}
