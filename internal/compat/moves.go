package compat

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
)

// moved is a step that both programs have on the same paths, in another order.
type moved struct {
	from, to *step
	paths    set
}

// findMoves pairs strays that are one thing, and takes them off the strays.
func (a *alignment) findMoves() (moves []moved) {
	for _, x := range a.straysOf(a.before) {
		candidates := a.after.byKey[x.key]
		if x.is(fillerStep) && a.matched[x] == never {
			candidates = slices.DeleteFunc(a.straysOf(a.after), func(y *step) bool { return a.matched[y] != never || !alike(x, y) })
		}
		for _, y := range candidates {
			if a.strays[y] == nil || !a.meet(a.strays[x].paths, a.strays[y].paths) {
				continue
			}
			both := a.and(a.strays[x].paths, a.strays[y].paths)
			a.strays[x].paths, a.strays[y].paths = a.without(a.strays[x].paths, both), a.without(a.strays[y].paths, both)
			a.match(x, y, both)
			moves = append(moves, moved{x, y, both})
		}
	}
	return moves
}

func (a *alignment) straysOf(p *program) (steps []*step) {
	for _, s := range p.steps {
		if a.strays[s] != nil && a.strays[s].paths != never {
			steps = append(steps, s)
		}
	}
	return steps
}

// serves reports whether a step only comes with others: a count with what it counts, a marker with its field.
func (s *step) serves() bool { return s.is(countStep) || s.is(optionalStep) }

// widest returns the outermost unit around a step whose own steps all pass a test.
func (p *program) widest(s *step, test func(*step) bool) *unit {
	widest := s.unit
	for _, u := range slices.Backward(p.holders(s)) {
		if slices.ContainsFunc(u.steps, func(s *step) bool { return !s.serves() && !test(s) }) {
			break
		}
		widest = u
	}
	return widest
}

// explainMoves gives one finding for each record whose fields have a new order.
func (a *alignment) explainMoves(moves []moved) {
	isMoved := map[*step]bool{}
	for _, m := range moves {
		isMoved[m.from], isMoved[m.to] = true, true
	}
	test := func(s *step) bool { return isMoved[s] }
	var holders []*unit
	byHolder := map[*unit][]*change{}
	for _, m := range moves {
		change := a.note(fieldMoved, m.from, m.to, m.paths, "%s is in another place", m.to.label())
		if m.from.serves() {
			change.secondary = m.from.is(optionalStep) || slices.ContainsFunc(m.from.users, test)
			continue
		}
		change.from, change.to = a.before.widest(m.from, test), a.after.widest(m.to, test)
		holders = appendNew(holders, change.to.outer)
		byHolder[change.to.outer] = append(byHolder[change.to.outer], change)
	}
	for _, holder := range holders {
		a.explainOrder(byHolder[holder])
	}
}

// explainOrder makes the first of a record's moves speak for all.
func (a *alignment) explainOrder(changes []*change) {
	first := changes[0]
	var units []*unit
	var names []string
	for _, c := range changes {
		c.cause = &cause{new: first.to.Pos}
		units, names = appendNew(units, c.to), appendNew(names, c.to.short())
	}
	old, new := a.siblings(a.before, first.from, first.paths), a.siblings(a.after, first.to, first.paths)
	i, j := slices.Index(old, first.from), slices.Index(new, first.to)
	swapped := len(old) == len(new) && i >= 0 && j >= 0 && i != j && new[i].member != nil && old[j].path == new[i].path
	switch {
	case swapped && len(appendNew(slices.Clone(units), new[i])) == 2:
		first.pos, first.marks = new[min(i, j)].Pos, []diag.Pos{old[j].Pos, new[i].Pos}
		first.message = fmt.Sprintf("in %s, %s and %s swapped places", first.to.owner.Name, old[min(i, j)].short(), old[max(i, j)].short())
	case len(names) > 1:
		first.message = fmt.Sprintf("in %s, %s are in other places", first.to.owner.Name, series(names))
	case j >= 0 && j < i && j+1 < len(new):
		first.message = first.to.label() + " now comes before " + new[j+1].short()
	case j > i && j > 0:
		first.message = first.to.label() + " now comes after " + new[j-1].short()
	}
}

// siblings returns the units beside u that are sent along with it and that both programs have, in order.
func (a *alignment) siblings(p *program, u *unit, paths set) (units []*unit) {
	for _, s := range p.steps {
		if s.is(valueStep) && a.meet(a.matched[s], paths) || s == u.steps[0] {
			if holder := find(p.holders(s), func(h *unit) bool { return h.outer == u.outer }); holder != nil {
				units = append(units, holder)
			}
		}
	}
	return slices.Compact(units)
}
