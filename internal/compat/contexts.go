package compat

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

func contextType(v *model.ContextVar) string {
	if v.IsVersion() {
		return "version"
	}
	return v.Type.String()
}

// pairContexts gives an old context and its new self one variable. A context that only one schema has may be anything.
func (c *comparer) pairContexts() {
	free := slices.Clone(c.new.Context)
	named := func(s *model.Schema, name string) *model.ContextVar {
		return find(s.Context, func(v *model.ContextVar) bool { return v.Name == name })
	}
	for _, old := range c.old.Context {
		shared := &variable{values: old.Range()}
		c.contexts[old] = shared
		c.wordOf(shared)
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
		c.contexts[new] = shared
		free = slices.DeleteFunc(free, func(v *model.ContextVar) bool { return v == new })
		if old.Name != new.Name {
			c.report(contextChanged, old.Pos, new.Pos, "the context %s is now named %s", old.Name, new.Name)
		}
		if !old.IsVersion() && !c.sameInCode(old.Type, new.Type) {
			c.report(codeTypeChanged, old.Pos, new.Pos, "the context %s is now %s, not %s", new.Name, new.Type, old.Type)
		}
	}
	for _, new := range free {
		c.contexts[new] = &variable{values: new.Range()}
		c.wordOf(c.contexts[new])
		c.report(contextAdded, diag.Pos{}, new.Pos, "the context %s (%s) is new", new.Name, contextType(new))
	}
}

func (c *comparer) contextIn(s *model.Schema, v *model.ContextVar) *model.ContextVar {
	return find(s.Context, func(other *model.ContextVar) bool { return c.contexts[other] == c.contexts[v] })
}

// compareDefaultContexts reports a new default. It breaks peers that set no context if a layout changes between the two.
func (c *comparer) compareDefaultContexts() {
	for _, old := range c.old.Context {
		new := c.contextIn(c.new, old)
		if new == nil || old.Default == new.Default {
			continue
		}
		if enum := enumOf(new.Type); enum != nil {
			if number, ok := c.renumbered[enum.ByValue(new.Default)]; ok && number == old.Default {
				continue
			}
		}
		var sites []site
		for _, r := range c.routes {
			if r.newFlat != nil && c.tellsApart(r.new.Record, new, old.Default, map[*model.Record]bool{}) {
				sites = append(sites, site{route: r, paths: c.is(c.contexts[old], only(old.Default)), byDefault: true})
			}
		}
		f := c.report(pick(len(sites) > 0, defaultChanged, defaultMoved), old.Pos, new.Pos,
			"the default of %s is now %s, not %s", new.Name, new.Spell(new.Default), old.Spell(old.Default))
		for _, s := range sites {
			f.showsAt(s)
		}
	}
}

// tellsApart reports whether a test in or below a record gives another answer for a value of a context than for its default.
func (c *comparer) tellsApart(r *model.Record, v *model.ContextVar, value model.Num, seen map[*model.Record]bool) (differs bool) {
	if r == nil || seen[r] || len(r.Breaks) == 0 {
		return false
	}
	seen[r] = true
	now, before := model.Env{Context: c.new.DefaultContext()}, model.Env{Context: c.new.DefaultContext()}
	before.Context[v.Index] = value
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Choice:
			for _, arm := range item.Arms {
				model.Tests(arm.When, func(test model.Cond) {
					is, _ := model.Decide(test, now.Context)
					was, _ := model.Decide(test, before.Context)
					differs = differs || is != was
				})
			}
		case *model.Field:
			model.WalkType(item.Type, func(t model.Type) { differs = differs || c.tellsApart(model.RecordOf(t), v, value, seen) })
		}
	})
	return differs
}

// allContexts returns each variable once, as the new schema names it if it can.
func (c *comparer) allContexts() []*model.ContextVar {
	all := slices.Clone(c.new.Context)
	for _, old := range c.old.Context {
		if c.contextIn(c.new, old) == nil {
			all = append(all, old)
		}
	}
	return all
}

