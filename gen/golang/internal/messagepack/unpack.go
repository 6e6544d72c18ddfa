package messagepack

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// unpackSignature returns the parameters and results of a function that reads the value of type t at pos.
func unpackSignature(t model.Type, more ...jen.Code) jen.Code {
	params := append([]jen.Code{jen.Id("u").Op("*").Id("unpacker"), jen.Id("pos").Int()}, more...)
	return jen.Params(append(params, levelParam(t))...).Params(jen.Id("_").Int(), jen.Err().Add(packetErrorType()))
}

// readPackedHeader returns the statements that read the length of an array or a map, or the key of a union.
func readPackedHeader(result, method string, args ...jen.Code) []jen.Code {
	return []jen.Code{
		spell.Idents(result, "pos", "err").Op(":=").Id("u").Dot(method).Call(append([]jen.Code{jen.Id("pos")}, args...)...),
		jen.If(spell.ErrIsSet()).Block(jen.Return(jen.Lit(0), jen.Err())),
	}
}

// fail returns the statement that leaves the function that reads the value.
func (p valuePlace) fail(err *jen.Statement) jen.Code {
	if p.complete != nil {
		return jen.Return(p.complete(err))
	}
	return jen.Return(jen.Lit(0), err)
}

// readOrFail returns the if statement that makes a call that moves pos, and leaves with err if that fails.
func (p valuePlace) readOrFail(read jen.Code, err *jen.Statement) *jen.Statement {
	results := spell.Idents("pos", "err")
	if p.endsPacket {
		results = spell.Idents("_", "err")
	}
	return jen.If(results.Op("=").Add(read), spell.ErrIsSet()).Block(p.fail(err))
}

// skipKeys returns the call that passes over the members from one key up to, and without, another.
func skipKeys(from int, to *jen.Statement) jen.Code {
	if from > 0 {
		to.Op("-").Lit(from)
	}
	return jen.Id("skipValues").Call(jen.Id("u").Dot("b"), jen.Id("pos"), to)
}

// unpack returns the if statement that reads a value into target and moves pos past it.
func (plan *packPlan) unpack(t model.Type, target jen.Code, place valuePlace) jen.Code {
	var forNil jen.Code // unless the helper reads nil rightly
	address := jen.Op("&").Add(target)
	methods := target
	switch declared := t.(type) {
	case *model.Nullable:
		t, forNil = declared.Elem, jen.Nil()
		address = ensureCall(declared, address, place)
		methods = address
	case *model.Text:
		if place.member != nil && place.member.DefaultValue() != model.Zero(t) {
			forNil = spell.Literal(t, place.member.Default)
		}
	case *model.Int, *model.Bool, *model.Float, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}

	read := jen.Add(methods).Dot("unpack").Call(spell.Idents("u", "pos"), place.levelArgument(t))
	if model.RecordOf(t) == nil {
		read = jen.Id(plan.unpackHelper(t)).Call(spell.Idents("u", "pos"), address, place.levelArgument(t))
	}
	statement := place.readOrFail(read, place.blame(jen.Err()))
	if place.member != nil && isPaidWhenRead(place.member) {
		statement = place.unlessAffordable(t).Else().Add(statement)
	}
	if forNil != nil {
		return place.takeIf(spell.ApplyTo("isNil", "u.b", "pos"), target, forNil, 1).Else().Add(statement)
	}
	return statement
}

// unpackQuickly is unpack after the type's shortcut, which reads from the local b.
func (plan *packPlan) unpackQuickly(t model.Type, target jen.Code, place valuePlace) jen.Code {
	if shortcut := plan.shortcut(t, target, place); shortcut != nil {
		return shortcut.Else().Add(plan.unpack(t, target, place))
	}
	return plan.unpack(t, target, place)
}

// declareInput declares the local b, if unpackQuickly needs it for t.
func (plan *packPlan) declareInput(t model.Type) jen.Code {
	if plan.shortcut(t, jen.Null(), inCollection) == nil {
		return jen.Null()
	}
	return spell.Buffer().Op(":=").Id("u").Dot("b")
}

