package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// streamCutter prints what finds the end of a binary packet for a reader. Unlike the
// size functions it makes no error, and so no garbage, while it waits for bytes.
type streamCutter struct {
	*binaryPrinter
	tested map[*model.Member]bool

	// Skim functions are printed only if something calls them.
	skimNames map[skimKey]string
	toSkim    []skimKey
}

func (g *generator) newStreamCutter() *streamCutter {
	var records []*model.Record
	for _, p := range g.Packets {
		records = append(records, p.Record)
	}
	return &streamCutter{binaryPrinter: g.newBinaryPrinter(), tested: plan.Tested(records...), skimNames: map[skimKey]string{}}
}

// skims reports whether a side sends packets whose end only their content tells.
func (c *streamCutter) skims(side model.Direction) bool {
	return slices.ContainsFunc(c.sentBy(side), func(p *model.Packet) bool { return slices.ContainsFunc(p.Headers, c.isUnsized) })
}

func (c *streamCutter) print(f *jen.File) {
	for _, side := range sides {
		declare(f, "measure returns the packet that starts b, or -1, and its size or what stands for that.").
			Func().Params(jen.Id("r").Op("*").Id(sideName(side)+"Reader")).Id("measure").Params(input()).
			Params(jen.Id("packetID"), jen.Int()).Block(c.measure(side)...)
	}
	for i := 0; i < len(c.toSkim); i++ {
		declare(f).Add(c.skimFunction(c.toSkim[i]))
	}
}

func (c *streamCutter) measure(side model.Direction) []jen.Code {
	h := ident("h")
	var cases []jen.Code
	for _, p := range c.schema.Packets {
		for _, header := range p.Headers {
			if !p.From.Has(side) {
				continue
			}
			if body := c.measureVarying(header); len(body) > 0 {
				cases = append(cases, jen.Case(jen.Op("&").Add(c.header(header))).Block(body...))
			}
		}
	}
	var body []jen.Code
	if c.skims(side) && c.hasContext() {
		// After a timeout inside a packet, its first bytes may now have another layout.
		r := ident("r")
		body = append(body, jen.If(r().Dot("skimmedIn").Op("!=").Add(r()).Dot("Codec")).Block(
			r().Dot("skim").Dot("forgetSkim").Call(), r().Dot("skimmedIn").Op("=").Add(r()).Dot("Codec")))
	}
	body = append(body,
		jen.List(h(), jen.Id("miss")).Op(":=").Add(c.find(side, buffer(), jen.Id("r").Dot("Codec"))),
		jen.If(h().Op("==").Nil()).Block(jen.Return(jen.Lit(-1), jen.Id("miss").Dot("streamSize").Call(buffer()))),
		jen.If(h().Dot("size").Op(">").Lit(0)).Block(jen.Return(h().Dot("id"), h().Dot("size"))),
	)
	if len(cases) > 0 {
		body = append(body, jen.If(jen.Op("!").Add(h()).Dot("tellsSize").Call()).Block(jen.Switch(h()).Block(cases...)))
	}
	return append(body, jen.Return(h().Dot("id"), h().Dot("frame").Dot("streamSize").Call(buffer())))
}

// measureVarying returns statements that return the size of a packet whose header does not tell.
func (c *streamCutter) measureVarying(h *model.Header) []jen.Code {
	framing := plan.FramingOf(c.schema, h)
	if framing.By != plan.ByContext && framing.By != plan.ByContent {
		return nil
	}
	f, r := c.newFunction(h.Packet.Record), ident("r")
	found := func(size jen.Code) jen.Code { return jen.Return(jen.Id("h").Dot("id"), size) }
	skims := framing.By == plan.ByContent && c.selected[h.Packet.Record] != nil
	if len(framing.Sizes) > 0 && framing.Sizes[0].When != nil || skims && f.takesContext(h.Packet.Record) {
		f.emit(jen.Id("c").Op(":=").Add(r()).Dot("Codec"))
	}
	for _, size := range framing.Sizes {
		if size.When == nil {
			f.emit(found(jen.Lit(size.Bytes)))
		} else {
			f.emitIf(f.condition(size.When), found(jen.Lit(size.Bytes)))
		}
	}
	if skims {
		skim := r.dot("skim")
		f.emit(
			skim().Dot("beginSkim").Call(buffer(), r().Dot("MaxPacketSize"), jen.Lit(model.PacketForgives(h.Packet))),
			c.callSkim(f, skimKey{h.Packet.Record, h}, jen.Op("&").Add(skim())),
			found(skim().Dot("endSkim").Call()),
		)
	}
	return f.code
}
