package golang

import (
	"slices"
	"strings"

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
// method of Codec c, and the function calls that with the defaults.
func (g *generator) sideFunction(f *jen.File, name, doc string, result jen.Code, body ...jen.Code) {
	signature := jen.Id(name).Params(input()).Params(result, jen.Error())
	if !g.hasContext() {
		declare(f, name+" "+doc).Func().Add(signature).Block(body...)
		return
	}
	declare(f, name+" "+doc, "It uses [DefaultCodec].").Func().Add(signature).Block(
		jen.Return(jen.Id("DefaultCodec").Call().Dot(name).Call(jen.Id("b"))),
	)
	declare(f, name+" is the function ["+name+"] in the context c.").
		Func().Params(jen.Id("c").Id("Codec")).Add(signature).Block(body...)
}

// packetSizeFunction prints ServerPacketSize or ClientPacketSize, whose body returns (int, error) for b.
func (g *generator) packetSizeFunction(f *jen.File, side model.Direction, body ...jen.Code) {
	doc := "returns the size of the " + side.String() + "'s packet at the start of b, which may be more " +
		"than len(b). [ErrTruncated] means that it takes more bytes to tell. After any other error the stream " +
		"cannot be followed."
	g.sideFunction(f, sideName(side)+"PacketSize", doc, jen.Int(), body...)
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

// unmarshalAndReturn ends a function that returns (Packet, error). The codec is nil for the packet's own method.
func (g *generator) unmarshalAndReturn(codec *jen.Statement) []jen.Code {
	if codec != nil {
		return packetOrError(codec.Dot("UnmarshalBinary").Call(jen.Id("b"), jen.Id("p")))
	}
	return packetOrError(g.unmarshalIdentified())
}

func packetOrError(call jen.Code) []jen.Code {
	return []jen.Code{
		jen.If(jen.Err().Op(":=").Add(call), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("p"), jen.Nil()),
	}
}

func (g *generator) decodeFunction(f *jen.File, side model.Direction) {
	var codec *jen.Statement
	if g.hasContext() {
		codec = jen.Id("c")
	}
	body := g.identified(side, jen.Id("c"), append([]jen.Code{jen.Id("p").Op(":=").Id("newPacket").Call(jen.Id("id"))}, g.unmarshalAndReturn(codec)...)...)
	g.sideFunction(f, "Decode"+sideName(side),
		"decodes b, which is one whole packet from the "+side.String()+", into a new value.",
		jen.Id("Packet"), body...)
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

// codecType prints Codec. A packet that the context matters to has the methods of contextual.
func (g *generator) codecType(f *jen.File) {
	declare(f, "Codec is a context: what both sides know without sending it. Its methods are the calls of this "+
		"package in that context. Start from [DefaultCodec], or set every member.",
	).Type().Id("Codec").StructFunc(func(fields *jen.Group) {
		for _, v := range g.schema.Context {
			comment(fields, sentences(v.Doc, "The default is "+v.Spell(v.Default)+"."))
			if v.IsVersion() {
				fields.Id(names.Go(v.Name)).Id("PeerVersion")
			} else {
				fields.Id(names.Go(v.Name)).Add(goType(v.Type))
			}
		}
	})
	declare(f, "DefaultCodec returns the context of the package's functions and of the packets' own methods.").
		Func().Id("DefaultCodec").Params().Id("Codec").Block(jen.Return(g.codecLiteral(g.schema.DefaultContext())))

	b, c, p := jen.Id("b"), jen.Id("c"), jen.Id("p")
	codec, packet := jen.Id("c").Id("Codec"), jen.Id("p").Id("Packet")
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	declare(f, "A contextual packet's layout depends on the context.").Type().Id("contextual").Interface(
		jen.Id(inContext(appendBinary)).Params(input(), codec).Add(bytesOrError),
		jen.Id(inContext(marshalBinary)).Params(codec).Add(bytesOrError),
		jen.Id(inContext(unmarshalBinary)).Params(input(), codec).Error(),
		jen.Id(inContext(encodedSize)).Params(codec).Int(),
	)
	forward := func(m method, results jen.Code, takesInput bool) {
		params, args := []jen.Code{packet}, []jen.Code{}
		if takesInput {
			params, args = []jen.Code{input(), packet}, []jen.Code{b}
		}
		declare(f, m.name+" is p."+m.name+" in the context c.").Func().Params(codec).Id(m.name).Params(params...).Add(results).Block(
			jen.If(jen.List(p, jen.Id("ok")).Op(":=").Add(p).Assert(jen.Id("contextual")), jen.Id("ok")).Block(
				jen.Return(jen.Add(p).Dot(inContext(m)).Call(append(args, c)...)),
			),
			jen.Return(jen.Add(p).Dot(m.name).Call(args...)),
		)
	}
	forward(appendBinary, bytesOrError, true)
	forward(marshalBinary, bytesOrError, false)
	forward(unmarshalBinary, jen.Error(), true)
	forward(encodedSize, jen.Int(), false)
	declare(f, "NewDecoder returns a decoder for the context c.").Func().Params(codec).Id("NewDecoder").Params().Op("*").Id("Decoder").Block(
		jen.Return(jen.Op("&").Id("Decoder").Values(jen.Id("codec").Op(":").Op("&").Add(c))),
	)
}

// inContext returns the name of the form of m that takes a Codec.
func inContext(m method) string { return strings.ToLower(m.name[:1]) + m.name[1:] + "In" }
