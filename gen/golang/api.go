package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// sides are the senders, in the order of the output.
var sides = []model.Direction{model.FromServer, model.FromClient}

// sideName returns Server or Client.
func sideName(side model.Direction) string { return names.Go(side.String()) }

// packetID returns the constant that stands for a packet inside the package.
func packetID(p *model.Packet) *jen.Statement { return jen.Id("id" + names.Go(p.Name)) }

// input is the parameter of everything that decodes.
func input() *jen.Statement { return jen.Id("b").Index().Byte() }

// entryPoints prints what is the same in every encoding. Each encoding adds, for each side,
//
//	func identifyServer(b []byte) (packetID, error)
//
// and ServerPacketSize, and for each packet the methods that packetMethod starts.
func (g *generator) entryPoints(f *jen.File) {
	declare(f, "Packet is a pointer to any packet of this package. A type switch tells which.").
		Type().Id("Packet").InterfaceFunc(func(methods *jen.Group) {
		for _, m := range packetMethods {
			comment(methods, m.name+" "+m.contract)
			methods.Id(m.name).Add(m.signature())
			methods.Line()
		}
		methods.Id("isPacket").Params()
		if g.schema.LZ4 {
			methods.Add(unmarshalPlainSignature())
		}
	})
	if g.hasContext() {
		g.codecType(f)
	}
	for _, side := range sides {
		g.decodeFunction(f, side)
	}
	g.decoderType(f)
	g.packetIDs(f)
	g.weighMethods(f)
}

func (g *generator) hasContext() bool { return len(g.schema.Context) > 0 }

// method is one of the exported methods of every packet.
type method struct {
	name      string
	summary   string // on a packet
	contract  string // on the interface
	signature func() *jen.Statement
}

var (
	appendBinary = method{
		"AppendBinary", "appends the whole packet to b.",
		"appends the whole packet to b. If a value cannot be sent as it is, it returns b as it was, and an error.",
		func() *jen.Statement { return jen.Params(input()).Params(jen.Index().Byte(), jen.Error()) },
	}
	marshalBinary = method{
		"MarshalBinary", "returns the whole packet in a new slice.",
		"returns the whole packet in a new slice.",
		func() *jen.Statement { return jen.Params().Params(jen.Index().Byte(), jen.Error()) },
	}
	unmarshalBinary = method{
		"UnmarshalBinary", "decodes the whole packet in b, and reuses the memory of p.",
		"decodes b, which is one whole packet, and does not keep it. It sets every member, and reuses the " +
			"packet's slices and its strings that have not changed. After an error the members may hold anything.",
		func() *jen.Statement { return jen.Params(input()).Error() },
	}
	encodedSize = method{
		"EncodedSize", "returns the number of bytes that AppendBinary appends.",
		"returns the number of bytes that AppendBinary appends, if it succeeds.",
		func() *jen.Statement { return jen.Params().Int() },
	}
	packetMethods = []method{appendBinary, marshalBinary, unmarshalBinary, encodedSize}
)

// receiver returns "func (p *T)".
func receiver(r *model.Record) *jen.Statement {
	return jen.Func().Params(jen.Id("p").Op("*").Id(names.Go(r.Name)))
}

// packetMethod starts an exported method, up to its body. The receiver is p, and the parameter, if any, is b.
func packetMethod(f *jen.File, p *model.Packet, m method) *jen.Statement {
	return declare(f, m.name+" "+m.summary).Add(receiver(p.Record)).Id(m.name).Add(m.signature())
}

