package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// isUnsized reports whether, in some context, only decoding can tell where the packet ends.
func (c *binaryPrinter) isUnsized(h *model.Header) bool {
	return plan.FramingOf(c.Schema, h).By == plan.ByContent
}

// constantSize returns the size of a packet that has no length field and one size, or 0.
func (c *binaryPrinter) constantSize(h *model.Header) int {
	if framing := plan.FramingOf(c.Schema, h); framing.By == plan.ByHeader {
		return framing.Sizes[0].Bytes
	}
	return 0
}

func (c *binaryPrinter) packetSize(f *jen.File, side model.Direction) {
	var cases []jen.Code
	var only jen.Code
	for _, p := range c.Schema.Packets {
		for _, h := range p.Headers {
			if !p.From.Has(side) || h.Length != nil || c.constantSize(h) > 0 {
				continue
			}
			if body := c.varyingSize(h); len(body) > 0 {
				cases = append(cases, jen.Case(jen.Op("&").Add(c.header(h))).Block(body...))
				only = jen.If(jen.Id("h").Op("==").Op("&").Add(c.header(h))).Block(body...)
			}
		}
	}
	body := []jen.Code{
		jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(find(c.Package, side, spell.Buffer(), jen.Id("c"))),
		jen.If(jen.Id("h").Op("==").Nil()).Block(jen.Return(jen.Lit(0), jen.Id("miss").Dot("explainMiss").Call(spell.Buffer(), jen.Lit("")))),
	}
	fromHeader := jen.Return(jen.Id("h").Dot("packetSize").Call(spell.Buffer()))
	if len(cases) > 1 {
		body = append(body, jen.If(jen.Id("h").Dot("tellsSize").Call()).Block(fromHeader), jen.Switch(jen.Id("h")).Block(cases...))
	} else if len(cases) == 1 {
		body = append(body, only)
	}
	api.PacketSizeFunction(f, c.Package, side, append(body, fromHeader)...)
}

// varyingSize returns statements that return the size of a packet whose header does not tell.
func (c *binaryPrinter) varyingSize(h *model.Header) []jen.Code {
	p, framing := h.Packet, plan.FramingOf(c.Schema, h)
	f := c.newFunction(p.Record)
	for _, size := range framing.Sizes {
		if result := jen.Return(jen.Lit(size.Bytes), jen.Nil()); size.When == nil {
			f.emit(result)
		} else {
			f.emit(jen.If(f.condition(size.When)).Block(result))
		}
	}
	if framing.By == plan.ByContent && c.selected[p.Record] != nil {
		scratch := func() *jen.Statement { return jen.New(jen.Id(names.Go(p.Name))) }
		decode := f.callDecoder(scratch, p.Record, decoderOf(&model.Nested{Packet: p}, false, true), spell.Buffer())
		f.emit(f.budgetVariable()...)
		f.emit(
			jen.List(jen.Id("rest"), jen.Err()).Op(":=").Add(decode),
			jen.If(jen.Err().Op("!=").Nil()).Block(
				jen.Return(jen.Lit(0), jen.Err().Dot("settled").Call(jen.Id("ErrBadValue")).Dot("decoding").Call(jen.Lit(p.Name), here(0)())),
			),
			jen.Return(jen.Len(spell.Buffer()).Op("-").Len(jen.Id("rest")), jen.Nil()),
		)
	}
	return f.code
}
