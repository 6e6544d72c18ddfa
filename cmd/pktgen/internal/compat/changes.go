package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// The fields that `changes` stands for are compared as any others. But their author wrote only the original struct,
// so a finding speaks of that, and is the same one that the struct gets where it is sent whole.

// retellChanges puts what was found in such fields in the schema's own terms.
func (a *alignment) retellChanges() {
	var firsts []*carried // a field of each pair of structs, with the paths of all
	byHolders := map[[2]*flat.Unit]*carried{}
	for _, pair := range a.order {
		from, to := pair[0].Unit, pair[1].Unit
		if from.Change == nil || to.Change == nil || from.Member != from.Change.Changed || to.Member != to.Change.Changed {
			continue
		}
		a.compareNear(from, to, a.pairs[pair])
		holders := [2]*flat.Unit{from.Outer, to.Outer}
		if byHolders[holders] == nil {
			byHolders[holders] = &carried{from: from, to: to}
			firsts = append(firsts, byHolders[holders])
		}
		byHolders[holders].paths = a.Or(byHolders[holders].paths, a.pairs[pair])
	}
	for _, first := range firsts {
		a.compareOriginals(first.from, first.to, first.paths)
	}
}

func nearOf(change *model.Change) string {
	if change.By == nil {
		return "none"
	}
	return fmt.Sprint(model.Width(model.FormOf(change.By.Type)))
}

// compareNear gives one finding for a number with another `near`, in place of those for the fields that this shapes.
func (a *alignment) compareNear(from, to *flat.Unit, paths logic.Set) {
	was, now := nearOf(from.Change), nearOf(to.Change)
	if was == now {
		return
	}
	isEffect := func(c *change, u, of *flat.Unit) bool {
		return of.SameField(u) && (c.rule == conditionChanged || u.Member == of.Change.Near || u.Member == of.Change.By)
	}
	for _, c := range a.changes {
		c.secondary = c.secondary || isEffect(c, c.from, from) || isEffect(c, c.to, to)
	}
	a.noteUnits(formChanged, from, to, paths, "the `near` of %s is now %s, not %s", to.Label(), now, was)
}

// compareOriginals compares the two structs that some changes are of. Their conditions say which members Apply keeps,
// though the bytes do not show it. Their own findings also tell best of a new order.
func (a *alignment) compareOriginals(from, to *flat.Unit, paths logic.Set) {
	old, new := from.Owner.Changes.Of, to.Owner.Changes.Of
	if a.equal(old, new) || len(old.Captures)+len(new.Captures) > 0 {
		return
	}
	anyBlock := func(r *model.Record) flat.Use {
		return flat.Use{Record: r, Packing: flat.Packing{InBits: true}, Phases: flat.Anywhere}
	}
	originals := a.itemRoute(itemKey{anyBlock(old), anyBlock(new), a.contextsOfItems(old, new, paths), false})
	isOwn := func(c *change) bool {
		u := cmp.Or(c.to, c.from)
		return u != nil && u.Change != nil && (u.Outer == from.Outer || u.Outer == to.Outer)
	}
	isReordered := slices.ContainsFunc(a.changes, func(c *change) bool { return c.rule == fieldMoved && isOwn(c) })
	var told []*Rule
	for _, c := range originals.changes {
		if !c.secondary && (c.rule == conditionChanged || c.rule == caseRemoved || c.rule == fieldMoved && isReordered) {
			told = appendNew(told, c.rule)
			a.changes = append(a.changes, c.within(strings.TrimSuffix(from.Path, from.Name), strings.TrimSuffix(to.Path, to.Name), a.And(paths, c.paths)))
		}
	}
	for _, c := range a.changes {
		c.secondary = c.secondary || isOwn(c) && slices.Contains(told, c.rule)
	}
}

// followsOriginal reports whether an old struct holds the changes of another, and is gone or renamed with that.
func (c *comparer) followsOriginal(old, new *model.Record) bool {
	if old.Changes == nil {
		return false
	}
	original := c.records[old.Changes.Of]
	return new == nil && original == nil || new != nil && new.Changes != nil && new.Changes.Of == original
}

// compareNearInCode reports the members that `near` gave to changes that are never sent. All others follow the original's.
func (c *comparer) compareNearInCode(old, new *model.Changes) {
	for _, was := range old.Members {
		if was.By == nil || c.explained[was.Of] == Wire {
			continue
		}
		now := find(new.Members, func(now *model.Change) bool { return sameName(was.Of.Name, now.Of.Name) })
		if now != nil && (now.By == nil || !model.SameInCode(was.By.Type, now.By.Type) || model.IsBigInt(was.By.Type) != model.IsBigInt(now.By.Type)) {
			c.report(pick(now.By == nil, memberRemoved, codeTypeChanged), was.Of.Pos, now.Of.Pos,
				"the `near` of %s.%s is now %s, not %s", new.Of.Name, now.Of.Name, nearOf(now), nearOf(was))
		}
	}
}
