package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// streamNames are what --with stream declares in the package.
var streamNames = []string{
	"ServerPacket", "ServerReader", "NewServerReader", "ServerWriter", "NewServerWriter",
	"ClientPacket", "ClientReader", "NewClientReader", "ClientWriter", "NewClientWriter",
}

// stream prints each side's interface, reader and writer.
func (g *generator) stream(f *jen.File) {
	var cutter *streamCutter
	if g.schema.Encoding == model.Binary && !g.schema.Datagram {
		cutter = g.newStreamCutter()
	}
	for _, side := range sides {
		g.sideInterface(f, side)
		g.streamReader(f, side, cutter)
		g.streamWriter(f, side)
	}
	for _, side := range sides {
		f.Line()
		for _, p := range g.sentBy(side) {
			f.Func().Params(jen.Op("*").Id(names.Go(p.Name))).Id("from" + sideName(side)).Params().Block()
		}
	}
	if cutter != nil {
		cutter.print(f)
	}
}

func (g *generator) sentBy(side model.Direction) []*model.Packet {
	return slices.DeleteFunc(slices.Clone(g.Packets), func(p *model.Packet) bool { return !p.From.Has(side) })
}

func (g *generator) sideInterface(f *jen.File, side model.Direction) {
	name := sideName(side) + "Packet"
	declare(f, name+" is a pointer to any packet that the "+side.String()+" sends.").
		Type().Id(name).Interface(jen.Id("Packet"), jen.Id("from"+sideName(side)).Params())
}

// codecField adds the context of a reader or a writer, if the schema has one.
func (g *generator) codecField(fields *jen.Group) {
	if g.hasContext() {
		comment(fields, "Codec is the context, which starts as [DefaultCodec]. It may be changed between packets.")
		fields.Id("Codec").Id("Codec")
	}
}

// streamReader prints a side's reader. The cutter is nil for MessagePack and for datagrams.
func (g *generator) streamReader(f *jen.File, side model.Direction, cutter *streamCutter) {
	name, r := sideName(side)+"Reader", ident("r")
	source, self := r.dot("source"), jen.Func().Params(r().Op("*").Id(name))
	summary := name + " reads the packets that the " + side.String() + " sends, however their bytes are cut into reads."
	if g.schema.Datagram {
		summary = name + " reads the packets that the " + side.String() + " sends. Each read of its io.Reader must give one datagram, as a net.UDPConn does."
	}
	declare(f, summary+" It is not safe for concurrent use.").Type().Id(name).StructFunc(func(fields *jen.Group) {
		comment(fields, "MaxPacketSize is the most bytes that a packet may take, 4 MiB at first. A larger one is an [ErrBadValue].")
		fields.Id("MaxPacketSize").Int()
		comment(fields, "ReuseValues makes Read decode into the same values again, as a [Decoder] does. "+
			"That spares allocations, but a packet is then valid only until the next Read.")
		fields.Id("ReuseValues").Bool()
		g.codecField(fields)
		fields.Line()
		fields.Id("source").Id("packetSource")
		fields.Id("decoder").Id("Decoder")
		if g.schema.Encoding == model.MessagePack {
			fields.Id("scan").Id("valueScan")
		} else if cutter != nil && cutter.skims(side) {
			fields.Id("skim").Id("skimmer")
			if g.hasContext() {
				fields.Id("skimmedIn").Id("Codec")
			}
		}
	})
	declare(f, "New"+name+" returns a reader of what the "+side.String()+" sends. It has a buffer of its own.").
		Func().Id("New" + name).Params(jen.Id("from").Qual("io", "Reader")).Op("*").Id(name).BlockFunc(func(body *jen.Group) {
		body.Add(r()).Op(":=").Op("&").Id(name).Values(
			keyed("MaxPacketSize", jen.Id("defaultMaxPacketSize")), keyed("source", jen.Id("packetSource").Values(keyed("reader", jen.Id("from")))))
		if g.hasContext() {
			body.List(r().Dot("Codec"), r().Dot("decoder").Dot("codec")).Op("=").List(apply("DefaultCodec"), jen.Op("&").Add(r()).Dot("Codec"))
		}
		body.Return(r())
	})
	declare(f, "Read returns the next packet. It belongs to the caller, unless ReuseValues is set.",
		"The error is io.EOF if the stream ends between two packets, and a [*PacketError] for a packet that is cut short, "+
			"unknown or bad. Any other is that of the io.Reader; after a timeout, Read may be called again and loses nothing.",
	).Add(self).Id("Read").Params().Params(jen.Id(sideName(side)+"Packet"), jen.Error()).Block(
		slices.Concat(
			[]jen.Code{source().Dot("skipped").Op("=").False(), r().Dot("decoder").Dot("givesAway").Op("=").Op("!").Add(r()).Dot("ReuseValues")},
			g.fillingCodec(r().Dot("Codec"), jen.Nil()),
			g.readPacket(side, cutter),
		)...)
	declare(f, "Skipped reports whether the last Read failed on an unknown or bad packet whose end is known, so that the "+
		"next Read goes on after it. After any other [*PacketError], the next Read stops at the same bytes.",
	).Add(self).Id("Skipped").Params().Bool().Block(jen.Return(source().Dot("skipped")))
	if g.schema.Datagram {
		return
	}
	declare(f, "Buffered returns the bytes that have arrived and are not yet read as packets. They are valid until the next Read. "+
		"If a connection turns to encryption or compression, they are the first of the new stream.",
	).Add(self).Id("Buffered").Params().Index().Byte().Block(jen.Return(source().Dot("unread").Call()))
}

