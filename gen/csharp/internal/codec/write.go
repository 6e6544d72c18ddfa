package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// writeMethod prints the method that checks a record and writes it to `w`. Checks are printed at
// once, and so come before the stores of their run.
type writeMethod struct {
	method
	slots     map[*model.Count]slot
	positions []string // the locals in scope that hold a position, in wire order
	quick     bool     // see quick.go
}

func (g *Output) newWriteMethod(r *model.Record) *writeMethod {
	return &writeMethod{method: g.newMethod(r), slots: map[*model.Count]slot{}}
}

// writerOf returns the name of the method that writes a record's items.
func (g *Output) writerOf(r *model.Record, suffix string) string {
	type key struct{ *model.Record }
	return g.need(key{r}, "Write"+names.Pascal(r.Name)+suffix, func(p *cs.Printer, name string) {
		m := g.newWriteMethod(r)
		m.printAs(p, "private", name, plan.UsesContext(r), func() {
			for _, l := range depthLimits(r) {
				m.refuseIf(l.broken, "w."+l.fault)
			}
			m.items(r.Items)
			m.Linef("return %s;", m.emitRun())
		})
	})
}

func (m *writeMethod) printAs(p *cs.Printer, access, name string, needsContext bool, body func()) {
	parameters := m.ValueParameter(m.record, "value") + m.extraParameters(needsContext)
	m.print(p, fmt.Sprintf("%s static int %s(ref %s w, int at, %s)", access, name, m.writerType(), parameters), m.Target.outputType(), func() {
		if !m.Target.hasStructs() && len(m.record.Members) > 0 {
			m.Linef("value = value ?? new %s();", m.Type(m.record.Name))
		}
		body()
	})
}

func (m *writeMethod) refuseIf(condition, fault string) {
	if condition != "" {
		m.Linef("if (%s) %s", condition, m.refusal(fault))
	}
}

func (m *writeMethod) refusal(fault string) string {
	if m.quick {
		return "return -1;"
	}
	return fmt.Sprintf("return %s.In(%s);", m.hidden(fault), m.path())
}

func (m *writeMethod) require(otherwise, problem string) {
	m.refuseIf(otherwise, cs.Call("w.Bad", cs.String(problem)))
}

// put adds a word to the run. The bits are of its wordType.
func (m *writeMethod) put(w model.Word, bits string) {
	m.run.lines = append(m.run.lines, putWord(w, "b", m.inRun(m.run.size), bits))
	m.run.size += w.Bytes()
}

// emitRun prints the run, and returns the position after it.
func (m *writeMethod) emitRun() (end string) {
	end = m.here()
	pending := m.run
	m.run = run{}
	if pending.size == 0 {
		return end
	}
	m.usesRun = true
	switch {
	case !m.quick:
		m.Linef("b = w.Run(at, %d);", pending.size)
	case m.Target.hasSpans():
		m.Linef("b = room.Slice(at, %d);", pending.size)
	default:
		m.Line("b = room;")
	}
	for _, constant := range pending.constants {
		for _, word := range m.storesOf(constant, pending.size) {
			m.Line(putWord(wordOf(word.bytes), "b", m.inRun(word.offset), wordLiteral(word.bytes)))
		}
	}
	for _, line := range pending.lines {
		m.Line(line)
	}
	return end
}

// storesOf cuts a constant into words. In a span one wide store is cheaper than two narrow ones,
// so the last word may run over bytes of the run that are stored after it.
func (m *writeMethod) storesOf(c constant, runSize int) []constant {
	spare := map[int]int{3: 1, 5: 3, 6: 2, 7: 1}[len(c.bytes)%8]
	if m.Target.hasSpans() && c.offset+len(c.bytes)+spare <= runSize {
		c.bytes = append(c.bytes, make([]byte, spare)...)
	}
	return c.words()
}

// flush ends the run. It comes before all that is not of fixed size.
func (m *writeMethod) flush() {
	if size := m.run.size; size > 0 {
		m.emitRun()
		m.Linef("at += %d;", size)
	}
}

// scope prints the contents of a C# block.
func (m *writeMethod) scope(body func()) {
	outer := len(m.positions)
	body()
	m.flush()
	m.positions = m.positions[:outer]
}

// position declares a local that holds the position of the next field.
func (m *writeMethod) position(field, role string) string {
	local := m.locals.Add(field, role)
	m.Linef("int %s = %s;", local, m.here())
	m.positions = append(m.positions, local)
	return local
}

func (m *writeMethod) items(items []model.Item) {
	for _, item := range items {
		m.item(item)
	}
}

func (m *writeMethod) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		m.about(item.Name)
		outer := len(m.positions)
		m.inMember(item.Member, item.Type, func() { m.value(m.member(item.Member), item.Type) })
		m.positions = m.positions[:outer] // nothing reads a finished field's, so they need not move
	case *model.Const:
		m.run.addConstant(item.Bytes)
	case *model.Pad:
		m.pad(item.Size)
	case *model.Count:
		m.reserve(item, item.Name)
	case *model.Split:
		m.split(item)
	case *model.Choice:
		m.choice(item)
	case *model.Sized:
		m.block(item.Name, item.Count, item.Count.Int, item.Items)
		m.Gap()
	case *model.Zlib:
		m.zlib(item)
	case *model.Tail:
		m.tail(item)
	default:
		panic(model.Unhandled{Case: item})
	}
}

// longestStoredPad is where clearing becomes quicker than storing zeros, and shorter to read.
const longestStoredPad = 32

func (m *writeMethod) pad(size int) {
	if size <= longestStoredPad {
		m.run.addConstant(make([]byte, size))
		return
	}
	m.flush()
	m.Linef("at = w.Zeros(at, %d);", size)
}
