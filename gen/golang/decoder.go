package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
)

func (g *generator) decoderType(f *jen.File) {
	watches := len(g.hoarders()) > 0
	ready := "The zero value is ready to use."
	if g.hasContext() {
		ready = "The zero value uses [DefaultCodec]; for another context, call [Codec.NewDecoder]."
	}
	declare(f, "Decoder keeps one value of each packet and decodes into it, so that once warm it allocates only for "+
		"text that has changed and for values that have grown. A result is valid until the next call. A value that has "+
		"come to hold several times what its largest packet needs is dropped.",
		ready+" A Decoder is not safe for concurrent use.",
	).Type().Id("Decoder").StructFunc(func(fields *jen.Group) {
		fields.Id("packets").Index(jen.Id("packetCount")).Id("Packet")
		if watches {
			fields.Id("upkeeps").Index(jen.Id("packetCount")).Id("upkeep")
		}
		if g.hasContext() {
			fields.Id("codec").Op("*").Id("Codec")
			fields.Id("contextuals").Index(jen.Id("packetCount")).Id("contextual").Comment("those of packets that need codec")
		}
		if g.with.Stream {
			fields.Id("givesAway").Bool().Comment("for a reader: each result is a new value")
		}
	})
	self := jen.Func().Params(jen.Id("d").Op("*").Id("Decoder"))
	results := jen.Params(jen.Id("Packet"), jen.Error())
	decode := jen.Return(jen.Id("d").Dot("decodeAs").Call(jen.Id("id"), jen.Id("b"), g.ifCompressed(jen.Id("inflated"))))
	for _, side := range sides {
		name := "Decode" + sideName(side)
		declare(f, name+" decodes b, which is one whole packet from the "+side.String()+".").
			Add(self).Id(name).Params(input()).Add(results).Block(append(
			g.fillingCodec(jen.Id("d").Dot("codec"), jen.Nil()),
			g.identified(side, jen.Id("d").Dot("context").Call(), decode)...)...)
	}
	if plan.HasStates(g.schema) {
		declare(f).Add(self).Id("context").Params().Id("Codec").Block(
			jen.If(jen.Id("d").Dot("codec").Op("==").Nil()).Block(jen.Return(apply("DefaultCodec"))),
			jen.Return(jen.Op("*").Id("d").Dot("codec")),
		)
	}
	declare(f).Add(self).Id("decodeAs").Params(jen.Id("id").Id("packetID"), input(), g.ifCompressed(inflatedParam())).Add(results).Block(g.decodeAs(watches)...)
}

// decodeAs returns the body that decodes into the Decoder's value of a packet. With watches, some packets are hoarders.
func (g *generator) decodeAs(watches bool) []jen.Code {
	p := ident("p")
	ofPacket := func(field string) expr {
		return func() *jen.Statement { return jen.Id("d").Dot(field).Index(jen.Id("id")) }
	}
	slot, upkeep, needsCodec := ofPacket("packets"), ofPacket("upkeeps"), ofPacket("contextuals")
	create := []jen.Code{p().Op("=").Id("newPacket").Call(jen.Id("id")), slot().Op("=").Add(p())}
	decode := []jen.Code{jen.Err().Op(":=").Add(g.unmarshalIdentified())}
	if g.hasContext() {
		codec := ident("d").dot("codec")
		create = append(create, jen.If(codec().Op("!=").Nil()).Block(jen.List(needsCodec(), jen.Id("_")).Op("=").Add(p()).Assert(jen.Id("contextual"))))
		decode = []jen.Code{
			jen.Var().Err().Error(),
			jen.If(jen.Id("in").Op(":=").Add(needsCodec()), jen.Id("in").Op("!=").Nil()).Block(
				jen.Err().Op("=").Id("in").Dot(inContext(unmarshalBinary)).Call(buffer(), jen.Op("*").Add(codec())),
			).Else().Block(jen.Err().Op("=").Add(p()).Dot("UnmarshalBinary").Call(buffer())),
		}
	}
	if watches {
		create = append(create, jen.List(upkeep().Dot("value"), jen.Id("_")).Op("=").Add(p()).Assert(jen.Id("hoarder")))
		drop := []jen.Code{jen.List(slot(), upkeep().Dot("value")).Op("=").List(jen.Nil(), jen.Nil())}
		if g.hasContext() {
			drop = append(drop, needsCodec().Op("=").Nil())
		}
		decode = append(decode, jen.If(upkeep().Dot("value").Op("!=").Nil().Op("&&").Add(upkeep()).Dot("outgrown").Call(errIsSet())).Block(drop...))
	}
	var body []jen.Code
	if g.with.Stream {
		body = append(body, jen.If(jen.Id("d").Dot("givesAway")).Block(g.decodeNew(jen.Id("d").Dot("codec"))...))
	}
	body = append(append(body, p().Op(":=").Add(slot()), jen.If(p().Op("==").Nil()).Block(create...)), decode...)
	return append(body, jen.If(errIsSet()).Block(jen.Return(jen.Nil(), jen.Err())), jen.Return(p(), jen.Nil()))
}
