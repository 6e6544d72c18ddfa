package compat

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// compareDeclarations reports what the packets' bytes do not show: changes to generated types alone.
func (c *comparer) compareDeclarations() {
	if c.old.Name != c.new.Name {
		c.report(protocolRenamed, c.old.Pos, c.new.Pos, "the protocol %s is now named %s", c.old.Name, c.new.Name)
	}
	if c.old.Union != c.new.Union {
		c.report(protocolRenamed, c.old.Pos, c.new.Pos, "the union %s is now named %s", c.old.Union, c.new.Union)
	}
	partners := map[*model.Member]*model.Member{}
	for _, r := range c.routes {
		for _, pair := range r.partners {
			partners[pair[0]] = pair[1]
		}
	}
	c.pairStructs(partners)
	for _, old := range c.old.Structs {
		switch new := c.records[old]; {
		case new == nil:
			c.report(typeRemoved, old.Pos, diag.Pos{}, "the struct %s is gone", old.Name)
		case new.Name != old.Name:
			c.report(typeRenamed, old.Pos, new.Pos, "%s is now named %s", old.Name, new.Name)
		}
		c.compareMembersInCode(old, nil, partners)
	}
	for _, old := range c.old.Packets {
		c.compareMembersInCode(old.Record, old.Frame, partners)
	}
}

// pairStructs finds each old struct in the new schema: by name, by the field that holds it, or by its members.
func (c *comparer) pairStructs(partners map[*model.Member]*model.Member) {
	holders := map[[2]*model.Record]bool{}
	for old, new := range partners {
		holders[[2]*model.Record{innermostRecord(old.Type), innermostRecord(new.Type)}] = true
	}
	free := slices.Clone(c.new.Structs)
	for _, same := range []func(a, b *model.Record) bool{
		func(a, b *model.Record) bool { return a.Name == b.Name },
		func(a, b *model.Record) bool { return holders[[2]*model.Record{a, b}] },
		func(a, b *model.Record) bool { return slices.Equal(memberNames(a), memberNames(b)) },
	} {
		for _, old := range c.old.Structs {
			if i := slices.IndexFunc(free, func(new *model.Record) bool { return same(old, new) }); i >= 0 && c.records[old] == nil {
				c.records[old] = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	for _, new := range free {
		c.report(typeAdded, diag.Pos{}, new.Pos, "the struct %s is new", new.Name)
	}
}

func innermostRecord(t model.Type) (record *model.Record) {
	model.WalkType(t, func(t model.Type) { record = model.RecordOf(t) })
	return record
}

func (c *comparer) compareMembersInCode(old *model.Record, frame *model.Member, partners map[*model.Member]*model.Member) {
	new := c.records[old]
	if new == nil {
		return
	}
	for _, was := range old.Members {
		now := new.Member(was.Name)
		if partner := partners[was]; now == nil && partner != nil && partner.Owner == new {
			now = partner
		}
		switch {
		case was == frame:
		case now == nil && c.explained[was] == Compatible:
			c.report(memberRemoved, was.Pos, new.Pos, "%s no longer has the member %s", new.Name, was.Name)
		case now != nil && !c.sameInCode(was.Type, now.Type) && c.explained[was] != Wire:
			c.report(codeTypeChanged, was.Pos, now.Pos, "%s.%s is now %s, not %s", new.Name, now.Name, now.Type, was.Type)
		}
	}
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
		return ok && c.sameInCode(from.Item, to.Item)
	case *model.Map:
		to, ok := new.(*model.Map)
		return ok && c.sameInCode(from.Key, to.Key) && c.sameInCode(from.Value, to.Value)
	case *model.Nullable:
		to, ok := new.(*model.Nullable)
		return ok && c.sameInCode(from.Elem, to.Elem)
	case *model.Struct, *model.Nested:
		return model.RecordOf(new) != nil && c.records[model.RecordOf(old)] == model.RecordOf(new)
	}
	return model.SameInCode(old, new)
}
