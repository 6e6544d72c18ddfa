package golang

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// pastLimits returns the condition that a value of t is outside its limits, and words for what it must be.
// The condition is nil if that cannot be. An integer is known to lie in the range that possible gives.
func pastLimits(t model.Type, value expr, possible func(*model.Int) model.Range) (condition *jen.Statement, mustBe string) {
	var tests []jen.Code
	var words []string
	if t, ok := t.(*model.Int); ok {
		if test := outside(value, possible(t), t.Allowed); test != nil {
			tests, words = append(tests, test), append(words, t.Allowed.String())
		}
		if t.Closed() {
			tests, words = append(tests, jen.Op("!").Add(value()).Dot("isNamed").Call()), append(words, "named in "+t.Enum.Name)
		}
	}
	if t, ok := t.(*model.Float); ok && model.Limited(t) {
		tests, words = floatTests(t, value), []string{floatLimits(t)}
	}
	if len(tests) == 0 {
		return nil, ""
	}
	return joined("||", tests), strings.Join(words, ", and ")
}

// anyInCode is what an encoder may be given.
func anyInCode(t *model.Int) model.Range { return t.Member.Range() }

func floatTests(t *model.Float, value expr) []jen.Code {
	tests := []jen.Code{jen.Qual("math", "IsNaN").Call(typed{code: value, typeName: fmt.Sprint("float", t.Bits)}.as("float64"))}
	if t.Min != nil {
		tests = append(tests, value().Op("<").Id(spellFloat(*t.Min, t.Bits)))
	}
	if t.Max != nil {
		tests = append(tests, value().Op(">").Id(spellFloat(*t.Max, t.Bits)))
	}
	return tests
}

// floatLimits spells the limits of a float that has some.
func floatLimits(t *model.Float) string {
	switch {
	case t.Min == nil:
		return "at most " + spellFloat(*t.Max, t.Bits)
	case t.Max == nil:
		return "at least " + spellFloat(*t.Min, t.Bits)
	}
	return spellFloat(*t.Min, t.Bits) + " to " + spellFloat(*t.Max, t.Bits)
}

// outside returns the condition that a value, known to be possible, is not allowed, or nil if it always is.
func outside(value expr, possible, allowed model.Range) *jen.Statement {
	var tests []jen.Code
	if allowed.Min == allowed.Max && possible != allowed && possible.Has(allowed.Min) {
		return value().Op("!=").Add(number(allowed.Min, false))
	}
	if possible.Min.Cmp(allowed.Min) < 0 {
		tests = append(tests, value().Op("<").Add(number(allowed.Min, false)))
	}
	if possible.Max.Cmp(allowed.Max) > 0 {
		tests = append(tests, value().Op(">").Add(number(allowed.Max, false)))
	}
	if len(tests) == 0 {
		return nil
	}
	return joined("||", tests)
}

// countPast returns the condition that a count which has been read is outside some limits, or nil if it cannot be.
func countPast(c *model.Count, count typed, limits model.Range) *jen.Statement {
	return outside(count.code, c.Int.Decoded(), limits)
}

// checkLimits refuses a number that has been read into value, unless the reading is lenient.
func (r *reader) checkLimits(t model.Type, value, place expr, path string) {
	if past, mustBe := pastLimits(t, value, (*model.Int).Natural); past != nil && !r.lenient {
		r.failIf(past, apply("outOfRange", jen.Lit(path), value(), jen.Lit(mustBe)).Dot("readAt").Call(place()))
	}
}

// checkCount refuses a count that is outside its limits, unless it is a sentinel, which it then replaces by zero.
func (r *reader) checkCount(c *model.Count, sentinels []model.Sentinel, place expr, path string) {
	count, limits := r.counts[c], c.Int.Reads(c.Lenient || model.Leniency(r.lenient))
	r.unlessSentinel(sentinels, count, func() {
		if past := countPast(c, count, limits); past != nil {
			r.failIf(past, apply("wrongLength", jen.Lit(path), count.code(), jen.Lit(limits.String())).Dot("readAt").Call(place()))
		}
	})
}

// checkNumber refuses a number that is about to be written.
func (w *writer) checkNumber(t model.Type, value expr, path string) {
	if past, mustBe := pastLimits(t, value, anyInCode); past != nil {
		w.failIf(past, apply("outOfRange", jen.Lit(path), value(), jen.Lit(mustBe)))
	}
}
