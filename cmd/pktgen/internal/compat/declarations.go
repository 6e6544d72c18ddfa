package compat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// compareDeclarations reports what the packets' bytes do not show: changes to generated types alone.
func (c *comparer) compareDeclarations() {
	if c.old.Name != c.new.Name {
		c.report(protocolRenamed, c.old.Pos, c.new.Pos, "the protocol %s is now named %s", c.old.Name, c.new.Name)
	}
	if names.Pascal(c.old.Union) != names.Pascal(c.new.Union) {
		c.report(protocolRenamed, c.old.Pos, c.new.Pos, "the union %s is now named %s", c.old.Union, c.new.Union)
	}
	partners := map[*model.Member]*model.Member{}
	for _, r := range c.routes {
		for _, pair := range r.partners {
			partners[pair[0]] = pair[1]
		}
	}
	c.pairStructs(partners)
	c.compareUnions()
	for _, old := range c.old.Structs {
		switch new := c.records[old]; {
		case c.followsOriginal(old, new):
		case new == nil:
			c.report(typeRemoved, old.Pos, diag.Pos{}, "the struct %s is gone", old.Name)
		case c.respellsTag(old, new):
			c.report(typeRenamed, old.Pos, new.Pos, "%s is now spelled %s, so its `$type` in TypeScript changes", old.Name, new.Name)
		case new.Name != old.Name:
			c.reportRenaming(typeRenamed, old.Name, old.Decl, new.Decl)
		}
		c.compareKindInCode(old)
		c.compareMembersInCode(old, nil, partners)
	}
	for _, old := range c.old.Packets {
		c.compareMembersInCode(old.Record, old.Frame, partners)
	}
	c.compareTypeScript(partners)
}

// pairStructs finds each old struct in the new schema: by name, by the field that holds it, or by its members.
func (c *comparer) pairStructs(partners map[*model.Member]*model.Member) {
	free := pairUp(c.records, c.old.Structs, c.new.Structs, func(r *model.Record) string { return c.qualified(r.Decl) })
	free = pairUp(c.records, c.old.Structs, free, func(r *model.Record) string { return flat.Identity(r.Name) })
	isFree, successors := map[*model.Record]bool{}, map[*model.Record][]*model.Record{}
	for _, r := range free {
		isFree[r] = true
	}
	for old, new := range partners {
		if from, to := innermostRecord(old.Type), innermostRecord(new.Type); isFree[to] {
			successors[from] = append(successors[from], to)
		}
	}
	for _, old := range c.old.Structs {
		candidates := slices.DeleteFunc(successors[old], func(r *model.Record) bool { return !isFree[r] })
		if c.records[old] == nil && len(candidates) > 0 {
			heir := slices.MinFunc(candidates, func(a, b *model.Record) int { return cmp.Compare(a.Name, b.Name) })
			c.records[old], isFree[heir] = heir, false
		}
	}
	free = slices.DeleteFunc(free, func(r *model.Record) bool { return !isFree[r] })
	free = pairUp(c.records, c.old.Structs, free, func(r *model.Record) string { return strings.Join(identities(model.Names(r.Members)), " ") })
	for _, new := range free {
		if new.Changes == nil || !slices.Contains(free, new.Changes.Of) {
			c.report(typeAdded, diag.Pos{}, new.Pos, "the struct %s is new", new.Name)
		}
	}
}

// compareUnions finds each old union in the new schema, by name or by its structs. Fields compare the cases.
func (c *comparer) compareUnions() {
	successors := map[*model.Record]string{}
	for old, new := range c.records {
		successors[old] = new.Name
	}
	olds := unionDecls(c.old.Schema)
	free := pairUp(c.unions, olds, unionDecls(c.new.Schema), func(u *model.UnionDecl) string { return c.qualified(u.Decl) })
	free = pairUp(c.unions, olds, free, func(u *model.UnionDecl) string { return flat.Identity(u.Name) })
	free = pairUp(c.unions, olds, free, func(u *model.UnionDecl) string {
		var structs []string
		for _, option := range u.Cases {
			structs = append(structs, cmp.Or(successors[option.Struct.Record], option.Struct.Record.Name))
		}
		slices.Sort(structs)
		return strings.Join(structs, " ")
	})
	for _, old := range olds {
		switch new := c.unions[old]; {
		case new == nil:
			c.report(typeRemoved, old.Pos, diag.Pos{}, "the union %s is gone", old.Name)
		case new.Name != old.Name:
			c.reportRenaming(typeRenamed, old.Name, old.Decl, new.Decl)
		}
	}
	for _, new := range free {
		c.report(typeAdded, diag.Pos{}, new.Pos, "the union %s is new", new.Name)
	}
}

