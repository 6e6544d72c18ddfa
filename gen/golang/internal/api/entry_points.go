// Package api prints what a generated package exports in every encoding: Packet, the decode functions, Decoder and Codec.
package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/memory"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Sides are the senders, in the order of the output.
var Sides = []model.Direction{model.FromServer, model.FromClient}

// SideName returns Server or Client.
func SideName(side model.Direction) string { return names.Go(side.String()) }

// PacketID returns the constant that stands for a packet inside the package.
func PacketID(p *model.Packet) *jen.Statement { return jen.Id("id" + names.Go(p.Name)) }

// Print prints what is the same in every encoding. Each encoding adds, for each side,
//
//	func identifyServer(b []byte) (packetID, error)
//
// and ServerPacketSize, and for each packet the methods that PacketMethod starts.
func Print(f *jen.File, pkg *gopkg.Package) {
	spell.Declare(f, "Packet is a pointer to any packet of this package. A type switch tells which.").
		Type().Id("Packet").InterfaceFunc(func(methods *jen.Group) {
		for _, m := range packetMethods {
			spell.Comment(methods, m.Name+" "+m.contract)
			methods.Id(m.Name).Add(m.signature())
			methods.Line()
		}
		methods.Id("isPacket").Params()
		if pkg.Schema.LZ4 {
			methods.Add(UnmarshalPlainSignature())
		}
	})
	if pkg.HasContext() {
		codecType(f, pkg)
	}
	for _, side := range Sides {
		decodeFunction(f, pkg, side)
	}
	sidedInterface(f, pkg)
	decoderType(f, pkg)
	packetIDs(f, pkg)
	memory.PrintWeighing(f, pkg)
}

// sideFunction prints an exported function of b. Where there is a context, body belongs to a
// method of Codec c, and the function calls that with the defaults. An error comes with the result none.
func sideFunction(f *jen.File, pkg *gopkg.Package, name, doc string, result, none jen.Code, body ...jen.Code) {
	signature := jen.Id(name).Params(spell.Input()).Params(result, jen.Error())
	if !pkg.HasContext() {
		spell.Declare(f, name+" "+doc).Func().Add(signature).Block(body...)
		return
	}
	spell.Declare(f, name+" "+doc, "It uses [DefaultCodec].").Func().Add(signature).Block(
		jen.Return(jen.Id("DefaultCodec").Call().Dot(name).Call(jen.Id("b"))),
	)
	spell.Declare(f, name+" is the function ["+name+"] in the context c.").
		Func().Params(jen.Id("c").Id("Codec")).Add(signature).Block(append(FillingCodec(pkg, jen.Id("c"), none), body...)...)
}

// PacketSizeFunction prints ServerPacketSize or ClientPacketSize, whose body returns (int, error) for b.
func PacketSizeFunction(f *jen.File, pkg *gopkg.Package, side model.Direction, body ...jen.Code) {
	doc := "returns the size of the " + side.String() + "'s packet at the start of b, which may be more " +
		"than len(b). [ErrTruncated] means that it takes more bytes to tell. After any other error the stream " +
		"cannot be followed."
	sideFunction(f, pkg, SideName(side)+"PacketSize", doc, jen.Int(), jen.Lit(0), body...)
}

// identified returns the body of a function that finds the id of the packet in b, and goes on with rest.
func identified(pkg *gopkg.Package, side model.Direction, context jen.Code, rest ...jen.Code) []jen.Code {
	identify, fail := spell.Apply("identify"+SideName(side), InState(pkg, context, spell.Buffer())...), jen.Return(jen.Nil(), NamingState(pkg, context, IsServer(side)))
	if !slices.ContainsFunc(pkg.Packets, func(p *model.Packet) bool { return p.From.Has(side) }) {
		return afterInflating(pkg, []jen.Code{jen.List(jen.Id("_"), jen.Err()).Op(":=").Add(identify), fail})
	}
	return afterInflating(pkg, append([]jen.Code{
		jen.List(jen.Id("id"), jen.Err()).Op(":=").Add(identify),
		jen.If(jen.Err().Op("!=").Nil()).Block(fail),
	}, rest...))
}

// decodeNew ends a function that returns (Packet, error), by decoding b into a new packet of the type id.
func decodeNew(pkg *gopkg.Package, fromServer, codec, context jen.Code) []jen.Code {
	call := unmarshalIdentified(pkg)
	if pkg.HasContext() {
		call = jen.Add(codec).Dot("UnmarshalBinary").Call(jen.Id("b"), jen.Id("p"))
	}
	return []jen.Code{
		jen.Id("p").Op(":=").Id("newPacket").Call(jen.Id("id")),
		decodeIfSided(pkg, fromServer, context),
		jen.If(jen.Err().Op(":=").Add(call), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), NamingState(pkg, context, fromServer))),
		jen.Return(jen.Id("p"), jen.Nil()),
	}
}

func decodeFunction(f *jen.File, pkg *gopkg.Package, side model.Direction) {
	body := identified(pkg, side, jen.Id("c"), decodeNew(pkg, IsServer(side), jen.Id("c"), jen.Id("c"))...)
	sideFunction(f, pkg, "Decode"+SideName(side),
		"decodes b, which is one whole packet from the "+side.String()+", into a new value.",
		jen.Id("Packet"), jen.Nil(), body...)
}

func packetIDs(f *jen.File, pkg *gopkg.Package) {
	spell.Declare(f, "A packetID stands for a packet's type.").Type().Id("packetID").Op("=").Int()
	spell.Declare(f).Const().DefsFunc(func(ids *jen.Group) {
		for i, p := range pkg.Packets {
			if id := ids.Add(PacketID(p)); i == 0 {
				id.Id("packetID").Op("=").Iota()
			}
		}
	})
	spell.Declare(f).Const().Id("packetCount").Op("=").Lit(len(pkg.Packets))
	spell.Declare(f).Func().Id("newPacket").Params(jen.Id("id").Id("packetID")).Id("Packet").Block(
		jen.Switch(jen.Id("id")).BlockFunc(func(cases *jen.Group) {
			for _, p := range pkg.Packets {
				cases.Case(PacketID(p)).Block(jen.Return(jen.New(jen.Id(names.Go(p.Name)))))
			}
			cases.Default().Block(jen.Return(jen.Nil()))
		}),
	)
	f.Line()
	for _, p := range pkg.Packets {
		f.Func().Params(jen.Op("*").Id(names.Go(p.Name))).Id("isPacket").Params().Block()
	}
}

// InState adds the context to the arguments of a search, if that matters to which packet a header is.
func InState(pkg *gopkg.Package, context jen.Code, args ...jen.Code) []jen.Code {
	if lower.HasStates(pkg.Schema) {
		return append(args, context)
	}
	return args
}
