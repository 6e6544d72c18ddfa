package memory

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/golang/internal/gopkg"
	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// hoards reports whether a record holds a tree, or a list or map whose items have memory of their own. See wire's hoarder.
func hoards(r *model.Record) bool {
	found := false
	for held := range gen.Held(r) {
		for _, m := range held.Members {
			model.WalkType(m.Type, func(t model.Type) { found = found || itemsRefer(t) || held.Cycle != nil })
		}
	}
	return found
}

// itemsRefer reports whether t is a list or a map whose items have memory of their own.
func itemsRefer(t model.Type) bool {
	switch t := t.(type) {
	case *model.List:
		return Refers(t.Item)
	case *model.Map:
		return Refers(t.Value)
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		return false
	}
	panic(model.Unhandled{Case: t})
}

func Hoarders(pkg *gopkg.Package) (records []*model.Record) {
	for _, p := range pkg.Packets {
		if hoards(p.Record) {
			records = append(records, p.Record)
		}
	}
	return records
}

// PrintWeighing prints the method of wire's hoarder for the packets that are one, and for what they hold.
func PrintWeighing(f *jen.File, pkg *gopkg.Package) {
	hoarders := Hoarders(pkg)
	held := gen.Held(hoarders...)
	for _, r := range pkg.Records() {
		if !held[r] || !Refers(&model.Struct{Record: r}) {
			continue
		}
		var body []jen.Code
		for _, m := range r.Members {
			body = append(body, weighing(m.Type, spell.Ident("p").Dot(names.GoField(m)), 0)...)
		}
		spell.Declare(f).Add(spell.Receiver(r)).Id("weigh").Params(jen.Id("spare").Bool()).Params(jen.Id("n").Int()).Block(append(body, jen.Return(jen.Id("n")))...)
	}
}

// weighing returns statements that add to n what a value refers to. The depth is that of the loops around them.
func weighing(t model.Type, value spell.Expr, depth int) []jen.Code {
	add := func(bytes jen.Code) []jen.Code { return []jen.Code{jen.Id("n").Op("+=").Add(bytes)} }
	addSized := func(bytes *jen.Statement, what string) []jen.Code { return add(bytes.Comment("the size of " + what)) }
	kept := func() *jen.Statement { return spell.Apply("keptItems", value(), jen.Id("spare")) }
	each := func(name string) spell.Expr { return spell.Ident(name + strings.Repeat("Inner", depth)) }
	if !Refers(t) {
		return nil
	}
	switch t := t.(type) {
	case *model.Text:
		return add(jen.Len(value()))
	case *model.Bytes, *model.Any:
		return add(jen.Len(kept()))
	case *model.List:
		code := addSized(spell.Times(jen.Len(kept()), max(1, Size(t.Item))), "the items")
		i := each("i")
		if body := weighing(t.Item, func() *jen.Statement { return kept().Index(i()) }, depth+1); body != nil {
			code = append(code, jen.For(i().Op(":=").Range().Add(kept())).Block(body...))
		}
		return code
	case *model.Map:
		code := addSized(spell.Times(jen.Len(value()), Size(t.Key)+Size(t.Value)), "the entries")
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
			return append(code, jen.Block(jen.Var().Add(entry(), spell.Type(t.Value)), loop))
		}
		return append(code, jen.For(variables.Op(":=").Range().Add(value())).Block(slices.Concat(keys, entries)...))
	case *model.Nullable:
		if !spell.IsPointer(t) {
			return weighing(t.Elem, value, depth)
		}
		target := value
		if model.RecordOf(t.Elem) == nil {
			target = func() *jen.Statement { return jen.Op("*").Add(value()) }
		}
		return []jen.Code{jen.If(value().Op("!=").Nil()).Block(append(addSized(jen.Lit(Size(t.Elem)), "what it points to"), weighing(t.Elem, target, depth)...)...)}
	case *model.Struct, *model.Nested:
		return add(value().Dot("weigh").Call(jen.Id("spare")))
	case *model.Union:
		return []jen.Code{spell.EachCase(t, value, each("held"), func(c *model.UnionCase, held spell.Expr) []jen.Code {
			return weighing(&model.Nullable{Elem: c.Struct}, held, depth+1)
		})}
	case *model.Int, *model.Bool, *model.Float, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}
