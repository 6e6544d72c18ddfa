package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (f *function) condition(c model.Cond) *jen.Statement {
	switch c := plan.PushNot(c).(type) {
	case *model.Compare:
		x, y := f.operand(c.X), f.operand(c.Y)
		if c.Widen != nil {
			x, y = f.widened(c.X, *c.Widen), f.widened(c.Y, *c.Widen)
		}
		return x.Op(string(c.Op)).Add(y)
	case *model.Not:
		return jen.Op("!").Add(f.condition(c.X))
	case *model.Truth:
		return f.operand(c.X)
	case *model.And:
		return f.chain("&&", model.Equal, plan.Terms[*model.And](c))
	case *model.Or:
		return f.chain("||", model.NotEqual, plan.Terms[*model.Or](c))
	default:
		panic(model.Unhandled{Case: c})
	}
}

// chain joins operands. The vet check that go test runs refuses a repeated operand, and two suspect
// comparisons of one value, as in x == 1 && x == 2; a schema may have them, so they are spelled otherwise.
func (f *function) chain(operator string, suspect model.CompareOp, operands []model.Cond) *jen.Statement {
	var codes []jen.Code
	seen, compared := map[string]bool{}, map[string]bool{}
	for _, operand := range operands {
		code := f.condition(operand)
		if _, ok := operand.(*model.Or); ok {
			code = jen.Parens(code)
		}
		spelling := code.GoString()
		if seen[spelling] {
			continue
		}
		seen[spelling] = true
		if compare, ok := operand.(*model.Compare); ok && compare.Op == suspect {
			if _, constant := compare.Y.(*model.Literal); constant {
				if compared[compare.X.String()] {
					code = jen.Op("!").Parens(f.condition(model.Negate(compare)))
				}
				compared[compare.X.String()] = true
			}
		}
		codes = append(codes, code)
	}
	return joined(operator, codes)
}

func (f *function) widened(x model.Operand, to model.Scalar) *jen.Statement {
	if t := model.IntOf(x); t != nil {
		return intValue(t, func() *jen.Statement { return f.operand(x) }).as(scalarName(to))
	}
	return f.operand(x)
}

func (f *function) operand(x model.Operand) *jen.Statement {
	switch x := x.(type) {
	case *model.MemberRef:
		return f.member(x.Member)()
	case *model.InnerRef:
		value := f.member(x.Path[0])()
		for _, m := range x.Path[1:] {
			value.Dot(names.GoField(m))
		}
		return value
	case *model.ContextRef:
		value := jen.Id("c").Dot(names.Go(x.Var.Name))
		if x.Var.IsVersion() {
			value.Dot("rank").Call()
		}
		return value
	case *model.Masked:
		return f.operand(x.X).Op("&").Add(f.operand(x.Y))
	case *model.Literal:
		return conditionLiteral(x)
	default:
		panic(model.Unhandled{Case: x})
	}
}

func conditionLiteral(value *model.Literal) *jen.Statement {
	if value.Version {
		return apply("versionRank", versionNumbers(value.Value)...)
	}
	if value.Enum != nil && value.Enum.Flags && value.Value.IsZero() {
		return jen.Lit(0)
	}
	return intLiteral(value.Enum, value.Value, value.Hex)
}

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
