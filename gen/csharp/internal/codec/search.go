package codec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// search says what a method that looks at a header makes of its outcomes.
type search struct {
	cast    string                     // which makes a fault's -1 the method's result
	found   func(*model.Header) string // the result for a header
	unknown func(*model.Header) string // if set, the result for an unknown opcode whose frame is known
}

func (g *Output) printSearch(p *cs.Printer, s search, ops []lower.Op) {
	m := g.newMethod(&lower.Func{})
	m.Printer, m.search = p, &s
	m.dropNeedlessCases(ops)
	p.Unchecked(func() { m.ops(ops) })
}

// dropNeedlessCases removes the cases of a switch whose result is that of an unknown opcode.
func (m *method) dropNeedlessCases(ops []lower.Op) {
	for i, op := range ops {
		branch, ok := op.(*lower.If)
		if !ok {
			continue
		}
		if otherwise := m.leave(ops[i+1:]); otherwise != "" && branch.Subject != nil {
			branch.Cases = slices.DeleteFunc(branch.Cases, func(c lower.Case) bool { return m.leave(c.Body) == otherwise })
		}
		for _, c := range branch.Cases {
			m.dropNeedlessCases(c.Body)
		}
	}
}

func (m *method) missed(op *lower.Missed) string {
	site := lower.Site{Path: op.Field, At: cmp.Or(op.Offset, lower.Expr(lower.Const{Of: lower.Length}))}
	switch op.Why {
	case lower.CutOff:
		return m.fail("r.CutHeader()", site)
	case lower.NoRoom:
		return m.fail(m.bad("the length leaves no room for "+op.Wanted), site)
	case lower.NoneAtAll:
		return m.fail(`r.Unknown("this side sends no packets")`, site)
	case lower.NoneInContext:
		return m.fail(`r.Unknown("this side sends no packets in this context")`, site)
	case lower.Unknown:
	}
	if op.Like != nil && m.search.unknown != nil {
		return "return " + m.search.unknown(op.Like) + ";"
	}
	return m.fail("r.Unknown()", site)
}

func (m *method) stated(op *lower.Stated) {
	site := lower.Site{Path: op.Length.Name, At: op.Offset}
	m.Linef("int size = %s;", cs.Call("r.StatedSize", m.as(op.Bits, lower.Uint64), m.as(op.Uncounted, lower.Int64), m.expr(op.Least)))
	m.failIf("size < 0", "r.Fault", site)
	if op.Limited != nil {
		m.failIf(m.expr(op.Limited), cs.Call("r.RefusedSize", "size", spellRange(op.Length.Count().Int.Allowed)), site)
	}
	m.Line("return size;")
}

// offsetAsFarAsKnown returns where a place is in a header that may be cut off. It is past the end if the input ends before the place.
func (g *Output) offsetAsFarAsKnown(at model.Place) string {
	if at.After == nil {
		return fmt.Sprint(at.Offset)
	}
	start := g.offsetAsFarAsKnown(at.After.At)
	if form := model.ConvertedOf(at.After.Form()); form != nil {
		return cs.Plus(cs.Call(g.endOf(form), "r.Data", start, "r.End"), int64(at.Offset))
	}
	return cs.Plus(cs.Call("r.VarintEnd", start, at.After.Width.Max), int64(at.Offset))
}