func unionDecls(s *model.Schema) (all []*model.UnionDecl) {
	for _, u := range s.Unions {
		all = append(all, u.UnionDecl)
	}
	return all
}

// innermostRecord returns nil for a union, which holds no one struct.
func innermostRecord(t model.Type) (record *model.Record) {
	inUnion := false
	model.WalkType(t, func(t model.Type) {
		_, isUnion := t.(*model.Union)
		record, inUnion = model.RecordOf(t), inUnion || isUnion
	})
	return pick(inUnion, nil, record)
}

// compareKindInCode reports a struct's `value`. In MessagePack that shows on the wire, so its fields report it.
func (c *comparer) compareKindInCode(old *model.Record) {
	if new := c.records[old]; new != nil && new.Changes == nil && old.ValueType != new.ValueType && !c.new.Encoding.SelfDescribing() {
		c.report(codeTypeChanged, old.Pos, new.Pos, "in C#, %s is now %s", new.Name, pick(new.ValueType, "a struct, not a class", "a class, not a struct"))
	}
}

func (c *comparer) compareMembersInCode(old *model.Record, frame *model.Member, partners map[*model.Member]*model.Member) {
	new := c.records[old]
	if new == nil {
		return
	}
	if old.Changes != nil && new.Changes != nil {
		c.compareNearInCode(old.Changes, new.Changes)
		return
	}
	members := membersOf(new)
	for _, was := range old.Members {
		now := successor(was, new, members, partners)
		if now != nil && was.Secret != now.Secret {
			c.report(secrecyChanged, was.Pos, now.Pos, "%s.%s is %s", new.Name, now.Name, pick(now.Secret, "now a secret", "no longer a secret, so logs will show it"))
		}
		switch {
		case was == frame:
		case now == nil && c.explained[was] == Compatible:
			c.report(memberRemoved, was.Pos, new.Pos, "%s no longer has the member %s", new.Name, was.Name)
		case now != nil && !c.sameInCode(was.Type, now.Type) && c.explained[was] != Wire:
			c.report(codeTypeChanged, was.Pos, now.Pos, "%s.%s is now %s", new.Name, now.Name, contrastInCode(was.Type, now.Type))
		}
	}
}

// successor returns the member of a new record that has the name of an old one, or else its bytes. It may return nil.
func successor(was *model.Member, new *model.Record, members byName[*model.Member], partners map[*model.Member]*model.Member) *model.Member {
	now := members.get(was.Name)
	if partner := partners[was]; now == nil && partner != nil && partner.Owner == new {
		return partner
	}
	return now
}

func contrastInCode(old, new model.Type) string {
	switch from := old.(type) {
	case *model.List:
		to, isList := new.(*model.List)
		switch {
		case !isList || old.String() != new.String():
		case from.Array == to.Array:
			return "a list whose items are each " + contrastInCode(from.Item, to.Item)
		default:
			return pick(to.Array, "an array in C#, not a List", "a List in C#, not an array")
		}
	case *model.Int:
		if to, isInt := new.(*model.Int); isInt && from.Member != to.Member && old.String() == new.String() { // as a converted type is
			return to.Member.String() + ", not " + from.Member.String()
		}
	case *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return flat.Spell(new) + ", not " + flat.Spell(old)
}

// sameInCode reports whether an old and a new type are one type in generated code, under whatever name.
func (c *comparer) sameInCode(old, new model.Type) bool {
	switch from := old.(type) {
	case *model.Int:
		to, ok := new.(*model.Int)
		if ok && from.Enum != nil {
			return to.Enum != nil && c.enums[from.Enum] == to.Enum
		}
	case *model.List:
		to, ok := new.(*model.List)
		return ok && from.Array == to.Array && c.sameInCode(from.Item, to.Item)
	case *model.Union:
		to, ok := new.(*model.Union)
		return ok && c.unions[from.UnionDecl] == to.UnionDecl
	case *model.Map:
		to, ok := new.(*model.Map)
		return ok && c.sameInCode(from.Key, to.Key) && c.sameInCode(from.Value, to.Value)
	case *model.Nullable:
		to, ok := new.(*model.Nullable)
		return ok && c.sameInCode(from.Elem, to.Elem)
	case *model.Struct, *model.Nested:
		return model.RecordOf(new) != nil && c.records[model.RecordOf(old)] == model.RecordOf(new)
	case *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Timestamp, *model.GUID, *model.Any: // no declaration is in them
	}
	return model.SameInCode(old, new)
}
