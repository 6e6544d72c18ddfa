package api

import (
	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
)

// With compression, whoever gets the input inflates it once. The packet is then identified in
// the plain bytes and read by this method, which also learns how much of the budget is gone.
const UnmarshalPlain = "unmarshalPlain"

func inflatedParam() jen.Code { return jen.Id("inflated").Int() }

func UnmarshalPlainSignature() jen.Code {
	return jen.Id(UnmarshalPlain).Params(spell.Input(), inflatedParam()).Error()
}

// ifCompressed returns a parameter or an argument that only a schema with compression has.
func ifCompressed(pkg *gopkg.Package, code jen.Code) jen.Code {
	if !pkg.Schema.LZ4 {
		return jen.Null()
	}
	return code
}

// afterInflating returns the body of a function that decodes b, given the body that decodes plain bytes.
func afterInflating(pkg *gopkg.Package, body []jen.Code) []jen.Code {
	if !pkg.Schema.LZ4 {
		return body
	}
	plain := jen.Func().Params(spell.Input(), inflatedParam()).Params(jen.Id("Packet"), jen.Error()).Block(body...)
	return []jen.Code{jen.Return(spell.Apply("decodeInflated", spell.Buffer(), jen.Lit(pkg.Schema.Budget), plain))}
}

// unmarshalIdentified returns the call that decodes b into p, within such a body.
func unmarshalIdentified(pkg *gopkg.Package) *jen.Statement {
	if pkg.Schema.LZ4 {
		return jen.Id("p").Dot(UnmarshalPlain).Call(spell.Idents("b", "inflated"))
	}
	return jen.Id("p").Dot(UnmarshalBinary.Name).Call(spell.Buffer())
}
