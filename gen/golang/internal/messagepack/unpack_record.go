package messagepack

import (
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// A record is read in one of two ways. The quick one is for the usual form: exactly its own members, in their
// order. At the first sign of another form it hands over to the methods that read any, so nothing is read twice.

// unpackMethods prints the methods that read a struct.
func (plan *packPlan) unpackMethods(f *jen.File, r *model.Record) {
	descend := plan.descend(r, jen.Op("&&").Id("u").Dot("isPresent").Call(jen.Id("pos")), func(format, limit jen.Code) jen.Code {
		return jen.Return(jen.Lit(0), spell.Apply("failure", jen.Id("ErrBadValue"), spell.ApplyTo("at", "u.b", "pos"), jen.Lit(""), format, limit))
	})
	spell.Declare(f).Add(spell.Receiver(r)).Id("unpack").Add(unpackSignature(&model.Struct{Record: r})).Block(slices.Concat(
		descend,
		[]jen.Code{spell.Buffer().Op(":=").Id("u").Dot("b")},
		plan.unpackUsual(r, valuePlace{}),
		[]jen.Code{jen.Return(jen.Id("pos"), jen.Nil())},
	)...)
	plan.unpackAnyMethods(f, r)
}

// unmarshalMethods prints the methods that read a packet. The usual form takes no further call, which a short packet feels.
func (plan *packPlan) unmarshalMethods(f *jen.File, p *model.Packet) {
	place := valuePlace{complete: func(err *jen.Statement) *jen.Statement { return plan.complete(err, p.Name) }}
	budget, inflated := jen.Lit(plan.schema.Budget), jen.Lit(0)
	method := api.PacketMethod(f, p, api.UnmarshalBinary)
	if plan.schema.LZ4 {
		method.Block(jen.Return(spell.Apply("withInflated", spell.Buffer(), jen.Lit(p.Name), budget, jen.Id("p").Dot(api.UnmarshalPlain))))
		method, inflated = spell.Declare(f).Add(spell.Receiver(p.Record)).Add(api.UnmarshalPlainSignature()), jen.Id("inflated")
	}
	method.Block(slices.Concat(
		[]jen.Code{jen.Id("u").Op(":=").Add(spell.Apply("newUnpacker", spell.Buffer(), budget, inflated))},
		plan.openEnvelope(p, place),
		plan.unpackUsual(p.Record, place),
		[]jen.Code{jen.Return(jen.Nil())},
	)...)
	plan.unpackAnyMethods(f, p.Record)
}

// openEnvelope returns the statements that declare err, and pos as the offset of a packet's fields.
func (plan *packPlan) openEnvelope(p *model.Packet, place valuePlace) []jen.Code {
	declareErr, key := jen.Var().Err().Add(packetErrorType()), jen.Lit(int(p.Key))
	envelope := jen.Id("u").Dot("envelope").Call(key)
	switch {
	case plan.schema.Bare:
		return []jen.Code{
			plan.refuseCompressed(p.Name, jen.Return(jen.Err())),
			declareErr, jen.Id("pos").Op(":=").Lit(0),
			jen.If(atPos("isNil")).Block(place.fail(spell.ApplyTo("nilPacket", "b"))),
		}
	case 0 <= p.Key && p.Key <= math.MaxInt8:
		return []jen.Code{
			declareErr, jen.Id("pos").Op(":=").Lit(2),
			jen.If(jen.Op("!").Add(spell.Apply("isShortEnvelope", spell.Buffer(), key))).Block(place.readOrFail(envelope, jen.Err())),
		}
	}
	return []jen.Code{spell.Idents("pos", "err").Op(":=").Add(envelope), jen.If(spell.ErrIsSet()).Block(place.fail(jen.Err()))}
}

// unpackUsual returns the statements that read the usual form from the local b.
func (plan *packPlan) unpackUsual(r *model.Record, place valuePlace) []jen.Code {
	handOver := func(method string, args ...jen.Code) []jen.Code {
		rest := jen.Id("p").Dot(method).Call(slices.Concat([]jen.Code{spell.Idents("u", "pos")}, args, []jen.Code{ownLevel(r)})...)
		if place.complete == nil {
			return []jen.Code{jen.Return(rest)}
		}
		return []jen.Code{spell.Idents("_", "err").Op("=").Add(rest), place.fail(jen.Err())}
	}
	isWhole, head := "isShort"+recordKind(r), len(recordHead(r))
	if head > 1 {
		isWhole = "isLong" + recordKind(r)
	}
	body := spell.OnlyIf(jen.Op("!").Id(isWhole).Call(spell.Idents("b", "pos"), jen.Lit(arrayLength(r))), handOver("unpackAnyForm"))
	if len(r.Members) > 0 || place.complete == nil {
		body = append(body, advance(head))
	}
	for i, m := range inKeyOrder(r) {
		if m.gap > 0 {
			body = append(body, place.readOrFail(skipKeys(0, jen.Lit(m.gap)), jen.Err()))
		}
		if size := len(packedKey(m.Member)); size > 0 {
			// The compiler turns a comparison with a constant into a few loads.
			found := jen.String().Call(spell.Buffer().Index(jen.Id("pos"), jen.Id("pos").Op("+").Lit(size)))
			isOther := spell.ApplyTo("len", "b").Op("-").Id("pos").Op("<").Lit(size).Op("||").Add(found).Op("!=").Add(keyLiteral(m.Member))
			body = append(body, jen.If(isOther).Block(handOver("unpackByName", jen.Lit(i), jen.Lit(len(r.Members)))...), advance(size))
		}
		place.member, place.endsPacket = m.Member, place.complete != nil && i == len(r.Members)-1
		body = append(body, plan.unpackQuickly(readType(m.Member), memberOfP(m.Member), place))
	}
	return body
}

func advance(n int) jen.Code {
	if n == 1 {
		return jen.Id("pos").Op("++")
	}
	return jen.Id("pos").Op("+=").Lit(n)
}

// unpackAnyMethods prints the methods that read a record in any form.
func (plan *packPlan) unpackAnyMethods(f *jen.File, r *model.Record) {
	t, kind, members := &model.Struct{Record: r}, "arrayToken", plan.unpackByIndex
	if r.NamedKeys {
		kind = "mapToken"
		members = func(*model.Record) []jen.Code {
			return []jen.Code{jen.Return(jen.Id("p").Dot("unpackByName").Call(spell.Idents("u", "pos"), jen.Lit(0), jen.Id("sent"), ownLevel(r)))}
		}
	}
	header := readPackedHeader("sent", "recordHeader", jen.Id(kind), jen.Lit(!r.ValueType && !r.HasRequired()))
	spell.Declare(f).Add(spell.Receiver(r)).Id("unpackAnyForm").Add(unpackSignature(t)).Block(append(header, members(r)...)...)
	if r.NamedKeys {
		spell.Declare(f, "unpackByName reads the rest of a map of sent entries, after the first members have come in their order.").
			Add(spell.Receiver(r)).Id("unpackByName").Add(unpackSignature(t, spell.Idents("first", "sent").Int())).Block(plan.unpackByName(r)...)
	}
}

// unpackByIndex returns the statements that read an array of sent members.
func (plan *packPlan) unpackByIndex(r *model.Record) (body []jen.Code) {
	for _, m := range inKeyOrder(r) {
		place := valuePlace{member: m.Member}
		if m.gap > 0 {
			last := jen.Id("min").Call(jen.Id("sent"), jen.Lit(m.Key))
			body = append(body, place.readOrFail(skipKeys(m.Key-m.gap, last), jen.Err()))
		}
		body = append(body, jen.If(jen.Id("sent").Op("<=").Lit(m.Key)).Block(plan.leftOut(m.Member)).
			Else().Add(plan.unpack(readType(m.Member), memberOfP(m.Member), place)))
	}
	return append(body, jen.Return(skipKeys(arrayLength(r), jen.Id("sent"))))
}

func (plan *packPlan) unpackByName(r *model.Record) []jen.Code {
	if len(r.Members) == 0 {
		return []jen.Code{eachEntry("_", inCollection.readOrFail(skipKeys(0, jen.Lit(1)), jen.Err())), jen.Return(jen.Id("pos"), jen.Nil())}
	}
	var cases, defaults []jen.Code
	for i, m := range r.Members {
		seen := jen.Id("seen").Index(jen.Lit(i))
		cases = append(cases, jen.Case(jen.Lit(m.KeyName)).Block(jen.Add(seen).Op("=").True(), plan.unpack(readType(m), memberOfP(m), valuePlace{member: m})))
		defaults = append(defaults, jen.If(jen.Id("first").Op("<=").Lit(i).Op("&&").Op("!").Add(seen)).Block(plan.leftOut(m)))
	}
	skip := jen.Default().Block(inCollection.readOrFail(skipKeys(0, jen.Lit(1)), jen.Err()))
	return slices.Concat([]jen.Code{
		jen.Var().Id("seen").Index(jen.Lit(len(r.Members))).Bool(),
		jen.Var().Id("name").Index().Byte(),
		eachEntry("name", jen.Switch(jen.String().Call(jen.Id("name"))).Block(append(cases, skip)...)),
	}, defaults, []jen.Code{jen.Return(jen.Id("pos"), jen.Nil())})
}

// eachEntry returns the loop of unpackByName, which reads each key into the variable name.
func eachEntry(name string, readValue jen.Code) jen.Code {
	return jen.For(jen.Range().Id("sent").Op("-").Id("first")).Block(
		jen.If(spell.Idents(name, "pos", "err").Op("=").Id("u").Dot("memberName").Call(jen.Id("pos")), spell.ErrIsSet()).Block(jen.Return(jen.Lit(0), jen.Err())),
		readValue,
	)
}
