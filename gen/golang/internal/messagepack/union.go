package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

func (plan *packPlan) unionFunctions(f *jen.File, u *model.Union) {
	plan.packUnion(f, u)
	if plan.sizedSuffix[plan.suffixOf(u)] {
		plan.sizeUnion(f, u)
	}
	plan.unpackUnion(f, u)
}

func placeOfCase(c *model.UnionCase) valuePlace { return valuePlace{caseName: c.Struct.Record.Name} }

func (plan *packPlan) packUnion(f *jen.File, u *model.Union) {
	v := spell.Ident("v")
	results, done := packResults(true)
	packCase := func(c *model.UnionCase, held spell.Expr) []jen.Code {
		body := append([]jen.Code{appendToB(unionHead(c.Key)...)}, plan.pack(c.Struct, held(), placeOfCase(c))...)
		return spell.OnlyIf(held().Op("!=").Nil(), append(body, done))
	}
	spell.Declare(f).Func().Id("pack"+plan.suffixOf(u)).Params(spell.Input(), v().Add(spell.Type(u)), levelParam(u)).Add(results).Block(
		spell.EachCase(u, v, v, packCase, jen.Case(jen.Nil()).Block(jen.Return(jen.Append(spell.Buffer(), jen.Id("codeNil")), jen.Nil()))),
		jen.Return(jen.Nil(), spell.ApplyTo("notACase", "v")),
	)
}

func (plan *packPlan) sizeUnion(f *jen.File, u *model.Union) {
	v := spell.Ident("v")
	spell.Declare(f).Func().Id("sizeOf"+plan.suffixOf(u)).Params(v().Add(spell.Type(u))).Int().Block(
		spell.EachCase(u, v, v, func(c *model.UnionCase, held spell.Expr) []jen.Code {
			return spell.OnlyIf(held().Op("!=").Nil(), sumOfSizes(jen.Lit(len(unionHead(c.Key))), plan.addSize(c.Struct, held())))
		}),
		jen.Return(jen.Lit(1)),
	)
}

// unpackUnion reads an unknown key or a nil class as nil, as MessagePack-CSharp does.
func (plan *packPlan) unpackUnion(f *jen.File, u *model.Union) {
	target := func() *jen.Statement { return jen.Op("*").Id("v") }
	var cases []jen.Code
	for _, c := range u.Cases {
		place := placeOfCase(c)
		read := spell.EnsureCase(c).Dot("unpack").Call(spell.Idents("u", "pos"), place.levelArgument(c.Struct))
		statement := place.unlessAffordable(c.Struct).Else().Add(place.readOrFail(read, place.blame(jen.Err())))
		if !c.Struct.Record.ValueType {
			statement = place.takeIf(spell.ApplyTo("isNil", "u.b", "pos"), target(), jen.Nil(), 1).Else().Add(statement)
		}
		cases = append(cases, jen.Case(jen.Lit(int(c.Key))).Block(statement))
	}
	cases = append(cases,
		jen.Case(jen.Id("nilUnion")).Block(target().Op("=").Nil()),
		jen.Default().Block(target().Op("=").Nil(), jen.Return(skipKeys(0, jen.Lit(1)))),
	)
	spell.Declare(f).Func().Id("unpack" + plan.suffixOf(u)).Add(unpackSignature(u, jen.Id("v").Op("*").Add(spell.Type(u)))).Block(append(
		readPackedHeader("key", "unionHeader"), jen.Switch(jen.Id("key")).Block(cases...), jen.Return(jen.Id("pos"), jen.Nil()))...)
}
