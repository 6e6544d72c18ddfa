package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// NameState is the method of Codec that adds to an error the state in which some bytes would be a packet.
const NameState = "nameState"

// NamesStates reports whether the output has that method.
func NamesStates(pkg *gopkg.Package) bool {
	return len(pkg.Schema.States()) > 0 && slices.ContainsFunc(pkg.Packets, func(p *model.Packet) bool { return p.When != nil })
}

// NamingState returns err, which is about the whole packet b, with any such state.
func NamingState(pkg *gopkg.Package, context, fromServer jen.Code) jen.Code {
	if !NamesStates(pkg) {
		return jen.Err()
	}
	return jen.Add(context).Dot(NameState).Call(jen.Err(), jen.Id("b"), fromServer, jen.False())
}

// Follows reports whether some packet of the output sets the context, so that Codec has the method Follow.
func Follows(pkg *gopkg.Package) bool {
	return slices.ContainsFunc(pkg.Packets, func(p *model.Packet) bool { return len(p.Sets) > 0 })
}

func followMethod(f *jen.File, pkg *gopkg.Package) {
	p := spell.Ident("p")
	spell.Declare(f, "Follow makes c the context that comes after p. Call it for each packet of both sides, once that is decoded or encoded; "+
		"readers, writers and connections do so themselves. The error is a [*PacketError] for a value that c cannot take, and c is then as it was.",
	).Func().Params(jen.Id("c").Op("*").Id("Codec")).Id(names.GoFollow).Params(p().Id("Packet")).Error().BlockFunc(func(body *jen.Group) {
		body.Add(FillingCodec(pkg, jen.Id("c"))...)
		body.Switch(p().Op(":=").Add(p()).Assert(jen.Type())).BlockFunc(func(cases *jen.Group) {
			for _, packet := range pkg.Packets {
				if len(packet.Sets) > 0 {
					cases.Case(jen.Op("*").Id(names.Go(packet.Name))).Block(jen.Return(p().Dot("follow").Call(jen.Id("c"))))
				}
			}
		})
		body.Return(jen.Nil())
	})
}
