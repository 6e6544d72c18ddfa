package golang

import (
	"cmp"
	"math"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// messagePackCodec prints what entryPoints leaves to the encoding.
func (g *generator) messagePackCodec(f *jen.File) {
	plan := newPackPlan(g.Selection)
	for _, side := range sides {
		g.identifyByKey(f, side)
		g.packetSizeFunction(f, side, jen.Return(jen.Id("messageSize").Call(jen.Id("b"))))
	}
	for _, p := range g.Packets {
		plan.defaults(f, p.Record)
		plan.appendMethod(f, p)
		packetMethod(f, p, marshalBinary).Block(
			jen.Return(jen.Id("p").Dot("AppendBinary").Call(jen.Nil())),
		)
		packetMethod(f, p, encodedSize).Block(plan.sizeOfMembers(p.Record, packetHead(p))...)
		unmarshalMethod(f, p)
		plan.unpackMethod(f, p.Record)
	}
	for _, r := range g.Structs {
		plan.defaults(f, r)
		if plan.packs[r] {
			plan.packMethod(f, r, recordHead(r))
		}
		if plan.sent[r] {
			plan.sizeMethod(f, r)
			plan.vectorFunctions(f, r)
			plan.unpackMethod(f, r)
		}
	}
	for _, t := range plan.collections {
		plan.packCollection(f, t)
		plan.sizeCollection(f, t)
		plan.unpackCollection(f, t)
	}
}

func (g *generator) identifyByKey(f *jen.File, side model.Direction) {
	fail := func(err *jen.Statement) jen.Code { return jen.Return(jen.Lit(0), completeDecoding(err, "")) }
	var cases []jen.Code
	for _, p := range g.Packets {
		if p.From.Has(side) {
			cases = append(cases, jen.Case(jen.Lit(int(p.Key))).Block(jen.Return(packetID(p), jen.Nil())))
		}
	}
	unknown := fail(call("unknownKey", "b", "pos", "key"))
	if len(cases) > 0 {
		unknown = jen.Switch(jen.Id("key")).Block(append(cases, jen.Default().Block(unknown))...)
	}
	declare(f).Func().Id("identify"+sideName(side)).Params(input()).Params(jen.Id("packetID"), jen.Error()).Block(
		ids("key", "pos", "_", "err").Op(":=").Add(call("unionKey", "b")),
		jen.If(errIsSet()).Block(fail(jen.Err())),
		unknown,
	)
}

func (plan *packPlan) appendMethod(f *jen.File, p *model.Packet) {
	growEmpty := func(buffer string) jen.Code {
		return jen.If(call("len", buffer).Op("==").Add(call("cap", buffer))).Block(
			jen.Id(buffer).Op("=").Qual("slices", "Grow").Call(jen.Id(buffer), jen.Id("p").Dot("EncodedSize").Call()),
		)
	}
	if !plan.facts[p.Record].refuses {
		body := append([]jen.Code{growEmpty("b")}, plan.packMembers(p.Record, packetHead(p))...)
		packetMethod(f, p, appendBinary).Block(append(body, jen.Return(jen.Id("b"), jen.Nil()))...)
		return
	}
	packetMethod(f, p, appendBinary).Block(
		jen.Id("out").Op(":=").Id("b"),
		growEmpty("out"),
		ids("out", "err").Op(":=").Id("p").Dot("pack").Call(jen.Id("out")),
		jen.If(errIsSet()).Block(jen.Return(jen.Id("b"), jen.Err().Dot("encoding").Call(jen.Lit(p.Name)))),
		jen.Return(jen.Id("out"), jen.Nil()),
	)
	plan.packMethod(f, p.Record, packetHead(p))
}

func unmarshalMethod(f *jen.File, p *model.Packet) {
	key := jen.Lit(int(p.Key))
	envelope := jen.Id("u").Dot("envelope").Call(key)
	packetMethod(f, p, unmarshalBinary).BlockFunc(func(body *jen.Group) {
		body.Id("u").Op(":=").Add(call("newUnpacker", "b"))
		if 0 <= p.Key && p.Key <= math.MaxInt8 {
			body.Var().Err().Add(packetErrorType())
			body.Id("pos").Op(":=").Lit(2)
			body.If(jen.Op("!").Id("u").Dot("isShortEnvelope").Call(key)).Block(ids("pos", "err").Op("=").Add(envelope))
		} else {
			body.Add(ids("pos", "err")).Op(":=").Add(envelope)
		}
		body.If(jen.Err().Op("==").Nil()).Block(ids("_", "err").Op("=").Id("p").Dot("unpack").Call(ids("u", "pos")))
		body.If(errIsSet()).Block(jen.Return(completeDecoding(jen.Err(), p.Name)))
		body.Return(jen.Nil())
	})
}

func completeDecoding(err *jen.Statement, packet string) jen.Code {
	return err.Dot("decoding").Call(jen.Lit(packet), jen.Id("at").Call(jen.Id("b"), jen.Lit(0)))
}

// keyedMember is a member, and the number of unused keys just before it.
type keyedMember struct {
	*model.Member
	gap int
}

func inKeyOrder(r *model.Record) []keyedMember {
	var members []keyedMember
	next := 0
	for _, m := range slices.SortedFunc(slices.Values(r.Members), func(a, b *model.Member) int { return cmp.Compare(a.Key, b.Key) }) {
		members = append(members, keyedMember{m, m.Key - next})
		next = m.Key + 1
	}
	return members
}

// arrayLength returns the length of the array that a record is written as.
func arrayLength(r *model.Record) int {
	length := 0
	for _, m := range r.Members {
		length = max(length, m.Key+1)
	}
	return length
}

// A valuePlace is where a value stands: in a member, or in the item or entry i of a collection.
type valuePlace struct{ member *model.Member }

var inCollection = valuePlace{}

// blame adds the place to the path of an error.
func (p valuePlace) blame(err *jen.Statement) jen.Code {
	if p.member == nil {
		return err.Dot("inItem").Call(jen.Lit(""), jen.Id("i"))
	}
	return err.Dot("inField").Call(jen.Lit(p.member.Name))
}

func memberOfP(m *model.Member) jen.Code { return memberOfValue(jen.Id("p"), m) }

func memberOfValue(value jen.Code, m *model.Member) jen.Code {
	return jen.Add(value).Dot(names.Go(m.Name))
}

func errIsSet() jen.Code { return jen.Err().Op("!=").Nil() }

func packetErrorType() jen.Code { return jen.Op("*").Id("PacketError") }

// ids returns a list of identifiers.
func ids(identifiers ...string) *jen.Statement {
	return jen.ListFunc(func(list *jen.Group) {
		for _, name := range identifiers {
			list.Id(name)
		}
	})
}

// call returns a call whose arguments are identifiers.
func call(function string, args ...string) *jen.Statement { return jen.Id(function).Call(ids(args...)) }
