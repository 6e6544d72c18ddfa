package golang

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

const wordBytes = 8

// memorySize returns the bytes of a Go value on a 64-bit machine, without what it refers to.
func memorySize(t model.Type) int {
	size, _ := memoryLayout(t)
	return size
}

func memoryLayout(t model.Type) (size, alignment int) {
	switch t := t.(type) {
	case *model.Int:
		return t.Member.Storage().Bits / 8, t.Member.Storage().Bits / 8
	case *model.Bool:
		return 1, 1
	case *model.Float:
		return t.Bits / 8, t.Bits / 8
	case *model.GUID:
		return 16, 1
	case *model.Text, *model.Union:
		return 2 * wordBytes, wordBytes
	case *model.Bytes, *model.List, *model.Timestamp:
		return 3 * wordBytes, wordBytes
	case *model.Map:
		return wordBytes, wordBytes
	case *model.Nullable:
		if isPointer(t) {
			return wordBytes, wordBytes
		}
		return memoryLayout(t.Elem)
	case *model.Struct, *model.Nested:
		return structLayout(model.RecordOf(t))
	default:
		panic(model.Unhandled{Case: t})
	}
}

func structLayout(r *model.Record) (size, alignment int) {
	roundUp := func(n, to int) int { return (n + to - 1) / to * to }
	alignment = 1
	for _, m := range r.Members {
		n, to := memoryLayout(m.Type)
		size, alignment = roundUp(size, to)+n, max(alignment, to)
		if m.Optional {
			size++
		}
	}
	return min(roundUp(size, alignment), model.Unbounded), alignment
}

// refers reports whether a value has memory outside itself.
func refers(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float, *model.Timestamp, *model.GUID:
		return false
	case *model.Text, *model.Bytes, *model.List, *model.Map, *model.Nullable, *model.Union:
		return true
	case *model.Struct, *model.Nested:
		return slices.ContainsFunc(model.RecordOf(t).Members, func(m *model.Member) bool { return refers(m.Type) })
	default:
		panic(model.Unhandled{Case: t})
	}
}

// hoards reports whether a record holds a tree, or a list or map whose items have memory of their own. See wire's hoarder.
func hoards(r *model.Record) bool {
	found := false
	for held := range plan.Held(r) {
		for _, m := range held.Members {
			model.WalkType(m.Type, func(t model.Type) {
				list, isList := t.(*model.List)
				entries, isMap := t.(*model.Map)
				found = found || isList && refers(list.Item) || isMap && refers(entries.Value) || held.Cycle != nil
			})
		}
	}
	return found
}

func (g *generator) hoarders() (records []*model.Record) {
	for _, p := range g.Packets {
		if hoards(p.Record) {
			records = append(records, p.Record)
		}
	}
	return records
}

// weighMethods prints the method of wire's hoarder for the packets that are one, and for what they hold.
func (g *generator) weighMethods(f *jen.File) {
	hoarders := g.hoarders()
	held := plan.Held(hoarders...)
	var records []*model.Record
	for _, p := range g.Packets {
		records = append(records, p.Record)
	}
	for _, r := range append(records, g.Structs...) {
		if !held[r] || !refers(&model.Struct{Record: r}) {
			continue
		}
		var body []jen.Code
		for _, m := range r.Members {
			body = append(body, weighing(m.Type, ident("p").dot(names.GoField(m)), 0)...)
		}
		declare(f).Add(receiver(r)).Id("weigh").Params(jen.Id("spare").Bool()).Params(jen.Id("n").Int()).Block(append(body, jen.Return(jen.Id("n")))...)
	}
}

// weighing returns statements that add to n what a value refers to. The depth is that of the loops around them.
func weighing(t model.Type, value expr, depth int) []jen.Code {
	add := func(bytes jen.Code) []jen.Code { return []jen.Code{jen.Id("n").Op("+=").Add(bytes)} }
	addSized := func(bytes *jen.Statement, what string) []jen.Code { return add(bytes.Comment("the size of " + what)) }
	kept := func() *jen.Statement { return apply("keptItems", value(), jen.Id("spare")) }
	each := func(name string) expr { return ident(name + strings.Repeat("Inner", depth)) }
	if !refers(t) {
		return nil
	}
	switch t := t.(type) {
	case *model.Text:
		return add(jen.Len(value()))
	case *model.Bytes:
		return add(jen.Len(kept()))
	case *model.List:
		code := addSized(times(jen.Len(kept()), max(1, memorySize(t.Item))), "the items")
		i := each("i")
		if body := weighing(t.Item, func() *jen.Statement { return kept().Index(i()) }, depth+1); body != nil {
			code = append(code, jen.For(i().Op(":=").Range().Add(kept())).Block(body...))
		}
		return code
	case *model.Map:
		code := addSized(times(jen.Len(value()), memorySize(t.Key)+memorySize(t.Value)), "the entries")
		key, entry := each("key"), each("entry")
		keys, entries := weighing(t.Key, key, depth+1), weighing(t.Value, entry, depth+1)
		variables := jen.List(key(), entry())
		switch {
		case keys == nil && entries == nil:
			return code
		case keys == nil:
			variables = jen.List(jen.Id("_"), entry())
		case entries == nil:
			variables = key()
		}
		if r := model.RecordOf(t.Value); r != nil && r.Cycle != nil {
			// Declared by the loop, a tree's entry would escape to the heap.
			loop := jen.For(key().Op(":=").Range().Add(value())).Block(slices.Concat(keys, []jen.Code{entry().Op("=").Add(value()).Index(key())}, entries)...)
			return append(code, jen.Block(jen.Var().Add(entry(), goType(t.Value)), loop))
		}
		return append(code, jen.For(variables.Op(":=").Range().Add(value())).Block(slices.Concat(keys, entries)...))
	case *model.Nullable:
		if !isPointer(t) {
			return weighing(t.Elem, value, depth)
		}
		target := value
		if model.RecordOf(t.Elem) == nil {
			target = func() *jen.Statement { return jen.Op("*").Add(value()) }
		}
		return []jen.Code{jen.If(value().Op("!=").Nil()).Block(append(addSized(jen.Lit(memorySize(t.Elem)), "what it points to"), weighing(t.Elem, target, depth)...)...)}
	case *model.Struct, *model.Nested:
		return add(value().Dot("weigh").Call(jen.Id("spare")))
	case *model.Union:
		return []jen.Code{eachCase(t, value, each("held"), func(c *model.UnionCase, held expr) []jen.Code {
			return weighing(&model.Nullable{Elem: c.Struct}, held, depth+1)
		})}
	case *model.Int, *model.Bool, *model.Float, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}
