package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (c *checker) isOwn(pos diag.Pos) bool { return c.moduleAt(pos) == c.main }

// narrow leaves in the schema what the main file declares and needs, and puts everything in its WithImports.
func (c *checker) narrow() {
	whole := c.schema
	if len(whole.Imports) == 0 {
		return
	}
	own := whole.WithoutPackets()
	used := model.NewUsage()
	for _, p := range whole.Packets {
		if c.isOwn(p.Pos) {
			own.AddPacket(p)
			used.AddRecord(p.Record)
		}
	}
	for _, r := range whole.Structs {
		if c.isOwn(r.Pos) {
			used.AddRecord(r)
		}
	}
	for _, union := range whole.Unions {
		if c.isOwn(union.Pos) {
			used.AddType(union)
		}
	}
	own.Context = c.ownContextsFirst(whole, used)
	for _, v := range own.Context {
		used.AddType(v.Type)
	}
	own.Enums = keep(whole.Enums, func(e *model.Enum) bool { return used.Enums[e] || c.isOwn(e.Pos) })
	own.Structs = keep(whole.Structs, func(r *model.Record) bool { return used.Records[r] })
	own.Unions = keep(whole.Unions, func(u *model.Union) bool { return used.Unions[u.UnionDecl] })
	own.WithImports, c.schema = whole, own
	c.qualify(typeDecls(own))
}

// ownContextsFirst orders the contexts so that a Context of the whole is also one of the narrow schema, whose own it returns.
func (c *checker) ownContextsFirst(whole *model.Schema, used model.Usage) []*model.ContextVar {
	read := model.Breaks{}
	for r := range used.Records {
		read.Merge(r.Breaks)
	}
	for _, p := range whole.Packets {
		for _, set := range p.Sets {
			if c.isOwn(p.Pos) {
				read.AddFormula(&model.ContextRef{Var: set.Var})
				read.AddFormula(set.To)
			}
		}
	}
	isNeeded := func(v *model.ContextVar) bool {
		_, isRead := read[v]
		return isRead || slices.Contains(c.main.declares, v)
	}
	own := keep(whole.Context, isNeeded)
	whole.Context = slices.Concat(own, slices.DeleteFunc(whole.Context, isNeeded))
	for i, v := range whole.Context {
		v.Index = i
	}
	return own
}

func typeDecls(s *model.Schema) []*model.Decl {
	var decls []*model.Decl
	for _, e := range s.Enums {
		decls = append(decls, &e.Decl)
	}
	for _, r := range s.Structs {
		decls = append(decls, &r.Decl)
	}
	for _, u := range s.Unions {
		decls = append(decls, &u.Decl)
	}
	for _, p := range s.Packets {
		decls = append(decls, &p.Decl)
	}
	return decls
}

// qualify puts the protocol's name before each imported name that would be the same identifier as another of decls.
// The changes of a struct follow its name.
func (c *checker) qualify(decls []*model.Decl) {
	identifier := func(d *model.Decl) string { return strings.ToLower(names.Pascal(d.Name)) }
	users := map[string]int{}
	for _, d := range decls {
		users[identifier(d)]++
	}
	clashes := map[*model.Decl]bool{}
	for _, d := range decls {
		clashes[d] = users[identifier(d)] > 1
	}
	for _, r := range c.schema.Structs {
		if r.Changes != nil && clashes[&r.Changes.Of.Decl] {
			clashes[&r.Decl] = true
		}
	}
	for _, d := range decls {
		if clashes[d] && !c.isOwn(d.Pos) {
			c.plainNames[d] = d.Name
			d.Name = names.Camel(c.moduleAt(d.Pos).Name) + "_" + d.Name
		}
	}
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !wanted(x) })
}
