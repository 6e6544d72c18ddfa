package compat

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/diag"
)

// moved is a step that both programs have on the same paths, in another order.
type moved struct {
	from, to *flat.Step
	paths    logic.Set
}

// findMoves pairs strays that are one thing, and takes them off the strays.
func (a *alignment) findMoves() (moves []moved) {
	for _, x := range a.straysOf(a.before) {
		candidates := a.after.ByKey[x.Key]
		if x.Is(flat.Filler) && a.matched[x] == logic.Never {
			candidates = slices.DeleteFunc(a.straysOf(a.after), func(y *flat.Step) bool { return a.matched[y] != logic.Never || !alike(x, y) })
		}
		for _, y := range candidates {
			if a.strays[y] == nil || !a.Meet(a.strays[x].paths, a.strays[y].paths) {
				continue
			}
			both := a.And(a.strays[x].paths, a.strays[y].paths)
			a.strays[x].paths, a.strays[y].paths = a.Without(a.strays[x].paths, both), a.Without(a.strays[y].paths, both)
			a.match(x, y, both)
			moves = append(moves, moved{x, y, both})
		}
	}
	return moves
}

func (a *alignment) straysOf(p *flat.Program) (steps []*flat.Step) {
	for _, s := range p.Steps {
		if a.strays[s] != nil && a.strays[s].paths != logic.Never {
			steps = append(steps, s)
		}
	}
	return steps
}

// explainMoves gives one finding for each record whose fields have a new order.
func (a *alignment) explainMoves(moves []moved) {
	isMoved := map[*flat.Step]bool{}
	for _, m := range moves {
		isMoved[m.from], isMoved[m.to] = true, true
	}
	test := func(s *flat.Step) bool { return isMoved[s] }
	var holders []*flat.Unit
	byHolder := map[*flat.Unit][]*change{}
	for _, m := range moves {
		change := a.note(fieldMoved, m.from, m.to, m.paths, "%s is in another place", m.to.Label())
		if m.from.Serves() {
			change.secondary = m.from.Is(flat.Optional) || slices.ContainsFunc(m.from.Users, test)
			continue
		}
		change.from, change.to = a.before.Widest(m.from, test), a.after.Widest(m.to, test)
		holders = appendNew(holders, change.to.Outer)
		byHolder[change.to.Outer] = append(byHolder[change.to.Outer], change)
	}
	for _, holder := range holders {
		a.explainOrder(byHolder[holder])
	}
}

// explainOrder makes the first of a record's moves speak for all.
func (a *alignment) explainOrder(changes []*change) {
	first := changes[0]
	var units []*flat.Unit
	var names []string
	for _, c := range changes {
		c.cause = &cause{new: first.to.Pos}
		if !slices.ContainsFunc(units, c.to.SameField) {
			units = append(units, c.to)
		}
		names = appendNew(names, c.to.Short())
	}
	old, new := a.siblings(a.before, first.from, first.paths), a.siblings(a.after, first.to, first.paths)
	i, j := slices.IndexFunc(old, first.from.SameField), slices.IndexFunc(new, first.to.SameField)
	swapped := len(old) == len(new) && i >= 0 && j >= 0 && i != j && (new[i].Member != nil || new[i].Computed) && sameName(old[j].Path, new[i].Path)
	switch {
	case swapped && len(appendNew(slices.Clone(units), new[i])) == 2:
		first.pos, first.marks = new[min(i, j)].Pos, []diag.Pos{old[j].Pos, new[i].Pos}
		first.message = fmt.Sprintf("in %s, %s and %s swapped places", first.to.OwnerLabel(), old[min(i, j)].Short(), old[max(i, j)].Short())
	case len(names) > 1:
		first.message = fmt.Sprintf("in %s, %s are in other places", first.to.OwnerLabel(), prose.Series(names))
	case j >= 0 && j < i && j+1 < len(new):
		first.message = first.to.Label() + " now comes before " + new[j+1].Short()
	case j > i && j > 0:
		first.message = first.to.Label() + " now comes after " + new[j-1].Short()
	}
}

// siblings returns the units beside u that are sent along with it and that both programs have, in order.
func (a *alignment) siblings(p *flat.Program, u *flat.Unit, paths logic.Set) (units []*flat.Unit) {
	for _, s := range p.Steps {
		if s.IsField() && a.Meet(a.matched[s], paths) || s == u.Steps[0] {
			if holder := find(p.Holders(s), func(h *flat.Unit) bool { return h.Outer == u.Outer }); holder != nil {
				units = append(units, holder)
			}
		}
	}
	return slices.CompactFunc(units, (*flat.Unit).SameField)
}
