package spell

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// PastLimits returns the condition that a value of t is outside its limits, and words for what it must be.
// The condition is nil if that cannot be. An integer is known to lie in the range that possible gives.
func PastLimits(t model.Type, value Expr, possible func(*model.Int) model.Range) (condition *jen.Statement, mustBe string) {
	var tests []jen.Code
	var words []string
	switch t := t.(type) {
	case *model.Int:
		if test := Outside(value, possible(t), t.Allowed); test != nil {
			tests, words = append(tests, test), append(words, t.Allowed.String())
		}
		if t.Closed() {
			tests, words = append(tests, jen.Op("!").Add(value()).Dot("isNamed").Call()), append(words, "named in "+t.Enum.Name)
		}
	case *model.Float:
		if model.Limited(t) {
			tests, words = floatTests(t, value), []string{t.SpellLimits()}
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	if len(tests) == 0 {
		return nil, ""
	}
	return Joined("||", tests), strings.Join(words, ", and ")
}

// AnyInCode is what an encoder may be given.
func AnyInCode(t *model.Int) model.Range { return t.Member.Range() }

// IsNaN tests a float of either width.
func IsNaN(t *model.Float, value jen.Code) *jen.Statement {
	if t.Bits != 64 {
		value = Apply("float64", value)
	}
	return jen.Qual("math", "IsNaN").Call(value)
}

func floatTests(t *model.Float, value Expr) []jen.Code {
	tests := []jen.Code{IsNaN(t, value())}
	if t.Min != nil {
		tests = append(tests, value().Op("<").Id(spellFloat(*t.Min, t.Bits)))
	}
	if t.Max != nil {
		tests = append(tests, value().Op(">").Id(spellFloat(*t.Max, t.Bits)))
	}
	return tests
}

// Outside returns the condition that a value, known to be possible, is not allowed, or nil if it always is.
func Outside(value Expr, possible, allowed model.Range) *jen.Statement {
	var tests []jen.Code
	if allowed.Min == allowed.Max && possible != allowed && possible.Has(allowed.Min) {
		return value().Op("!=").Add(Number(allowed.Min, false))
	}
	if possible.Min.Cmp(allowed.Min) < 0 {
		tests = append(tests, value().Op("<").Add(Number(allowed.Min, false)))
	}
	if possible.Max.Cmp(allowed.Max) > 0 {
		tests = append(tests, value().Op(">").Add(Number(allowed.Max, false)))
	}
	if len(tests) == 0 {
		return nil
	}
	return Joined("||", tests)
}
