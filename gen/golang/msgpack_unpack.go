package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
)

// unpackSignature returns the parameters and results of a function that reads the value at pos.
func unpackSignature(more ...jen.Code) jen.Code {
	params := []jen.Code{jen.Id("u").Op("*").Id("unpacker"), jen.Id("pos").Int()}
	return jen.Params(append(params, more...)...).Params(jen.Id("_").Int(), jen.Err().Add(packetErrorType()))
}

// readPackedHeader returns the statements that read the length of an array or a map.
func readPackedHeader(length, method string) []jen.Code {
	return []jen.Code{
		ids(length, "pos", "err").Op(":=").Id("u").Dot(method).Call(jen.Id("pos")),
		jen.If(errIsSet()).Block(jen.Return(jen.Lit(0), jen.Err())),
	}
}

func unpackOrReturn(read, err jen.Code) jen.Code {
	return jen.If(ids("pos", "err").Op("=").Add(read), errIsSet()).Block(jen.Return(jen.Lit(0), err))
}

func (plan *packPlan) unpackMethod(f *jen.File, r *model.Record) {
	body := readRecordHeader(r)
	for _, m := range inKeyOrder(r) {
		if m.gap > 0 {
			last := jen.Id("min").Call(jen.Id("sent"), jen.Lit(m.Key))
			body = append(body, unpackOrReturn(skipKeys(m.Key-m.gap, last), jen.Err()))
		}
		body = append(body, jen.If(jen.Id("sent").Op("<=").Lit(m.Key)).Block(plan.setDefault(m.Member)).
			Else().Add(plan.unpack(m.Type, memberOfP(m.Member), valuePlace{m.Member})))
	}
	length := arrayLength(r)
	body = append(body,
		jen.If(jen.Id("sent").Op(">").Lit(length)).Block(jen.Return(skipKeys(length, jen.Id("sent")))),
		jen.Return(jen.Id("pos"), jen.Nil()),
	)
	declare(f).Add(receiver(r)).Id("unpack").Add(unpackSignature()).Block(body...)
}

// readRecordHeader returns the statements that set sent to the number of members on the wire.
func readRecordHeader(r *model.Record) []jen.Code {
	method := "array"
	if r.ValueType {
		method = "valueArray"
	}
	if len(recordHead(r)) > 1 {
		return readPackedHeader("sent", method)
	}
	return []jen.Code{
		jen.Id("sent").Op(":=").Lit(arrayLength(r)),
		jen.If(jen.Id("u").Dot("isShortArray").Call(ids("pos", "sent"))).Block(jen.Id("pos").Op("++")).
			Else().If(ids("sent", "pos", "err").Op("=").Id("u").Dot(method).Call(jen.Id("pos")), errIsSet()).
			Block(jen.Return(jen.Lit(0), jen.Err())),
	}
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
	if nullable, ok := t.(*model.Nullable); ok {
		t, forNil = nullable.Elem, jen.Nil()
		address = ensureCall(nullable, address, place)
		methods = address
	} else if _, isText := t.(*model.Text); isText && place.member != nil && place.member.DefaultValue() != model.Zero(t) {
		forNil = literal(t, place.member.Default)
	}

	read := jen.Add(methods).Dot("unpack").Call(ids("u", "pos"))
	if model.RecordOf(t) == nil {
		read = jen.Id(plan.unpackHelper(t)).Call(ids("u", "pos"), address)
	}
	statement := unpackOrReturn(read, place.blame(jen.Err()))
	if forNil != nil {
		return takeIf(atPos("isNil"), target, forNil, 1).Else().Add(statement)
	}
	if shortcut := plan.shortcut(t, target); shortcut != nil {
		return shortcut.Else().Add(statement)
	}
	return statement
}

// ensureCall returns where to put the value of a nullable, which is then not nil.
func ensureCall(t *model.Nullable, address *jen.Statement, place valuePlace) *jen.Statement {
	switch t.Elem.(type) {
	case *model.Map:
		return address // Its function always makes one.
	case *model.List, *model.Bytes:
		return jen.Id("ensureSlice").Call(address)
	}
	if place.member == nil {
		return jen.Id("ensureFrom").Call(address, jen.Op("&").Id("spare"), jen.Id("n").Op("-").Id("i"))
	}
	if _, isText := t.Elem.(*model.Text); isText {
		return jen.Id("u").Dot("ensureText").Call(address)
	}
	return jen.Id("ensure").Call(address)
}

// declareSpare declares what ensureCall needs in a collection of t.
func declareSpare(t model.Type) jen.Code {
	if nullable, ok := t.(*model.Nullable); ok && isPointer(nullable) {
		return jen.Var().Id("spare").Id("valueBlock").Types(goType(nullable.Elem))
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
	switch t.(type) {
	case *model.Int:
		return "unpackInt"
	case *model.Text:
		return "unpackText"
	case *model.List, *model.Map:
		return "unpack" + plan.suffixOf(t)
	}
	return "unpack" + typeWords(t)
}

func (plan *packPlan) unpackCollection(f *jen.File, t model.Type) {
	var body []jen.Code
	switch t := t.(type) {
	case *model.List:
		body = append(readPackedHeader("n", "array"),
			jen.Id("items").Op(":=").Add(call("resize", "*list", "n")),
			jen.Op("*").Id("list").Op("=").Id("items"),
			declareSpare(t.Item),
			jen.For(jen.Id("i").Op(":=").Range().Id("items")).Block(
				plan.noteItemsLeft(t.Item),
				plan.unpack(t.Item, jen.Id("items").Index(jen.Id("i")), inCollection),
			),
		)
	case *model.Map:
		body = append(readPackedHeader("n", "mapHeader"), plan.unpackEntries(t)...)
	}
	declare(f).Func().Id("unpack" + plan.suffixOf(t)).Add(unpackSignature(jen.Id(collectionParam(t)).Op("*").Add(goType(t)))).
		Block(append(body, jen.Return(jen.Id("pos"), jen.Nil()))...)
}

// unpackEntries fills *m again. It keeps the old entries at hand if their memory can be used.
func (plan *packPlan) unpackEntries(t *model.Map) []jen.Code {
	keepOld, readKey := false, call("unpackIntKey", "u", "pos", "*m", "&key")
	if _, isText := t.Key.(*model.Text); isText {
		keepOld, readKey = true, call("unpackTextKey", "u", "pos", "*m", "old", "&key")
	}
	value := jen.Var().Id("value").Add(goType(t.Value))
	switch t.Value.(type) {
	case *model.Int, *model.Bool, *model.Float:
	default:
		keepOld, value = true, jen.Id("value").Op(":=").Id("old").Dot("valueOf").Call(jen.Id("key"))
	}
	var body []jen.Code
	if keepOld {
		body = append(body, jen.Id("old").Op(":=").Add(call("sortMap", "*m")), jen.Defer().Id("old").Dot("release").Call())
	}
	return append(body,
		jen.Op("*").Id("m").Op("=").Add(call("emptyMap", "*m", "n")),
		declareSpare(t.Value),
		jen.For(jen.Id("i").Op(":=").Range().Id("n")).Block(
			jen.Var().Id("key").Add(goType(t.Key)),
			unpackOrReturn(readKey, inCollection.blame(jen.Err())),
			value,
			plan.unpack(t.Value, jen.Id("value"), inCollection),
			jen.Parens(jen.Op("*").Id("m")).Index(jen.Id("key")).Op("=").Id("value"),
		),
	)
}
