package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

func (u *unit) label() string {
	switch {
	case u.member != nil:
		return u.owner.Name + "." + u.Name
	case u.Name != "" && u.Name != "_":
		return fmt.Sprintf("%s.%s (%s)", u.owner.Name, u.Name, u.what)
	}
	return u.what + " in " + u.owner.Name
}

// short names a unit among others of its record.
func (u *unit) short() string {
	if u.member != nil {
		return u.Name
	}
	return u.what
}

func (s *step) label() string {
	if s.is(countStep) && s.unit.what == "the count" {
		return s.unit.owner.Name + "." + s.unit.Name
	}
	if s.is(countStep) {
		return "the count of " + s.unit.label()
	}
	return s.unit.label()
}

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
	for _, m := range moves {
		if m.from.serves() {
			change := a.note(fieldMoved, m.from, m.to, m.paths, "%s is in another place", m.to.label())
			change.secondary = m.from.is(optionalStep) || slices.ContainsFunc(m.from.users, test)
			continue
		}
		from, to := a.before.widest(m.from, test), a.after.widest(m.to, test)
		change := a.note(fieldMoved, m.from, m.to, m.paths, "")
		change.from, change.to = from, to
		other := a.exchanged(from, to)
		if other == nil {
			change.message = to.label() + " " + a.whereNow(from, to, m.paths)
			continue
		}
		first, second := other, to
		if first.steps[0].index > second.steps[0].index {
			first, second = second, first
		}
		change.pos, change.cause = first.Pos, &cause{new: first.Pos}
		change.marks = append(change.marks, other.Pos, a.oldFlat.units[other.path].Pos)
		change.message = fmt.Sprintf("in %s, %s and %s swapped places", to.owner.Name, second.short(), first.short())
	}
}

// siblings returns the units beside u that are sent along with it and that both programs have, in order.
func (a *alignment) siblings(p *program, u *unit, paths set) (units []*unit) {
	for _, s := range p.steps {
		if s.is(valueStep) && a.meet(a.matched[s], paths) || s == u.steps[0] {
			if holder := find(p.holders(s), func(h *unit) bool { return h.outer == u.outer }); holder != nil {
				units = appendNew(units, holder)
			}
		}
	}
	return units
}

// exchanged returns the new unit with which one changed places, if that is all that happened to the two.
func (a *alignment) exchanged(from, to *unit) *unit {
	paths := a.matched[from.steps[len(from.steps)-1]]
	old, new := a.siblings(a.before, from, paths), a.siblings(a.after, to, paths)
	i, j := slices.Index(old, from), slices.Index(new, to)
	if len(old) != len(new) || i < 0 || j < 0 || i == j || new[i].member == nil || old[j].path != new[i].path {
		return nil
	}
	return new[i]
}

func (a *alignment) whereNow(from, to *unit, paths set) string {
	old, new := a.siblings(a.before, from, paths), a.siblings(a.after, to, paths)
	i, j := slices.Index(old, from), slices.Index(new, to)
	switch {
	case j >= 0 && j < i && j+1 < len(new):
		return "now comes before " + new[j+1].short()
	case j > i && j > 0:
		return "now comes after " + new[j-1].short()
	}
	return "is in another place"
}

