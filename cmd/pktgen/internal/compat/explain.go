package compat

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
)

// explainStrays reports what only one program has on some paths: it is new, gone, or under another condition.
func (a *alignment) explainStrays() {
	for _, side := range []struct {
		own, other *flat.Program
		rule       *Rule
	}{{a.before, a.after, fieldRemoved}, {a.after, a.before, fieldAdded}} {
		var run *change // of adjacent fields
		var last *flat.Unit
		isStray := func(s *flat.Step) bool { return a.strays[s] != nil && a.matched[s] == logic.Never }
		for _, s := range a.straysOf(side.own) {
			x, y, paths := s, (*flat.Step)(nil), a.strays[s].paths
			if side.rule == fieldAdded {
				x, y = y, x
			}
			mateStrays := slices.ContainsFunc(side.other.ByKey[s.Key], func(mate *flat.Step) bool {
				return a.strays[mate] != nil && a.strays[mate].paths != logic.Never
			})
			switch u := side.own.Widest(s, isStray); {
			case s.Is(flat.Optional):
				a.explainMarker(x, y, paths)
			case s.Has(flat.Flags) && a.matched[s] == logic.Never && a.explainNullable(x, y, paths):
			case s.Is(flat.Count) && s.Serves():
				a.note(countChanged, x, y, paths, "%s is %s", s.Label(), pick(x == nil, "new", "gone")).secondary = true
			case s.Is(flat.Filler) && a.Meet(a.matched[s], paths):
				a.note(fieldResized, x, y, paths, "%s is %s", s.Label(), pick(x == nil, "longer than before", "longer than what is there now"))
			case s.Block != nil && u == s.Unit:
				a.explainBlock(x, y, paths)
			case a.matched[s] != logic.Never || mateStrays:
				a.explainCondition(x, y, paths)
			case !u.SameField(last):
				if run == nil || !side.own.Adjacent(last, u) {
					run = a.note(side.rule, x, y, paths, "")
					run.describeRun(u, s, a.strays[s].facing)
				}
				run.extendRun(u)
				last = u
			}
		}
	}
}

// describeRun makes a change the start of a run of fields that were added or removed.
func (c *change) describeRun(u *flat.Unit, s, facing *flat.Step) {
	added := c.rule == fieldAdded
	if added {
		c.to = u
	} else {
		c.from = u
	}
	if !added && facing != nil {
		c.near = facing.Unit
	}
	where := ""
	if written := s.Guard.Written(); len(written) > 0 && written[len(written)-1].Owner == u.Owner {
		where = " when " + guardText(s.Guard, u.Owner)
	}
	c.phrase = func(names []string) string {
		if added {
			return fmt.Sprintf("%s now has %s%s", u.OwnerLabel(), prose.Series(names), where)
		}
		return fmt.Sprintf("%s no longer has %s%s", u.OwnerLabel(), prose.Series(names), where)
	}
}

func (c *change) extendRun(u *flat.Unit) {
	name := u.What
	if u = u.Declared(); u.Member != nil || u.Computed {
		name = fmt.Sprintf("%s (%s)", u.Name, flat.Spell(u.Type))
		if s := u.Steps[0]; s.Part != nil && s.Unit == u {
			name = fmt.Sprintf("%s (%s)", u.Name, s.Spell())
		}
		c.members = append(c.members, u.Member)
	} else if s := u.Steps[0]; s.Is(flat.Filler) && s.Constant == "" {
		name = bitSize(s.Size) + " of padding"
	}
	c.names, c.marks = append(c.names, name), append(c.marks, u.Pos)
}

// explainNullable reports whether a flag is that of a value which the other schema has too, and always sends.
func (a *alignment) explainNullable(x, y *flat.Step, paths logic.Set) bool {
	u := cmp.Or(x, y).Unit
	from, to := a.oldFlat.Unit(u.Path), a.newFlat.Unit(u.Path)
	if from == nil || to == nil || (from.Type == model.NotNull(from.Type)) == (to.Type == model.NotNull(to.Type)) {
		return false
	}
	a.noteUnits(typeChanged, from, to, paths, "%s is now %s, not %s", to.Label(), flat.Spell(to.Type), flat.Spell(from.Type))
	return true
}

func (a *alignment) explainMarker(x, y *flat.Step, paths logic.Set) {
	s := cmp.Or(x, y)
	stays := slices.ContainsFunc(s.Unit.Steps[1:], func(s *flat.Step) bool { return a.Meet(a.matched[s], paths) })
	switch {
	case !stays: // the field itself is reported
	case y != nil:
		a.note(optionalAdded, x, y, paths, "%s is now optional", s.Label())
	default:
		a.note(optionalRemoved, x, y, paths, "%s is no longer optional", s.Label()).near = a.facingUnit(x)
	}
}

func (a *alignment) facingUnit(s *flat.Step) *flat.Unit {
	if facing := a.strays[s].facing; facing != nil {
		return facing.Unit
	}
	return nil
}

func (a *alignment) explainBlock(x, y *flat.Step, paths logic.Set) {
	s := cmp.Or(x, y)
	whole := !slices.ContainsFunc(s.Unit.Steps, func(edge *flat.Step) bool { return !edge.Serves() && a.matched[edge] != logic.Never })
	switch {
	case whole:
		a.note(blockChanged, x, y, paths, "%s is %s", s.Label(), pick(x == nil, "new", "gone")).near = a.facingUnit(s)
	case !slices.ContainsFunc(s.Unit.Steps, func(edge *flat.Step) bool { return a.Meet(a.matched[edge], paths) }):
		a.explainCondition(x, y, paths)
	case y != nil:
		a.note(blockChanged, x, y, paths, "%s starts or ends in another place", s.Label())
	default:
		a.note(blockChanged, x, y, paths, "%s starts or ends in another place", s.Label()).secondary = true
	}
}
