package golang

import (
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// values prints what --with values and --with json add, and what hides secrets. They share a file, because all write JSON.
func (g *generator) values(f *jen.File) {
	printer := newJSONPrinter(g)
	if g.with.Values {
		g.packetNameFunction(f)
	}
	shown := plan.Held(g.secretHolders()...)
	for _, r := range g.records() {
		if r.HoldsSecret() {
			secretMethods(f, r)
		}
		if g.with.Values {
			printer.stringMethod(f, r)
			cloneMethods(f, r)
			equalMethod(f, r)
		}
		if g.with.JSON {
			printer.marshalMethods(f, r)
			printer.readMethods(f, r)
		}
		if g.with.Values || g.with.JSON || shown[r] {
			printer.writeMethod(f, r)
		}
	}
	for _, u := range g.Unions {
		if !printer.usedUnions[u] {
			continue
		}
		printer.writeUnion(f, u)
		if g.with.Values {
			cloneUnion(f, u)
			equalUnion(f, u)
		}
		if g.with.JSON {
			readUnion(f, u)
		}
	}
	printer.blankMethods(f)
	printer.enums(f)
}

func (g *generator) packetNameFunction(f *jen.File) {
	declare(f, `PacketName returns the schema's name for the packet, or "" for nil.`).
		Func().Id("PacketName").Params(jen.Id("p").Id("Packet")).String().Block(
		jen.Switch(jen.Id("p").Assert(jen.Type())).BlockFunc(func(cases *jen.Group) {
			for _, p := range g.Packets {
				cases.Case(pointerType(p.Record)).Block(jen.Return(jen.Lit(p.Name)))
			}
			cases.Default().Block(jen.Return(jen.Lit("")))
		}),
	)
}

func pointerType(r *model.Record) *jen.Statement { return jen.Op("*").Id(names.Go(r.Name)) }

// valueReceiver returns "func (p T)", for a method that fmt and encoding/json must find without a pointer too.
func valueReceiver(r *model.Record) *jen.Statement {
	return jen.Func().Params(jen.Id("p").Id(names.Go(r.Name)))
}

// memberExpr is a member of the receiver.
func memberExpr(m *model.Member) expr { return ident("p").dot(names.GoField(m)) }

func (x expr) index(i expr) expr { return func() *jen.Statement { return x().Index(i()) } }

// behind returns the value of a nullable x that is not nil. A struct's methods take the pointer itself.
func behind(t *model.Nullable, x expr) expr {
	return func() *jen.Statement { return jen.Add(valueBehind(t, x())) }
}

// loopNames names the variables of loops inside each other: i, i2, i3.
type loopNames int

func (depth loopNames) of(name string) expr {
	if depth == 0 {
		return ident(name)
	}
	return ident(name + strconv.Itoa(int(depth)+1))
}

// eachCase returns a type switch over the union x, in whose cases held is the pointer. More clauses may follow those.
func eachCase(u *model.Union, x, held expr, build func(*model.UnionCase, expr) []jen.Code, more ...jen.Code) jen.Code {
	var clauses []jen.Code
	for _, c := range u.Cases {
		clauses = append(clauses, jen.Case(pointerType(c.Struct.Record)).Block(build(c, held)...))
	}
	if len(clauses) == 1 && len(more) == 0 {
		c := u.Cases[0]
		return jen.If(jen.List(held(), jen.Id("ok")).Op(":=").Add(x()).Assert(pointerType(c.Struct.Record)), jen.Id("ok")).Block(build(c, held)...)
	}
	return jen.Switch(held().Op(":=").Add(x()).Assert(jen.Type())).Block(append(clauses, more...)...)
}

// eachIndex returns a loop over the indexes of a list, or nothing if body is empty.
func eachIndex(i, list expr, body []jen.Code) []jen.Code {
	if len(body) == 0 {
		return nil
	}
	return []jen.Code{jen.For(i().Op(":=").Range().Add(list())).Block(body...)}
}

// onlyIf returns an if, or nothing if body is empty.
func onlyIf(condition jen.Code, body []jen.Code) []jen.Code {
	if len(body) == 0 {
		return nil
	}
	return []jen.Code{jen.If(condition).Block(body...)}
}
