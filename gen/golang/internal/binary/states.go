package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// stateNaming prints what adds to a decoder's error the state in which its bytes would be a packet.
func (c *printer) stateNaming(f *jen.File) {
	if !api.NamesStates(c.Package) {
		return
	}
	self, other, h := jen.Func().Params(jen.Id("c").Id("Codec")), spell.Ident("other"), spell.Ident("h")
	spell.Declare(f, api.NameState+" adds to an error the state in which b is a packet that does not exist in c. "+
		"In a stream, b may be less or more than that packet.",
	).Add(self).Id(api.NameState).Params(jen.Err().Error(), spell.Input(), jen.List(jen.Id("fromServer"), jen.Id("inStream")).Bool()).Error().Block(
		jen.For(jen.List(jen.Id("_"), jen.Id("state")).Op(":=").Range().Id("namedStates")).Block(
			other().Op(":=").Id("state").Dot("enter").Call(jen.Id("c")),
			jen.List(h(), jen.Id("_")).Op(":=").Add(spell.Apply("findFrom", spell.Buffer(), jen.Id("fromServer"), other())),
			jen.If(h().Op("!=").Nil().Op("&&").Id("c").Dot("excludes").Call(h().Dot("id")).Op("&&").Add(other()).Dot("fits").Call(h().Dot("id"), spell.Idents("b", "fromServer", "inStream"))).Block(
				jen.Return(spell.Apply("withState", jen.Err(), jen.Id("state").Dot("name"), h().Dot("packet"), jen.Id("inStream"))),
			),
		),
		jen.Return(jen.Err()),
	)
	c.namedStates(f)
	spell.Declare(f, "excludes reports whether a packet does not exist in c.").Add(self).Id("excludes").Params(jen.Id("id").Id("packetID")).Bool().Block(
		jen.Switch(jen.Id("id")).Block(c.absenceCases()...),
		jen.Return(jen.False()),
	)
	size := spell.Ident("size")
	spell.Declare(f, "fits reports whether b is this packet or, in a stream, can start with it.").
		Add(self).Id("fits").Params(jen.Id("id").Id("packetID"), spell.Input(), jen.List(jen.Id("fromServer"), jen.Id("inStream")).Bool()).Bool().Block(
		jen.If(jen.Id("inStream")).Block(
			jen.Id("measure").Op(":=").Id("c").Dot("ClientPacketSize"),
			jen.If(jen.Id("fromServer")).Block(jen.Id("measure").Op("=").Id("c").Dot("ServerPacketSize")),
			jen.List(size(), jen.Err()).Op(":=").Id("measure").Call(spell.Buffer()),
			jen.If(jen.Add(spell.ErrIsSet()).Op("||").Add(size()).Op(">").Len(spell.Buffer())).Block(
				jen.Return(jen.Err().Op("==").Nil().Op("||").Qual("errors", "Is").Call(jen.Err(), jen.Id("ErrTruncated"))),
			),
			spell.Buffer().Op("=").Add(spell.Buffer()).Index(jen.Empty(), size()),
		),
		jen.Id("p").Op(":=").Id("newPacket").Call(jen.Id("id")),
		api.WithSender(c.Package, api.IfSided(c.Package, jen.Id("fromServer"), jen.Id("c"), ":=", jen.Return(jen.Err().Op("==").Nil()))),
		jen.Return(jen.Id("c").Dot("UnmarshalBinary").Call(spell.Buffer(), jen.Id("p")).Op("==").Nil()),
	)
}

func (c *printer) namedStates(f *jen.File) {
	var states []jen.Code
	for _, state := range c.Schema.States() {
		field, value := names.Go(state.Var.Name), spell.ContextLiteral(state.Var, state.Value)
		states = append(states, jen.Values(jen.Lit("Codec."+field+" = "+value.GoString()),
			jen.Func().Params(jen.Id("c").Id("Codec")).Id("Codec").Block(jen.Id("c").Dot(field).Op("=").Add(value), jen.Return(jen.Id("c")))))
	}
	spell.Declare(f).Var().Id("namedStates").Op("=").Index().Struct(jen.Id("name").String(), jen.Id("enter").Func().Params(jen.Id("Codec")).Id("Codec")).
		Add(spell.ValueLines(states...))
}

// absenceCases returns a case for each `when` of the output's packets.
func (c *printer) absenceCases() (cases []jen.Code) {
	var whens []model.Cond
	ids := map[string][]jen.Code{}
	for _, p := range c.Packets {
		if p.When == nil {
			continue
		}
		text := p.When.String()
		if ids[text] == nil {
			whens = append(whens, p.When)
		}
		ids[text] = append(ids[text], api.PacketID(p))
	}
	for _, when := range whens {
		cases = append(cases, jen.Case(ids[when.String()]...).Block(jen.Return(spell.Condition(model.Negate(when)))))
	}
	return cases
}
