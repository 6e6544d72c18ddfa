package compat

import (
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func contextType(v *model.ContextVar) string {
	if v.IsVersion() {
		return "version"
	}
	return v.Type.String()
}

// pairContexts gives an old context and its new self one variable. A context that only one schema has may be anything in its range.
func (c *comparer) pairContexts() {
	free := slices.Clone(c.new.Context)
	named := func(s *catalog, name string) *model.ContextVar {
		return find(s.Context, func(v *model.ContextVar) bool { return sameName(v.Name, name) })
	}
	for _, old := range c.old.Context {
		c.AddContext(old)
		new := named(c.new, old.Name)
		if new == nil {
			new = find(free, func(v *model.ContextVar) bool {
				return named(c.old, v.Name) == nil && (contextType(v) == contextType(old) || enumOf(old.Type) != nil && c.enums[enumOf(old.Type)] == enumOf(v.Type))
			})
		}
		if new == nil || new.IsVersion() != old.IsVersion() {
			c.report(contextChanged, old.Pos, diag.Pos{}, "the context %s (%s) is gone", old.Name, contextType(old))
			continue
		}
		c.Contexts[new] = c.Contexts[old]
		if numbers := sharedValues(old, new); slices.ContainsFunc(numbers, func(n [2]model.Num) bool { return n[0] != n[1] }) {
			c.Renumber(new, numbers)
		}
		free = slices.DeleteFunc(free, func(v *model.ContextVar) bool { return v == new })
		if old.Name != new.Name {
			c.reportRenaming(contextChanged, "the context "+old.Name, old.Decl, new.Decl)
		}
		if !old.IsVersion() && !c.sameInCode(old.Type, new.Type) {
			c.report(codeTypeChanged, old.Pos, new.Pos, "the context %s is now %s, not %s", new.Name, new.Type, old.Type)
		}
	}
	for _, new := range free {
		c.AddContext(new)
		c.report(contextAdded, diag.Pos{}, new.Pos, "the context %s (%s) is new", new.Name, contextType(new))
	}
}

// compareRanges finds the contexts that both schemas serve, and reports the values that came or went.
func (c *comparer) compareRanges() {
	c.served = c.And(c.servedBy(c.old), c.servedBy(c.new))
	for _, old := range c.old.Context {
		new := c.contextIn(c.new, old)
		if new == nil || old.Limits == nil && new.Limits == nil {
			continue
		}
		was, now := c.ContextIs(old, old.Range()), c.ContextIs(new, new.Range())
		lost := c.Without(was, now)
		if was == now && (new.Limits == nil || old.Natural().Covers(*new.Limits)) {
			continue
		}
		f := c.report(pick(lost == logic.Never, contextWidened, contextNarrowed), old.Pos, new.Pos,
			"%s may now be %s (before: %s)", new.Name, new.SpellRange(), old.SpellRange())
		// Every packet of those peers shows it, and a few are enough for a witness. That needs a value which both types hold.
		lost = c.And(lost, c.And(c.servedBy(c.old), c.ContextIs(new, new.Natural())))
		for _, p := range c.old.Packets {
			if paths := c.existsIn(p, lost); paths != logic.Never && len(f.sites) < maxSites {
				f.sites = append(f.sites, site{route: c.deadEnd(p, 0, p.From), paths: paths})
			}
		}
	}
}

func (c *comparer) servedBy(s *catalog) logic.Set {
	served := logic.Always
	for _, v := range s.LimitedContexts() {
		served = c.And(served, c.ContextIs(v, v.Range()))
	}
	return served
}

// sharedValues returns the old and new number of each member that the enums of both contexts have, perhaps under a new name.
func sharedValues(old, new *model.ContextVar) (numbers [][2]model.Num) {
	from, to := enumOf(old.Type), enumOf(new.Type)
	if from == nil || to == nil {
		return nil
	}
	heirs := pairValues(from, to)
	for _, was := range from.Members {
		if now := heirs[was]; now != nil {
			numbers = append(numbers, [2]model.Num{was.Value, now.Value})
		}
	}
	return numbers
}

// translate returns the number that a value of an old context has in the new schema.
func translate(old, new *model.ContextVar, value model.Num) model.Num {
	for _, pair := range sharedValues(old, new) {
		if pair[0] == value {
			return pair[1]
		}
	}
	return value
}

func (c *comparer) contextIn(s *catalog, v *model.ContextVar) *model.ContextVar {
	return find(s.Context, func(other *model.ContextVar) bool { return c.Contexts[other] == c.Contexts[v] })
}

// compareDefaultContexts reports a new default. It breaks peers that set no context if a layout changes between the two.
func (c *comparer) compareDefaultContexts() {
	for _, old := range c.old.Context {
		new := c.contextIn(c.new, old)
		if new == nil || translate(old, new, old.Default) == new.Default {
			continue
		}
		var sites []site
		atDefault := c.And(c.servedBy(c.old), c.ContextIs(old, logic.Only(old.Default)))
		for _, r := range c.routes {
			if r.newFlat != nil && c.tellsApart(r.new, new, translate(old, new, old.Default)) {
				sites = append(sites, site{route: r, paths: atDefault, byDefault: true})
			}
		}
		f := c.report(pick(len(sites) > 0, defaultChanged, defaultMoved), old.Pos, new.Pos,
			"the default of %s is now %s, not %s", new.Name, new.Spell(new.Default), old.Spell(old.Default))
		for _, s := range sites {
			f.showsAt(s)
		}
	}
}

// tellsApart reports whether a test or a formula in a packet may give another answer for a value of a context than for its default.
func (c *comparer) tellsApart(p *model.Packet, v *model.ContextVar, value model.Num) (differs bool) {
	if len(p.Breaks)+len(p.Sets) == 0 {
		return false
	}
	now, before := c.new.DefaultContext(), c.new.DefaultContext()
	before[v.Index] = value
	read := func(x model.Operand) { differs = differs || followsContext(x, v, before, now) }
	for _, set := range p.Sets {
		read(set.To)
	}
	for r := range reachable(p.Record) {
		model.Walk(r.Items, func(item model.Item) {
			model.Formulas(item, read)
			if choice, ok := item.(*model.Choice); ok {
				for _, arm := range choice.Arms {
					read(model.NewSelect(arm.When, &model.Literal{}, &model.Literal{}, false))
				}
			}
		})
	}
	return differs || p.ExistsIn(now) != p.ExistsIn(before)
}
