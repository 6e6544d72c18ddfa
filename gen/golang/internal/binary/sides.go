package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// frameConstant returns the name of the frame member's value for a header.
func frameConstant(h *model.Header) string {
	return names.Go(h.Packet.Frame.Type.(*model.Int).Enum.Name) + names.Go(h.Frame.Name)
}

func unchosenFrame(p *model.Packet) string {
	return "each side has its own header, and none is chosen: set Frame to " + p.FrameChoices(frameConstant)
}

// refuseWithoutSender returns the body of UnmarshalBinary for a packet that NeedsSender.
func refuseWithoutSender(p *model.Packet) []jen.Code {
	const detail = "one side's header can be taken for the other's, so the sender must be given: call DecodeServer or DecodeClient"
	return []jen.Code{jen.Return(jen.Op("&").Id("PacketError").Values(spell.Keyed("Kind", jen.Id("ErrBadValue")),
		spell.Keyed("Packet", jen.Lit(p.Name)), spell.Keyed("Path", jen.Lit(p.Frame.Name)), spell.Keyed("Detail", jen.Lit(detail))))}
}

// findFrom prints the search for a sender that is known only at run time.
func (c *printer) findFrom(f *jen.File, results jen.Code) {
	spell.Declare(f).Func().Id("findFrom").Params(api.InState(c.Package, jen.Id("c").Id("Codec"), spell.Input(), jen.Id("fromServer").Bool())...).Add(results).Block(
		jen.If(jen.Id("fromServer")).Block(jen.Return(find(c.Package, model.FromServer, spell.Buffer(), jen.Id("c")))),
		jen.Return(find(c.Package, model.FromClient, spell.Buffer(), jen.Id("c"))),
	)
}

// AppendAs returns statements that return the encoding of a Sided packet p with a header of one side, and leave p as it is.
func AppendAs(pkg *gopkg.Package, p *model.Packet, side model.Direction, codec jen.Code) []jen.Code {
	own, others := spell.Ident("own"), []jen.Code{jen.Lit(0)}
	for _, h := range p.Headers {
		if !h.Senders().Has(side) {
			others = append(others, jen.Id(frameConstant(h)))
		}
	}
	encode := own().Dot(api.AppendBinary.Name).Call(spell.Buffer())
	if needsContext(p, lower.HasStates(pkg.Schema)) {
		encode = own().Dot(api.InContext(api.AppendBinary)).Call(spell.Buffer(), codec)
	}
	return []jen.Code{
		own().Op(":=").Op("*").Id("p"),
		jen.Switch(own().Dot("Frame")).Block(jen.Case(others...).Block(own().Dot("Frame").Op("=").Id(frameConstant(p.HeadersFrom(side)[0])))),
		jen.Return(encode),
	}
}
