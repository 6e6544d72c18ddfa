package codec

import (
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A quick writer is for records of plain numbers. Its caller has made room, and it gives -1 for a null or a refused value
// without saying why. So it calls nothing, and the JIT keeps it in registers. After a -1 the usual writer does the work again.

// isQuick reports whether some items are stores and nothing else.
func isQuick(items []model.Item) bool {
	quick := true
	model.Walk(items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			quick = quick && isWord(item.Type)
		case *model.Pad:
			quick = quick && item.Size <= longestStoredPad
		case *model.Split:
			quick = quick && !slices.ContainsFunc(item.Parts, func(part *model.Part) bool { return part.Count != nil })
		case *model.Const, *model.Choice, *model.Tail:
		case *model.Count, *model.Sized, *model.Zlib:
			quick = false
		default:
			panic(model.Unhandled{Case: item})
		}
	})
	return quick
}

func isWord(t model.Type) bool {
	_, isFloat := t.(*model.Float)
	_, hasWord := model.FormOf(t).(model.Word)
	return isFloat || hasWord
}

func isQuickItem(t model.Type) bool {
	s, isStruct := t.(*model.Struct)
	return isWord(t) || isStruct && isSmall(s.Record) && isQuick(s.Record.Items)
}

func isQuickPacket(packet *model.Packet) bool {
	h := packet.Headers[0]
	otherThanLength := func(field *model.HeaderField) bool { return field != h.Length && !isQuick([]model.Item{field.Item}) }
	return !isIdentified(packet) && packet.When == nil && h.Trailer == nil && (h.Length == nil || knownLength(h) != nil) &&
		!slices.ContainsFunc(h.Fields, otherThanLength) && isSmall(packet.Record) && isQuick(packet.Items)
}

// printQuick prints a quick writer, whose record may be an empty one for a list of numbers.
func (g *Output) printQuick(p *cs.Printer, name, data string, r *model.Record, body func(*writeMethod)) {
	m := g.newWriteMethod(r)
	m.quick = true
	room := g.Target.outputType()
	p.Open("private static int %s(%s room, int at, %s%s)", name, room, data, m.extraParameters(plan.UsesContext(r)))
	p.Linef("%s b;", room)
	m.Printer = p
	body(m)
	p.Close()
}

// quickList writes a list's items quickly, and prints the usual loop for when that fails.
func (m *writeMethod) quickList(items, length string, item model.Type, usual func()) {
	type key struct {
		record *model.Record
		number string
	}
	r, id, what := &model.Record{}, key{number: m.TypeName(item) + item.String()}, "Numbers"
	if s, isStruct := item.(*model.Struct); isStruct {
		r, id, what = s.Record, key{record: s.Record}, names.Pascal(s.Record.Name)
	}
	writer := m.need(id, "Quick_"+what, func(p *cs.Printer, name string) {
		p.Gap()
		p.Line(noInline)
		m.printQuick(p, name, m.TypeName(item)+"[] items", r, func(m *writeMethod) { m.quickItems(item) })
	})
	end := m.locals.Add(m.field, "End")
	m.do("w.ReserveList", "at", length, model.Sizer{}.Type(item).Max)
	m.Linef("int %s = %s(w.Buffer, at, %s%s);", end, writer, items, m.extraArguments(r))
	m.Open("if (%s >= 0)", end)
	m.Linef("at = %s;", end)
	m.Close()
	m.Open("else")
	usual()
	m.Close()
}

func (m *writeMethod) quickItems(item model.Type) {
	m.refuseIf("items == null", "")
	m.Open("foreach (%s value in items)", m.TypeName(item))
	if isWord(item) {
		m.value("value", item)
	} else {
		m.refuseNull()
		m.items(m.record.Items)
	}
	m.flush()
	m.Close()
	m.Gap()
	m.Line("return at;")
}

func (m *writeMethod) refuseNull() {
	if !m.Target.hasStructs() {
		m.refuseIf("value == null", "")
	}
}

// quickPacket returns the name of the quick writer of a whole packet.
func (g *Output) quickPacket(packet *model.Packet) string {
	type key struct{ *model.Packet }
	return g.need(key{packet}, "Quick_"+names.Pascal(packet.Name), func(p *cs.Printer, name string) {
		p.Gap()
		p.Line(inline)
		g.printQuick(p, name, g.ValueParameter(packet.Record, "value"), packet.Record, func(m *writeMethod) {
			m.refuseNull()
			m.framed(packet.Headers[0], false)
		})
	})
}
