package api

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
)

func decoderType(f *jen.File, pkg *gopkg.Package) {
	watches := len(memory.Hoarders(pkg)) > 0
	ready := "The zero value is ready to use."
	if pkg.HasContext() {
		ready = "The zero value uses [DefaultCodec]; for another context, call [Codec.NewDecoder]."
	}
	spell.Declare(f, "Decoder keeps one value of each packet and decodes into it, so that once warm it allocates only for "+
		"text that has changed, for values that have grown and for zlib blocks. A result is valid until the next call. A value that has "+
		"come to hold several times what its largest packet needs is dropped.",
		ready+" A Decoder is not safe for concurrent use.",
	).Type().Id("Decoder").StructFunc(func(fields *jen.Group) {
		fields.Id("packets").Index(jen.Id("packetCount")).Id("Packet")
		if watches {
			fields.Id("upkeeps").Index(jen.Id("packetCount")).Id("upkeep")
		}
		if pkg.HasContext() {
			fields.Id("codec").Op("*").Id("Codec")
			fields.Id("contextuals").Index(jen.Id("packetCount")).Id("contextual").Comment("those of packets that need codec")
		}
		if pkg.With.Stream {
			fields.Id("givesAway").Bool().Comment("for a reader: each result is a new value")
		}
	})
	self := jen.Func().Params(jen.Id("d").Op("*").Id("Decoder"))
	results := jen.Params(jen.Id("Packet"), jen.Error())
	for _, side := range Sides {
		decode := jen.Return(jen.Id("d").Dot("decodeAs").Call(jen.Id("id"), jen.Id("b"), ifCompressed(pkg, jen.Id("inflated")), TellsSide(pkg, IsServer(side))))
		name := "Decode" + SideName(side)
		spell.Declare(f, name+" decodes b, which is one whole packet from the "+side.String()+".").
			Add(self).Id(name).Params(spell.Input()).Add(results).Block(append(
			FillingCodec(pkg, jen.Id("d").Dot("codec"), jen.Nil()),
			identified(pkg, side, jen.Id("d").Dot("context").Call(), decode)...)...)
	}
	if lower.HasStates(pkg.Schema) || pkg.HasContext() && NeedsSender(pkg) {
		spell.Declare(f).Add(self).Id("context").Params().Id("Codec").Block(
			jen.If(jen.Id("d").Dot("codec").Op("==").Nil()).Block(jen.Return(spell.Apply("DefaultCodec"))),
			jen.Return(jen.Op("*").Id("d").Dot("codec")),
		)
	}
	spell.Declare(f).Add(self).Id("decodeAs").Params(jen.Id("id").Id("packetID"), spell.Input(), ifCompressed(pkg, inflatedParam()), TellsSide(pkg, jen.Id("fromServer").Bool())).
		Add(results).Block(decodeAs(pkg, watches)...)
}

// decodeAs returns the body that decodes into the Decoder's value of a packet. With watches, some packets are hoarders.
func decodeAs(pkg *gopkg.Package, watches bool) []jen.Code {
	p := spell.Ident("p")
	ofPacket := func(field string) spell.Expr {
		return func() *jen.Statement { return jen.Id("d").Dot(field).Index(jen.Id("id")) }
	}
	slot, upkeep, needsCodec := ofPacket("packets"), ofPacket("upkeeps"), ofPacket("contextuals")
	create := []jen.Code{p().Op("=").Id("newPacket").Call(jen.Id("id")), slot().Op("=").Add(p())}
	decode := []jen.Code{jen.Err().Op(":=").Add(unmarshalIdentified(pkg))}
	fromServer, context := jen.Id("fromServer"), jen.Id("d").Dot("context").Call()
	if pkg.HasContext() {
		codec := spell.Ident("d").Dot("codec")
		create = append(create, jen.If(codec().Op("!=").Nil()).Block(jen.List(needsCodec(), jen.Id("_")).Op("=").Add(p()).Assert(jen.Id("contextual"))))
		decode = []jen.Code{
			jen.Var().Err().Error(),
			jen.If(jen.Id("in").Op(":=").Add(needsCodec()), jen.Id("in").Op("!=").Nil()).Block(
				jen.Err().Op("=").Id("in").Dot(InContext(UnmarshalBinary)).Call(spell.Buffer(), jen.Op("*").Add(codec())),
			).Else().Block(jen.Err().Op("=").Add(p()).Dot("UnmarshalBinary").Call(spell.Buffer())),
		}
	}
	if NeedsSender(pkg) {
		var usual jen.Code = jen.Block(jen.Err().Op("=").Add(unmarshalIdentified(pkg)))
		if pkg.HasContext() {
			usual = decode[1]
		}
		decode = []jen.Code{jen.Var().Err().Error(), IfSided(pkg, fromServer, context, "=").Else().Add(usual)}
	}
	if watches {
		create = append(create, jen.List(upkeep().Dot("value"), jen.Id("_")).Op("=").Add(p()).Assert(jen.Id("hoarder")))
		drop := []jen.Code{jen.List(slot(), upkeep().Dot("value")).Op("=").List(jen.Nil(), jen.Nil())}
		if pkg.HasContext() {
			drop = append(drop, needsCodec().Op("=").Nil())
		}
		decode = append(decode, jen.If(upkeep().Dot("value").Op("!=").Nil().Op("&&").Add(upkeep()).Dot("outgrown").Call(spell.ErrIsSet())).Block(drop...))
	}
	var body []jen.Code
	if pkg.With.Stream {
		body = append(body, jen.If(jen.Id("d").Dot("givesAway")).Block(decodeNew(pkg, fromServer, jen.Id("d").Dot("codec"), context)...))
	}
	body = append(append(body, p().Op(":=").Add(slot()), jen.If(p().Op("==").Nil()).Block(create...)), decode...)
	return append(body, jen.If(spell.ErrIsSet()).Block(jen.Return(jen.Nil(), NamingState(pkg, context, fromServer))), jen.Return(p(), jen.Nil()))
}
