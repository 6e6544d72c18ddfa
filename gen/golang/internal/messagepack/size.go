package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// addsUpSize reports whether a packet's size is worked out without writing it. That of a compressed
// one cannot be, and a tree might hold itself, which only writing it finds out.
func (plan *packPlan) addsUpSize(p *model.Packet) bool {
	return !plan.schema.LZ4 && !holdsTree(p.Record)
}

// sizeMethod prints packedSize, unless the struct's size is a constant that its users add themselves.
func (plan *packPlan) sizeMethod(f *jen.File, r *model.Record) {
	if plan.recordFacts(r).size == 0 {
		spell.Declare(f).Add(spell.Receiver(r)).Id("packedSize").Params().Int().Block(plan.sizeOfMembers(r, recordHead(r))...)
	}
}

func (plan *packPlan) sizeOfMembers(r *model.Record, head constantBytes) []jen.Code {
	fixed := len(head)
	var varying []jen.Code
	for _, m := range inKeyOrder(r) {
		size := plan.factsOf(m.Type).size
		fixed += m.gap + len(packedKey(m.Member)) + size
		if size == 0 {
			varying = append(varying, plan.addSize(m.Type, memberOfP(m.Member)))
		}
	}
	return sumOfSizes(jen.Lit(fixed), varying...)
}

func sumOfSizes(first jen.Code, additions ...jen.Code) []jen.Code {
	if len(additions) == 0 {
		return []jen.Code{jen.Return(first)}
	}
	body := append([]jen.Code{jen.Id("size").Op(":=").Add(first)}, additions...)
	return append(body, jen.Return(jen.Id("size")))
}

// addSize returns the statement that adds a value's bytes to size.
func (plan *packPlan) addSize(t model.Type, value jen.Code) jen.Code {
	add := jen.Id("size").Op("+=")
	if size := plan.factsOf(t).size; size > 0 {
		return add.Lit(size)
	}
	switch t := t.(type) {
	case *model.Nullable:
		return jen.If(jen.Add(value).Op("==").Nil()).Block(jen.Id("size").Op("++")).
			Else().Block(plan.addSize(t.Elem, spell.ValueBehind(t, value)))
	case *model.Int:
		return add.Add(intHelperCall(t, "packedIntSize", "packedUint64Size", value))
	case *model.Text:
		return add.Id("packedTextSize").Call(value)
	case *model.Bytes:
		return add.Id("packedDataSize").Call(jen.Len(value))
	case *model.Struct:
		return add.Add(value).Dot("packedSize").Call()
	case *model.Timestamp:
		return add.Id("packedTimestampSize").Call(value)
	case *model.List, *model.Map, *model.Union:
		return add.Id("sizeOf" + plan.suffixOf(t)).Call(value)
	case *model.Any:
		return add.Max(jen.Len(value), jen.Lit(1))
	case *model.Bool, *model.Float, *model.GUID, *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

func (plan *packPlan) sizeCollection(f *jen.File, t model.Type) {
	param := collectionParam(t)
	first := jen.Id("packedHeaderSize").Call(spell.ApplyTo("len", param))
	// addFixed counts in advance what is the same in every item, and reports whether t is that.
	addFixed := func(t model.Type) bool {
		size := plan.factsOf(t).size
		if size == 1 {
			first.Op("+").Add(spell.ApplyTo("len", param))
		} else if size > 1 {
			first.Op("+").Lit(size).Op("*").Add(spell.ApplyTo("len", param))
		}
		return size > 0
	}
	var loops []jen.Code
	if list, ok := t.(*model.List); ok {
		if !addFixed(list.Item) {
			loop, item := eachItem(list, "_")
			loops = append(loops, loop.Block(plan.addSize(list.Item, item)))
		}
	} else {
		t := t.(*model.Map)
		variables, body := []string{"_"}, []jen.Code(nil)
		if !addFixed(t.Key) {
			variables, body = []string{"key"}, append(body, plan.addSize(t.Key, jen.Id("key")))
		}
		if !addFixed(t.Value) {
			variables, body = append(variables, "value"), append(body, plan.addSize(t.Value, jen.Id("value")))
		}
		if body != nil {
			loops = append(loops, jen.For(spell.Idents(variables...).Op(":=").Range().Id("m")).Block(body...))
		}
	}
	spell.Declare(f).Func().Id("sizeOf" + plan.suffixOf(t)).Params(jen.Id(param).Add(spell.Type(t))).Int().Block(sumOfSizes(first, loops...)...)
}
