package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// readMode is one of the ways to read a record. Each that is needed has a method of its own.
type readMode struct {
	lenient model.Leniency
	nested  bool // a packet inside another
	skims   bool // it only looks for the end, in input that may be incomplete; see skim.go
}

func (mode readMode) methodName(r *model.Record) string {
	name := "Read" + names.Pascal(r.Name)
	if mode.skims {
		name = "Skim" + names.Pascal(r.Name)
	}
	if mode.nested {
		name += "_Nested"
	}
	if mode.lenient {
		name += "_Lenient"
	}
	return name
}

// readMethod prints the method that reads a record from `r`.
type readMethod struct {
	method
	readMode
	counts map[*model.Count]string // the local that holds each
	layout []string                // the run's fields, as the reader's Explain takes them
}

// readerOf returns the name of the method that reads a record's items.
func (g *Output) readerOf(r *model.Record, mode readMode, suffix string) string {
	type key struct {
		*model.Record
		readMode
	}
	return g.need(key{r, mode}, mode.methodName(r)+suffix, func(p *cs.Printer, name string) {
		m := g.newReadMethod(r, mode)
		m.printAs(p, name, plan.UsesContext(r), func() {
			for _, l := range depthLimits(r) {
				m.refuseIf(l.broken, "r."+l.fault, "at")
			}
			m.items(r.Items)
			m.Linef("return %s;", m.emitRun())
		})
	})
}

func (g *Output) newReadMethod(r *model.Record, mode readMode) *readMethod {
	return &readMethod{method: g.newMethod(r), readMode: mode, counts: map[*model.Count]string{}}
}

func (m *readMethod) printAs(p *cs.Printer, name string, needsContext bool, body func()) {
	parameters := m.byReference(m.Type(m.record.Name)) + " value" + m.extraParameters(needsContext)
	if m.skims {
		parameters += ", Marks marks"
	}
	m.print(p, fmt.Sprintf("private static int %s(ref %s r, int at, %s)", name, m.ReaderType(), parameters), m.Target.inputType(), body)
}

// statement prints a line or, inside a run, leaves it for after the run's size check.
func (m *readMethod) statement(format string, args ...any) {
	if m.run.size > 0 {
		m.run.lines = append(m.run.lines, fmt.Sprintf(format, args...))
	} else {
		m.Linef(format, args...)
	}
}

func (m *readMethod) refuseIf(condition, fault, offset string) {
	m.statement("if (%s) return %s.At(%s, %s);", condition, m.hidden(fault), offset, m.path())
}

// take adds a field to the run, and returns its index in `b`.
func (m *readMethod) take(size int) string {
	m.layout = append(m.layout, fmt.Sprintf("%s:%d", m.field, size))
	m.run.size += size
	return m.inRun(m.run.size - size)
}

// emitRun prints the run, and returns the position after it.
func (m *readMethod) emitRun() (end string) {
	end = m.here()
	pending, layout := m.run, strings.Join(m.layout, " ")
	m.run, m.layout = run{}, nil
	if pending.size == 0 {
		return end
	}
	tests := []string{fmt.Sprintf("r.End - at < %d", pending.size)}
	for _, constant := range pending.constants {
		for _, word := range constant.words() {
			found, _ := getWord(wordOf(word.bytes), "r.Data", cs.Plus("at", int64(word.offset)))
			tests = append(tests, found+" != "+wordLiteral(word.bytes))
		}
	}
	if len(m.indexes) > 0 { // one number of a list
		m.refuseIf(tests[0], cs.Call("r.Cut", "at", pending.size), "at")
	} else {
		m.Linef("if (%s) return r.Explain(at, %s);", strings.Join(tests, " || "), cs.String(layout))
	}
	if len(pending.lines) > 0 {
		m.usesRun = true
		if m.Target.hasSpans() {
			m.Linef("b = r.Run(at, %d);", pending.size)
		} else {
			m.Line("b = r.Data;")
		}
	}
	for _, line := range pending.lines {
		m.Line(line)
	}
	return end
}

// flush ends the run. It comes before all that is not of fixed size, and after a field whose value may not fit its member.
func (m *readMethod) flush() {
	if size := m.run.size; size > 0 {
		m.emitRun()
		m.Linef("at += %d;", size)
	}
}

// forgives reports whether the end may cut a field off. It may not where more input can come.
func (m *readMethod) forgives() bool { return bool(m.lenient) && !m.skims }

// unlessAtEnd prints the reading of something that a lenient reader can do without.
func (m *readMethod) unlessAtEnd(read func()) {
	if !m.forgives() {
		read()
		return
	}
	m.flush()
	m.Open("if (at < r.End)")
	read()
	m.flush()
	m.Close()
	m.Gap()
}

// items reads a block's items. The last run is still open afterwards.
func (m *readMethod) items(items []model.Item) {
	for _, item := range items {
		m.item(item)
	}
}

func (m *readMethod) item(item model.Item) {
	outer := m.lenient
	defer func() { m.lenient = outer }()
	m.lenient = outer || model.Leniency(model.IsLenient(item))
	switch item := item.(type) {
	case *model.Field:
		m.about(item.Name)
		m.inMember(item.Member, item.Type, func() { m.value(m.member(item.Member), item.Type) })
	case *model.Const:
		m.about(item.Name)
		m.unlessAtEnd(func() { m.constant(item, false) })
	case *model.Pad:
		m.about(item.Name)
		m.unlessAtEnd(func() { m.take(item.Size) })
	case *model.Count:
		m.about(item.Name)
		m.readCount(item)
	case *model.Split:
		m.split(item, nil)
	case *model.Choice:
		m.flush()
		m.about(item.Name)
		isEmpty := func(arm *model.Arm) bool { return len(arm.Items) == 0 }
		m.choose(item, fmt.Sprintf("return r.NoLayout().At(at, %s);", m.path()), isEmpty, func(arm *model.Arm) {
			m.items(arm.Items)
			m.flush()
		})
	case *model.Sized:
		m.sized(item)
	case *model.Zlib:
		m.zlib(item)
	case *model.Tail:
		m.tail(item)
	default:
		panic(model.Unhandled{Case: item})
	}
}
