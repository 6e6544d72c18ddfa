package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// needsContext reports whether the context changes a packet's layout, or which other headers it must be told from.
func (c *binaryPrinter) needsContext(p *model.Packet) bool {
	return plan.UsesContext(p.Record) || c.hasStates && (p.Frame != nil || plan.Contested(p))
}

// packetMethods prints a packet's exported methods. If the context matters, they call forms that take it.
func (c *binaryPrinter) packetMethods(f *jen.File, p *model.Packet) {
	self := func(m method, args ...jen.Code) *jen.Statement {
		if c.needsContext(p) {
			return jen.Id("p").Dot(inContext(m)).Call(append(args, jen.Id("c"))...)
		}
		return jen.Id("p").Dot(m.name).Call(args...)
	}
	marshal := []jen.Code{jen.Return(self(appendBinary, jen.Make(jen.Index().Byte(), jen.Lit(0), self(encodedSize))))}
	var size []jen.Code
	if p.Compressed {
		marshal = []jen.Code{jen.Return(self(appendBinary, jen.Nil()))}
		size = []jen.Code{
			jen.List(buffer(), jen.Id("_")).Op(":=").Add(self(appendBinary, jen.Nil())).Comment("// only compressing can tell"),
			jen.Return(jen.Len(buffer())),
		}
	} else {
		m := c.newMeasurer(p.Record)
		size = m.body(func() { m.packet(p) })
	}
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	for _, m := range []struct {
		method
		takesInput bool
		results    jen.Code
		body       []jen.Code
	}{
		{appendBinary, true, bytesOrError, c.appendBody(p, self(encodedSize))},
		{marshalBinary, false, bytesOrError, marshal},
		{unmarshalBinary, true, jen.Error(), c.unmarshalBody(p)},
		{encodedSize, false, jen.Int(), size},
	} {
		if !c.needsContext(p) {
			packetMethod(f, p, m.method).Block(m.body...)
			continue
		}
		parameters, args := []jen.Code{jen.Id("c").Id("Codec")}, []jen.Code{apply("DefaultCodec")}
		if m.takesInput {
			parameters, args = slices.Insert(parameters, 0, jen.Code(input())), slices.Insert(args, 0, jen.Code(buffer()))
		}
		packetMethod(f, p, m.method).Block(jen.Return(jen.Id("p").Dot(inContext(m.method)).Call(args...)))
		declare(f).Add(receiver(p.Record)).Id(inContext(m.method)).Params(parameters...).Add(m.results).Block(m.body...)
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
		value := intLiteral(enum, model.Signed(int64(i)), false)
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
