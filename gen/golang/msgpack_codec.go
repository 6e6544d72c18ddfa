package golang

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// messagePackCodec prints what entryPoints leaves to the encoding.
func (g *generator) messagePackCodec(f *jen.File) {
	plan := newPackPlan(g)
	for _, side := range sides {
		declare(f).Func().Id("identify"+sideName(side)).Params(input()).Params(jen.Id("packetID"), jen.Error()).Block(plan.identify(g.sentBy(side))...)
		g.packetSizeFunction(f, side, jen.Return(jen.Id("messageSize").Call(jen.Id("b"))))
	}
	for _, p := range g.Packets {
		plan.defaults(f, p.Record)
		plan.encodingMethods(f, p)
		plan.unmarshalMethods(f, p)
	}
	for _, r := range g.Structs {
		plan.defaults(f, r)
		if plan.packs[r] {
			plan.packMethod(f, r, recordHead(r), plan.recordFacts(r).refuses)
		}
		if plan.sized[r] {
			plan.sizeMethod(f, r)
		}
		if plan.sent[r] {
			plan.vectorFunctions(f, r)
			plan.unpackMethods(f, r)
		}
	}
	for _, t := range plan.collections {
		if model.Limited(t) {
			plan.unpackLimited(f, t)
			continue
		}
		if union, ok := t.(*model.Union); ok {
			plan.unionFunctions(f, union)
			continue
		}
		plan.packCollection(f, t)
		if plan.sizedSuffix[plan.suffixOf(t)] {
			plan.sizeCollection(f, t)
		}
		plan.unpackCollection(f, t)
	}
}

// identify returns the statements that find which of a side's packets b holds.
func (plan *packPlan) identify(packets []*model.Packet) []jen.Code {
	fail := func(err *jen.Statement) jen.Code { return jen.Return(jen.Lit(0), plan.complete(err, "")) }
	switch {
	case plan.schema.Bare && len(packets) == 1:
		return []jen.Code{plan.refuseCompressed("", jen.Return(jen.Lit(0), jen.Err())), jen.Return(packetID(packets[0]), jen.Nil())}
	case plan.schema.Bare:
		return []jen.Code{fail(apply("noEnvelope", buffer(), jen.Lit(len(packets))))}
	}
	var cases []jen.Code
	for _, p := range packets {
		cases = append(cases, jen.Case(jen.Lit(int(p.Key))).Block(jen.Return(packetID(p), jen.Nil())))
	}
	unknown := fail(call("unknownKey", "b", "pos", "key"))
	if len(cases) > 0 {
		unknown = jen.Switch(jen.Id("key")).Block(append(cases, jen.Default().Block(unknown))...)
	}
	return []jen.Code{
		ids("key", "pos", "_", "err").Op(":=").Add(call("unionKey", "b")),
		jen.If(errIsSet()).Block(fail(jen.Err())),
		unknown,
	}
}

// complete returns a decoder's error, which may be nil, as its caller gets it.
func (plan *packPlan) complete(err *jen.Statement, packet string) *jen.Statement {
	if plan.schema.LZ4 {
		return err.Dot("unpackingPlain").Call(jen.Lit(packet), buffer())
	}
	return err.Dot("unpacking").Call(jen.Lit(packet), buffer())
}

func (plan *packPlan) encodingMethods(f *jen.File, p *model.Packet) {
	head, addsUp := plan.packetHead(p), plan.addsUpSize(p)
	growEmpty := func(buffer string) jen.Code {
		if !addsUp {
			return jen.Null()
		}
		return jen.If(call("len", buffer).Op("==").Add(call("cap", buffer))).Block(
			jen.Id(buffer).Op("=").Qual("slices", "Grow").Call(jen.Id(buffer), jen.Id("p").Dot("EncodedSize").Call()),
		)
	}
	switch {
	case plan.schema.LZ4:
		packetMethod(f, p, appendBinary).Block(jen.Return(apply("appendCompressed", buffer(), jen.Lit(p.Name), jen.Id("p").Dot("pack"))))
		plan.packMethod(f, p.Record, head, true)
	case plan.recordFacts(p.Record).refuses:
		packetMethod(f, p, appendBinary).Block(
			jen.Id("out").Op(":=").Id("b"),
			growEmpty("out"),
			ids("out", "err").Op(":=").Id("p").Dot("pack").Call(jen.Id("out")),
			jen.If(errIsSet()).Block(jen.Return(jen.Id("b"), jen.Err().Dot("encoding").Call(jen.Lit(p.Name)))),
			jen.Return(jen.Id("out"), jen.Nil()),
		)
		plan.packMethod(f, p.Record, head, true)
	default:
		body := append([]jen.Code{growEmpty("b")}, plan.packMembers(p.Record, head)...)
		packetMethod(f, p, appendBinary).Block(append(body, jen.Return(jen.Id("b"), jen.Nil()))...)
	}
	packetMethod(f, p, marshalBinary).Block(jen.Return(jen.Id("p").Dot("AppendBinary").Call(jen.Nil())))
	if addsUp {
		packetMethod(f, p, encodedSize).Block(plan.sizeOfMembers(p.Record, head)...)
	} else {
		packetMethod(f, p, encodedSize).Block(jen.Return(apply("measurePacked", jen.Id("p").Dot("AppendBinary"))))
	}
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

// arrayLength returns the length of the array or map that a record is written as.
func arrayLength(r *model.Record) int {
	length := 0
	for _, m := range r.Members {
		length = max(length, m.Key+1)
	}
	return length
}

// A valuePlace is where a value stands: in a member, in a union's case, or else in the item or entry i of a collection.
type valuePlace struct {
	member   *model.Member
	caseName string

	// A packet's own members are read by a function that returns only an error, which this completes.
	complete   func(err *jen.Statement) *jen.Statement
	endsPacket bool // so nothing needs the offset after the value
}

var inCollection = valuePlace{}

// blame adds the place to the path of an error.
func (p valuePlace) blame(err *jen.Statement) *jen.Statement {
	if p.caseName != "" {
		return err.Dot("inField").Call(jen.Lit(p.caseName))
	}
	if p.member == nil {
		return err.Dot("inItem").Call(jen.Lit(""), jen.Id("i"))
	}
	err = err.Dot("inField").Call(jen.Lit(p.member.Name))
	if p.member.Secret {
		return hiding(err, p.member.Type)
	}
	return err
}

func memberOfP(m *model.Member) jen.Code { return memberOfValue(jen.Id("p"), m) }

func memberOfValue(value jen.Code, m *model.Member) jen.Code {
	return jen.Add(value).Dot(names.GoField(m))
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
