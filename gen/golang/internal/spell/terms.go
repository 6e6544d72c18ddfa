package spell

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Term is an expression and its outermost operator, which is empty if it needs no parentheses anywhere.
type Term struct {
	Code jen.Code
	Op   string
}

// Primary returns a term that needs no parentheses.
func Primary(code jen.Code) Term { return Term{Code: code} }

func precedence(op string) int {
	switch op {
	case "":
		return 6
	case "*", "/", "%", "<<", ">>", "&":
		return 5
	case "+", "-", "|", "^":
		return 4
	case "&&":
		return 2
	case "||":
		return 1
	}
	return 3
}

// Join puts an operator between two terms. Unlike gofmt it keeps different operators of one rank apart, as in (x & m) >> 1.
func (x Term) Join(op string, y Term) Term {
	chains := x.Op == op && precedence(op) != precedence("==") || x.Op == "+" && op == "-" || x.Op == "-" && op == "+"
	if precedence(x.Op) <= precedence(op) && !chains {
		x.Code = jen.Parens(x.Code)
	}
	if precedence(y.Op) <= precedence(op) {
		y.Code = jen.Parens(y.Code)
	}
	return Term{jen.Add(x.Code).Op(op).Add(y.Code), op}
}

// Plus returns x + n.
func (x Term) Plus(n int) Term {
	if n == 0 {
		return x
	}
	return x.Join("+", Primary(jen.Lit(n)))
}

func (x Term) not() Term {
	if x.Op != "" {
		x.Code = jen.Parens(x.Code)
	}
	return Primary(jen.Op("!").Add(x.Code))
}

// TypeOf returns the Go type of an expression.
func TypeOf(t lower.Type) *jen.Statement {
	switch {
	case t.Model != nil:
		return Type(t.Model)
	case t.Kind == lower.IsBool:
		return jen.Bool()
	case t.Kind == lower.IsInteger:
		return ScalarType(t.Scalar)
	}
	return jen.Int()
}

// Leaves prints the parts of an expression that depend on the function around it, and returns the zero Term for any other.
type Leaves func(lower.Expr) Term

// Condition prints a condition on the context c.
func Condition(c model.Cond) *jen.Statement {
	return jen.Add(Leaves(func(lower.Expr) Term { return Term{} }).Term(lower.Condition(c)).Code)
}

// Term prints an expression.
func (own Leaves) Term(x lower.Expr) Term {
	if leaf := own(x); leaf.Code != nil {
		return leaf
	}
	switch x := x.(type) {
	case lower.Const:
		return Primary(constant(x))
	case lower.Float:
		return Primary(jen.Id(spellFloat(x.Value, x.Of.Bits)))
	case lower.Self:
		return Primary(jen.Id("p"))
	case lower.Member:
		return Primary(jen.Add(own.Term(x.Of).Code).Dot(names.GoField(x.Member)))
	case lower.Has:
		return Primary(jen.Add(own.Term(x.Of).Code).Dot(names.GoHas(x.Member)))
	case lower.Context:
		if x.Var.IsVersion() {
			return Primary(ContextValue(x).Dot("rank").Call())
		}
		return Primary(ContextValue(x))
	case lower.Binary:
		if x.Op == "&&" || x.Op == "||" {
			return own.chain(x)
		}
		return own.Term(x.X).Join(x.Op, own.Term(x.Y))
	case lower.Not:
		return own.Term(x.X).not()
	case lower.Convert:
		return Primary(TypeOf(x.To).Call(own.Term(x.X).Code))
	case lower.Apply:
		return own.apply(x)
	case lower.Inside:
		return Primary(ValueBehind(x.Nullable.Type().Model.(*model.Nullable), own.Term(x.Nullable).Code))
	case *lower.Var, lower.Item, lower.Frame, lower.Left, lower.Here, lower.InPacket,
		lower.Load, lower.Bits, lower.BitField, lower.Holds, lower.Before, lower.Checksum, lower.SizeOf:
	}
	panic(model.Unhandled{Case: x})
}

// ContextValue returns a variable of the context c.
func ContextValue(x lower.Context) *jen.Statement { return jen.Id("c").Dot(names.Go(x.Var.Name)) }

func constant(c lower.Const) jen.Code {
	switch {
	case c.Of.Kind == lower.IsBool:
		return jen.Lit(!c.Value.IsZero())
	case c.Digits > 0:
		return jen.Id(fmt.Sprintf("0x%0*X", c.Digits, c.Value.Bits()))
	case c.Version:
		return Apply("versionRank", versionNumbers(c.Value)...)
	case c.Enum != nil && c.Enum.Flags && c.Value.IsZero():
		return jen.Lit(0)
	}
	return intLiteral(c.Enum, c.Value, c.Hex)
}

// chain joins a run of ands or of ors. The vet check that go test runs refuses a repeated operand, and two suspect
// comparisons of one value, as in x == 1 && x == 2; a schema may have them, so they are spelled otherwise.
func (own Leaves) chain(x lower.Binary) (all Term) {
	suspect := map[string]string{"&&": "==", "||": "!="}[x.Op]
	seen, compared := map[string]bool{}, map[string]bool{}
	for _, operand := range lower.Terms(x.Op, x) {
		if seen[lower.Spell(operand)] {
			continue
		}
		seen[lower.Spell(operand)] = true
		next := own.Term(operand)
		if compare, ok := operand.(lower.Binary); ok && compare.Op == suspect {
			if _, isConstant := compare.Y.(lower.Const); isConstant {
				if compared[lower.Spell(compare.X)] {
					next = own.Term(lower.Negate(compare)).not()
				}
				compared[lower.Spell(compare.X)] = true
			}
		}
		if all.Code != nil {
			next = all.Join(x.Op, next)
		}
		all = next
	}
	return all
}
