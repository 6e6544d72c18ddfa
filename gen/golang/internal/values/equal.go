package values

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func equalMethod(f *jen.File, r *model.Record) {
	p, q := spell.Ident("p"), spell.Ident("q")
	spell.Declare(f, "Equal reports whether p and q hold the same values, as far as the wire can tell.").
		Add(spell.Receiver(r)).Id("Equal").Params(q().Add(spell.PointerType(r))).Bool().Block(
		jen.If(p().Op("==").Nil().Op("||").Add(q()).Op("==").Nil()).Block(jen.Return(p().Op("==").Add(q()))),
		jen.Return(equalMembers(r, p, q)),
	)
}

// equalMembers returns the condition that two pointers, which are not nil, lead to the same values.
func equalMembers(r *model.Record, p, q spell.Expr) *jen.Statement {
	if isComparable(&model.Struct{Record: r}) {
		return jen.Op("*").Add(p()).Op("==").Op("*").Add(q())
	}
	all := jen.Null()
	for i, m := range r.Members {
		if i > 0 {
			all.Op("&&").Line()
		}
		if m.Optional {
			all.Add(p().Dot(names.GoHas(m)).Op("==").Add(q().Dot(names.GoHas(m)))).Op("&&")
		}
		all.Add(equal(m.Type, p.Dot(names.GoField(m)), q.Dot(names.GoField(m))))
	}
	return all
}

// equal returns the condition that x and y are the same.
func equal(t model.Type, x, y spell.Expr) *jen.Statement {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Text, *model.GUID:
		return x().Op("==").Add(y())
	case *model.Timestamp:
		return x().Dot("Equal").Call(y())
	case *model.Float, *model.Union:
		return spell.Apply("same"+spell.TypeWords(t), x(), y())
	case *model.Bytes, *model.Any:
		return jen.Qual("bytes", "Equal").Call(x(), y())
	case *model.List:
		return equalItems("slices", t.Item, x, y)
	case *model.Map:
		return equalItems("maps", t.Value, x, y)
	case *model.Nullable:
		switch {
		case !spell.IsPointer(t):
			return jen.Parens(x().Op("==").Nil()).Op("==").Parens(y().Op("==").Nil()).Op("&&").Add(equal(t.Elem, x, y))
		case model.RecordOf(t.Elem) != nil:
			return x().Dot("Equal").Call(y())
		}
		return spell.Apply("samePointees", x(), y(), equalFunction(t.Elem))
	case *model.Struct, *model.Nested:
		return x().Dot("Equal").Call(jen.Op("&").Add(y()))
	}
	panic(model.Unhandled{Case: t})
}

// equalItems compares two slices or two maps through the standard package of that name.
func equalItems(library string, item model.Type, x, y spell.Expr) *jen.Statement {
	if isComparable(item) {
		return jen.Qual(library, "Equal").Call(x(), y())
	}
	return jen.Qual(library, "EqualFunc").Call(x(), y(), equalFunction(item))
}

// isComparable reports whether == is all that it takes to compare values of t.
func isComparable(t model.Type) bool {
	switch t.(type) {
	case *model.Int, *model.Bool, *model.Text, *model.GUID:
		return true
	case *model.Struct, *model.Nested:
		return !slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool { return !isComparable(m.Type) })
	case *model.Float, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.Any:
		return false
	}
	panic(model.Unhandled{Case: t})
}

// equalFunction returns a function that compares two values of t.
func equalFunction(t model.Type) jen.Code {
	switch t := t.(type) {
	case *model.Float, *model.Union:
		return jen.Id("same" + spell.TypeWords(t))
	case *model.Timestamp:
		return spell.Type(t).Dot("Equal")
	case *model.Bytes, *model.Any:
		return jen.Qual("bytes", "Equal")
	case *model.Nullable:
		if model.RecordOf(t.Elem) != nil {
			return jen.Parens(spell.Type(t)).Dot("Equal")
		}
	case *model.Int, *model.Bool, *model.Text, *model.List, *model.Struct, *model.Nested, *model.Map, *model.GUID:
	}
	return jen.Func().Params(spell.Idents("a", "b").Add(spell.Type(t))).Bool().Block(jen.Return(equal(t, spell.Ident("a"), spell.Ident("b"))))
}

func equalUnion(f *jen.File, u *model.Union) {
	a, b := spell.Ident("a"), spell.Ident("b")
	spell.Declare(f).Func().Id("same"+spell.TypeWords(u)).Params(spell.Idents("a", "b").Add(spell.Type(u))).Bool().Block(
		spell.EachCase(u, a, a, func(c *model.UnionCase, held spell.Expr) []jen.Code {
			return []jen.Code{
				spell.Idents("b", "ok").Op(":=").Add(b()).Assert(spell.PointerType(c.Struct.Record)),
				jen.Return(jen.Id("ok").Op("&&").Add(held()).Dot("Equal").Call(b())),
			}
		}),
		jen.Return(a().Op("==").Nil().Op("&&").Add(b()).Op("==").Nil()),
	)
}
