package compat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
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

// pairEnums finds each old enum in the new schema: by name, or under a new name by its members.
func (c *comparer) pairEnums() {
	old, free := declaredEnums(c.old.Schema), declaredEnums(c.new.Schema)
	free = pairUp(c.enums, old, free, func(e *model.Enum) string { return c.qualified(e.Decl) })
	free = pairUp(c.enums, old, free, func(e *model.Enum) string { return flat.Identity(e.Name) })
	free = pairUp(c.enums, old, free, func(e *model.Enum) string {
		key := []string{enumKind(e)}
		for _, m := range e.Members {
			key = append(key, flat.Identity(m.Name), m.Value.String())
		}
		return strings.Join(key, " ")
	})
	values := map[*model.Enum][]string{}
	for _, e := range slices.Concat(old, free) {
		values[e] = identities(model.Names(e.Members))
	}
	for _, was := range old {
		if c.enums[was] != nil {
			continue
		}
		if i := slices.IndexFunc(free, func(now *model.Enum) bool { return was.Flags == now.Flags && mostlySame(values[was], values[now]) }); i >= 0 {
			c.enums[was] = free[i]
			free = slices.Delete(free, i, i+1)
		}
	}
	for was, now := range c.enums {
		for before, m := range pairValues(was, now) {
			if before.Value != m.Value && c.sent[was] {
				c.Renumbered[m] = before.Value
			}
		}
	}
	for _, now := range free {
		c.report(typeAdded, diag.Pos{}, now.Pos, "the %s %s is new", enumKind(now), now.Name)
	}
}

// pairValues finds each old member in the new enum: by name, or under a new name by its number.
func pairValues(old, new *model.Enum) map[*model.EnumMember]*model.EnumMember {
	heirs := map[*model.EnumMember]*model.EnumMember{}
	free := pairUp(heirs, old.Members, new.Members, func(m *model.EnumMember) string { return flat.Identity(m.Name) })
	pairUp(heirs, old.Members, free, func(m *model.EnumMember) string { return m.Value.String() })
	return heirs
}

// sentEnums returns the enums that some packet holds, however deep.
func sentEnums(s *model.Schema) map[*model.Enum]bool {
	var bodies []*model.Record
	for _, p := range s.Packets {
		bodies = append(bodies, p.Record)
	}
	sent := map[*model.Enum]bool{}
	for r := range reachable(bodies...) {
		for _, m := range slices.Concat(r.Members, r.Computed) {
			model.WalkType(m.Type, func(t model.Type) {
				sent[enumOf(t)] = true
				if union, ok := t.(*model.Union); ok {
					sent[union.Enum] = true
				}
			})
		}
	}
	delete(sent, nil)
	return sent
}

func enumKind(e *model.Enum) string { return pick(e.Flags, "set of flags", "enum") }

func spellNumber(e *model.Enum, n model.Num) string {
	return (&model.Literal{Value: n, Hex: e.Flags}).String()
}

func (c *comparer) compareEnums() {
	onWire, uses := map[diag.Pos]bool{}, map[*model.Enum][]site{}
	for _, f := range c.findings {
		onWire[f.Pos] = onWire[f.Pos] || f.Rule.Class == Wire
	}
	for _, r := range c.routes {
		for _, use := range r.uses {
			uses[use.enum] = append(uses[use.enum], use.site)
		}
	}
	for _, old := range declaredEnums(c.old.Schema) {
		new := c.enums[old]
		if new == nil {
			c.report(typeRemoved, old.Pos, diag.Pos{}, "the %s %s is gone", enumKind(old), old.Name)
			continue
		}
		if old.Name != new.Name {
			c.reportRenaming(typeRenamed, old.Name, old.Decl, new.Decl)
		}
		if old.Flags != new.Flags || old.Base != new.Base && !onWire[new.Pos] {
			c.report(codeTypeChanged, old.Pos, new.Pos, "%s is now %s (%s), not %s (%s)", new.Name, enumKind(new), new.Base, enumKind(old), old.Base)
		} else if c.hasTypeScript() && !old.Closed && new.Closed && !new.Flags && !onWire[new.Pos] {
			c.report(codeTypeChanged, old.Pos, new.Pos, "in TypeScript, %s now takes only its members, since it is closed", new.Name)
		}
		c.compareMembers(old, new, pick(c.sent[old], enumValueChanged, enumRenumbered), uses[old])
	}
	c.compareConstants()
}

// compareConstants finds a Go constant that now belongs to another enum and has another number. Item's
// member kindSword and ItemKind's member sword are both ItemKindSword, which a conversion lets code go on using.
func (c *comparer) compareConstants() {
	type constant struct {
		enum *model.Enum
		*model.EnumMember
	}
	constants := map[string]constant{}
	for _, e := range c.new.own.Enums {
		for _, m := range e.Members {
			constants[names.GoConst(e, m)] = constant{e, m}
		}
	}
	for _, e := range declaredEnums(c.old.own) {
		for _, was := range e.Members {
			if now, ok := constants[names.GoConst(e, was)]; ok && !sameName(was.Name, now.Name) && was.Value != now.Value {
				c.report(pick(c.sent[e], enumValueChanged, enumRenumbered), was.Pos, now.Pos, "the Go constant %s was %s.%s (%s), and is now %s.%s (%s)",
					names.GoConst(e, was), e.Name, was.Name, spellNumber(e, was.Value), now.enum.Name, now.Name, spellNumber(now.enum, now.Value))
			}
		}
	}
}

// compareMembers gives one finding for all new numbers of an enum, since one insertion can shift them all.
func (c *comparer) compareMembers(old, new *model.Enum, renumbering *Rule, uses []site) {
	var renumbered []*model.EnumMember
	var numbers []string
	heirs, known := pairValues(old, new), map[*model.EnumMember]bool{}
	for _, was := range old.Members {
		now := heirs[was]
		known[now] = true
		switch {
		case now == nil:
			c.report(enumMemberRemoved, was.Pos, new.Pos, "%s.%s (%s) is gone", new.Name, was.Name, spellNumber(old, was.Value))
		case now.Value != was.Value:
			renumbered = append(renumbered, was)
			numbers = append(numbers, fmt.Sprintf("%s went from %s to %s", was.Name, spellNumber(old, was.Value), spellNumber(new, now.Value)))
		case now.Name != was.Name:
			c.reportRenaming(enumMemberRenamed, new.Name+"."+was.Name, was.Decl, now.Decl)
		}
	}
	for _, now := range new.Members {
		if !known[now] {
			c.report(enumMemberAdded, diag.Pos{}, now.Pos, "%s.%s (%s) is new%s", new.Name, now.Name, spellNumber(new, now.Value),
				pick(old.Takes(now.Value), "", ", and old peers refuse it"))
		}
	}
	if len(renumbered) == 0 {
		return
	}
	f := c.report(renumbering, renumbered[0].Pos, heirs[renumbered[0]].Pos, "in %s, %s", new.Name, prose.Series(numbers))
	if len(renumbered) > 1 {
		f.subject.members = [2][]string{}
	}
	for _, use := range uses {
		use.pin = &renumbered[0].Value
		f.showsAt(use)
	}
}
