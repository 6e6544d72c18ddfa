package messagepack

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

func appendToB(bytes ...string) jen.Code {
	return jen.Id("b").Op("=").Append(jen.Id("b"), spell.Idents(bytes...))
}

// packResults returns the results of a function that appends, and its last statement.
func packResults(refuses bool) (results, last jen.Code) {
	if refuses {
		return jen.Params(jen.Id("_").Index().Byte(), jen.Err().Add(packetErrorType())), jen.Return(jen.Id("b"), jen.Nil())
	}
	return jen.Index().Byte(), jen.Return(jen.Id("b"))
}

func (plan *packPlan) packMethod(f *jen.File, r *model.Record, head constantBytes, refuses bool) {
	results, last := packResults(refuses)
	descend := plan.descend(r, jen.Null(), func(format, limit jen.Code) jen.Code {
		return jen.Return(jen.Nil(), spell.Apply("refuse", jen.Lit(""), format, limit))
	})
	spell.Declare(f).Add(spell.Receiver(r)).Id("pack").Params(spell.Input(), levelParam(&model.Struct{Record: r})).Add(results).
		Block(slices.Concat(descend, plan.packMembers(r, head), []jen.Code{last})...)
}

// pack returns the statements that append a value to b.
func (plan *packPlan) pack(t model.Type, value jen.Code, place valuePlace) []jen.Code {
	appendWith := func(invocation jen.Code) []jen.Code {
		if !plan.factsOf(t).refuses {
			return []jen.Code{jen.Id("b").Op("=").Add(invocation)}
		}
		return []jen.Code{packOrReturn(invocation, place.blame(jen.Err()))}
	}
	switch t := t.(type) {
	case *model.Nullable:
		return []jen.Code{plan.packNullable(t, value, place)}
	case *model.Int:
		return append(checkPacked(t, value, place), jen.Id("b").Op("=").Add(intHelperCall(t, "packInt", "packUint64", value, jen.Id("b"))))
	case *model.Float:
		return append(checkPacked(t, value, place), jen.Id("b").Op("=").Id("pack"+spell.TypeWords(t)).Call(jen.Id("b"), value))
	case *model.Struct:
		return appendWith(jen.Add(value).Dot("pack").Call(jen.Id("b"), place.levelArgument(t)))
	case *model.Text:
		return appendWith(jen.Id("packText").Call(jen.Id("b"), value))
	case *model.Bool, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
		return appendWith(jen.Id("pack"+spell.TypeWords(t)).Call(jen.Id("b"), value))
	case *model.List, *model.Map, *model.Union:
		return appendWith(jen.Id("pack"+plan.suffixOf(t)).Call(jen.Id("b"), value, place.levelArgument(t)))
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

func packOrReturn(appended, err jen.Code) jen.Code {
	return jen.If(spell.Idents("b", "err").Op("=").Add(appended), spell.ErrIsSet()).Block(jen.Return(jen.Nil(), err))
}

func (plan *packPlan) packNullable(t *model.Nullable, value jen.Code, place valuePlace) jen.Code {
	present := plan.pack(t.Elem, spell.ValueBehind(t, value), place)
	otherwise := jen.If(jen.Add(value).Op("==").Nil()).Block(appendToB("codeNil")).Else()
	if len(present) == 1 && plan.factsOf(t).refuses {
		return otherwise.Add(present[0])
	}
	return otherwise.Block(present...)
}

// intHelperCall calls the helper that takes an int64 or, for the type that this cannot hold, the one that takes a uint64.
func intHelperCall(t *model.Int, signed, unsigned string, value jen.Code, before ...jen.Code) jen.Code {
	model.RequireToken(t.Form)
	helper, wide := signed, model.I64
	if t.Member == model.U64 {
		helper, wide = unsigned, model.U64
	}
	if t.Enum != nil || t.Member != wide {
		value = spell.ScalarType(wide).Call(value)
	}
	return jen.Id(helper).Call(append(before, value)...)
}

func joinWith(op string, terms []jen.Code) jen.Code {
	joined := jen.Add(terms[0])
	for _, term := range terms[1:] {
		joined.Op(op).Add(term)
	}
	return joined
}

// collectionParam returns the name that a list or a map has in its functions.
func collectionParam(t model.Type) string {
	if _, isMap := t.(*model.Map); isMap {
		return "m"
	}
	return "list"
}

// eachItem starts a loop over list, and returns its item. A struct is not copied.
func eachItem(t *model.List, index string) (loop *jen.Statement, item jen.Code) {
	if model.RecordOf(t.Item) != nil {
		return jen.For(jen.Id("i").Op(":=").Range().Id("list")), jen.Id("list").Index(jen.Id("i"))
	}
	return jen.For(spell.Idents(index, "item").Op(":=").Range().Id("list")), jen.Id("item")
}

// indexForErrors returns the name of the index of a loop that packs items of this type.
func (plan *packPlan) indexForErrors(item model.Type) string {
	if plan.factsOf(item).refuses {
		return "i"
	}
	return "_"
}

func (plan *packPlan) packCollection(f *jen.File, t model.Type) {
	param := collectionParam(t)
	header := func(helper string) jen.Code {
		return packOrReturn(jen.Id(helper).Call(jen.Id("b"), spell.ApplyTo("len", param)), jen.Err())
	}
	var body []jen.Code
	if list, ok := t.(*model.List); ok {
		loop, item := eachItem(list, plan.indexForErrors(list.Item))
		body = []jen.Code{header("packArrayHeader"), loop.Block(plan.pack(list.Item, item, inCollection)...)}
	} else {
		t := t.(*model.Map)
		body = []jen.Code{
			header("packMapHeader"),
			jen.Id("sorted").Op(":=").Add(spell.ApplyTo("sort"+spell.KeyOrder(t)+"Map", "m")),
			jen.Defer().Id("sorted").Dot("release").Call(),
			jen.For(jen.Id("i").Op(":=").Range().Id("sorted").Dot("entries")).Block(slices.Concat(
				[]jen.Code{jen.Id("entry").Op(":=").Op("&").Id("sorted").Dot("entries").Index(jen.Id("i"))},
				plan.pack(t.Key, jen.Id("entry").Dot("key"), inCollection),
				plan.pack(t.Value, jen.Id("entry").Dot("value"), inCollection))...),
		}
	}
	results, last := packResults(true)
	spell.Declare(f).Func().Id("pack"+plan.suffixOf(t)).Params(spell.Input(), jen.Id(param).Add(spell.Type(t)), levelParam(t)).Add(results).Block(append(body, last)...)
}
