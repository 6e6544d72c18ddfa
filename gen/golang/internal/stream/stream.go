// Package stream prints the readers, writers and connections of --with stream.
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

// Names are what --with stream declares in the package, but for the connections, which give way to a schema's names.
var Names = []string{
	"ServerPacket", "ServerReader", "NewServerReader", "ServerWriter", "NewServerWriter",
	"ClientPacket", "ClientReader", "NewClientReader", "ClientWriter", "NewClientWriter",
}

// Print prints each side's interface, reader, writer and connection.
func Print(f *jen.File, pkg *gopkg.Package) {
	var cutter *binary.Cutter
	if !pkg.Schema.Encoding.SelfDescribing() && !pkg.Schema.Datagram {
		cutter = binary.NewCutter(pkg)
	}
	for _, side := range api.Sides {
		sideInterface(f, pkg, side)
		streamReader(f, pkg, side, cutter)
		streamWriter(f, pkg, side)
		connection(f, pkg, side)
	}
	for _, side := range api.Sides {
		f.Line()
		for _, p := range pkg.SentBy(side) {
			f.Func().Params(jen.Op("*").Id(names.Go(p.Name))).Id("from" + api.SideName(side)).Params().Block()
		}
	}
	if cutter != nil {
		cutter.Print(f)
	}
}

func sideInterface(f *jen.File, pkg *gopkg.Package, side model.Direction) {
	name := api.SideName(side) + "Packet"
	spell.Declare(f, name+" is a pointer to any packet that the "+side.String()+" sends.").
		Type().Id(name).Interface(jen.Id("Packet"), jen.Id("from"+api.SideName(side)).Params())
}

// codecField adds the context of a reader or a writer, if the schema has one.
func codecField(pkg *gopkg.Package, side model.Direction, fields *jen.Group) {
	if !pkg.HasContext() {
		return
	}
	doc := "Codec is the context, which starts as [DefaultCodec]. It may be changed between packets."
	if api.Follows(pkg) {
		doc += " It follows what the " + side.String() + "'s packets set. For the other side's, call [Codec.Follow], or use a connection."
	}
	spell.Comment(fields, doc)
	fields.Id("Codec").Id("Codec")
}

// follows reports whether a side sends packets that set the context.
func follows(pkg *gopkg.Package, side model.Direction) bool {
	return slices.ContainsFunc(pkg.SentBy(side), func(p *model.Packet) bool { return len(p.Sets) > 0 })
}

// streamReader prints a side's reader. The cutter is nil for MessagePack and for datagrams.
func streamReader(f *jen.File, pkg *gopkg.Package, side model.Direction, cutter *binary.Cutter) {
	name, r := api.SideName(side)+"Reader", spell.Ident("r")
	source, self := r.Dot("source"), jen.Func().Params(r().Op("*").Id(name))
	summary := name + " reads the packets that the " + side.String() + " sends, however their bytes are cut into reads."
	if pkg.Schema.Datagram {
		summary = name + " reads the packets that the " + side.String() + " sends. Each read of its io.Reader must give one datagram, as a net.UDPConn does."
	}
	spell.Declare(f, summary+" It is not safe for concurrent use.").Type().Id(name).StructFunc(func(fields *jen.Group) {
		spell.Comment(fields, "MaxPacketSize is the most bytes that a packet may take, 4 MiB at first. A larger one is an [ErrBadValue].")
		fields.Id("MaxPacketSize").Int()
		spell.Comment(fields, "ReuseValues makes Read decode into the same values again, as a [Decoder] does. "+
			"That spares allocations, but a packet is then valid only until the next Read.")
		fields.Id("ReuseValues").Bool()
		codecField(pkg, side, fields)
		fields.Line()
		fields.Id("source").Id("packetSource")
		fields.Id("decoder").Id("Decoder")
		switch pkg.Schema.Encoding {
		case model.MessagePack:
			fields.Id("scan").Id("valueScan")
		case model.Binary:
			if cutter != nil && cutter.Skims(side) {
				fields.Id("skim").Id("skimmer")
				if pkg.HasContext() {
					fields.Id("skimmedIn").Id("Codec")
				}
			}
		}
	})
	spell.Declare(f, "New"+name+" returns a reader of what the "+side.String()+" sends. It has a buffer of its own.").
		Func().Id("New" + name).Params(jen.Id("from").Qual("io", "Reader")).Op("*").Id(name).BlockFunc(func(body *jen.Group) {
		body.Add(r()).Op(":=").Op("&").Id(name).Values(
			spell.Keyed("MaxPacketSize", jen.Id("defaultMaxPacketSize")), spell.Keyed("source", jen.Id("packetSource").Values(spell.Keyed("reader", jen.Id("from")))))
		if pkg.HasContext() {
			body.List(r().Dot("Codec"), r().Dot("decoder").Dot("codec")).Op("=").List(spell.Apply("DefaultCodec"), jen.Op("&").Add(r()).Dot("Codec"))
		}
		body.Return(r())
	})
	spell.Declare(f, "Read returns the next packet. It belongs to the caller, unless ReuseValues is set.",
		"The error is io.EOF if the stream ends between two packets, and a [*PacketError] for a packet that is cut short, "+
			"unknown or bad. Any other is that of the io.Reader; after a timeout, Read may be called again and loses nothing.",
	).Add(self).Id("Read").Params().Params(jen.Id(api.SideName(side)+"Packet"), jen.Error()).Block(
		slices.Concat(
			[]jen.Code{source().Dot("skipped").Op("=").False(), r().Dot("decoder").Dot("givesAway").Op("=").Op("!").Add(r()).Dot("ReuseValues")},
			readPacket(pkg, side, cutter),
		)...)
	spell.Declare(f, "Skipped reports whether the last Read failed on an unknown or bad packet whose end is known, so that the "+
		"next Read goes on after it. After any other [*PacketError], the next Read stops at the same bytes.",
	).Add(self).Id("Skipped").Params().Bool().Block(jen.Return(source().Dot("skipped")))
	if pkg.Schema.Datagram {
		return
	}
	spell.Declare(f, "Buffered returns the bytes that have arrived and are not yet read as packets. They are valid until the next Read. "+
		"If a connection turns to encryption or compression, they are the first of the new stream.",
	).Add(self).Id("Buffered").Params().Index().Byte().Block(jen.Return(source().Dot("unread").Call()))
}

