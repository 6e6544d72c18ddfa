package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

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
	a.noteCondition(x, y, old, new, paths)
}

// explainOtherBranch finds that a field has another form only because another branch is taken, and reports the condition.
func (a *alignment) explainOtherBranch(x, y *step) bool {
	if !x.is(valueStep) || !y.is(valueStep) || alike(x, y) || sentWhen([]*step{x}) == sentWhen([]*step{y}) {
		return false
	}
	now := find(a.after.byKey[x.key], func(s *step) bool { return alike(x, s) })
	before := find(a.before.byKey[y.key], func(s *step) bool { return alike(s, y) })
	if now == nil || before == nil {
		return false
	}
	old, new := []*step{before}, []*step{y}
	if x.index < before.index { // speak of the first branch, as the condition does
		old, new = []*step{x}, []*step{now}
	}
	a.noteCondition(x, y, old, new, a.pairs[[2]*step{x, y}]).names[0] += " (" + new[0].spell() + ")"
	return true
}

// noteCondition reports that a step which was sent as the old ones are is now sent as the new ones are.
func (a *alignment) noteCondition(x, y *step, old, new []*step, paths set) *change {
	s := cmp.Or(x, y)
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
	return change
}

// demoteEffectsOfConditions finds the branches whose order or fillers differ only where a changed condition leads into them.
func (r *route) demoteEffectsOfConditions() {
	diverted := never
	for _, c := range r.changes {
		if c.rule == conditionChanged && !c.secondary {
			diverted = r.or(diverted, c.paths)
		}
	}
	for _, c := range r.changes {
		s := cmp.Or(c.x, c.y)
		if s != nil && s.guard != nil && c.rule.Class == Wire && (c.rule == fieldMoved || s.is(fillerStep) && len(c.members) == 0) {
			c.secondary = c.secondary || r.within(c.paths, diverted)
		}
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
		model.Operands(g.choice.Otherwise(), func(x model.Operand) {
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
		change.secondary = len(change.names) == 0 // the block may be gone with what it read
		change.phrase = func(names []string) string {
			if len(names) == 0 {
				return fmt.Sprintf("%s no longer refuses %s", x.guard.owner.Name, x.guard.text())
			}
			return fmt.Sprintf("%s has a layout for %s, where it had none", x.guard.owner.Name, series(names))
		}
	}
}
