// Package messagepack prints the encoders and decoders of a MessagePack schema.
package messagepack

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Print prints what api.Print leaves to the encoding.
func Print(f *jen.File, pkg *gopkg.Package) {
	plan := newPackPlan(pkg)
	for _, side := range api.Sides {
		spell.Declare(f).Func().Id("identify"+api.SideName(side)).Params(spell.Input()).Params(jen.Id("packetID"), jen.Error()).Block(plan.identify(pkg.SentBy(side))...)
		api.PacketSizeFunction(f, pkg, side, jen.Return(jen.Id("messageSize").Call(jen.Id("b"))))
	}
	for _, p := range pkg.Packets {
		plan.defaults(f, p.Record)
		plan.encodingMethods(f, p)
		plan.unmarshalMethods(f, p)
	}
	for _, r := range pkg.Structs {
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
		return []jen.Code{plan.refuseCompressed("", jen.Return(jen.Lit(0), jen.Err())), jen.Return(api.PacketID(packets[0]), jen.Nil())}
	case plan.schema.Bare:
		return []jen.Code{fail(spell.Apply("noEnvelope", spell.Buffer(), jen.Lit(len(packets))))}
	}
	var cases []jen.Code
	for _, p := range packets {
		cases = append(cases, jen.Case(jen.Lit(int(p.Key))).Block(jen.Return(api.PacketID(p), jen.Nil())))
	}
	unknown := fail(spell.ApplyTo("unknownKey", "b", "pos", "key"))
	if len(cases) > 0 {
		unknown = jen.Switch(jen.Id("key")).Block(append(cases, jen.Default().Block(unknown))...)
	}
	return []jen.Code{
		spell.Idents("key", "pos", "_", "err").Op(":=").Add(spell.ApplyTo("unionKey", "b")),
		jen.If(spell.ErrIsSet()).Block(fail(jen.Err())),
		unknown,
	}
}

// complete returns a decoder's error, which may be nil, as its caller gets it.
func (plan *packPlan) complete(err *jen.Statement, packet string) *jen.Statement {
	if plan.schema.LZ4 {
		return err.Dot("unpackingPlain").Call(jen.Lit(packet), spell.Buffer())
	}
	return err.Dot("unpacking").Call(jen.Lit(packet), spell.Buffer())
}

func (plan *packPlan) encodingMethods(f *jen.File, p *model.Packet) {
	head, addsUp := plan.packetHead(p), plan.addsUpSize(p)
	growEmpty := func(buffer string) jen.Code {
		if !addsUp {
			return jen.Null()
		}
		return jen.If(spell.ApplyTo("len", buffer).Op("==").Add(spell.ApplyTo("cap", buffer))).Block(
			jen.Id(buffer).Op("=").Qual("slices", "Grow").Call(jen.Id(buffer), jen.Id("p").Dot("EncodedSize").Call()),
		)
	}
	switch {
	case plan.schema.LZ4:
		api.PacketMethod(f, p, api.AppendBinary).Block(jen.Return(spell.Apply("appendCompressed", spell.Buffer(), jen.Lit(p.Name), jen.Id("p").Dot("pack"))))
		plan.packMethod(f, p.Record, head, true)
	case plan.recordFacts(p.Record).refuses:
		api.PacketMethod(f, p, api.AppendBinary).Block(
			jen.Id("out").Op(":=").Id("b"),
			growEmpty("out"),
			spell.Idents("out", "err").Op(":=").Id("p").Dot("pack").Call(jen.Id("out")),
			jen.If(spell.ErrIsSet()).Block(jen.Return(jen.Id("b"), jen.Err().Dot("encoding").Call(jen.Lit(p.Name)))),
			jen.Return(jen.Id("out"), jen.Nil()),
		)
		plan.packMethod(f, p.Record, head, true)
	default:
		body := append([]jen.Code{growEmpty("b")}, plan.packMembers(p.Record, head)...)
		api.PacketMethod(f, p, api.AppendBinary).Block(append(body, jen.Return(jen.Id("b"), jen.Nil()))...)
	}
	api.PacketMethod(f, p, api.MarshalBinary).Block(jen.Return(jen.Id("p").Dot("AppendBinary").Call(jen.Nil())))
	if addsUp {
		api.PacketMethod(f, p, api.EncodedSize).Block(plan.sizeOfMembers(p.Record, head)...)
	} else {
		api.PacketMethod(f, p, api.EncodedSize).Block(jen.Return(spell.Apply("measurePacked", jen.Id("p").Dot("AppendBinary"))))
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
		return spell.Hiding(err, p.member.Type)
	}
	return err
}

func memberOfP(m *model.Member) jen.Code { return memberOfValue(jen.Id("p"), m) }

func memberOfValue(value jen.Code, m *model.Member) jen.Code {
	return jen.Add(value).Dot(names.GoField(m))
}

func packetErrorType() jen.Code { return jen.Op("*").Id("PacketError") }

// refuseCompressed returns the check for a packet without an envelope, which might take compressed bytes for members to skip.
func (plan *packPlan) refuseCompressed(packet string, fail jen.Code) jen.Code {
	if plan.schema.LZ4 {
		return jen.Null()
	}
	return jen.If(jen.Err().Op(":=").Add(spell.Apply("refuseCompressed", jen.Lit(packet), spell.Buffer())), spell.ErrIsSet()).Block(fail)
}
