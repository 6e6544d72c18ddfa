package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// UnmarshalFrom is the method that decodes a packet that NeedsSender, whose UnmarshalBinary only refuses.
const UnmarshalFrom = "unmarshalFrom"

// NeedsSender reports whether some packet of the output has that method.
func NeedsSender(pkg *gopkg.Package) bool {
	return slices.ContainsFunc(pkg.Packets, func(p *model.Packet) bool { return p.NeedsSender })
}

// UnmarshalFromSignature returns the method's name, parameters and result.
func UnmarshalFromSignature(pkg *gopkg.Package) jen.Code {
	return jen.Id(UnmarshalFrom).Params(spell.Input(), jen.Id("fromServer").Bool(), WithContext(pkg, jen.Id("c").Id("Codec"))).Error()
}

// WithContext returns a parameter or an argument that only a schema with a context has.
func WithContext(pkg *gopkg.Package, code jen.Code) jen.Code {
	if !pkg.HasContext() {
		return jen.Null()
	}
	return code
}

// WithSender returns code that only an output which NeedsSender has.
func WithSender(pkg *gopkg.Package, code jen.Code) jen.Code {
	if !NeedsSender(pkg) {
		return jen.Null()
	}
	return code
}

// IsServer returns the argument for a parameter fromServer.
func IsServer(side model.Direction) jen.Code { return jen.Lit(side == model.FromServer) }

func sidedInterface(f *jen.File, pkg *gopkg.Package) {
	if NeedsSender(pkg) {
		spell.Declare(f, "A sidedPacket has a header for each side, and only its sender tells which some bytes have.").
			Type().Id("sidedPacket").Interface(UnmarshalFromSignature(pkg))
	}
}

// IfSided returns a statement that decodes b into p if that NeedsSender, and then runs after, which has err.
func IfSided(pkg *gopkg.Package, fromServer, context jen.Code, assign string, after ...jen.Code) *jen.Statement {
	call := jen.Err().Op(assign).Id("sided").Dot(UnmarshalFrom).Call(spell.Buffer(), fromServer, WithContext(pkg, context))
	return jen.If(jen.List(jen.Id("sided"), jen.Id("ok")).Op(":=").Id("p").Assert(jen.Id("sidedPacket")), jen.Id("ok")).Block(append([]jen.Code{call}, after...)...)
}

// decodeIfSided ends a function that returns (Packet, error), if p NeedsSender.
func decodeIfSided(pkg *gopkg.Package, fromServer, context jen.Code) jen.Code {
	return WithSender(pkg, IfSided(pkg, fromServer, context, ":=", jen.If(spell.ErrIsSet()).Block(jen.Return(jen.Nil(), NamingState(pkg, context, fromServer))),
		jen.Return(jen.Id("p"), jen.Nil())))
}

// TellsSide returns the parameter or the argument of decodeAs that says who sent a packet, if that matters to the output.
func TellsSide(pkg *gopkg.Package, code jen.Code) jen.Code {
	if NamesStates(pkg) {
		return code
	}
	return WithSender(pkg, code)
}
