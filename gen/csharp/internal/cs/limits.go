package cs

import (
	"fmt"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// Outside returns the test that a number, known to lie in one range, is not in another. It is empty if that cannot be.
func Outside(number string, known, allowed model.Range) string {
	if allowed.Min.Cmp(known.Max) > 0 || allowed.Max.Cmp(known.Min) < 0 {
		return "true"
	}
	var tests []string
	if allowed.Min.Cmp(known.Min) > 0 {
		tests = append(tests, number+" < "+allowed.Min.String())
	}
	if allowed.Max.Cmp(known.Max) < 0 {
		tests = append(tests, number+" > "+allowed.Max.String())
	}
	return strings.Join(tests, " || ")
}

// Bound is a float's min or max: the test that it is broken, which NaN does too, and words such as "at least 0".
type Bound struct{ Broken, Words string }

// FloatBounds returns the bounds of the float that source holds.
func FloatBounds(source string, t *model.Float) (bounds []Bound) {
	add := func(operator, words string, bound *float64) {
		if bound != nil {
			literal := Float(t, *bound)
			bounds = append(bounds, Bound{fmt.Sprintf("!(%s %s %s)", source, operator, literal), words + " " + literal[:len(literal)-1]})
		}
	}
	add(">=", "at least", t.Min)
	add("<=", "at most", t.Max)
	return bounds
}

// NameTest writes a method that reports whether a closed enum, or closed flags, take a value.
func (p *Printer) NameTest(method, typeName string, e *model.Enum) {
	p.Gap()
	p.Open("private static bool %s(%s value)", method, typeName)
	defer p.Close()
	if e.Flags {
		p.Linef("return ((ulong)value & ~%sUL) == 0;", Hex(e.NamedBits(), 1))
		return
	}
	p.Open("switch (value)")
	for _, m := range e.Members {
		p.Linef("case %s:", EnumValue(typeName, e, m.Value))
	}
	if len(e.Members) > 0 {
		p.Indented(func() { p.Line("return true;") })
	}
	p.Line("default:")
	p.Indented(func() { p.Line("return false;") })
	p.Close()
}