// spellContexts says which contexts a finding shows in, or returns "" if it is not limited to some.
func (c *comparer) spellContexts(f *Finding) string {
	paths := never
	for _, s := range f.sites {
		if s.byDefault {
			return ""
		}
		paths = c.or(paths, s.paths)
	}
	var limits []string
	for _, v := range c.allContexts() {
		var texts []string
		for _, values := range c.rangesIn(paths, v) {
			if cond := (model.Region{Bounds: []model.Bound{{Var: v, Range: values}}}).Cond(); values == v.Range() {
				texts = nil
			} else if _, isBool := v.Type.(*model.Bool); values.Min == values.Max && !isBool {
				texts = append(texts, v.Name+" == "+v.Spell(values.Min))
			} else {
				texts = append(texts, cond.String())
			}
		}
		if len(texts) > 0 {
			limits = append(limits, strings.Join(texts, " or "))
		}
	}
	return layout.JoinConditions(limits)
}

// cuts returns the values of a context at which a layout of either schema may change.
func (c *comparer) cuts(v *model.ContextVar) []model.Num {
	var cuts []model.Num
	for _, s := range []*model.Schema{c.old, c.new} {
		for _, p := range s.Packets {
			cuts = append(cuts, p.Breaks[c.contextIn(s, v)]...)
		}
	}
	slices.SortFunc(cuts, model.Num.Cmp)
	return slices.DeleteFunc(slices.Compact(cuts), func(n model.Num) bool { return !v.Range().Has(n) || n == v.Range().Min })
}

// rangesIn returns the values that a context has on some of the paths.
func (c *comparer) rangesIn(paths set, v *model.ContextVar) (ranges []model.Range) {
	anywhere := make(model.Context, v.Index+1)
	for _, region := range (model.Breaks{v: c.cuts(v)}).Regions(anywhere) {
		values := v.Range()
		if len(region.Bounds) > 0 {
			values = region.Bounds[0].Range
		}
		switch last := len(ranges) - 1; {
		case !c.meet(paths, c.is(c.contexts[v], values)):
		case last >= 0 && ranges[last].Max.Plus(1) == values.Min:
			ranges[last].Max = values.Max
		default:
			ranges = append(ranges, values)
		}
	}
	return ranges
}

// setting is a context for each schema, which agree on what they share.
type setting struct {
	old, new model.Context
	text     []string // name=value, for what is not the default of both
}

// settle picks contexts that lead along some of the paths, the defaults if it can, and returns the paths that are left.
func (c *comparer) settle(s site) (setting, set) {
	chosen, paths := setting{old: c.old.DefaultContext(), new: c.new.DefaultContext()}, s.paths
	for _, v := range c.allContexts() {
		old, new := c.contextIn(c.old, v), c.contextIn(c.new, v)
		first := cmp.Or(old, v)
		var value model.Num
		value, paths = c.fix(c.contexts[v], paths, first.Range(), c.telling(first)...)
		if old != nil {
			chosen.old[old.Index] = value
		}
		if s.byDefault {
			continue
		}
		if new != nil && new.Range().Has(value) {
			chosen.new[new.Index] = value
		}
		if (value != v.Default || value != first.Default) && v.Range().Has(value) {
			chosen.text = append(chosen.text, v.Name+"="+v.Spell(value))
		}
	}
	return chosen, paths
}

// telling returns the values of a context that make the best examples: its default, then those at and just below a cut.
func (c *comparer) telling(v *model.ContextVar) []model.Num {
	values := []model.Num{v.Default}
	for _, cut := range slices.Backward(c.cuts(v)) {
		below := cut.Plus(-1)
		if v.IsVersion() { // 6.0.0.0 rather than 6.65535.65535.65535
			below = model.Uint(cut.Bits() - 1<<(bits.TrailingZeros64(cut.Bits())/16*16))
		}
		values = append(values, cut, below)
	}
	return values
}