// sideFunction prints an exported function of b. Where there is a context, body belongs to a
// method of Codec c, and the function calls that with the defaults. An error comes with the result none.
func (g *generator) sideFunction(f *jen.File, name, doc string, result, none jen.Code, body ...jen.Code) {
	signature := jen.Id(name).Params(input()).Params(result, jen.Error())
	if !g.hasContext() {
		declare(f, name+" "+doc).Func().Add(signature).Block(body...)
		return
	}
	declare(f, name+" "+doc, "It uses [DefaultCodec].").Func().Add(signature).Block(
		jen.Return(jen.Id("DefaultCodec").Call().Dot(name).Call(jen.Id("b"))),
	)
	declare(f, name+" is the function ["+name+"] in the context c.").
		Func().Params(jen.Id("c").Id("Codec")).Add(signature).Block(append(g.fillingCodec(jen.Id("c"), none), body...)...)
}

// packetSizeFunction prints ServerPacketSize or ClientPacketSize, whose body returns (int, error) for b.
func (g *generator) packetSizeFunction(f *jen.File, side model.Direction, body ...jen.Code) {
	doc := "returns the size of the " + side.String() + "'s packet at the start of b, which may be more " +
		"than len(b). [ErrTruncated] means that it takes more bytes to tell. After any other error the stream " +
		"cannot be followed."
	g.sideFunction(f, sideName(side)+"PacketSize", doc, jen.Int(), jen.Lit(0), body...)
}

// identified returns the body of a function that finds the id of the packet in b, and goes on with rest.
func (g *generator) identified(side model.Direction, context jen.Code, rest ...jen.Code) []jen.Code {
	identify, fail := apply("identify"+sideName(side), g.inState(context, buffer())...), jen.Return(jen.Nil(), jen.Err())
	if !slices.ContainsFunc(g.Packets, func(p *model.Packet) bool { return p.From.Has(side) }) {
		return g.afterInflating([]jen.Code{jen.List(jen.Id("_"), jen.Err()).Op(":=").Add(identify), fail})
	}
	return g.afterInflating(append([]jen.Code{
		jen.List(jen.Id("id"), jen.Err()).Op(":=").Add(identify),
		jen.If(jen.Err().Op("!=").Nil()).Block(fail),
	}, rest...))
}

// decodeNew ends a function that returns (Packet, error), by decoding b into a new packet of the type id.
func (g *generator) decodeNew(codec *jen.Statement) []jen.Code {
	call := g.unmarshalIdentified()
	if g.hasContext() {
		call = codec.Dot("UnmarshalBinary").Call(jen.Id("b"), jen.Id("p"))
	}
	return []jen.Code{
		jen.Id("p").Op(":=").Id("newPacket").Call(jen.Id("id")),
		jen.If(jen.Err().Op(":=").Add(call), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("p"), jen.Nil()),
	}
}

func (g *generator) decodeFunction(f *jen.File, side model.Direction) {
	body := g.identified(side, jen.Id("c"), g.decodeNew(jen.Id("c"))...)
	g.sideFunction(f, "Decode"+sideName(side),
		"decodes b, which is one whole packet from the "+side.String()+", into a new value.",
		jen.Id("Packet"), jen.Nil(), body...)
}

func (g *generator) packetIDs(f *jen.File) {
	declare(f, "A packetID stands for a packet's type.").Type().Id("packetID").Op("=").Int()
	declare(f).Const().DefsFunc(func(ids *jen.Group) {
		for i, p := range g.Packets {
			if id := ids.Add(packetID(p)); i == 0 {
				id.Id("packetID").Op("=").Iota()
			}
		}
	})
	declare(f).Const().Id("packetCount").Op("=").Lit(len(g.Packets))
	declare(f).Func().Id("newPacket").Params(jen.Id("id").Id("packetID")).Id("Packet").Block(
		jen.Switch(jen.Id("id")).BlockFunc(func(cases *jen.Group) {
			for _, p := range g.Packets {
				cases.Case(packetID(p)).Block(jen.Return(jen.New(jen.Id(names.Go(p.Name)))))
			}
			cases.Default().Block(jen.Return(jen.Nil()))
		}),
	)
	f.Line()
	for _, p := range g.Packets {
		f.Func().Params(jen.Op("*").Id(names.Go(p.Name))).Id("isPacket").Params().Block()
	}
}
