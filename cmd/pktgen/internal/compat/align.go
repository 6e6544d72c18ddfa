package compat

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// alignment runs two programs side by side. A set of paths is the values and contexts that lead to a place.
// Paths that reach the same pair of steps go on together, so independent conditions do not multiply.
type alignment struct {
	*route
	before, after *flat.Program

	queue   []position // the nearest to the start is last
	waiting map[position]logic.Set

	matched map[*flat.Step]logic.Set    // where a step of either program read the same bits as one of the other
	pairs   map[[2]*flat.Step]logic.Set // the same, by pair
	order   [][2]*flat.Step             // the keys of pairs, as they were met
	strays  map[*flat.Step]*stray
	refused map[*flat.Step]logic.Set    // the new program's refusals of what the old one writes
	phases  map[logic.Set][]flat.Phases // see phasesAt
}

// position is a step of each program, and the bits already read of a filler or of spare bits.
type position struct{ i, j, usedOld, usedNew int }

// stray is a step that the other program has nothing for.
type stray struct {
	paths  logic.Set
	facing *flat.Step // where the other program stood; nil at its end
}

func (r *route) align(before, after *flat.Program, paths logic.Set) {
	assignKeys(r, before, after)
	a := &alignment{
		route: r, before: before, after: after,
		waiting: map[position]logic.Set{}, matched: map[*flat.Step]logic.Set{}, pairs: map[[2]*flat.Step]logic.Set{},
		strays: map[*flat.Step]*stray{}, refused: map[*flat.Step]logic.Set{}, phases: map[logic.Set][]flat.Phases{},
	}
	r.Arrange(slices.Concat(before.Tests(), after.Tests()))
	accepted := flat.Reach(r.Solver, before, paths)[len(before.Steps)]
	a.push(position{}, accepted)
	for len(a.queue) > 0 {
		at := a.queue[len(a.queue)-1]
		a.queue = a.queue[:len(a.queue)-1]
		paths := a.waiting[at]
		delete(a.waiting, at)
		a.advance(at, paths)
	}
	moves := a.findMoves()
	for _, pair := range a.order {
		if !a.explainOtherBranch(pair[0], pair[1]) {
			a.compareSteps(pair[0], pair[1], a.pairs[pair])
		}
	}
	a.explainMoves(moves)
	a.explainStrays()
	a.explainRefusals()
	a.retellChanges()
	a.explainNewCases(r.Without(paths, accepted))
}

func (a *alignment) push(at position, paths logic.Set) {
	if paths == logic.Never {
		return
	}
	if _, queued := a.waiting[at]; !queued {
		i, _ := slices.BinarySearchFunc(a.queue, at, func(x, y position) int {
			return cmp.Or(y.i+y.j-x.i-x.j, y.usedOld+y.usedNew-x.usedOld-x.usedNew)
		})
		a.queue = slices.Insert(a.queue, i, at)
	}
	a.waiting[at] = a.Or(a.waiting[at], paths)
}

func (p position) oldAt(i int) position { return position{i, p.j, 0, p.usedNew} }
func (p position) newAt(j int) position { return position{p.i, j, p.usedOld, 0} }

