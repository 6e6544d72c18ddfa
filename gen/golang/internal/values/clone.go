package values

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

func cloneMethods(f *jen.File, r *model.Record) {
	var copies []jen.Code
	for _, m := range r.Members {
		copies = append(copies, unshare(m.Type, spell.Member(m), 0)...)
	}
	spell.Declare(f, "Clone returns a copy of p that shares no slice, map or pointer with it.").
		Add(spell.Receiver(r)).Id("Clone").Params().Add(spell.PointerType(r)).BlockFunc(func(body *jen.Group) {
		body.If(jen.Id("p").Op("==").Nil()).Block(jen.Return(jen.Nil()))
		body.Id("clone").Op(":=").Op("*").Id("p")
		if len(copies) > 0 {
			body.Id("clone").Dot("unshare").Call()
		}
		body.Return(jen.Op("&").Id("clone"))
	})
	if len(copies) > 0 {
		spell.Declare(f).Add(spell.Receiver(r)).Id("unshare").Params().Block(copies...)
	}
}

// unshare returns the statements that give a shallow copy x memory of its own.
func unshare(t model.Type, x spell.Expr, depth loopNames) []jen.Code {
	replace := func(function *jen.Statement) jen.Code { return x().Op("=").Add(function).Call(x()) }
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Timestamp, *model.GUID:
		return nil
	case *model.Bytes, *model.Any:
		return []jen.Code{replace(jen.Qual("slices", "Clone"))}
	case *model.List:
		i := depth.of("i")
		return append([]jen.Code{replace(jen.Qual("slices", "Clone"))}, eachIndex(i, x, unshare(t.Item, x.Index(i), depth+1))...)
	case *model.Map:
		key, value := depth.of("key"), depth.of("value")
		copies := []jen.Code{replace(jen.Qual("maps", "Clone"))}
		if inner := unshare(t.Value, value, depth+1); len(inner) > 0 {
			loop := jen.For(jen.List(key(), value()).Op(":=").Range().Add(x()))
			copies = append(copies, loop.Block(append(inner, x().Index(key()).Op("=").Add(value()))...))
		}
		return copies
	case *model.Nullable:
		switch {
		case !spell.IsPointer(t):
			return unshare(t.Elem, x, depth)
		case model.RecordOf(t.Elem) != nil:
			return []jen.Code{x().Op("=").Add(x()).Dot("Clone").Call()}
		}
		return []jen.Code{replace(jen.Id("clonePointer"))}
	case *model.Union:
		return []jen.Code{replace(jen.Id("clone" + spell.TypeWords(t)))}
	case *model.Struct, *model.Nested:
		if !sharesMemory(t) {
			return nil
		}
		return []jen.Code{x().Dot("unshare").Call()}
	}
	panic(model.Unhandled{Case: t})
}

// sharesMemory reports whether copies of a value of t share memory that can be changed.
func sharesMemory(t model.Type) bool {
	switch t.(type) {
	case *model.Struct, *model.Nested:
		return slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool { return sharesMemory(m.Type) })
	case *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Union, *model.Any:
		return true
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Timestamp, *model.GUID:
		return false
	}
	panic(model.Unhandled{Case: t})
}

func cloneUnion(f *jen.File, u *model.Union) {
	v := spell.Ident("v")
	spell.Declare(f).Func().Id("clone"+spell.TypeWords(u)).Params(v().Add(spell.Type(u))).Add(spell.Type(u)).Block(
		spell.EachCase(u, v, v, func(_ *model.UnionCase, held spell.Expr) []jen.Code {
			return []jen.Code{jen.Return(held().Dot("Clone").Call())}
		}),
		jen.Return(v()),
	)
}
