package compat

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

func (a *alignment) compareLimits(x, y *flat.Step, paths logic.Set) {
	a.compareNumbers(x.Type, y.Type, y.Lenient != nil, func(rule *Rule, text string) *change {
		return a.note(rule, x, y, paths, "%s %s", y.Label(), text)
	})
}

// compareNumbers notes how the limits of a field have changed. A narrower one breaks the wire, unless the new reader waives it.
func (c *comparer) compareNumbers(old, new model.Type, isLenient bool, note func(rule *Rule, text string) *change) {
	narrowed := pick(isLenient, sendingNarrowed, limitNarrowed)
	switch from := old.(type) {
	case *model.Int:
		c.compareIntegers(from, new, narrowed, note)
	case *model.Bool:
		c.compareIntegers(boolAsNumber, new, narrowed, note)
	case *model.Float:
		if from.Steps != nil {
			compareStepped(from, new.(*model.Float), narrowed, note)
			return
		}
		oldMin, oldMax := flat.FloatLimits(from)
		newMin, newMax := flat.FloatLimits(new.(*model.Float))
		if oldMin != newMin || oldMax != newMax {
			note(pick(newMin > oldMin || newMax < oldMax, narrowed, limitWidened), fmt.Sprintf("may now be %v to %v, not %v to %v", newMin, newMax, oldMin, oldMax))
		}
	case *model.Text:
		if to, ok := new.(*model.Text); ok && from.MayHoldNul() && to.ReadLeniently {
			note(narrowed, "can no longer hold a NUL, since it is read leniently"+pick(isLenient, "", " elsewhere"))
		}
	case *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any: // they have no limits
	}
}

func (c *comparer) compareIntegers(from *model.Int, new model.Type, narrowed *Rule, note func(rule *Rule, text string) *change) {
	to, isInt := new.(*model.Int)
	if !isInt {
		return
	}
	if isBoundByNames(to) { // the enum's findings tell of its range
		unlimited := *to
		unlimited.Allowed = to.Member.Range()
		if unlimited.Allowed.Covers(from.Allowed) && (isBoundByNames(from) || from.Allowed.Covers(to.Allowed)) {
			c.compareClosing(from, &unlimited, narrowed, note)
			return
		}
	}
	if refused := firstRefused(from, func(n model.Num) bool { return !to.Allowed.Has(n) }, edgesOf(to.Allowed)); refused != nil {
		note(narrowed, fmt.Sprintf("may now be %s, not %s", to.Allowed, from.Allowed)).pin = refused
	} else if from != boolAsNumber && !from.Allowed.Covers(to.Allowed) && from.Allowed != from.Natural() {
		note(limitWidened, fmt.Sprintf("may now be %s, not %s", to.Allowed, from.Allowed))
	}
	c.compareClosing(from, to, narrowed, note)
}

var boolAsNumber = &model.Int{Member: model.U8, Form: model.Byte, Allowed: model.Range{Max: model.Uint(1)}}

// compareClosing notes a number that a closed enum now refuses. One enum that has changed gives one finding for all its fields.
func (c *comparer) compareClosing(from, to *model.Int, narrowed *Rule, note func(rule *Rule, text string) *change) {
	var change *change
	isUnnamed := func(n model.Num) bool { return to.Allowed.Has(n) && !to.Enum.Takes(n) }
	switch {
	case !to.Closed() && from.Closed():
		change = note(limitWidened, "may now hold numbers with no name")
	case !to.Closed() || c.isRenumbered(from.Enum, to.Enum): // that is a wire break already
		return
	default:
		refused := firstRefused(from, isUnnamed, gapsOf(to.Enum, from.Allowed.Intersect(to.Allowed)))
		if refused == nil {
			return
		}
		change = note(narrowed, fmt.Sprintf("is now the closed %s, which refuses %s", to.Enum.Name, spellNumber(to.Enum, *refused)))
		change.pin = refused
	}
	if from.Enum == nil || c.enums[from.Enum] != to.Enum || to.Enum == nil {
		return
	}
	change.cause, change.about = &cause{old: from.Enum.Pos, new: to.Enum.Pos}, to.Enum.Name
	change.oldPos, change.pos, change.message = from.Enum.Pos, to.Enum.Pos, to.Enum.Name+" is no longer closed"
	if to.Closed() {
		change.message = fmt.Sprintf("%s is closed, and now refuses %s", to.Enum.Name, spellNumber(to.Enum, *change.pin))
	}
}

func (c *comparer) isRenumbered(old, new *model.Enum) bool {
	return new != nil && c.enums[old] == new && slices.ContainsFunc(new.Members, func(m *model.EnumMember) bool {
		_, moved := c.Renumbered[m]
		return moved
	})
}

// firstRefused returns a number that t takes and a test refuses, or nil. It looks among some suspects, and the ends and names of t.
func firstRefused(t *model.Int, refuses func(model.Num) bool, suspects []model.Num) *model.Num {
	suspects = append(suspects, t.Allowed.Min, t.Allowed.Max)
	if t.Closed() {
		for _, m := range t.Enum.Members {
			suspects = append(suspects, m.Value)
		}
	}
	if t.Closed() && t.Enum.Flags {
		suspects = append(suspects, extremeFlags(t)...)
	}
	if i := slices.IndexFunc(suspects, func(n model.Num) bool { return t.Takes(n) && refuses(n) }); i >= 0 {
		return &suspects[i]
	}
	return nil
}

// extremeFlags returns the least and the greatest number that closed flags take, and more besides.
func extremeFlags(t *model.Int) []model.Num {
	named := t.Enum.NamedBits()
	var greatest uint64
	for bit := uint64(1) << 63; bit != 0; bit >>= 1 {
		if named&bit != 0 && greatest|bit <= t.Allowed.Max.Bits() {
			greatest |= bit
		}
	}
	return append(withEachBit(t.Allowed.Min), model.Uint(greatest), model.Uint(named))
}

// edgesOf returns the numbers just outside a range.
func edgesOf(r model.Range) (edges []model.Num) {
	if r.Max != model.U64.Range().Max {
		edges = append(edges, r.Max.Plus(1))
	}
	if r.Min != model.I64.Range().Min {
		edges = append(edges, r.Min.Plus(-1))
	}
	return edges
}

// gapsOf returns numbers among which one has no name in a closed enum, if any in the range has none.
func gapsOf(e *model.Enum, within model.Range) []model.Num {
	gaps := []model.Num{within.Min}
	if e.Flags {
		return append(gaps, withEachBit(within.Min)...)
	}
	for _, m := range slices.SortedFunc(slices.Values(e.Members), func(a, b *model.EnumMember) int { return a.Value.Cmp(b.Value) }) {
		gaps = append(gaps, edgesOf(model.Range{Min: m.Value, Max: m.Value})...)
	}
	return gaps
}

// withEachBit returns, for each bit, the least number from n on that has it.
func withEachBit(n model.Num) (numbers []model.Num) {
	for bit := uint64(1); bit != 0; bit <<= 1 {
		numbers = append(numbers, model.Uint(max(n.Bits(), (n.Bits()|bit)&^(bit-1))))
	}
	return numbers
}
