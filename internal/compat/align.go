package compat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// alignment runs two programs side by side. A set of paths is the values and contexts that lead to a place.
// Paths that reach the same pair of steps go on together, so independent conditions do not multiply.
type alignment struct {
	*route
	before, after *program

	queue   []position // the nearest to the start is last
	waiting map[position]set

	matched map[*step]set    // where a step of either program read the same bits as one of the other
	pairs   map[[2]*step]set // the same, by pair
	order   [][2]*step       // the keys of pairs, as they were met
	strays  map[*step]*stray
	refused map[*step]set // the new program's refusals of what the old one writes
}

// position is a step of each program, and the bits already read of a filler.
type position struct{ i, j, usedOld, usedNew int }

// stray is a step that the other program has nothing for.
type stray struct {
	paths  set
	facing *step // where the other program stood; nil at its end
}

func (r *route) align(before, after *program, paths set) {
	assignKeys(r, before, after)
	a := &alignment{
		route: r, before: before, after: after,
		waiting: map[position]set{}, matched: map[*step]set{}, pairs: map[[2]*step]set{},
		strays: map[*step]*stray{}, refused: map[*step]set{},
	}
	accepted := r.reach(before, paths)[len(before.steps)]
	a.push(position{}, accepted)
	for len(a.queue) > 0 && !r.exhausted() {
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
	a.explainNewCases(r.without(paths, accepted))
}

// reach returns the paths that get to each step of one program, and to its end.
func (l *logic) reach(p *program, paths set) []set {
	at := make([]set, len(p.steps)+1)
	at[0] = paths
	for i, s := range p.steps {
		next := at[i]
		switch {
		case next == never || s.kind == refuseStep:
			continue
		case s.kind == jumpStep:
			next, at[s.target] = never, l.or(at[s.target], next)
		case s.kind == testStep:
			var rest set
			next, rest = l.split(s.guard.arm.When, s.guard.scope, next)
			at[s.target] = l.or(at[s.target], rest)
		}
		at[i+1] = l.or(at[i+1], next)
	}
	return at
}

// under returns the paths that take a branch and those around it.
func (l *logic) under(g *guard, paths set) set {
	for _, g := range g.chain() {
		for _, arm := range g.choice.Arms {
			if arm == g.arm {
				paths, _ = l.split(arm.When, g.scope, paths)
				break
			}
			if g.choice.Selector == nil || g.arm == nil || g.arm.When == nil { // else the cases exclude each other
				_, paths = l.split(arm.When, g.scope, paths)
			}
		}
	}
	return paths
}

func (a *alignment) push(at position, paths set) {
	if paths == never {
		return
	}
	if _, queued := a.waiting[at]; !queued {
		i, _ := slices.BinarySearchFunc(a.queue, at, func(x, y position) int {
			return cmp.Or(y.i+y.j-x.i-x.j, y.usedOld+y.usedNew-x.usedOld-x.usedNew)
		})
		a.queue = slices.Insert(a.queue, i, at)
	}
	a.waiting[at] = a.or(a.waiting[at], paths)
}

func (p position) oldAt(i int) position { return position{i, p.j, 0, p.usedNew} }
func (p position) newAt(j int) position { return position{p.i, j, p.usedOld, 0} }

func (s *step) is(kind stepKind) bool { return s != nil && s.kind == kind }

func (a *alignment) advance(at position, paths set) {
	x, y := a.before.at(at.i), a.after.at(at.j)
	switch {
	case x != nil && x.kind >= testStep:
		a.follow(x, paths, at.oldAt)
	case y.is(refuseStep):
		a.refused[y] = a.or(a.refused[y], paths)
	case y != nil && y.kind >= testStep:
		a.follow(y, paths, at.newAt)
	case y.is(optionalStep) && (x == nil || x.is(closeStep)):
		a.appended(y, paths)
		a.push(at.newAt(y.target), paths)
	case x != nil || y != nil:
		switch a.decide(at, x, y, paths) {
		case skipOld:
			a.stray(x, y, paths)
			a.push(at.oldAt(at.i+1), paths)
		case skipNew:
			a.stray(y, x, paths)
			a.push(at.newAt(at.j+1), paths)
		case takeBits:
			a.takeBits(at, x, y, paths)
		case takeBoth:
			a.match(x, y, paths)
			a.push(position{i: at.i + 1, j: at.j + 1}, paths)
		}
	}
}

func (a *alignment) follow(s *step, paths set, to func(int) position) {
	switch s.kind {
	case jumpStep:
		a.push(to(s.target), paths)
	case testStep:
		yes, no := a.split(s.guard.arm.When, s.guard.scope, paths)
		a.push(to(s.index+1), yes)
		a.push(to(s.target), no)
	}
}

func (a *alignment) stray(s, facing *step, paths set) {
	if a.strays[s] == nil {
		a.strays[s] = &stray{facing: facing}
	}
	a.strays[s].paths = a.or(a.strays[s].paths, paths)
}

func (a *alignment) match(x, y *step, paths set) {
	pair := [2]*step{x, y}
	if a.pairs[pair] == never {
		a.order = append(a.order, pair)
	}
	a.pairs[pair] = a.or(a.pairs[pair], paths)
	a.touch(x, y, paths)
	a.bind(y.variable, x.variable, paths)
	for i, v := range y.sentinels {
		if j := sentinelIndex(x, model.ExtentOf(y.typ).Sentinels[i].Value); j >= 0 {
			a.bind(v, x.sentinels[j], paths)
		}
	}
}

func (a *alignment) touch(x, y *step, paths set) {
	a.matched[x], a.matched[y] = a.or(a.matched[x], paths), a.or(a.matched[y], paths)
}

type move uint8

const (
	skipOld move = iota
	skipNew
	takeBoth // compareSteps judges the pair later
	takeBits // as many as the shorter has
)

// decide picks the likeliest reading of two steps. A wrong guess makes a finding clumsy but never loses
// one: every step that is skipped and every pair that differs is reported.
func (a *alignment) decide(at position, x, y *step, paths set) move {
	switch {
	case y == nil || x.is(optionalStep) && !y.is(optionalStep):
		return skipOld
	case x == nil || y.is(optionalStep) && !x.is(optionalStep):
		return skipNew
	case a.closesStray(x):
		return skipOld
	case a.closesStray(y):
		return skipNew
	case x.key != "" && x.key == y.key || x.opcode && y.opcode:
		return takeBoth
	}
	xMate, yMate := a.mate(x, a.after, paths), a.mate(y, a.before, paths)
	switch {
	case xMate != nil && xMate.index < at.j:
		return skipOld
	case yMate != nil && yMate.index < at.i:
		return skipNew
	case xMate != nil && yMate != nil: // the one that went further has moved; of two that swapped, both have
		further := cmp.Compare(xMate.index-at.j, yMate.index-at.i)
		return pick(further > 0 || further == 0 && at.j > 0 && a.strays[a.after.at(at.j-1)] != nil, skipOld, skipNew)
	case xMate != nil:
		return pick(leapt(y, a.before.at(at.i+1), a.after.at(xMate.index+1)), skipOld, skipNew)
	case yMate != nil:
		return pick(leapt(x, a.after.at(at.j+1), a.before.at(yMate.index+1)), skipNew, skipOld)
	case x.is(valueStep) && y.is(valueStep) && x.key != "" && y.key != "":
		return skipOld
	}
	return a.guess(at, x, y)
}

// closesStray reports whether a step ends a block whose start the other program does not have.
func (a *alignment) closesStray(s *step) bool {
	return s.is(closeStep) && s.block != nil && a.matched[s.unit.steps[len(s.unit.steps)-2]] == never
}

// leapt reports whether a field went over a filler, given what follows the field here and in the filler's program.
func leapt(filler, here, there *step) bool {
	return filler.is(fillerStep) && here != nil && alike(filler, here) && (there == nil || !alike(filler, there))
}

// mate returns the step of the other program that stands for s along the paths.
func (a *alignment) mate(s *step, other *program, paths set) *step {
	return find(other.byKey[s.key], func(mate *step) bool { return a.under(mate.guard, paths) != never })
}

// guess decides between steps that no name ties to the other program.
func (a *alignment) guess(at position, x, y *step) move {
	whole := at.usedOld == 0 && at.usedNew == 0
	if whole && alike(x, y) {
		return takeBoth
	}
	sameLength := func(withValues bool) bool {
		return a.before.stretch(at.i, withValues)-at.usedOld == a.after.stretch(at.j, withValues)-at.usedNew
	}
	nextOld, nextNew := a.before.at(at.i+1), a.after.at(at.j+1)
	switch {
	case x.is(fillerStep) && y.is(fillerStep) && (!whole || sameLength(false) || sameLength(true)):
		return takeBits
	case y.fitsPadding() && a.before.padding(at.i)-at.usedOld >= y.size && sameLength(true):
		return takeBits
	case at.usedOld > 0:
		return skipOld
	case at.usedNew > 0:
		return skipNew
	case x.is(valueStep) && y.is(fillerStep) && x.size == y.size && sameLength(true):
		return takeBoth
	case nextNew != nil && nextNew.key == "" && alike(x, nextNew):
		return skipNew
	case nextOld != nil && nextOld.key == "" && alike(nextOld, y):
		return skipOld
	case sameKind(x, y), x.is(fillerStep) && y.is(valueStep) && y.key == "" && y.size > 0 && len(a.after.holders(y)) == len(a.before.holders(x)):
		return takeBoth
	case y.is(closeStep), !x.is(closeStep) && !y.is(openStep) && !y.is(countStep):
		return skipOld
	}
	return skipNew
}

// stretch returns the bits in a run of fillers, and perhaps of fixed values that only this program has.
func (p *program) stretch(from int, withValues bool) (size int) {
	for _, s := range p.steps[from:] {
		if !s.is(fillerStep) && (!withValues || !s.is(valueStep) || s.key != "" || s.size == 0) {
			break
		}
		size += s.size
	}
	return size
}

// padding returns the bits in a run of padding and constant zeros.
func (p *program) padding(from int) (size int) {
	for _, s := range p.steps[from:] {
		if !s.is(fillerStep) || strings.Contains(s.constant, "1") {
			break
		}
		size += s.size
	}
	return size
}

// fitsPadding reports whether a step is a new value of adjacent bits that reads zeros as its own zero.
func (s *step) fitsPadding() bool {
	if !s.is(valueStep) || s.key != "" || s.size == 0 || s.bits != nil && slices.Max(s.bits) != s.size-1 {
		return false
	}
	t := s.typ
	for list, ok := t.(*model.List); ok; list, ok = t.(*model.List) {
		t = list.Item
	}
	number, isInt := t.(*model.Int)
	return model.RecordOf(t) == nil && (!isInt || number.Offset == 0 && number.Allowed.Has(model.Num{}))
}

// takeBits reads a new value from padding, or the bits that two fillers have in common.
func (a *alignment) takeBits(at position, x, y *step, paths set) {
	size := y.size
	if y.is(fillerStep) {
		size = min(x.size-at.usedOld, y.size-at.usedNew)
		a.compareFillers(x, y, x.slice(at.usedOld, size), y.slice(at.usedNew, size), paths)
	} else {
		a.bind(y.variable, y.variable, paths)
		a.usesPadding(x, y, paths)
	}
	if at.usedNew += size; at.usedNew == y.size {
		at = at.newAt(at.j + 1)
	}
	for size > 0 {
		x = a.before.at(at.i)
		a.touch(x, y, paths)
		taken := min(size, x.size-at.usedOld)
		if size, at.usedOld = size-taken, at.usedOld+taken; at.usedOld == x.size {
			at = at.oldAt(at.i + 1)
		}
	}
	a.push(at, paths)
}

func (s *step) slice(from, size int) string {
	if s.constant == "" {
		return ""
	}
	return s.constant[from : from+size]
}

func sameKind(x, y *step) bool {
	_, xZlib := x.block.(*model.Zlib)
	_, yZlib := y.block.(*model.Zlib)
	return x.kind == y.kind && xZlib == yZlib && (x.block == nil) == (y.block == nil)
}

// alike reports whether one step could be the other under a new name.
func alike(x, y *step) bool {
	if !sameKind(x, y) || x.size != y.size || x.constant != y.constant {
		return false
	}
	return x.is(fillerStep) || x.typ == nil || shapeRule(x, y) == nil
}
