package golang

import "github.com/dave/jennifer/jen"

// With compression, whoever gets the input inflates it once. The packet is then identified in
// the plain bytes and read by this method, which also learns how much of the budget is gone.
const unmarshalPlain = "unmarshalPlain"

func inflatedParam() jen.Code { return jen.Id("inflated").Int() }

func unmarshalPlainSignature() jen.Code {
	return jen.Id(unmarshalPlain).Params(input(), inflatedParam()).Error()
}

// ifCompressed returns a parameter or an argument that only a schema with compression has.
func (g *generator) ifCompressed(code jen.Code) jen.Code {
	if !g.schema.LZ4 {
		return jen.Null()
	}
	return code
}

// afterInflating returns the body of a function that decodes b, given the body that decodes plain bytes.
func (g *generator) afterInflating(body []jen.Code) []jen.Code {
	if !g.schema.LZ4 {
		return body
	}
	plain := jen.Func().Params(input(), inflatedParam()).Params(jen.Id("Packet"), jen.Error()).Block(body...)
	return []jen.Code{jen.Return(apply("decodeInflated", buffer(), jen.Lit(g.schema.Budget), plain))}
}

// unmarshalIdentified returns the call that decodes b into p, within such a body.
func (g *generator) unmarshalIdentified() *jen.Statement {
	if g.schema.LZ4 {
		return jen.Id("p").Dot(unmarshalPlain).Call(ids("b", "inflated"))
	}
	return jen.Id("p").Dot(unmarshalBinary.name).Call(buffer())
}

// refuseCompressed returns the check for a packet without an envelope, which might take compressed bytes for members to skip.
func (plan *packPlan) refuseCompressed(packet string, fail jen.Code) jen.Code {
	if plan.schema.LZ4 {
		return jen.Null()
	}
	return jen.If(jen.Err().Op(":=").Add(apply("refuseCompressed", jen.Lit(packet), buffer())), errIsSet()).Block(fail)
}
