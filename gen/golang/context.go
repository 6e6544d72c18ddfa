package golang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// codecType prints Codec. A packet that the context matters to has the methods of contextual.
func (g *generator) codecType(f *jen.File) {
	declare(f, "Codec is a context: what both sides know without sending it. Its methods are the calls of this "+
		"package in that context. Start from [DefaultCodec], and set what differs.",
	).Type().Id("Codec").StructFunc(func(fields *jen.Group) {
		for _, v := range g.schema.Context {
			comment(fields, sentences(v.Doc, plan.ContextNote(v)))
			if v.IsVersion() {
				fields.Id(names.Go(v.Name)).Id("PeerVersion")
			} else {
				fields.Id(names.Go(v.Name)).Add(goType(v.Type))
			}
		}
		if g.zeroIsNoDefault() {
			fields.Line()
			fields.Id("whole").Bool().Comment("no variable has been left out, so a zero is meant")
		}
	})
	declare(f, "DefaultCodec returns the context of the package's functions and of the packets' own methods.").
		Func().Id("DefaultCodec").Params().Id("Codec").Block(jen.Return(g.codecLiteral(g.schema.DefaultContext())))
	if g.checksCodec() {
		g.fillCodecMethod(f)
	}

	b, c, p := jen.Id("b"), jen.Id("c"), jen.Id("p")
	codec, packet := jen.Id("c").Id("Codec"), jen.Id("p").Id("Packet")
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	declare(f, "A contextual packet's layout depends on the context.").Type().Id("contextual").Interface(
		jen.Id(inContext(appendBinary)).Params(input(), codec).Add(bytesOrError),
		jen.Id(inContext(marshalBinary)).Params(codec).Add(bytesOrError),
		jen.Id(inContext(unmarshalBinary)).Params(input(), codec).Error(),
		jen.Id(inContext(encodedSize)).Params(codec).Int(),
	)
	forward := func(m method, results jen.Code, takesInput bool, filling []jen.Code) {
		params, args := []jen.Code{packet}, []jen.Code{}
		if takesInput {
			params, args = []jen.Code{input(), packet}, []jen.Code{b}
		}
		declare(f, m.name+" is p."+m.name+" in the context c.").Func().Params(codec).Id(m.name).Params(params...).Add(results).Block(append(filling,
			jen.If(jen.List(p, jen.Id("ok")).Op(":=").Add(p).Assert(jen.Id("contextual")), jen.Id("ok")).Block(
				jen.Return(jen.Add(p).Dot(inContext(m)).Call(append(args, c)...)),
			),
			jen.Return(jen.Add(p).Dot(m.name).Call(args...)),
		)...)
	}
	var fillingForSize []jen.Code
	if g.checksCodec() {
		fillingForSize = []jen.Code{jen.Id("_").Op("=").Id("c").Dot("fillCodec").Call().Comment("AppendBinary reports it")}
	}
	forward(appendBinary, bytesOrError, true, g.fillingCodec(c, b))
	forward(marshalBinary, bytesOrError, false, g.fillingCodec(c, jen.Nil()))
	forward(unmarshalBinary, jen.Error(), true, g.fillingCodec(c))
	forward(encodedSize, jen.Int(), false, fillingForSize)
	declare(f, "NewDecoder returns a decoder for the context c.").Func().Params(codec).Id("NewDecoder").Params().Op("*").Id("Decoder").Block(
		jen.Return(jen.Op("&").Id("Decoder").Values(jen.Id("codec").Op(":").Op("&").Add(c))),
	)
}

// inContext returns the name of the form of m that takes a Codec.
func inContext(m method) string { return strings.ToLower(m.name[:1]) + m.name[1:] + "In" }

// zeroIsNoDefault reports whether a Codec literal that leaves a variable out differs from the schema's defaults.
func (g *generator) zeroIsNoDefault() bool {
	return slices.ContainsFunc(g.schema.Context, func(v *model.ContextVar) bool { return !v.Default.IsZero() })
}

func (g *generator) checksCodec() bool {
	return g.zeroIsNoDefault() || len(g.schema.LimitedContexts()) > 0
}

// fillCodecMethod prints fillCodec. Go cannot tell a zero from a field that was left out. No peer
// has the version 0.0.0.0, so that stands for the default; any other zero may be meant, and is refused.
func (g *generator) fillCodecMethod(f *jen.File) {
	c := ident("c")
	var body []jen.Code
	for _, v := range g.schema.Context {
		if v.Default.IsZero() {
			continue
		}
		name, field := names.Go(v.Name), c.dot(names.Go(v.Name))
		if v.IsVersion() {
			body = append(body, jen.If(field().Op("==").Parens(jen.Id("PeerVersion").Values())).Block(field().Op("=").Add(contextLiteral(v, v.Default))))
			continue
		}
		isZero := field().Op("==").Lit(0)
		if _, isBool := v.Type.(*model.Bool); isBool {
			isZero = jen.Op("!").Add(field())
		}
		message := fmt.Sprintf("a Codec literal leaves %[1]s out or sets it to %[2]s, and its default is %[3]s: "+
			"write c := DefaultCodec(), and then set c.%[1]s if it differs", name, v.Spell(model.Num{}), v.Spell(v.Default))
		body = append(body, jen.If(isZero).Block(jen.Return(jen.Qual("errors", "New").Call(jen.Lit(message)))))
	}
	var doc []string
	if len(body) > 0 {
		doc = append(doc, "deals with the variables that a literal has left out")
		body = []jen.Code{jen.If(c().Op("!=").Nil().Op("&&").Op("!").Add(c()).Dot("whole")).Block(append(body, c().Dot("whole").Op("=").True())...)}
	}
	if refusals := g.refuseUnserved(); len(refusals) > 0 {
		doc = append(doc, "refuses a value that the schema does not serve")
		body = append(body, refusals...)
	}
	declare(f, "fillCodec "+strings.Join(doc, ", and ")+".").
		Func().Params(c().Op("*").Id("Codec")).Id("fillCodec").Params().Error().Block(append(body, jen.Return(jen.Nil()))...)
}

// refuseUnserved returns statements that return an error if the Codec c is outside a context's limits.
func (g *generator) refuseUnserved() (refusals []jen.Code) {
	for _, v := range g.schema.LimitedContexts() {
		name := names.Go(v.Name)
		refusals = append(refusals, jen.If(jen.Id("c").Op("!=").Nil().Op("&&").Parens(new(function).condition(v.Outside()))).Block(
			jen.Return(jen.Qual("fmt", "Errorf").Call(jen.Lit("Codec."+name+" is %v, and "+v.Unserved()), jen.Id("c").Dot(name))),
		))
	}
	return refusals
}

// fillingCodec returns what starts a call that uses the codec. If that fails, the call returns the results and the error.
func (g *generator) fillingCodec(codec jen.Code, results ...jen.Code) []jen.Code {
	if !g.checksCodec() {
		return nil
	}
	return []jen.Code{jen.If(jen.Err().Op(":=").Add(codec).Dot("fillCodec").Call(), errIsSet()).Block(jen.Return(append(results, jen.Err())...))}
}

// codecLiteral returns a Codec for a context.
func (g *generator) codecLiteral(context model.Context) *jen.Statement {
	return jen.Id("Codec").ValuesFunc(func(values *jen.Group) {
		for _, v := range g.schema.Context {
			values.Id(names.Go(v.Name)).Op(":").Add(contextLiteral(v, context[v.Index]))
		}
		if g.zeroIsNoDefault() {
			values.Id("whole").Op(":").True()
		}
	})
}
