package compat

import (
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// TypeScript's types say more than those of Go and C#: they have the schema's own spelling, and no zero stands in for
// a member that is left out. So some edits break only its programs. Every such finding names the language.

func (c *comparer) hasTypeScript() bool { return !c.new.Encoding.SelfDescribing() }

func spelledForTypeScript(name string) string {
	return "is now spelled " + name + ", so its name in TypeScript changes"
}

// unionCases returns the structs that have a `$type`.
func unionCases(s *model.Schema) map[*model.Record]bool {
	cases := map[*model.Record]bool{}
	for _, u := range s.Unions {
		for _, option := range u.Cases {
			cases[option.Struct.Record] = true
		}
	}
	return cases
}

// respellsTag reports whether a struct keeps its identifier, and has another text in its `$type`.
func (c *comparer) respellsTag(old, new *model.Record) bool {
	return c.hasTypeScript() && c.old.cases[old] && c.new.cases[new] && old.Name != new.Name && names.Pascal(old.Name) == names.Pascal(new.Name)
}

func (c *comparer) compareTypeScript(partners map[*model.Member]*model.Member) {
	if !c.hasTypeScript() {
		return
	}
	for _, old := range c.old.own.Structs {
		new := c.records[old]
		if new == nil {
			continue
		}
		if isCase := c.new.cases[new]; isCase != c.old.cases[old] {
			c.report(codeTypeChanged, old.Pos, new.Pos, "in TypeScript, %s %s", new.Name,
				pick(isCase, "now needs a `$type`, since a union has it", "no longer has a `$type`, since no union has it"))
		}
		if old.Changes == nil || new.Changes == nil { // changes follow their original
			c.compareProperties(old, new, partners)
		}
	}
	packets := map[*model.Record]*model.Packet{}
	for _, p := range c.new.own.Packets {
		packets[p.Record] = p
	}
	for _, old := range c.old.own.Packets {
		new := packets[c.records[old.Record]]
		if new == nil {
			continue
		}
		if old.NeedsSender != new.NeedsSender {
			c.report(codeTypeChanged, old.Pos, new.Pos, "in TypeScript, %s %s takes the sender",
				names.TypeScriptFunction("decode", new.Name), pick(new.NeedsSender, "now", "no longer"))
		}
		c.compareProperties(old.Record, new.Record, partners)
	}
}

// compareProperties compares the members of two records, other than those that a wire break speaks for.
func (c *comparer) compareProperties(old, new *model.Record, partners map[*model.Member]*model.Member) {
	wasBig, isBig := model.BigIntMembers(old), model.BigIntMembers(new)
	members, isOld := membersOf(new), map[*model.Member]bool{}
	for _, was := range old.Members {
		now := successor(was, new, members, partners)
		isOld[now] = true
		if now == nil || c.explained[was] == Wire {
			continue
		}
		if was.Name != now.Name && c.explained[was] == Compatible { // it is never sent
			c.reportRenaming(fieldRenamed, new.Name+"."+was.Name, was.Decl, now.Decl)
		}
		if !c.sameInCode(was.Type, now.Type) { // that holds for every target, and has its finding
			continue
		}
		if wasBig[was] != isBig[now] {
			c.report(codeTypeChanged, was.Pos, now.Pos, "in TypeScript, %s.%s now holds %s", new.Name, now.Name, pick(isBig[now], "bigint, not number", "number, not bigint"))
		}
		if required := c.new.requires(now); required != c.old.requires(was) && was.Optional == now.Optional {
			c.report(codeTypeChanged, was.Pos, now.Pos, "in TypeScript, %s.%s %s", new.Name, now.Name, pick(required, "is now required", "may now be undefined"))
		}
	}
	var needed []*model.Member
	for _, now := range new.Members {
		if !isOld[now] && c.new.requires(now) && c.explained[now] == Compatible {
			needed = append(needed, now)
		}
	}
	if len(needed) > 0 {
		c.report(codeTypeChanged, old.Pos, new.Pos, "in TypeScript, every %s now needs %s", new.Name, prose.Series(model.Names(needed)))
	}
}

func (c *catalog) requires(m *model.Member) bool { return c.presences.Of(m) == lower.Always }
