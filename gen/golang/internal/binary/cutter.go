package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Cutter prints what finds the end of a binary packet for a reader. Unlike the
// size functions it makes no error, and so no garbage, while it waits for bytes.
type Cutter struct{ *printer }

// NewCutter returns the cutter of a package.
func NewCutter(pkg *gopkg.Package) *Cutter { return &Cutter{newPrinter(pkg)} }

// Skims reports whether a side sends packets whose end only their content tells.
func (c *Cutter) Skims(side model.Direction) bool {
	return slices.ContainsFunc(c.SentBy(side), func(p *model.Packet) bool { return slices.ContainsFunc(p.HeadersFrom(side), c.isUnsized) })
}

func (c *Cutter) Print(f *jen.File) {
	for _, side := range api.Sides {
		spell.Declare(f, "measure returns the packet that starts b, or -1, and its size or what stands for that.").
			Func().Params(jen.Id("r").Op("*").Id(api.SideName(side)+"Reader")).Id("measure").Params(spell.Input()).
			Params(jen.Id("packetID"), jen.Int()).Block(c.measure(side)...)
	}
	for i := 0; i < len(c.toSkim); i++ {
		spell.Declare(f).Add(c.skimFunction(c.toSkim[i]))
	}
}

func (c *Cutter) measure(side model.Direction) []jen.Code {
	h := spell.Ident("h")
	var cases []jen.Code
	for _, p := range c.Schema.Packets {
		for _, header := range p.HeadersFrom(side) {
			if body := c.measureVarying(header, side); len(body) > 0 {
				cases = append(cases, jen.Case(jen.Op("&").Add(c.header(header))).Block(body...))
			}
		}
	}
	var body []jen.Code
	if c.Skims(side) && c.HasContext() {
		// After a timeout inside a packet, its first bytes may now have another layout.
		r := spell.Ident("r")
		body = append(body, jen.If(r().Dot("skimmedIn").Op("!=").Add(r()).Dot("Codec")).Block(
			r().Dot("skim").Dot("forgetSkim").Call(), r().Dot("skimmedIn").Op("=").Add(r()).Dot("Codec")))
	}
	body = append(body,
		jen.List(h(), jen.Id("miss")).Op(":=").Add(find(c.Package, side, spell.Buffer(), jen.Id("r").Dot("Codec"))),
		jen.If(h().Op("==").Nil()).Block(jen.Return(jen.Lit(-1), jen.Id("miss").Dot("unfoundSize").Call(spell.Buffer()))),
		jen.If(h().Dot("size").Op(">").Lit(0)).Block(jen.Return(h().Dot("id"), h().Dot("size"))),
	)
	if len(cases) > 0 {
		body = append(body, jen.If(jen.Op("!").Add(h()).Dot("tellsSize").Call()).Block(jen.Switch(h()).Block(cases...)))
	}
	return append(body, jen.Return(h().Dot("id"), h().Dot("frame").Dot("streamSize").Call(spell.Buffer())))
}

// measureVarying returns statements that return the size of a packet whose header does not tell.
func (c *Cutter) measureVarying(h *model.Header, side model.Direction) []jen.Code {
	framing := lower.FramingOf(c.Schema, h)
	if framing.By != lower.ByContext && framing.By != lower.ByContent {
		return nil
	}
	f, r := c.newFunction(&lower.Func{}), spell.Ident("r")
	found := func(size jen.Code) jen.Code { return jen.Return(jen.Id("h").Dot("id"), size) }
	skims := framing.By == lower.ByContent && c.selected[h.Packet.Record] != nil
	if skims && framing.Decodes {
		size := jen.Id(api.SideName(side) + "PacketSize")
		if c.HasContext() {
			size = r().Dot("Codec").Dot(api.SideName(side) + "PacketSize")
		}
		return []jen.Code{found(spell.Apply("decodedSize", size.Call(spell.Buffer())))}
	}
	if len(framing.Sizes) > 0 && framing.Sizes[0].When != nil || skims && lower.UsesContext(h.Packet.Record) {
		f.emit(jen.Id("c").Op(":=").Add(r()).Dot("Codec"))
	}
	f.knownSizes(framing, found)
	if skims {
		skim, call := r.Dot("skim"), &lower.Call{Key: lower.InStream(lower.Skim, h)}
		f.emit(
			skim().Dot("beginSkim").Call(spell.Buffer(), r().Dot("MaxPacketSize"), jen.Lit(model.PacketForgives(h.Packet))),
			spell.Apply(c.skimName(call.Key), f.arguments(call, jen.Op("&").Add(skim()))...),
			found(skim().Dot("endSkim").Call()),
		)
	}
	return f.code
}

// RefuseOtherSide refuses bytes that AppendBinary lets through because they are read rightly from the other side.
func RefuseOtherSide(pkg *gopkg.Package, body *jen.Group, side model.Direction) {
	var cases []jen.Code
	for _, p := range pkg.Packets {
		if p.From == model.FromBoth && !p.Sided() && lower.Contested(p) {
			cases = append(cases, jen.Case(jen.Op("*").Id(names.Go(p.Name))).Block(
				jen.If(jen.List(jen.Id("h"), jen.Id("_")).Op(":=").Add(find(pkg, side, spell.Buffer(), jen.Id("w").Dot("Codec"))),
					jen.Err().Op("==").Nil().Op("&&").Op("!").Id("h").Dot("isOf").Call(api.PacketID(p)),
				).Block(jen.Err().Op("=").Add(spell.Apply("misread", jen.Lit(""), jen.Id("h"))).Dot("encoding").Call(jen.Lit(p.Name)))))
		}
	}
	if len(cases) > 0 {
		body.Switch(jen.Id("p").Assert(jen.Type())).Block(cases...)
	}
}
