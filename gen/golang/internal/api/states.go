package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/internal/model"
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
