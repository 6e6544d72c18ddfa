package compat

import (
	"cmp"
	"fmt"
	"slices"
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
