package binary

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// isUnsized reports whether, in some context, only decoding can tell where the packet ends.
func (c *printer) isUnsized(h *model.Header) bool {
	return lower.FramingOf(c.Schema, h).By == lower.ByContent
}

// constantSize returns the size of a packet that has no length field and one size, or 0.
func (c *printer) constantSize(h *model.Header) int {
	if framing := lower.FramingOf(c.Schema, h); framing.By == lower.ByHeader {
		return framing.Sizes[0].Bytes
	}
	return 0
}

func (c *printer) packetSize(f *jen.File, side model.Direction) {
	var cases []jen.Code
	var only jen.Code
	for _, p := range c.Schema.Packets {
		for _, h := range p.HeadersFrom(side) {
			if h.Length != nil || c.constantSize(h) > 0 {
				continue
			}
			if body := c.varyingSize(h); len(body) > 0 {
				cases = append(cases, jen.Case(jen.Op("&").Add(c.header(h))).Block(body...))
				only = jen.If(jen.Id("h").Op("==").Op("&").Add(c.header(h))).Block(body...)
			}
		}
	}
	unknown := jen.Id("miss").Dot("explainMiss").Call(spell.Buffer(), jen.Lit(""))
	missed := []jen.Code{jen.Return(jen.Lit(0), unknown)}
	if api.NamesStates(c.Package) {
		missed = []jen.Code{
			jen.Err().Op(":=").Add(unknown),
			jen.If(jen.Qual("errors", "Is").Call(jen.Err(), jen.Id("ErrUnknownOpcode"))).Block(
				jen.Err().Op("=").Id("c").Dot(api.NameState).Call(jen.Err(), spell.Buffer(), api.IsServer(side), jen.True())),
			jen.Return(jen.Lit(0), jen.Err()),
		}
	}
	body := []jen.Code{
		jen.List(jen.Id("h"), jen.Id("miss")).Op(":=").Add(find(c.Package, side, spell.Buffer(), jen.Id("c"))),
		jen.If(jen.Id("h").Op("==").Nil()).Block(missed...),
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
func (c *printer) varyingSize(h *model.Header) []jen.Code {
	p, framing := h.Packet, lower.FramingOf(c.Schema, h)
	f := c.newFunction(&lower.Func{Key: lower.Whole(lower.Decode, p)})
	f.knownSizes(framing, func(size jen.Code) jen.Code { return jen.Return(size, jen.Nil()) })
	if framing.By == lower.ByContent && c.selected[p.Record] != nil {
		call := &lower.Call{Key: lower.InStream(lower.Decode, h)}
		decode := jen.New(jen.Id(names.Go(p.Name))).Dot(c.need(call.Key)).Call(f.arguments(call, spell.Buffer(), f.budgetArgument(p.Record))...)
		f.emit(f.budgetVariable()...)
		f.emit(
			jen.List(jen.Id("rest"), jen.Err()).Op(":=").Add(decode),
			jen.If(jen.Err().Op("!=").Nil()).Block(
				jen.Return(jen.Lit(0), jen.Err().Dot("settled").Call(jen.Id("ErrBadValue")).Dot("decoding").Call(jen.Lit(p.Name), f.here(lower.Here{}))),
			),
			jen.Return(jen.Len(spell.Buffer()).Op("-").Len(jen.Id("rest")), jen.Nil()),
		)
	}
	return f.code
}

// knownSizes emits what found makes of a packet's size, in each context that tells it.
func (f *function) knownSizes(framing lower.Framing, found func(size jen.Code) jen.Code) {
	for _, size := range framing.Sizes {
		if size.When == nil {
			f.emit(found(jen.Lit(size.Bytes)))
		} else {
			f.emitIf(f.expr(lower.Condition(size.When)), found(jen.Lit(size.Bytes)))
		}
	}
}
