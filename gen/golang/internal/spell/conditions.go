package spell

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A Scope gives the expression for each member that a condition may name. The context is always c.
type Scope func(*model.Member) Expr

func (in Scope) Condition(c model.Cond) *jen.Statement {
	switch c := plan.PushNot(c).(type) {
	case *model.Compare:
		x, y := in.Operand(c.X), in.Operand(c.Y)
		if c.Widen != nil {
			x, y = in.widened(c.X, *c.Widen), in.widened(c.Y, *c.Widen)
		}
		return x.Op(string(c.Op)).Add(y)
	case *model.Not:
		return jen.Op("!").Add(in.Condition(c.X))
	case *model.Truth:
		return in.Operand(c.X)
	case *model.And:
		return in.chain("&&", model.Equal, plan.Terms[*model.And](c))
	case *model.Or:
		return in.chain("||", model.NotEqual, plan.Terms[*model.Or](c))
	default:
		panic(model.Unhandled{Case: c})
	}
}

// chain joins operands. The vet check that go test runs refuses a repeated operand, and two suspect
// comparisons of one value, as in x == 1 && x == 2; a schema may have them, so they are spelled otherwise.
func (in Scope) chain(operator string, suspect model.CompareOp, operands []model.Cond) *jen.Statement {
	var codes []jen.Code
	seen, compared := map[string]bool{}, map[string]bool{}
	for _, operand := range operands {
		code := in.Condition(operand)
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
					code = jen.Op("!").Parens(in.Condition(model.Negate(compare)))
				}
				compared[compare.X.String()] = true
			}
		}
		codes = append(codes, code)
	}
	return Joined(operator, codes)
}

func (in Scope) widened(x model.Operand, to model.Scalar) *jen.Statement {
	if t := model.IntOf(x); t != nil && (t.Enum != nil || t.Member.Storage() != to.Storage()) {
		return ScalarType(to).Call(in.Operand(x))
	}
	return in.Operand(x)
}

func (in Scope) Operand(x model.Operand) *jen.Statement {
	switch x := x.(type) {
	case *model.MemberRef:
		return in(x.Member)()
	case *model.InnerRef:
		value := in(x.Path[0])()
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
		return in.Operand(x.X).Op("&").Add(in.Operand(x.Y))
	case *model.Literal:
		return conditionLiteral(x)
	default:
		panic(model.Unhandled{Case: x})
	}
}

func conditionLiteral(value *model.Literal) *jen.Statement {
	if value.Version {
		return Apply("versionRank", versionNumbers(value.Value)...)
	}
	if value.Enum != nil && value.Enum.Flags && value.Value.IsZero() {
		return jen.Lit(0)
	}
	return IntLiteral(value.Enum, value.Value, value.Hex)
}

// IsNonZero returns the condition that a binary value, which is no struct, holds something other than a new variable does.
func IsNonZero(t model.Type, value Expr) *jen.Statement {
	switch t := t.(type) {
	case *model.Int:
		return value().Op("!=").Lit(0)
	case *model.Bool:
		return value()
	case *model.Float:
		return jen.Qual("math", fmt.Sprintf("Float%dbits", t.Bits)).Call(value()).Op("!=").Lit(0)
	case *model.Text:
		return value().Op("!=").Lit("")
	case *model.Bytes, *model.List:
		return jen.Len(value()).Op(">").Lit(0)
	case *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}
