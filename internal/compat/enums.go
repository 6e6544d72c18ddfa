package compat

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// declaredEnums leaves out the enums that stand for a packet's frames, which are compared as frames.
func declaredEnums(s *model.Schema) []*model.Enum {
	ofFrames := map[*model.Enum]bool{}
	for _, p := range s.Packets {
		if p.Frame != nil {
			ofFrames[enumOf(p.Frame.Type)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Enums), func(e *model.Enum) bool { return ofFrames[e] })
}

func enumNames(e *model.Enum) (names []string) {
	for _, m := range e.Members {
		names = append(names, m.Name)
	}
	return names
}

// pairEnums finds each old enum in the new schema: by name, or under a new name by its members.
func (c *comparer) pairEnums() {
	old, free := declaredEnums(c.old), declaredEnums(c.new)
	for _, same := range []func(a, b *model.Enum) bool{
		func(a, b *model.Enum) bool { return a.Name == b.Name },
		func(a, b *model.Enum) bool {
			return a.Flags == b.Flags && slices.EqualFunc(a.Members, b.Members, func(x, y *model.EnumMember) bool {
				return x.Name == y.Name && x.Value == y.Value
			})
		},
		func(a, b *model.Enum) bool { return a.Flags == b.Flags && mostlySame(enumNames(a), enumNames(b)) },
	} {
		for _, was := range old {
			if i := slices.IndexFunc(free, func(now *model.Enum) bool { return same(was, now) }); i >= 0 && c.enums[was] == nil {
				c.enums[was] = free[i]
				free = slices.Delete(free, i, i+1)
			}
		}
	}
	for was, now := range c.enums {
		for _, m := range now.Members {
			if before := was.ByName(m.Name); before != nil && before.Value != m.Value {
				c.renumbered[m] = before.Value
			}
		}
	}
	for _, now := range free {
		c.report(typeAdded, diag.Pos{}, now.Pos, "the %s %s is new", enumKind(now), now.Name)
	}
}

func enumKind(e *model.Enum) string { return pick(e.Flags, "set of flags", "enum") }

func spellNumber(e *model.Enum, n model.Num) string {
	return (&model.Literal{Value: n, Hex: e.Flags}).String()
}

func (c *comparer) compareEnums() {
	for _, old := range declaredEnums(c.old) {
		new := c.enums[old]
		if new == nil {
			c.report(typeRemoved, old.Pos, diag.Pos{}, "the %s %s is gone", enumKind(old), old.Name)
			continue
		}
		if old.Name != new.Name {
			c.report(typeRenamed, old.Pos, new.Pos, "%s is now named %s", old.Name, new.Name)
		}
		onWire := slices.ContainsFunc(c.findings, func(f *Finding) bool { return f.Rule.Class == Wire && f.Pos == new.Pos })
		if old.Flags != new.Flags || old.Base != new.Base && !onWire {
			c.report(codeTypeChanged, old.Pos, new.Pos, "%s is now %s (%s), not %s (%s)", new.Name, enumKind(new), new.Base, enumKind(old), old.Base)
		}
		c.compareMembers(old, new)
	}
}

// compareMembers gives one finding for all new numbers of an enum, since one insertion can shift them all.
func (c *comparer) compareMembers(old, new *model.Enum) {
	var renumbered []*model.EnumMember
	var numbers []string
	renamed := map[*model.EnumMember]bool{}
	for _, was := range old.Members {
		now, heir := new.ByName(was.Name), new.ByValue(was.Value)
		switch {
		case now != nil && now.Value != was.Value:
			renumbered = append(renumbered, was)
			numbers = append(numbers, fmt.Sprintf("%s went from %s to %s", was.Name, spellNumber(old, was.Value), spellNumber(new, now.Value)))
		case now != nil:
		case heir != nil && old.ByName(heir.Name) == nil:
			renamed[heir] = true
			c.report(enumMemberRenamed, was.Pos, heir.Pos, "%s.%s is now named %s", new.Name, was.Name, heir.Name)
		default:
			c.report(enumMemberRemoved, was.Pos, new.Pos, "%s.%s (%s) is gone", new.Name, was.Name, spellNumber(old, was.Value))
		}
	}
	for _, now := range new.Members {
		if old.ByName(now.Name) == nil && !renamed[now] {
			c.report(enumMemberAdded, diag.Pos{}, now.Pos, "%s.%s (%s) is new", new.Name, now.Name, spellNumber(new, now.Value))
		}
	}
	if len(renumbered) == 0 {
		return
	}
	f := c.report(enumValueChanged, renumbered[0].Pos, new.ByName(renumbered[0].Name).Pos, "in %s, %s", new.Name, series(numbers))
	for _, r := range c.routes {
		for _, use := range r.uses {
			if use.enum == old {
				use.pin = &renumbered[0].Value
				f.showsAt(use.site)
			}
		}
	}
}
