package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// value reads into target.
func (m *readMethod) value(target string, t model.Type) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		m.unlessAtEnd(func() { m.scalar(target, t) })
	case *model.Text:
		m.text(target, t)
	case *model.Bytes:
		m.bytes(target, t)
	case *model.List:
		m.list(target, t)
	case *model.Struct:
		m.inner(target, t.Record, m.readerOf(t.Record, readMode{lenient: m.lenient, skims: m.skims}, ""))
	case *model.Nested:
		m.inner(target, t.Packet.Record, m.packetReader(t.Packet, readMode{nested: true, skims: m.skims}))
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	default:
		panic(model.Unhandled{Case: t})
	}
}

// inner reads a record inside this one.
func (m *readMethod) inner(target string, r *model.Record, reader string) {
	m.flush()
	extra := m.extraArguments(r)
	switch {
	case m.skims:
		target, extra = fmt.Sprintf("%s = marks.Keep(new %s())", target, m.Type(r.Name)), extra+", marks"
	case m.Target.hasStructs():
		target = "ref " + target
	default:
		if len(m.indexes) == 0 { // a list has paid for its items
			m.refuseIf("!"+cs.Call("r.Spend", m.objectBytes(r)), "r.Fault", "at")
		}
		target += " = new " + m.Type(r.Name) + "()"
	}
	m.Linef("at = %s(ref r, at, %s%s);", reader, target, extra)
	m.Linef("if (at < 0) return %s.In(%s);", m.hidden("r.Fault"), m.path())
}

// stretch is the bytes of a text or bytes field, which start at `at`.
type stretch struct {
	size    string
	start   string // of the field, with its prefix
	failed  string // a test that they are not there, followed by ||
	advance string // the statement that moves past them, and past their terminator
}

// measure finds a field's bytes. A count is of unit bytes, and a terminator is sought every step bytes.
// With cutShort, the end may come before all that a count promises.
func (m *readMethod) measure(e model.Extent, unit, step int, cutShort bool) stretch {
	size := m.locals.Add(m.field, "Size")
	s := stretch{size, "at", size + " < 0 || ", "at += " + size + ";"}
	switch e.Kind {
	case model.ToEnd:
		m.flush()
		m.Linef("int %s = r.End - at;", size)
		s.failed = ""
		return s
	case model.Terminated:
		m.flush()
		arguments := []any{"at", wordLiteral(e.Terminator), len(e.Terminator), step}
		s.advance = fmt.Sprintf("at += %s + %d;", size, len(e.Terminator))
		seek := cs.Call("r.SizeUntil", arguments...)
		switch {
		case m.skims:
			seek = cs.Call("marks.SizeUntilOnce", append([]any{"ref r"}, arguments...)...)
		case m.forgives():
			seek, s.failed = cs.Call("r.SizeUntilLeniently", arguments...), ""
			s.advance = fmt.Sprintf("at = global::System.Math.Min(at + %s + %d, r.End);", size, len(e.Terminator))
		}
		m.Linef("int %s = %s;", size, seek)
		return s
	case model.Fixed, model.Counted:
		var count string
		count, s.start = m.length(e)
		fit := cs.Call("r.Fit", "at", count, unit)
		switch {
		case cutShort:
			fit, s.failed = cs.Call("r.AtMost", "at", count, unit), ""
		case unit > 1:
			fit = fmt.Sprint(unit, " * ", fit)
		}
		m.Linef("int %s = %s;", size, fit)
		return s
	case model.SelfDescribing:
	}
	panic(model.Unhandled{Case: e.Kind})
}

// consume calls a method of the reader that makes a value of a stretch, and moves on.
func (m *readMethod) consume(s stretch, method, size, target string) {
	switch {
	case !m.skims:
		m.refuseIf(s.failed+"!"+cs.Call("r."+method, "at", size, "out "+target), "r.Fault", s.start)
	case s.failed != "":
		m.refuseIf(s.size+" < 0", "r.Fault", s.start)
	}
	m.Line(s.advance)
}

func (m *readMethod) bytes(target string, t *model.Bytes) {
	s := m.measure(t.Extent, 1, 1, false)
	m.consume(s, "Raw", s.size, target)
}

func (m *readMethod) text(target string, t *model.Text) {
	unit := t.Charset.Unit()
	s := m.measure(t.Extent, plan.CountUnit(t), unit, m.forgives())
	decode, size := charsetName(t.Charset), s.size
	if m.forgives() && t.Charset.HighHalf() == nil {
		decode += "Leniently" // a code page has no ill-formed text
	}
	switch {
	case m.forgives() || t.Extent.Kind == model.Fixed:
		size = cs.Call("r.BeforeNul", "at", size, unit)
	case t.Nul:
		size = cs.Call("r.WithoutNul", "at", size, unit)
	}
	m.consume(s, decode, size, target)
}
