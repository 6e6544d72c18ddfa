package stream

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/binary"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func streamWriter(f *jen.File, pkg *gopkg.Package, side model.Direction) {
	name, w := api.SideName(side)+"Writer", spell.Ident("w")
	spell.Declare(f, name+" writes the packets that the "+side.String()+" sends. It is not safe for concurrent use.").
		Type().Id(name).StructFunc(func(fields *jen.Group) {
		codecField(pkg, side, fields)
		fields.Id("sink").Id("packetSink")
	})
	values := []jen.Code{spell.Keyed("sink", jen.Id("packetSink").Values(spell.Keyed("writer", jen.Id("to"))))}
	spare := w().Dot("sink").Dot("buffer")
	encode := jen.Id("p").Dot("AppendBinary").Call(spare)
	if pkg.HasContext() {
		values = slices.Insert(values, 0, spell.Keyed("Codec", spell.Apply("DefaultCodec")))
		encode = w().Dot("Codec").Dot("AppendBinary").Call(spare, jen.Id("p"))
	}
	if sided := slices.DeleteFunc(pkg.SentBy(side), func(p *model.Packet) bool { return !p.Sided() }); len(sided) > 0 {
		appendOwnHeader(f, pkg, side, sided)
		encode = w().Dot("appendPacket").Call(spare, jen.Id("p"))
	}
	spell.Declare(f, "New"+name+" returns a writer of the "+side.String()+"'s packets.").
		Func().Id("New" + name).Params(jen.Id("to").Qual("io", "Writer")).Op("*").Id(name).Block(jen.Return(jen.Op("&").Id(name).Values(values...)))
	encoding := func(body *jen.Group) {
		body.List(spell.Buffer(), jen.Err()).Op(":=").Add(encode)
		binary.RefuseOtherSide(pkg, body, side)
	}
	send := w().Dot("sink").Dot("send").Call(spell.Buffer(), jen.Err())
	spell.Declare(f, "Write sends p in one write, and keeps nothing back. If p cannot be encoded, nothing is written. "+
		"Once a write has failed in the middle of a packet, every later call returns that error.",
	).Func().Params(w().Op("*").Id(name)).Id("Write").Params(jen.Id("p").Id(api.SideName(side) + "Packet")).Error().BlockFunc(func(body *jen.Group) {
		if !follows(pkg, side) {
			body.Add(api.FillingCodec(pkg, w().Dot("Codec"))...)
			encoding(body)
			body.Return(send)
			return
		}
		body.List(spell.Buffer(), jen.Id("after"), jen.Err()).Op(":=").Add(w()).Dot("encode").Call(jen.Id("p"))
		body.If(jen.Err().Op("=").Add(send), w().Dot("sink").Dot("hasSent").Call()).Block(w().Dot("Codec").Op("=").Id("after"))
		body.Return(jen.Err())
	})
	if follows(pkg, side) {
		encodeAndFollow(f, pkg, side, encoding)
	}
}

// encodeAndFollow prints the method of a writer that does all but send. Encoding emits what declares b and err.
func encodeAndFollow(f *jen.File, pkg *gopkg.Package, side model.Direction, encoding func(*jen.Group)) {
	codec, after := spell.Ident("w").Dot("Codec"), spell.Ident("after")
	spell.Declare(f, "encode returns the bytes of p, and the context after them. With an error, that is the present one.").
		Func().Params(jen.Id("w").Op("*").Id(api.SideName(side)+"Writer")).Id("encode").Params(jen.Id("p").Id("Packet")).
		Params(jen.Index().Byte(), jen.Id("Codec"), jen.Error()).BlockFunc(func(body *jen.Group) {
		body.Add(api.FillingCodec(pkg, codec(), jen.Nil(), codec())...)
		encoding(body)
		body.Add(after()).Op(":=").Add(codec())
		body.If(jen.Err().Op("==").Nil()).Block(jen.Err().Op("=").Add(after()).Dot(names.GoFollow).Call(jen.Id("p")))
		body.Return(spell.Buffer(), after(), jen.Err())
	})
}

// appendOwnHeader prints the method of a writer that encodes any packet, and gives the Sided ones a header of its side.
func appendOwnHeader(f *jen.File, pkg *gopkg.Package, side model.Direction, sided []*model.Packet) {
	p, codec := spell.Ident("p"), spell.Ident("w").Dot("Codec")
	usual := p().Dot("AppendBinary").Call(spell.Buffer())
	if pkg.HasContext() {
		usual = codec().Dot("AppendBinary").Call(spell.Buffer(), p())
	}
	spell.Declare(f, "appendPacket encodes p with a header of the "+side.String()+", whichever side it came from.").
		Func().Params(jen.Id("w").Op("*").Id(api.SideName(side)+"Writer")).Id("appendPacket").Params(spell.Input(), p().Id("Packet")).Params(jen.Index().Byte(), jen.Error()).Block(
		jen.Switch(p().Op(":=").Add(p()).Assert(jen.Type())).BlockFunc(func(cases *jen.Group) {
			for _, packet := range sided {
				cases.Case(jen.Op("*").Id(names.Go(packet.Name))).Block(binary.AppendAs(pkg, packet, side, codec())...)
			}
		}),
		jen.Return(usual),
	)
}
