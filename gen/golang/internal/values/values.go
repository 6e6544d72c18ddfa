// Package values prints String, Clone and Equal, the JSON methods, and what hides secrets.
package values

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// Print prints what --with values and --with json add, and what hides secrets. They share a file, because all write JSON.
func Print(f *jen.File, pkg *gopkg.Package) {
	printer := newJSONPrinter(pkg)
	if pkg.With.Values {
		packetNameFunction(f, pkg)
	}
	shown := gen.Held(pkg.SecretHolders()...)
	for _, r := range pkg.Records() {
		if r.HoldsSecret() {
			secretMethods(f, r)
		}
		if pkg.With.Values {
			printer.stringMethod(f, r)
			cloneMethods(f, r)
			equalMethod(f, r)
		}
		if pkg.With.JSON {
			printer.marshalMethods(f, r)
			printer.readMethods(f, r)
		}
		if pkg.With.Values || pkg.With.JSON || shown[r] {
			printer.writeMethod(f, r)
		}
	}
	for _, u := range pkg.Unions {
		if !printer.usedUnions[u.UnionDecl] {
			continue
		}
		printer.writeUnion(f, u)
		if pkg.With.Values {
			cloneUnion(f, u)
			equalUnion(f, u)
		}
		if pkg.With.JSON {
			readUnion(f, u)
		}
	}
	printer.blankMethods(f)
	printer.enums(f)
}

func packetNameFunction(f *jen.File, pkg *gopkg.Package) {
	spell.Declare(f, `PacketName returns the schema's name for the packet, or "" for nil.`).
		Func().Id("PacketName").Params(jen.Id("p").Id("Packet")).String().Block(
		jen.Switch(jen.Id("p").Assert(jen.Type())).BlockFunc(func(cases *jen.Group) {
			for _, p := range pkg.Packets {
				cases.Case(spell.PointerType(p.Record)).Block(jen.Return(jen.Lit(p.Name)))
			}
			cases.Default().Block(jen.Return(jen.Lit("")))
		}),
	)
}

// behind returns the value of a nullable x that is not nil. A struct's methods take the pointer itself.
func behind(t *model.Nullable, x spell.Expr) spell.Expr {
	return func() *jen.Statement { return jen.Add(spell.ValueBehind(t, x())) }
}

// loopNames names the variables of loops inside each other: i, i2, i3.
type loopNames int

func (depth loopNames) of(name string) spell.Expr {
	if depth == 0 {
		return spell.Ident(name)
	}
	return spell.Ident(name + strconv.Itoa(int(depth)+1))
}

// eachIndex returns a loop over the indexes of a list, or nothing if body is empty.
func eachIndex(i, list spell.Expr, body []jen.Code) []jen.Code {
	if len(body) == 0 {
		return nil
	}
	return []jen.Code{jen.For(i().Op(":=").Range().Add(list())).Block(body...)}
}