// readPacket returns statements that wait for a whole packet, and decode it.
func (g *generator) readPacket(side model.Direction, cutter *streamCutter) []jen.Code {
	r := ident("r")
	source, limit, size := r.dot("source"), r.dot("MaxPacketSize"), ident("size")
	if g.schema.Datagram {
		return append([]jen.Code{
			jen.List(buffer(), jen.Err()).Op(":=").Add(source()).Dot("nextDatagram").Call(limit()),
			jen.If(errIsSet()).Block(jen.Return(jen.Nil(), jen.Err())),
			jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("Decode" + sideName(side)).Call(buffer()),
		}, sidePacketOrSkip(side)...)
	}
	explain := jen.Id(sideName(side) + "PacketSize")
	if g.hasContext() {
		explain = r().Dot("Codec").Dot(sideName(side) + "PacketSize")
	}
	packet := source().Dot("takePacket").Call(size())
	measure := size().Op(":=").Add(r()).Dot("scan").Dot("valueSize").Call(buffer(), limit())
	decode := []jen.Code{jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("Decode" + sideName(side)).Call(packet)}
	if cutter != nil {
		measure = jen.List(jen.Id("id"), size()).Op(":=").Add(r()).Dot("measure").Call(buffer())
		decode = []jen.Code{
			buffer().Op("=").Add(packet),
			jen.If(jen.Id("id").Op("<").Lit(0)).Block(
				jen.List(jen.Id("_"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("Decode"+sideName(side)).Call(buffer()),
				source().Dot("skipped").Op("=").True(),
				jen.Return(jen.Nil(), jen.Err()),
			),
			jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("decodeAs").Call(jen.Id("id"), buffer()),
		}
	}
	return []jen.Code{jen.For().Block(
		buffer().Op(":=").Add(source()).Dot("unread").Call(),
		measure,
		jen.If(jen.Lit(0).Op("<").Add(size()).Op("&&").Add(size()).Op("<=").Id("min").Call(jen.Len(buffer()), limit())).Block(
			append(decode, sidePacketOrSkip(side)...)...),
		jen.If(jen.Err().Op(":=").Add(source()).Dot("await").Call(size(), limit(), explain), errIsSet()).Block(jen.Return(jen.Nil(), jen.Err())),
	)}
}

// sidePacketOrSkip ends Read, after a decoder has returned p and err.
func sidePacketOrSkip(side model.Direction) []jen.Code {
	return []jen.Code{
		jen.If(errIsSet()).Block(jen.Id("r").Dot("source").Dot("skipped").Op("=").True(), jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("p").Assert(jen.Id(sideName(side)+"Packet")), jen.Nil()),
	}
}

func (g *generator) streamWriter(f *jen.File, side model.Direction) {
	name, w := sideName(side)+"Writer", ident("w")
	declare(f, name+" writes the packets that the "+side.String()+" sends. It is not safe for concurrent use.").
		Type().Id(name).StructFunc(func(fields *jen.Group) {
		g.codecField(fields)
		fields.Id("sink").Id("packetSink")
	})
	values := []jen.Code{keyed("sink", jen.Id("packetSink").Values(keyed("writer", jen.Id("to"))))}
	spare := w().Dot("sink").Dot("buffer")
	encode := jen.Id("p").Dot("AppendBinary").Call(spare)
	if g.hasContext() {
		values = slices.Insert(values, 0, keyed("Codec", apply("DefaultCodec")))
		encode = w().Dot("Codec").Dot("AppendBinary").Call(spare, jen.Id("p"))
	}
	declare(f, "New"+name+" returns a writer of the "+side.String()+"'s packets.").
		Func().Id("New" + name).Params(jen.Id("to").Qual("io", "Writer")).Op("*").Id(name).Block(jen.Return(jen.Op("&").Id(name).Values(values...)))
	declare(f, "Write sends p in one write, and keeps nothing back. If p cannot be encoded, nothing is written. "+
		"Once a write has failed in the middle of a packet, every later call returns that error.",
	).Func().Params(w().Op("*").Id(name)).Id("Write").Params(jen.Id("p").Id(sideName(side) + "Packet")).Error().BlockFunc(func(body *jen.Group) {
		body.Add(g.fillingCodec(w().Dot("Codec"))...)
		body.List(buffer(), jen.Err()).Op(":=").Add(encode)
		g.refuseOtherSide(body, side)
		body.Return(w().Dot("sink").Dot("send").Call(buffer(), jen.Err()))
	})
}

// refuseOtherSide refuses bytes that AppendBinary lets through because they are read rightly from the other side.
func (g *generator) refuseOtherSide(body *jen.Group, side model.Direction) {
	var cases []jen.Code
	for _, p := range g.Packets {
		if p.From == model.FromBoth && plan.Contested(p) {
			cases = append(cases, jen.Case(jen.Op("*").Id(names.Go(p.Name))).Block(
				jen.If(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(g.find(side, buffer(), jen.Id("w").Dot("Codec"))),
					jen.Err().Op("==").Nil().Op("&&").Op("!").Id("h").Dot("isOf").Call(packetID(p)),
				).Block(jen.Err().Op("=").Add(apply("misread", jen.Lit(""), jen.Id("h"))).Dot("encoding").Call(jen.Lit(p.Name)))))
		}
	}
	if len(cases) > 0 {
		body.Switch(jen.Id("p").Assert(jen.Type())).Block(cases...)
	}
}