// explainStrays reports what only one program has on some paths: it is new, gone, or under another condition.
func (a *alignment) explainStrays() {
	for _, side := range []struct {
		own, other *program
		rule       *Rule
	}{{a.before, a.after, fieldRemoved}, {a.after, a.before, fieldAdded}} {
		var run *change // of adjacent fields
		var last *unit
		isStray := func(s *step) bool { return a.strays[s] != nil && a.matched[s] == never }
		for _, s := range a.straysOf(side.own) {
			x, y, paths := s, (*step)(nil), a.strays[s].paths
			if side.rule == fieldAdded {
				x, y = y, x
			}
			mateStrays := slices.ContainsFunc(side.other.byKey[s.key], func(mate *step) bool {
				return a.strays[mate] != nil && a.strays[mate].paths != never
			})
			switch u := side.own.widest(s, isStray); {
			case s.is(optionalStep):
				a.explainMarker(x, y, paths)
			case s.is(countStep):
				a.note(countChanged, x, y, paths, "%s is %s", s.label(), pick(x == nil, "new", "gone")).secondary = true
			case s.is(fillerStep) && a.meet(a.matched[s], paths):
				a.note(fieldResized, x, y, paths, "%s is %s", s.label(), pick(x == nil, "longer than before", "longer than what is there now"))
			case s.block != nil && u == s.unit:
				a.explainBlock(x, y, paths)
			case a.matched[s] != never || mateStrays:
				a.explainCondition(x, y, paths)
			case u != last:
				if run == nil || !side.own.adjacent(last, u) {
					run = a.note(side.rule, x, y, paths, "")
					run.describeRun(u, s, a.strays[s].facing)
				}
				run.extendRun(u)
				last = u
			}
		}
	}
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// adjacent reports whether two units follow each other in one branch of one record.
func (p *program) adjacent(first, second *unit) bool {
	end, start := first.steps[len(first.steps)-1], second.steps[0]
	return first.outer == second.outer && end.index+1 == start.index && (end.header == nil) == (start.header == nil)
}

// describeRun makes a change the start of a run of fields that were added or removed.
func (c *change) describeRun(u *unit, s, facing *step) {
	added := c.rule == fieldAdded
	if added {
		c.to = u
	} else if c.from = u; facing != nil && facing.unit != nil {
		c.near = facing.unit
	}
	where := ""
	if g := s.guard; g != nil && g.owner == u.owner {
		where = " when " + guardText(g, u.owner)
	}
	c.phrase = func(names []string) string {
		if added {
			return fmt.Sprintf("%s now has %s%s", u.owner.Name, series(names), where)
		}
		return fmt.Sprintf("%s no longer has %s%s", u.owner.Name, series(names), where)
	}
}

func (c *change) extendRun(u *unit) {
	name := u.what
	if u.member != nil {
		name = fmt.Sprintf("%s (%s)", u.Name, u.typ)
		if s := u.steps[0]; s.part != nil && s.unit == u {
			name = fmt.Sprintf("%s (%s)", u.Name, s.spell())
		}
		c.members = append(c.members, u.member)
	} else if s := u.steps[0]; s.is(fillerStep) && s.constant == "" {
		name = bitSize(s.size) + " of padding"
	}
	c.names, c.marks = append(c.names, name), append(c.marks, u.Pos)
}

func (a *alignment) explainMarker(x, y *step, paths set) {
	s := cmp.Or(x, y)
	stays := slices.ContainsFunc(s.unit.steps[1:], func(s *step) bool { return a.meet(a.matched[s], paths) })
	switch {
	case !stays: // the field itself is reported
	case y != nil:
		a.note(optionalAdded, x, y, paths, "%s is now optional", s.label())
	default:
		a.note(optionalRemoved, x, y, paths, "%s is no longer optional", s.label()).near = a.facingUnit(x)
	}
}

func (a *alignment) facingUnit(s *step) *unit {
	if facing := a.strays[s].facing; facing != nil {
		return facing.unit
	}
	return nil
}

func (a *alignment) explainBlock(x, y *step, paths set) {
	s := cmp.Or(x, y)
	whole := !slices.ContainsFunc(s.unit.steps, func(edge *step) bool { return !edge.serves() && a.matched[edge] != never })
	switch {
	case whole:
		a.note(blockChanged, x, y, paths, "%s is %s", s.label(), pick(x == nil, "new", "gone")).near = a.facingUnit(s)
	case !slices.ContainsFunc(s.unit.steps, func(edge *step) bool { return a.meet(a.matched[edge], paths) }):
		a.explainCondition(x, y, paths)
	case y != nil:
		a.note(blockChanged, x, y, paths, "%s starts or ends in another place", s.label())
	default:
		a.note(blockChanged, x, y, paths, "%s starts or ends in another place", s.label()).secondary = true
	}
}

// guardText spells the branches of one record around a step, or of all records if owner is nil.
func guardText(g *guard, owner *model.Record) string {
	var texts []string
	for _, g := range g.chain() {
		if owner == nil || g.owner == owner {
			texts = append(texts, g.text())
		}
	}
	return layout.JoinConditions(texts)
}

// sentWhen spells when any of the steps is sent.
func sentWhen(steps []*step) string {
	var texts []string
	for _, s := range steps {
		if s.guard == nil {
			return "always"
		}
		texts = appendNew(texts, guardText(s.guard, nil))
	}
	return "when " + strings.Join(texts, " or ")
}

// counterparts returns the steps of the other program that stand for s on any path.
func (a *alignment) counterparts(s *step, other *program) []*step {
	steps := slices.Clone(other.byKey[s.key])
	for _, pair := range a.order {
		if i := slices.Index(pair[:], s); i >= 0 {
			steps = appendNew(steps, pair[1-i])
		}
	}
	return steps
}

// unshared returns the outermost branch around some steps that is not around the others.
func unshared(steps, others []*step) *guard {
	shared := map[string]bool{}
	for _, s := range others {
		for _, g := range s.guard.chain() {
			shared[g.text()] = true
		}
	}
	for _, s := range steps {
		if g := find(s.guard.chain(), func(g *guard) bool { return !shared[g.text()] }); g != nil {
			return g
		}
	}
	return nil
}

// explainCondition blames the block whose condition differs. All of its fields make one finding.
func (a *alignment) explainCondition(x, y *step, paths set) {
	s := cmp.Or(x, y)
	old, new := a.before.byKey[s.key], a.after.byKey[s.key]
	switch {
	case s.key != "":
	case x != nil:
		old, new = []*step{x}, a.counterparts(x, a.after)
	default:
		old, new = a.counterparts(y, a.before), []*step{y}
	}
	change := a.note(conditionChanged, x, y, paths, "")
	change.secondary = !s.is(valueStep)
	if len(old) > 0 && len(new) > 0 {
		change.from, change.to = old[0].unit, new[0].unit
	}
	owner := s.unit.owner
	if g := unshared(new, old); g != nil {
		owner, change.pos, change.cause = g.owner, g.choice.Pos, &cause{new: g.choice.Pos}
	} else if g := unshared(old, new); g != nil {
		owner, change.cause = g.owner, &cause{old: g.choice.Pos}
	} else {
		change.secondary = true // the same words mean something else
	}
	u := cmp.Or(find(pick(x != nil, a.before, a.after).holders(s), func(u *unit) bool { return u.owner.Name == owner.Name }), s.unit)
	was, now := sentWhen(old), sentWhen(new)
	change.names, change.group = []string{u.short()}, was+now
	change.phrase = func(names []string) string {
		if len(old) == 0 || len(new) == 0 || was == now {
			return fmt.Sprintf("%s now sends %s for other values", owner.Name, series(names))
		}
		return fmt.Sprintf("%s now sends %s %s (before: %s)", owner.Name, series(names), now, was)
	}
}

func (a *alignment) explainRefusals() {
	for _, y := range a.after.steps {
		paths := a.refused[y]
		if paths == never {
			continue
		}
		g := y.guard
		change := a.noteUnits(caseRemoved, nil, nil, paths, "%s now refuses %s", g.owner.Name, a.spellCase(g, paths))
		change.pos, change.cause, change.inside = g.choice.Pos, &cause{new: g.choice.Pos}, a.before.prefix
		for i, reached := range a.reach(a.before, paths)[:len(a.before.steps)] {
			if x := a.before.steps[i]; reached != never && x.kind < testStep && a.matched[x] == never {
				for _, u := range a.before.holders(x) {
					change.members = append(change.members, u.member)
				}
			}
		}
		// A block that reads a new field refuses values that the old schema never had.
		model.Operands(layout.Refusal(g.choice), func(x model.Operand) {
			if ref, ok := x.(*model.MemberRef); ok && len(g.scope.lookup(ref.Member).bindings) == 0 {
				change.secondary = true
			}
		})
	}
}

// spellCase names what is refused: the old cases that lead there, or else the refusal's own condition.
func (a *alignment) spellCase(refusal *guard, paths set) string {
	var cases []string
	for _, s := range a.before.steps {
		if g := s.guard; s.is(testStep) && g.choice.Selector != nil && g.choice.Name == refusal.choice.Name {
			for _, value := range g.arm.Values {
				test := &model.Compare{Op: model.Equal, X: g.choice.Selector, Y: value}
				if lost, _ := a.split(test, g.scope, paths); lost != never {
					cases = appendNew(cases, test.String())
				}
			}
		}
	}
	if len(cases) == 0 {
		return refusal.text()
	}
	return series(cases)
}

// explainNewCases reports the branches of the new program that take paths which the old one refused.
func (a *alignment) explainNewCases(refused set) {
	if refused == never {
		return
	}
	reach := a.reach(a.after, refused)
	gained := reach[len(a.after.steps)]
	if gained == never {
		return
	}
	for _, x := range a.before.steps {
		if !x.is(refuseStep) || a.under(x.guard, gained) == never {
			continue
		}
		paths := a.under(x.guard, gained)
		change := a.noteUnits(caseAdded, nil, nil, paths, "")
		change.cause, change.oldPos = &cause{old: x.guard.choice.Pos}, x.guard.choice.Pos
		change.near = &unit{owner: x.guard.owner}
		for _, y := range a.after.steps {
			if y.is(testStep) && y.guard.choice.Name == x.guard.choice.Name && a.meet(reach[y.index+1], paths) {
				change.names, change.pos = appendNew(change.names, y.guard.text()), y.guard.choice.Pos
			}
		}
		change.phrase = func(names []string) string {
			if len(names) == 0 {
				return fmt.Sprintf("%s no longer refuses %s", x.guard.owner.Name, x.guard.text())
			}
			return fmt.Sprintf("%s has a layout for %s, where it had none", x.guard.owner.Name, series(names))
		}
	}
}
