package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func equalMethod(f *jen.File, r *model.Record) {
	p, q := ident("p"), ident("q")
	all := jen.True()
	for i, m := range r.Members {
		if i == 0 {
			all = jen.Null()
		} else {
			all.Op("&&").Line()
		}
		if m.Optional {
			all.Add(p().Dot(names.GoHas(m)).Op("==").Add(q().Dot(names.GoHas(m)))).Op("&&")
		}
		all.Add(equal(m.Type, p.dot(names.GoField(m)), q.dot(names.GoField(m))))
	}
	declare(f, "Equal reports whether p and q hold the same values, as far as the wire can tell.").
		Add(receiver(r)).Id("Equal").Params(q().Add(pointerType(r))).Bool().Block(
		jen.If(p().Op("==").Nil().Op("||").Add(q()).Op("==").Nil()).Block(jen.Return(p().Op("==").Add(q()))),
		jen.Return(all),
	)
}

// equal returns the condition that x and y are the same.
func equal(t model.Type, x, y expr) *jen.Statement {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Text, *model.GUID:
		return x().Op("==").Add(y())
	case *model.Timestamp:
		return x().Dot("Equal").Call(y())
	case *model.Float, *model.Union:
		return apply("same"+typeWords(t), x(), y())
	case *model.Bytes:
		return jen.Qual("bytes", "Equal").Call(x(), y())
	case *model.List:
		return equalItems("slices", t.Item, x, y)
	case *model.Map:
		return equalItems("maps", t.Value, x, y)
	case *model.Nullable:
		switch {
		case !isPointer(t):
			return jen.Parens(x().Op("==").Nil()).Op("==").Parens(y().Op("==").Nil()).Op("&&").Add(equal(t.Elem, x, y))
		case model.RecordOf(t.Elem) != nil:
			return x().Dot("Equal").Call(y())
		}
		return apply("samePointees", x(), y(), equalFunction(t.Elem))
	case *model.Struct, *model.Nested:
		return x().Dot("Equal").Call(jen.Op("&").Add(y()))
	}
	panic(model.Unhandled{Case: t})
}

// equalItems compares two slices or two maps through the standard package of that name.
func equalItems(pkg string, item model.Type, x, y expr) *jen.Statement {
	if isComparable(item) {
		return jen.Qual(pkg, "Equal").Call(x(), y())
	}
	return jen.Qual(pkg, "EqualFunc").Call(x(), y(), equalFunction(item))
}

// isComparable reports whether == is all that it takes to compare values of t.
func isComparable(t model.Type) bool {
	switch t.(type) {
	case *model.Int, *model.Bool, *model.Text, *model.GUID:
		return true
	case *model.Float, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Struct, *model.Nested, *model.Union, *model.Timestamp:
		return false
	}
	panic(model.Unhandled{Case: t})
}

// equalFunction returns a function that compares two values of t.
func equalFunction(t model.Type) jen.Code {
	_, isFloat := t.(*model.Float)
	_, isUnion := t.(*model.Union)
	_, isTime := t.(*model.Timestamp)
	_, isBytes := t.(*model.Bytes)
	nullable, isNullable := t.(*model.Nullable)
	switch {
	case isFloat || isUnion:
		return jen.Id("same" + typeWords(t))
	case isTime:
		return goType(t).Dot("Equal")
	case isBytes:
		return jen.Qual("bytes", "Equal")
	case isNullable && model.RecordOf(nullable.Elem) != nil:
		return jen.Parens(goType(t)).Dot("Equal")
	}
	return jen.Func().Params(ids("a", "b").Add(goType(t))).Bool().Block(jen.Return(equal(t, ident("a"), ident("b"))))
}

func equalUnion(f *jen.File, u *model.Union) {
	a, b := ident("a"), ident("b")
	declare(f).Func().Id("same"+typeWords(u)).Params(ids("a", "b").Add(goType(u))).Bool().Block(
		eachCase(u, a, a, func(c *model.UnionCase, held expr) []jen.Code {
			return []jen.Code{
				ids("b", "ok").Op(":=").Add(b()).Assert(pointerType(c.Struct.Record)),
				jen.Return(jen.Id("ok").Op("&&").Add(held()).Dot("Equal").Call(b())),
			}
		}),
		jen.Return(a().Op("==").Nil().Op("&&").Add(b()).Op("==").Nil()),
	)
}
