package binary

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/api"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// needsContext reports whether the context changes a packet's layout, or which other headers it must be told from.
func (c *printer) needsContext(p *model.Packet) bool { return needsContext(p, c.hasStates) }

func needsContext(p *model.Packet, hasStates bool) bool {
	return lower.UsesContext(p.Record) || hasStates && (p.Frame != nil || lower.Contested(p))
}

// packetMethods prints a packet's exported methods. If the context matters, they call forms that take it.
func (c *printer) packetMethods(f *jen.File, p *model.Packet) {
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
		size = c.whole(lower.Size, p).body(func() {})
	}
	encode, unmarshal := c.appendBody(p, self(api.EncodedSize)), c.unmarshalBody(p)
	if p.NeedsSender {
		spell.Declare(f).Add(spell.Receiver(p.Record)).Add(api.UnmarshalFromSignature(c.Package)).Block(unmarshal...)
		unmarshal = refuseWithoutSender(p)
	}
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	for _, m := range []struct {
		api.Method
		takesInput bool
		results    jen.Code
		body       []jen.Code
	}{
		{api.AppendBinary, true, bytesOrError, encode},
		{api.MarshalBinary, false, bytesOrError, marshal},
		{api.UnmarshalBinary, true, jen.Error(), unmarshal},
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

func (c *printer) whole(mode lower.Mode, p *model.Packet) *function {
	return c.newFunction(c.lowering.Func(lower.Whole(mode, p)))
}

func (c *printer) appendBody(p *model.Packet, size jen.Code) []jen.Code {
	f := c.whole(lower.Encode, p)
	oneRun := lower.IsOneRun(f.Func)
	if p.When != nil { // its check comes first
		f.ops(f.Body[:1])
		f.Body = f.Body[1:]
	}
	if !p.Compressed && !oneRun {
		// A buffer that has been used before is likely to have room, and then the size is not needed.
		f.emitIf(jen.Cap(spell.Buffer()).Op("-").Len(spell.Buffer()).Op("<").Lit(p.Headers[0].Width.Min+p.Size.Min),
			spell.Buffer().Op("=").Qual("slices", "Grow").Call(spell.Buffer(), size))
	}
	return f.body(func() { f.emit(jen.Return(spell.Buffer(), jen.Nil())) })
}

func (c *printer) unmarshalBody(p *model.Packet) []jen.Code {
	f := c.whole(lower.Decode, p)
	return f.body(func() { f.emit(jen.Return(jen.Nil())) })
}

// followMethod prints what gives a context the values that a packet sets, if it sets any.
func (c *printer) followMethod(file *jen.File, p *model.Packet) {
	if len(p.Sets) > 0 {
		f := c.whole(lower.Follow, p)
		spell.Declare(file).Add(spell.Receiver(p.Record)).Id("follow").Params(jen.Id("c").Op("*").Id("Codec")).Error().
			Block(f.body(func() { f.emit(jen.Return(jen.Nil())) })...)
	}
}