func (a *alignment) advance(at position, paths logic.Set) {
	x, y := a.before.At(at.i), a.after.At(at.j)
	switch {
	case y.Is(flat.Jump), x.Is(flat.Test) && y.Is(flat.Test) && lags(y, x, a.before, a.after):
		a.follow(y, paths, at.newAt)
	case a.isEmpty(x, a.after, paths):
		a.push(at.oldAt(at.i+1), paths)
	case a.isEmpty(y, a.before, paths):
		a.push(at.newAt(at.j+1), paths)
	case x.Is(flat.Test) && a.isExtra(y, x, a.after, paths):
		a.stray(y, a.before.At(at.i+1), paths)
		a.push(at.newAt(at.j+1), paths)
	case y.Is(flat.Test) && a.isExtra(x, y, a.before, paths):
		a.stray(x, a.after.At(at.j+1), paths)
		a.push(at.oldAt(at.i+1), paths)
	case x != nil && x.Kind >= flat.Test:
		a.follow(x, paths, at.oldAt)
	case y.Is(flat.Refuse):
		a.refused[y] = a.Or(a.refused[y], paths)
	case y != nil && y.Kind >= flat.Test:
		a.follow(y, paths, at.newAt)
	case x.Is(flat.Align), y.Is(flat.Align):
		a.passSpareBits(at, x, y, paths)
	case y.Is(flat.Optional) && (x == nil || x.Is(flat.Close)):
		a.appended(x, y, paths)
		a.push(at.newAt(y.Target), paths)
	case x != nil || y != nil:
		switch a.decide(at, x, y, paths) {
		case skipOld:
			a.stray(x, y, paths)
			a.push(at.oldAt(at.i+1), paths)
		case skipNew:
			a.stray(y, x, paths)
			a.push(at.newAt(at.j+1), paths)
		case takeBits:
			a.takeBits(at, x, y, pick(y.Is(flat.Filler), min(x.Size-at.usedOld, y.Size-at.usedNew), y.Size), paths)
		case takeBoth:
			a.match(x, y, paths)
			a.push(position{i: at.i + 1, j: at.j + 1}, paths)
		}
	}
}

func (a *alignment) follow(s *flat.Step, paths logic.Set, to func(int) position) {
	if s.Is(flat.Jump) {
		a.push(to(s.Target), paths)
	} else if s.Is(flat.Test) {
		if a.after.At(s.Index) == s {
			a.checkFailures(s, paths)
		}
		yes, no := a.Split(s.Guard.Arm.When, s.Guard.Scope, paths)
		a.push(to(s.Index+1), yes)
		a.push(to(s.Target), no)
	}
}

func (a *alignment) stray(s, facing *flat.Step, paths logic.Set) {
	if a.strays[s] == nil {
		a.strays[s] = &stray{facing: facing}
	}
	a.strays[s].paths = a.Or(a.strays[s].paths, paths)
}

func (a *alignment) match(x, y *flat.Step, paths logic.Set) {
	pair := [2]*flat.Step{x, y}
	if a.pairs[pair] == logic.Never {
		a.order = append(a.order, pair)
	}
	a.pairs[pair] = a.Or(a.pairs[pair], paths)
	a.touch(x, y, paths)
	a.Bind(y.Variable, x.Variable, paths)
	for i, v := range y.Sentinels {
		if j := sentinelIndex(x, model.ExtentOf(y.Type).Sentinels[i].Value); j >= 0 {
			a.Bind(v, x.Sentinels[j], paths)
		}
	}
}

func (a *alignment) touch(x, y *flat.Step, paths logic.Set) {
	a.matched[x], a.matched[y] = a.Or(a.matched[x], paths), a.Or(a.matched[y], paths)
	a.compareLeniency(x, y, paths)
}

// takeBits reads a new value from padding, or the bits that two fillers have in common. Spare bits may stand for either.
func (a *alignment) takeBits(at position, x, y *flat.Step, size int, paths logic.Set) {
	if y.IsField() {
		a.Bind(y.Variable, y.Variable, paths)
		a.usesPadding(x, y, paths)
	} else {
		a.compareFillers(x, y, at.usedOld, at.usedNew, size, paths)
	}
	at.usedNew += size
	if at.usedNew == y.Size {
		at = at.newAt(at.j + 1)
	}
	for size > 0 {
		x = a.before.At(at.i)
		a.touch(x, y, paths)
		width, exact := a.width(x, paths)
		taken := pick(exact, min(size, width-at.usedOld), size)
		size, at.usedOld = size-taken, at.usedOld+taken
		if exact && at.usedOld == width {
			at = at.oldAt(at.i + 1)
		}
	}
	a.push(at, paths)
}
