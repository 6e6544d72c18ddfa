// Package spell writes Go through jennifer for all the printers: expressions, comments, and the model's types,
// values, limits and conditions.
package spell

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// Input is the parameter of everything that decodes.
func Input() *jen.Statement { return jen.Id("b").Index().Byte() }

func Keyed(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// Expr makes a Go expression. Jennifer's statements grow in place, so each use needs a new one.
type Expr func() *jen.Statement

func Ident(name string) Expr { return func() *jen.Statement { return jen.Id(name) } }

func (x Expr) Dot(name string) Expr { return func() *jen.Statement { return x().Dot(name) } }

func (x Expr) Len() Expr { return func() *jen.Statement { return jen.Len(x()) } }

// Buffer is the input that is left, or the output so far.
var Buffer = Ident("b")

// Apply returns a call of a function of the generated package, or a conversion.
func Apply(name string, args ...jen.Code) *jen.Statement { return jen.Id(name).Call(args...) }

// Times returns x * n.
func Times(x *jen.Statement, n int) *jen.Statement {
	if n == 1 {
		return x
	}
	return x.Op("*").Lit(n)
}

// Joined returns the operands with an operator between them.
func Joined(op string, operands []jen.Code) *jen.Statement {
	all := jen.Add(operands[0])
	for _, operand := range operands[1:] {
		all.Op(op).Add(operand)
	}
	return all
}

func ErrIsSet() jen.Code { return jen.Err().Op("!=").Nil() }

// Idents returns a list of identifiers.
func Idents(identifiers ...string) *jen.Statement {
	return jen.ListFunc(func(list *jen.Group) {
		for _, name := range identifiers {
			list.Id(name)
		}
	})
}

// ApplyTo returns a call whose arguments are identifiers.
func ApplyTo(function string, args ...string) *jen.Statement {
	return jen.Id(function).Call(Idents(args...))
}

// Hiding keeps an error from quoting a secret of the type t, unless that is nil.
func Hiding(err *jen.Statement, t model.Type) *jen.Statement {
	if t == nil {
		return err
	}
	return err.Dot("hiding").Call(jen.Lit(model.SecretFault(t)))
}

func (x Expr) Index(i Expr) Expr { return func() *jen.Statement { return x().Index(i()) } }

// OnlyIf returns an if, or nothing if body is empty.
func OnlyIf(condition jen.Code, body []jen.Code) []jen.Code {
	if len(body) == 0 {
		return nil
	}
	return []jen.Code{jen.If(condition).Block(body...)}
}