// readPacket returns statements that wait for a whole packet, and decode it.
func readPacket(pkg *gopkg.Package, side model.Direction, cutter *binary.Cutter) []jen.Code {
	r := spell.Ident("r")
	source, limit, size := r.Dot("source"), r.Dot("MaxPacketSize"), spell.Ident("size")
	filling := jen.Add(api.FillingCodec(pkg, r().Dot("Codec"), jen.Nil())...) // after each wait, in which a connection's context may change
	if pkg.Schema.Datagram {
		return append([]jen.Code{
			filling,
			jen.List(spell.Buffer(), jen.Err()).Op(":=").Add(source()).Dot("nextDatagram").Call(limit()),
			jen.If(spell.ErrIsSet()).Block(jen.Return(jen.Nil(), jen.Err())),
			jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("Decode" + api.SideName(side)).Call(spell.Buffer()),
		}, sidePacketOrSkip(pkg, side)...)
	}
	explain := jen.Id(api.SideName(side) + "PacketSize")
	if pkg.HasContext() {
		explain = r().Dot("Codec").Dot(api.SideName(side) + "PacketSize")
	}
	packet := source().Dot("takePacket").Call(size())
	measure := size().Op(":=").Add(r()).Dot("scan").Dot("valueSize").Call(spell.Buffer(), limit())
	decode := []jen.Code{jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("Decode" + api.SideName(side)).Call(packet)}
	if cutter != nil {
		measure = jen.List(jen.Id("id"), size()).Op(":=").Add(r()).Dot("measure").Call(spell.Buffer())
		decode = []jen.Code{
			spell.Buffer().Op("=").Add(packet),
			jen.If(jen.Id("id").Op("<").Lit(0)).Block(
				jen.List(jen.Id("_"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("Decode"+api.SideName(side)).Call(spell.Buffer()),
				source().Dot("skipped").Op("=").True(),
				jen.Return(jen.Nil(), jen.Err()),
			),
			jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(r()).Dot("decoder").Dot("decodeAs").Call(jen.Id("id"), spell.Buffer(), api.TellsSide(pkg, api.IsServer(side))),
		}
	}
	return []jen.Code{jen.For().Block(
		filling,
		spell.Buffer().Op(":=").Add(source()).Dot("unread").Call(),
		measure,
		jen.If(jen.Lit(0).Op("<").Add(size()).Op("&&").Add(size()).Op("<=").Id("min").Call(jen.Len(spell.Buffer()), limit())).Block(
			append(decode, sidePacketOrSkip(pkg, side)...)...),
		refuseLarge(pkg, side),
		jen.If(jen.Err().Op(":=").Add(source()).Dot("await").Call(size(), limit(), explain), spell.ErrIsSet()).Block(jen.Return(jen.Nil(), jen.Err())),
	)}
}

// refuseLarge keeps a reader from waiting for more of a packet than its maxSize.
func refuseLarge(pkg *gopkg.Package, side model.Direction) jen.Code {
	source, size := spell.Ident("r").Dot("source"), spell.Ident("size")
	var cases []jen.Code
	for _, p := range pkg.SentBy(side) {
		if p.MaxSize > 0 {
			cases = append(cases, jen.Case(jen.Id("id").Op("==").Add(api.PacketID(p)).Op("&&").Add(source().Dot("exceeds").Call(size(), jen.Lit(p.MaxSize)))).Block(
				jen.Return(jen.Nil(), source().Dot("pastMaxSize").Call(jen.Lit(p.Name), size(), jen.Lit(p.MaxSize))),
			))
		}
	}
	if len(cases) == 0 {
		return jen.Null()
	}
	return jen.Switch().Block(cases...)
}

// sidePacketOrSkip ends Read, after a decoder has returned p and err.
func sidePacketOrSkip(pkg *gopkg.Package, side model.Direction) []jen.Code {
	follow := jen.Null()
	if follows(pkg, side) {
		follow = jen.If(jen.Err().Op("==").Nil()).Block(jen.Err().Op("=").Id("r").Dot("Codec").Dot(names.GoFollow).Call(jen.Id("p")))
	}
	return []jen.Code{
		follow,
		jen.If(spell.ErrIsSet()).Block(jen.Id("r").Dot("source").Dot("skipped").Op("=").True(), jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("p").Assert(jen.Id(api.SideName(side)+"Packet")), jen.Nil()),
	}
}
