package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (f *function) condition(c model.Cond) *jen.Statement { return spell.Scope(f.member).Condition(c) }

func (f *function) operand(x model.Operand) *jen.Statement { return spell.Scope(f.member).Operand(x) }

// branch emits a choice. Each arm is what build emits, and refusal, which may be nil, is what happens if none applies.
func (f *function) branch(c *model.Choice, build func(*model.Arm), refusal func()) {
	bodies := map[*model.Arm][]jen.Code{}
	for _, arm := range c.Arms {
		bodies[arm] = f.block(func() { build(arm) })
	}
	isEmpty := func(arm *model.Arm) bool { return len(bodies[arm]) == 0 }
	branches := plan.BranchesOf(c, isEmpty)
	cases, otherwise := branches.Cases, bodies[branches.Else]
	if branches.Refuses && refusal != nil {
		otherwise = f.block(refusal)
	}
	switch {
	case len(otherwise) == 0 && !slices.ContainsFunc(cases, func(c plan.Case) bool { return !isEmpty(c.Arm) }):
	case len(cases) == 0, len(cases) == 1 && sameCode(bodies[cases[0].Arm], otherwise):
		f.emit(jen.Block(otherwise...))
	case len(cases) > 1:
		f.emit(f.switchOn(c.Selector, cases, bodies, otherwise))
	case isEmpty(cases[0].Arm):
		f.emitIf(f.condition(model.Negate(cases[0].When)), otherwise...)
	case len(otherwise) == 0:
		f.emitIf(f.condition(cases[0].When), bodies[cases[0].Arm]...)
	default:
		f.emit(f.ifElse(f.condition(cases[0].When), bodies[cases[0].Arm], otherwise))
	}
}

func sameCode(a, b []jen.Code) bool {
	return slices.EqualFunc(a, b, func(x, y jen.Code) bool { return jen.Add(x).GoString() == jen.Add(y).GoString() })
}

func (f *function) switchOn(selector model.Operand, cases []plan.Case, bodies map[*model.Arm][]jen.Code, otherwise []jen.Code) jen.Code {
	var clauses []jen.Code
	for _, c := range cases {
		var values []jen.Code
		for _, value := range c.Arm.Values {
			values = append(values, f.operand(value))
		}
		if selector == nil {
			values = []jen.Code{f.condition(c.When)}
		}
		clauses = append(clauses, jen.Case(values...).Block(bodies[c.Arm]...))
	}
	if len(otherwise) > 0 {
		clauses = append(clauses, jen.Default().Block(otherwise...))
	}
	if selector == nil {
		return jen.Switch().Block(clauses...)
	}
	return jen.Switch(f.operand(selector)).Block(clauses...)
}

// noArm returns a format and its arguments that say why a choice is refused.
func (f *function) noArm(c *model.Choice) []jen.Code {
	if c.Selector == nil {
		return []jen.Code{jen.Lit("there is no layout unless " + c.Arms[0].When.String())}
	}
	if model.IsSecret(c.Selector) {
		return []jen.Code{jen.Lit("there is no layout for its value")}
	}
	value := f.operand(c.Selector)
	if ref, ok := c.Selector.(*model.ContextRef); ok {
		value = jen.Id("c").Dot(names.Go(ref.Var.Name))
	}
	return []jen.Code{jen.Lit("there is no layout for %v"), value}
}
