package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// fail returns the statement that leaves the method with a fault.
func (m *method) fail(fault string, site lower.Site) string {
	if m.quick {
		return "return -1;"
	}
	if site.Secret != nil {
		fault = cs.Call(fault+".Hiding", cs.String(model.SecretFault(site.Secret)))
	}
	path := m.pathOf(site)
	switch {
	case m.throws():
		return "throw " + cs.Call(fault+".Unapplied", cs.String(m.Record.Name), cs.String(site.Path)) + ";"
	case site.At == nil:
		return "return " + cs.Call(fault+".In", path...) + ";"
	case m.search != nil:
		fault = m.search.cast + fault
	}
	return "return " + cs.Call(fault+".At", append([]any{m.expr(site.At)}, path...)...) + ";"
}

// pathOf returns the path of a site, with [] for each loop around it, and then the indexes of those.
func (m *method) pathOf(site lower.Site) []any {
	var path string
	var indexes []any
	add := func(name string) {
		if path != "" && name != "" {
			path += "."
		}
		path += name
	}
	for _, l := range m.loops {
		add(l.path)
		path, indexes = path+"[]", append(indexes, l.index)
	}
	add(site.Path)
	return append([]any{cs.String(path)}, indexes...)
}

func (m *method) failIf(condition, fault string, site lower.Site) {
	m.Linef("if (%s) %s", condition, m.fail(fault, site))
}

func (m *method) refuse(op *lower.Refuse) {
	if op.When == nil {
		m.Line(m.fail(m.fault(op.Problem), op.Site))
		return
	}
	m.failIf(m.expr(op.When), m.fault(op.Problem), op.Site)
	if _, inTree := op.Problem.(lower.TooDeep); inTree { // a thread's stack may end before maxDepth does
		m.failIf("!HasStack()", m.bad("it is nested deeper than this thread's stack can hold"), op.Site)
	}
}

func (m *method) bad(words string) string { return cs.Call(m.side()+".Bad", cs.String(words)) }

func onlyWhen(when model.Cond) string {
	return cs.String("this packet exists only when " + when.String())
}

// fault returns a call of the reader or the writer that makes the fault for a problem.
func (m *method) fault(problem lower.Problem) string {
	if m.quick {
		return ""
	}
	call := func(name string, args ...any) string { return cs.Call(m.side()+"."+name, args...) }
	unsigned := func(x lower.Expr) string { return m.as(x, lower.Uint64) }
	switch p := problem.(type) {
	case lower.Bad:
		return m.bad(p.Words)
	case lower.Complaint:
		return call("Bad", cs.String(p.Before)+" + "+cs.Grouped(m.expr(p.Value))+" + "+cs.String(p.After))
	case lower.Cut:
		return call("Cut", "at", p.Size)
	case lower.CutBits:
		return call("CutBits", "at", m.expr(p.Bit), cs.String(layoutOf(p.Cells)))
	case lower.TooManyBits:
		return call("OverrunBits", unsigned(p.Count), m.expr(p.Left))
	case lower.MissingItem:
		return call("Cut", "at", 1)
	case lower.TooMany:
		return call("Overrun", "at", unsigned(p.Count))
	case lower.Unterminated:
		return call("Unterminated")
	case lower.Misfit:
		return call("Outside", m.expr(p.Value), spellRange(p.In.Range()))
	case lower.OutOfRange:
		return m.outOfRange(p)
	case lower.BadLength:
		if m.Mode == lower.Encode {
			return call("BadCount", m.as(p.Length, lower.Int64), spellRange(p.Allowed))
		}
		return call("BadCount", m.expr(p.Length), spellRange(p.Allowed))
	case lower.WrongSize:
		return call("NotOfLength", p.Want, m.expr(p.Length))
	case lower.Mismatch:
		if p.IsOpcode {
			return call("OtherOpcode", unsigned(p.Found), cs.Hex(p.Want, 1))
		}
		return call("Mismatch", unsigned(p.Found), cs.Hex(p.Want, 1))
	case lower.WrongChecksum:
		return call("WrongChecksum", unsigned(p.Found), unsigned(p.Want))
	case lower.Misstated:
		return call("BadLength", m.inPacket(model.Place{}).text, plus("at", m.offset+p.Header.TrailerBytes()).text, unsigned(p.Size))
	case lower.NoFrame:
		if p.Unchosen != nil {
			return m.bad(m.unchosenFrame(p.Unchosen))
		}
		return call("NoLayout")
	case lower.NoLayout:
		return call("NoLayout")
	case lower.NotSent:
		return call("Unsent", cs.String(p.Choice))
	case lower.NotThere:
		return call("Unsent", cs.String(m.Has(p.Member)))
	case lower.Absent:
		if m.Mode == lower.Encode {
			return call("Bad", onlyWhen(p.When))
		}
		return call("Unknown", onlyWhen(p.When))
	case lower.TooDeep:
		return m.bad(fmt.Sprintf("it is nested more than %d levels deep, which is the schema's maxDepth", p.MaxDepth))
	case lower.CutItem, lower.Malformed, lower.Lost, lower.Missing: // from passes and options that this target leaves out
	}
	panic(model.Unhandled{Case: problem})
}

func (m *method) outOfRange(p lower.OutOfRange) string {
	bound := func(limit func(*model.Float) *float64) string {
		literal := cs.Float(p.Of.(*model.Float), *limit(p.Of.(*model.Float)))
		return m.bad("it must be " + string(p.Breaks) + " " + literal[:len(literal)-1])
	}
	number := func() string { return m.term(p.Value).cast(cs.ScalarType(p.Value.Type().Scalar)).text }
	switch p.Breaks {
	case lower.Range:
		if t, isFloat := p.Of.(*model.Float); isFloat {
			return cs.Call(m.side()+".Outside", m.expr(p.Value), cs.String(t.SpellLimits()))
		}
		return cs.Call(m.side()+".Outside", number(), spellRange(p.Of.(*model.Int).Allowed))
	case lower.Names:
		return cs.Call(m.side()+".Unnamed", number(), cs.String(p.Value.Type().Enum().Name))
	case lower.AtLeast:
		return bound(func(t *model.Float) *float64 { return t.Min })
	case lower.AtMost:
		return bound(func(t *model.Float) *float64 { return t.Max })
	}
	panic(model.Unhandled{Case: p.Breaks})
}

// nameTestOf returns the name of the method that reports whether a closed enum takes a value.
func (g *Output) nameTestOf(e *model.Enum) string {
	return g.need(e, "IsNamed"+names.Pascal(e.Name), func(p *cs.Printer, name string) { p.NameTest(name, g.enumName(e), e) })
}
