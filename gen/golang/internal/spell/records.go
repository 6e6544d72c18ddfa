package spell

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Receiver returns "func (p *T)".
func Receiver(r *model.Record) *jen.Statement {
	return jen.Func().Params(jen.Id("p").Op("*").Id(names.Go(r.Name)))
}

// EnsureCase returns the struct of a case in the union *v, which is reused if it is there.
func EnsureCase(c *model.UnionCase) *jen.Statement {
	return jen.Id("ensureCase").Types(Type(c.Struct)).Call(jen.Id("v"))
}

// ValueReceiver returns "func (p T)", for a method that fmt and encoding/json must find without a pointer too.
func ValueReceiver(r *model.Record) *jen.Statement {
	return jen.Func().Params(jen.Id("p").Id(names.Go(r.Name)))
}

// Member is a member of the receiver.
func Member(m *model.Member) Expr { return Ident("p").Dot(names.GoField(m)) }

// EachCase returns a type switch over the union x, in whose cases held is the pointer. More clauses may follow those.
func EachCase(u *model.Union, x, held Expr, build func(*model.UnionCase, Expr) []jen.Code, more ...jen.Code) jen.Code {
	var clauses []jen.Code
	for _, c := range u.Cases {
		clauses = append(clauses, jen.Case(PointerType(c.Struct.Record)).Block(build(c, held)...))
	}
	if len(clauses) == 1 && len(more) == 0 {
		c := u.Cases[0]
		return jen.If(jen.List(held(), jen.Id("ok")).Op(":=").Add(x()).Assert(PointerType(c.Struct.Record)), jen.Id("ok")).Block(build(c, held)...)
	}
	return jen.Switch(held().Op(":=").Add(x()).Assert(jen.Type())).Block(append(clauses, more...)...)
}
