package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// codecType prints Codec. A packet that the context matters to has the methods of contextual.
func codecType(f *jen.File, pkg *gopkg.Package) {
	spell.Declare(f, "Codec is a context: what both sides know without sending it. Its methods are the calls of this "+
		"package in that context. Start from [DefaultCodec], and set what differs.",
	).Type().Id("Codec").StructFunc(func(fields *jen.Group) {
		for _, v := range pkg.Schema.Context {
			spell.Comment(fields, gen.Sentences(v.Doc, gen.ContextNote(v)))
			if v.IsVersion() {
				fields.Id(names.Go(v.Name)).Id("PeerVersion")
			} else {
				fields.Id(names.Go(v.Name)).Add(spell.Type(v.Type))
			}
		}
		if zeroIsNoDefault(pkg) {
			fields.Line()
			fields.Id("whole").Bool().Comment("no variable has been left out, so a zero is meant")
		}
	})
	spell.Declare(f, "DefaultCodec returns the context of the package's functions and of the packets' own methods.").
		Func().Id("DefaultCodec").Params().Id("Codec").Block(jen.Return(CodecLiteral(pkg, pkg.Schema.DefaultContext())))
	if checksCodec(pkg) {
		fillCodecMethod(f, pkg)
	}

	b, c, p := jen.Id("b"), jen.Id("c"), jen.Id("p")
	codec, packet := jen.Id("c").Id("Codec"), jen.Id("p").Id("Packet")
	bytesOrError := jen.Params(jen.Index().Byte(), jen.Error())
	spell.Declare(f, "A contextual packet's layout depends on the context.").Type().Id("contextual").Interface(
		jen.Id(InContext(AppendBinary)).Params(spell.Input(), codec).Add(bytesOrError),
		jen.Id(InContext(MarshalBinary)).Params(codec).Add(bytesOrError),
		jen.Id(InContext(UnmarshalBinary)).Params(spell.Input(), codec).Error(),
		jen.Id(InContext(EncodedSize)).Params(codec).Int(),
	)
	forward := func(m Method, results jen.Code, takesInput bool, filling []jen.Code) {
		params, args := []jen.Code{packet}, []jen.Code{}
		if takesInput {
			params, args = []jen.Code{spell.Input(), packet}, []jen.Code{b}
		}
		spell.Declare(f, m.Name+" is p."+m.Name+" in the context c.").Func().Params(codec).Id(m.Name).Params(params...).Add(results).Block(append(filling,
			jen.If(jen.List(p, jen.Id("ok")).Op(":=").Add(p).Assert(jen.Id("contextual")), jen.Id("ok")).Block(
				jen.Return(jen.Add(p).Dot(InContext(m)).Call(append(args, c)...)),
			),
			jen.Return(jen.Add(p).Dot(m.Name).Call(args...)),
		)...)
	}
	var fillingForSize []jen.Code
	if checksCodec(pkg) {
		fillingForSize = []jen.Code{jen.Id("_").Op("=").Id("c").Dot("fillCodec").Call().Comment("AppendBinary reports it")}
	}
	forward(AppendBinary, bytesOrError, true, FillingCodec(pkg, c, b))
	forward(MarshalBinary, bytesOrError, false, FillingCodec(pkg, c, jen.Nil()))
	forward(UnmarshalBinary, jen.Error(), true, FillingCodec(pkg, c))
	forward(EncodedSize, jen.Int(), false, fillingForSize)
	if Follows(pkg) {
		followMethod(f, pkg)
	}
	spell.Declare(f, "NewDecoder returns a decoder for the context c.").Func().Params(codec).Id("NewDecoder").Params().Op("*").Id("Decoder").Block(
		jen.Return(jen.Op("&").Id("Decoder").Values(jen.Id("codec").Op(":").Op("&").Add(c))),
	)
}

// InContext returns the name of the form of m that takes a Codec.
func InContext(m Method) string { return strings.ToLower(m.Name[:1]) + m.Name[1:] + "In" }

// zeroIsNoDefault reports whether a Codec literal that leaves a variable out differs from the schema's defaults.
func zeroIsNoDefault(pkg *gopkg.Package) bool {
	return slices.ContainsFunc(pkg.Schema.Context, func(v *model.ContextVar) bool { return !v.Default.IsZero() })
}

func checksCodec(pkg *gopkg.Package) bool {
	return zeroIsNoDefault(pkg) || len(pkg.Schema.LimitedContexts()) > 0
}

// fillCodecMethod prints fillCodec. Go cannot tell a zero from a field that was left out. No peer
// has the version 0.0.0.0, so that stands for the default; any other zero may be meant, and is refused.
func fillCodecMethod(f *jen.File, pkg *gopkg.Package) {
	c := spell.Ident("c")
	var body []jen.Code
	for _, v := range pkg.Schema.Context {
		if v.Default.IsZero() {
			continue
		}
		name, field := names.Go(v.Name), c.Dot(names.Go(v.Name))
		if v.IsVersion() {
			body = append(body, jen.If(field().Op("==").Parens(jen.Id("PeerVersion").Values())).Block(field().Op("=").Add(spell.ContextLiteral(v, v.Default))))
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
	if refusals := refuseUnserved(pkg); len(refusals) > 0 {
		doc = append(doc, "refuses a value that the schema does not serve")
		body = append(body, refusals...)
	}
	spell.Declare(f, "fillCodec "+strings.Join(doc, ", and ")+".").
		Func().Params(c().Op("*").Id("Codec")).Id("fillCodec").Params().Error().Block(append(body, jen.Return(jen.Nil()))...)
}

// refuseUnserved returns statements that return an error if the Codec c is outside a context's limits.
func refuseUnserved(pkg *gopkg.Package) (refusals []jen.Code) {
	for _, v := range pkg.Schema.LimitedContexts() {
		name := names.Go(v.Name)
		refusals = append(refusals, jen.If(jen.Id("c").Op("!=").Nil().Op("&&").Parens(spell.Condition(v.Outside()))).Block(
			jen.Return(jen.Qual("fmt", "Errorf").Call(jen.Lit("Codec."+name+" is %v, and "+v.Unserved()), jen.Id("c").Dot(name))),
		))
	}
	return refusals
}

// FillingCodec returns what starts a call that uses the codec. If that fails, the call returns the results and the error.
func FillingCodec(pkg *gopkg.Package, codec jen.Code, results ...jen.Code) []jen.Code {
	if !checksCodec(pkg) {
		return nil
	}
	return []jen.Code{jen.If(jen.Err().Op(":=").Add(codec).Dot("fillCodec").Call(), spell.ErrIsSet()).Block(jen.Return(append(results, jen.Err())...))}
}

// CodecLiteral returns a Codec for a context.
func CodecLiteral(pkg *gopkg.Package, context model.Context) *jen.Statement {
	return jen.Id("Codec").ValuesFunc(func(values *jen.Group) {
		for _, v := range pkg.Schema.Context {
			values.Id(names.Go(v.Name)).Op(":").Add(spell.ContextLiteral(v, context[v.Index]))
		}
		if zeroIsNoDefault(pkg) {
			values.Id("whole").Op(":").True()
		}
	})
}
