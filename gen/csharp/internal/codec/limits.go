package codec

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// limit is one way for a number to be refused. The fault is a call of a method that the reader and the writer both have.
type limit struct{ broken, fault string }

// limitsOf returns the limits of a number that source holds. An integer is known to lie in the range that possible gives.
func (g *Output) limitsOf(source string, t model.Type, possible func(*model.Int) model.Range) (limits []limit) {
	if t, ok := t.(*model.Float); ok {
		for _, bound := range cs.FloatBounds(source, t) {
			limits = append(limits, limit{bound.Broken, cs.Call("Bad", cs.String("it must be "+bound.Words))})
		}
	}
	integer, ok := t.(*model.Int)
	if !ok {
		return limits
	}
	plain := cs.Convert(cs.ScalarType(integer.Member), g.TypeName(integer), source)
	if broken := cs.Outside(plain, possible(integer), integer.Allowed); broken != "" {
		limits = append(limits, limit{broken, cs.Call("Outside", plain, spellRange(integer.Allowed))})
	}
	if integer.Closed() {
		limits = append(limits, limit{"!" + cs.Call(g.nameTestOf(integer.Enum), source), cs.Call("Unnamed", plain, cs.String(integer.Enum.Name))})
	}
	return limits
}

// nameTestOf returns the name of the method that reports whether a closed enum takes a value.
func (g *Output) nameTestOf(e *model.Enum) string {
	return g.need(e, "IsNamed"+names.Pascal(e.Name), func(p *cs.Printer, name string) { p.NameTest(name, g.Type(e.Name), e) })
}

// checkLimits refuses a number that has been read into source. A skim leaves that to the decoding, so that a stream
// goes on after the packet. The run goes on too, which is faster: if its later fields are cut off, that is what is reported.
func (m *readMethod) checkLimits(source string, t model.Type, offset string) {
	if bool(m.lenient) || m.skims {
		return
	}
	for _, l := range m.limitsOf(source, t, (*model.Int).Natural) {
		m.refuseIf(l.broken, "r."+l.fault, offset)
	}
}

// checkCount refuses a count outside its limits, unless one of the bools says that it is a sentinel. It returns the count, unsigned.
func (m *readMethod) checkCount(c *model.Count, start string, sentinels ...string) string {
	count, limits := m.counts[c], c.Int.Reads(m.lenient || c.Lenient)
	if m.lenient || c.Lenient {
		limits.Min = model.Num{} // it may have been cut off
	}
	if broken := cs.Outside(count, c.Int.Decoded(), limits); broken != "" {
		if len(sentinels) > 0 {
			broken = "!" + strings.Join(sentinels, " && !") + " && (" + broken + ")"
		}
		m.refuseIf(broken, cs.Call("r.BadCount", count, spellRange(limits)), start)
	}
	if c.Int.Offset != 0 {
		return cs.Cast("ulong", count)
	}
	return count
}

// checkLimits refuses a number that is about to be written.
func (m *writeMethod) checkLimits(source string, t model.Type) {
	for _, l := range m.limitsOf(source, t, func(t *model.Int) model.Range { return t.Member.Range() }) {
		m.refuseIf(l.broken, "w."+l.fault)
	}
}

// depthLimits returns the limits of a struct in a tree. A thread's stack may end before maxDepth does.
func depthLimits(r *model.Record) []limit {
	if r.Cycle == nil {
		return nil
	}
	tooDeep := fmt.Sprintf("it is nested more than %d levels deep, which is the schema's maxDepth", r.Cycle.MaxDepth)
	return []limit{
		{fmt.Sprint("depth > ", r.Cycle.MaxDepth), cs.Call("Bad", cs.String(tooDeep))},
		{"!HasStack()", `Bad("it is nested deeper than this thread's stack can hold")`},
	}
}
