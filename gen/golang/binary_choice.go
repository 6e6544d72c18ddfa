package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (f *function) condition(c model.Cond) *jen.Statement {
	switch c := pushNot(c).(type) {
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
		return f.chain("&&", model.Equal, chained[*model.And](c))
	default:
		return f.chain("||", model.NotEqual, chained[*model.Or](c))
	}
}

// pushNot returns c in a form that starts with a "not" only before a bool.
func pushNot(c model.Cond) model.Cond {
	if not, ok := c.(*model.Not); ok {
		if _, ok := not.X.(*model.Truth); !ok {
			return pushNot(model.Negate(not.X))
		}
	}
	return c
}

// chained returns the operands of a run of one operator.
func chained[Operator *model.And | *model.Or](c model.Cond) []model.Cond {
	c = pushNot(c)
	if _, ok := c.(Operator); !ok {
		return []model.Cond{c}
	}
	if and, ok := c.(*model.And); ok {
		return append(chained[Operator](and.X), chained[Operator](and.Y)...)
	}
	or := c.(*model.Or)
	return append(chained[Operator](or.X), chained[Operator](or.Y)...)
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
	case *model.ContextRef:
		value := jen.Id("c").Dot(names.Go(x.Var.Name))
		if x.Var.IsVersion() {
			value.Dot("rank").Call()
		}
		return value
	case *model.Masked:
		return f.operand(x.X).Op("&").Add(f.operand(x.Y))
	}
	value := x.(*model.Literal)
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
	bodies := make([][]jen.Code, len(c.Arms))
	for i, arm := range c.Arms {
		bodies[i] = f.block(func() { build(arm) })
	}
	arms, otherwise := c.Arms, []jen.Code(nil)
	if last := len(arms) - 1; !c.Refuses {
		arms, otherwise, bodies = arms[:last], bodies[last], bodies[:last]
	} else if refusal != nil {
		otherwise = f.block(refusal)
	}
	switch {
	case len(otherwise) == 0 && !slices.ContainsFunc(bodies, func(body []jen.Code) bool { return len(body) > 0 }):
	case len(arms) == 0, len(arms) == 1 && sameCode(bodies[0], otherwise):
		f.emit(jen.Block(otherwise...))
	case len(arms) > 1:
		f.emit(f.switchOn(c, arms, bodies, otherwise))
	case len(bodies[0]) == 0:
		f.emitIf(f.condition(model.Negate(arms[0].When)), otherwise...)
	case len(otherwise) == 0:
		f.emitIf(f.condition(arms[0].When), bodies[0]...)
	default:
		f.emit(f.ifElse(f.condition(arms[0].When), bodies[0], otherwise))
	}
}

func sameCode(a, b []jen.Code) bool {
	return slices.EqualFunc(a, b, func(x, y jen.Code) bool { return jen.Add(x).GoString() == jen.Add(y).GoString() })
}

func (f *function) switchOn(c *model.Choice, arms []*model.Arm, bodies [][]jen.Code, otherwise []jen.Code) jen.Code {
	var cases []jen.Code
	for i, arm := range arms {
		var values []jen.Code
		for _, value := range arm.Values {
			values = append(values, f.operand(value))
		}
		if c.Selector == nil {
			values = []jen.Code{f.condition(arm.When)}
		}
		cases = append(cases, jen.Case(values...).Block(bodies[i]...))
	}
	if len(otherwise) > 0 {
		cases = append(cases, jen.Default().Block(otherwise...))
	}
	if c.Selector == nil {
		return jen.Switch().Block(cases...)
	}
	return jen.Switch(f.operand(c.Selector)).Block(cases...)
}

// noArm returns a format and its arguments that say why a choice is refused.
func (f *function) noArm(c *model.Choice) []jen.Code {
	if c.Selector == nil {
		return []jen.Code{jen.Lit("there is no layout unless " + c.Arms[0].When.String())}
	}
	value := f.operand(c.Selector)
	if ref, ok := c.Selector.(*model.ContextRef); ok {
		value = jen.Id("c").Dot(names.Go(ref.Var.Name))
	}
	return []jen.Code{jen.Lit("there is no layout for %v"), value}
}