// ensureCall returns where to put the value of a nullable, which is then not nil.
func ensureCall(t *model.Nullable, address *jen.Statement, place valuePlace) *jen.Statement {
	switch t.Elem.(type) {
	case *model.Map:
		return address // Its function always makes one.
	case *model.Text:
		if place.member != nil {
			return jen.Id("u").Dot("ensureText").Call(address)
		}
	case *model.Int, *model.Bool, *model.Float, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	if !spell.IsPointer(t) {
		return jen.Id("ensureSlice").Call(address)
	}
	if place.member == nil {
		return jen.Id("ensureFrom").Call(address, jen.Op("&").Id("spare"), jen.Id("n").Op("-").Id("i"))
	}
	return jen.Id("ensure").Call(address)
}

// declareSpare declares what ensureCall needs in a collection of t.
func declareSpare(t model.Type) jen.Code {
	if nullable, ok := t.(*model.Nullable); ok && spell.IsPointer(nullable) {
		return jen.Var().Id("spare").Id("valueBlock").Types(spell.Type(nullable.Elem))
	}
	return jen.Null()
}

// noteItemsLeft tells the unpacker how many more strings to expect, in a list whose items hold some.
func (plan *packPlan) noteItemsLeft(item model.Type) jen.Code {
	if !plan.factsOf(item).hasText {
		return jen.Null()
	}
	return jen.Id("u").Dot("itemsLeft").Op("=").Id("n").Op("-").Id("i")
}

func (plan *packPlan) unpackHelper(t model.Type) string {
	if model.Limited(t) {
		return "unpackLimited" + plan.suffixOf(t)
	}
	switch t := t.(type) {
	case *model.Int:
		model.RequireToken(t.Form)
		return "unpackInt"
	case *model.Text:
		return "unpackText"
	case *model.List, *model.Map, *model.Union:
		return "unpack" + plan.suffixOf(t)
	case *model.Bool, *model.Float, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any:
		return "unpack" + spell.TypeWords(t)
	case *model.Struct, *model.Nullable, *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

func (plan *packPlan) unpackCollection(f *jen.File, t model.Type) {
	var body []jen.Code
	if m, ok := t.(*model.Map); ok {
		body = append(readPackedHeader("n", "mapHeader", jen.Lit(entryBytes(m))), plan.unpackEntries(m)...)
	} else {
		t := t.(*model.List)
		body = append(readPackedHeader("n", "listHeader", jen.Lit(itemBytes(t.Item))),
			jen.Id("items").Op(":=").Add(spell.ApplyTo("resize", "*list", "n")),
			jen.Op("*").Id("list").Op("=").Id("items"),
			declareSpare(t.Item),
			plan.declareInput(t.Item),
			jen.For(jen.Id("i").Op(":=").Range().Id("items")).Block(
				plan.noteItemsLeft(t.Item),
				plan.unpackQuickly(t.Item, jen.Id("items").Index(jen.Id("i")), inCollection),
			),
		)
	}
	spell.Declare(f).Func().Id("unpack" + plan.suffixOf(t)).Add(unpackSignature(t, jen.Id(collectionParam(t)).Op("*").Add(spell.Type(t)))).
		Block(append(body, jen.Return(jen.Id("pos"), jen.Nil()))...)
}

// unpackEntries fills *m again. It keeps the old entries at hand if their memory can be used.
func (plan *packPlan) unpackEntries(t *model.Map) []jen.Code {
	keepOld, readKey := false, spell.ApplyTo("unpackIntKey", "u", "pos", "*m", "&key")
	switch t.Key.(type) {
	case *model.Int:
	case *model.Text:
		keepOld, readKey = true, spell.ApplyTo("unpackTextKey", "u", "pos", "*m", "old", "&key")
	case *model.GUID:
		readKey = spell.ApplyTo("unpackGUIDKey", "u", "pos", "*m", "&key")
	case *model.Bool, *model.Float, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.Any:
		panic(model.Unhandled{Case: t.Key})
	}
	checkKey := jen.Null()
	if model.Limited(t.Key) {
		checkKey = valuePlace{endsPacket: true}.readOrFail(spell.ApplyTo(plan.unpackHelper(t.Key), "u", "pos", "&key"), inCollection.blame(jen.Err()))
	}
	oldValue := jen.Null()
	if memory.Refers(t.Value) {
		keepOld, oldValue = true, jen.Id("value").Op("=").Add(spell.ApplyTo("valueOf"+spell.KeyOrder(t)+"Key", "old", "key"))
	}
	var body []jen.Code
	if keepOld {
		body = append(body, jen.Id("old").Op(":=").Add(spell.ApplyTo("sort"+spell.KeyOrder(t)+"Map", "*m")), jen.Defer().Id("old").Dot("release").Call())
	}
	return append(body,
		jen.Op("*").Id("m").Op("=").Add(spell.ApplyTo("emptyMap", "*m", "n")),
		declareSpare(t.Value),
		plan.declareInput(t.Value),
		jen.Var().Id("value").Add(spell.Type(t.Value)), // Inside the loop, that of a tree would escape to the heap.
		jen.For(jen.Id("i").Op(":=").Range().Id("n")).Block(
			jen.Var().Id("key").Add(spell.Type(t.Key)),
			checkKey,
			inCollection.readOrFail(readKey, inCollection.blame(jen.Err())),
			oldValue,
			plan.unpackQuickly(t.Value, jen.Id("value"), inCollection),
			jen.Parens(jen.Op("*").Id("m")).Index(jen.Id("key")).Op("=").Id("value"),
		),
	)
}
