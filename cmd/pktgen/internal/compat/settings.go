package compat

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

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
	paths := logic.Never
	for _, s := range f.sites {
		if s.byDefault {
			return ""
		}
		paths = c.Or(paths, s.paths)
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
	cuts, known := c.cutsOf[v]
	if known {
		return cuts
	}
	for _, s := range []*catalog{c.old, c.new} {
		own := c.contextIn(s, v)
		for _, p := range s.Packets {
			cuts = append(cuts, p.Breaks[own]...)
		}
		if own != nil && own.Limits != nil {
			cuts = append(cuts, own.Limits.Min)
			if own.Limits.Max != own.Natural().Max {
				cuts = append(cuts, own.Limits.Max.Plus(1))
			}
		}
	}
	slices.SortFunc(cuts, model.Num.Cmp)
	c.cutsOf[v] = slices.DeleteFunc(slices.Compact(cuts), func(n model.Num) bool { return !v.Range().Has(n) || n == v.Range().Min })
	return c.cutsOf[v]
}

// rangesIn returns the values that a context has on some of the paths.
func (c *comparer) rangesIn(paths logic.Set, v *model.ContextVar) (ranges []model.Range) {
	anywhere := make(model.Context, v.Index+1)
	for _, region := range (model.Breaks{v: c.cuts(v)}).Regions(anywhere) {
		values := v.Range()
		if len(region.Bounds) > 0 {
			values = region.Bounds[0].Range
		}
		switch last := len(ranges) - 1; {
		case !c.Meet(paths, c.ContextIs(v, values)):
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
func (c *comparer) settle(s site) (setting, logic.Set) {
	chosen, paths := setting{old: c.old.DefaultContext(), new: c.new.DefaultContext()}, s.paths
	for _, v := range c.allContexts() {
		old, new := c.contextIn(c.old, v), c.contextIn(c.new, v)
		first := cmp.Or(old, v)
		var value model.Num
		value, paths = c.Fix(c.Contexts[v], paths, first.Range(), c.telling(first)...)
		if old != nil {
			chosen.old[old.Index] = value
		}
		if s.byDefault {
			continue
		}
		atDefault := value == first.Default
		if old != nil && new != nil {
			value = translate(old, new, value)
		}
		if new != nil && new.Natural().Has(value) {
			chosen.new[new.Index] = value
		}
		if (value != v.Default || !atDefault) && v.Natural().Has(value) {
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
