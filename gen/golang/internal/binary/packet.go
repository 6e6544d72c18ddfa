package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// needsContext reports whether the context changes a packet's layout, or which other headers it must be told from.
func (c *binaryPrinter) needsContext(p *model.Packet) bool {
	return plan.UsesContext(p.Record) || c.hasStates && (p.Frame != nil || plan.Contested(p))
}

// packetMethods prints a packet's exported methods. If the context matters, they call forms that take it.
func (c *binaryPrinter) packetMethods(f *jen.File, p *model.Packet) {
	self := func(m api.Method, args ...jen.Code) *jen.Statement {
		if c.needsContext(p) {
			return jen.Id("p").Dot(api.InContext(m)).Call(append(args, jen.Id("c"))...)
		}
		return jen.Id("p").Dot(m.Name).Call(args...)
	}
	marshal := []jen.Code{jen.Return(self(api.AppendBinary, jen.Make(jen.Index().Byte(), jen.Lit(0), self(api.EncodedSize))))}
	var size []jen.Code
	if p.Compressed {
		marshal = []jen.Code{jen.Return(self(api.AppendBinary, jen.Nil()))}
		size = []jen.Code{
			jen.List(spell.Buffer(), jen.Id("_")).Op(":=").Add(self(api.AppendBinary, jen.Nil())).Comment("// only compressing can tell"),
			jen.Return(jen.Len(spell.Buffer())),
		}
	} else {
		m := c.newMeasurer(p.Record)
		size = m.body(func() { m.packet(p) })
	}
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	for _, m := range []struct {
		api.Method
		takesInput bool
		results    jen.Code
		body       []jen.Code
	}{
		{api.AppendBinary, true, bytesOrError, c.appendBody(p, self(api.EncodedSize))},
		{api.MarshalBinary, false, bytesOrError, marshal},
		{api.UnmarshalBinary, true, jen.Error(), c.unmarshalBody(p)},
		{api.EncodedSize, false, jen.Int(), size},
	} {
		if !c.needsContext(p) {
			api.PacketMethod(f, p, m.Method).Block(m.body...)
			continue
		}
		parameters, args := []jen.Code{jen.Id("c").Id("Codec")}, []jen.Code{spell.Apply("DefaultCodec")}
		if m.takesInput {
			parameters, args = slices.Insert(parameters, 0, jen.Code(spell.Input())), slices.Insert(args, 0, jen.Code(spell.Buffer()))
		}
		api.PacketMethod(f, p, m.Method).Block(jen.Return(jen.Id("p").Dot(api.InContext(m.Method)).Call(args...)))
		spell.Declare(f).Add(spell.Receiver(p.Record)).Id(api.InContext(m.Method)).Params(parameters...).Add(m.results).Block(m.body...)
	}
}

// eachFrame emits what build does for the header that the frame member names. With several, otherwise is the default case, or nil.
func (f *function) eachFrame(p *model.Packet, build func(*model.Header), otherwise func()) {
	if p.Frame == nil {
		build(p.Headers[0])
		return
	}
	enum := p.Frame.Type.(*model.Int).Enum
	var cases []jen.Code
	var only jen.Code
	for i, h := range p.Headers {
		value := spell.IntLiteral(enum, model.Signed(int64(i)), false)
		if body := f.block(func() { build(h) }); len(body) > 0 {
			cases = append(cases, jen.Case(value).Block(body...))
			only = jen.If(f.member(p.Frame)().Op("==").Add(value)).Block(body...)
		}
	}
	if otherwise != nil {
		cases = append(cases, jen.Default().Block(f.block(otherwise)...))
	}
	if len(cases) > 1 {
		f.emit(jen.Switch(f.member(p.Frame)()).Block(cases...))
	} else if len(cases) == 1 {
		f.emit(only)
	}
}
