package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// guardText spells the branches of one record around a step, or of all records if owner is nil.
func guardText(g *flat.Guard, owner *model.Record) string {
	var texts []string
	for _, g := range g.Written() {
		if owner == nil || g.Owner == owner {
			texts = append(texts, g.Text())
		}
	}
	return layout.JoinConditions(texts)
}

// sentWhen spells when any of the steps is sent.
func sentWhen(steps []*flat.Step) string {
	var texts []string
	for _, s := range steps {
		if len(s.Guard.Written()) == 0 {
			return pick(s.Guard != nil && s.Guard.IsNullable, "unless it is null", "always")
		}
		texts = appendNew(texts, guardText(s.Guard, nil))
	}
	return "when " + strings.Join(texts, " or ")
}

// counterparts returns the steps of the other program that stand for s on any path.
func (a *alignment) counterparts(s *flat.Step, other *flat.Program) []*flat.Step {
	steps := slices.Clone(other.ByKey[s.Key])
	for _, pair := range a.order {
		if i := slices.Index(pair[:], s); i >= 0 {
			steps = appendNew(steps, pair[1-i])
		}
	}
	return steps
}

// unshared returns the outermost branch around some steps that is not around the others. It goes by the
// wording: that the conditions differ is proved, and this only looks for the line that was edited.
func unshared(steps, others []*flat.Step) *flat.Guard {
	shared := map[string]bool{}
	for _, s := range others {
		for _, g := range s.Guard.Written() {
			shared[g.Text()] = true
		}
	}
	for _, s := range steps {
		if g := find(s.Guard.Written(), func(g *flat.Guard) bool { return !shared[g.Text()] }); g != nil {
			return g
		}
	}
	return nil
}

// explainCondition blames the block whose condition differs. All of its fields make one finding.
func (a *alignment) explainCondition(x, y *flat.Step, paths logic.Set) {
	s := cmp.Or(x, y)
	old, new := a.before.ByKey[s.Key], a.after.ByKey[s.Key]
	switch {
	case s.Key != "":
	case x != nil:
		old, new = []*flat.Step{x}, a.counterparts(x, a.after)
	default:
		old, new = a.counterparts(y, a.before), []*flat.Step{y}
	}
	a.noteCondition(x, y, old, new, paths)
}

// explainOtherBranch finds that a field has another form only because another branch is taken, and reports the condition.
func (a *alignment) explainOtherBranch(x, y *flat.Step) bool {
	if !x.Is(flat.Value) || !y.Is(flat.Value) || alike(x, y) || sentWhen([]*flat.Step{x}) == sentWhen([]*flat.Step{y}) {
		return false
	}
	now := find(a.after.ByKey[x.Key], func(s *flat.Step) bool { return alike(x, s) })
	before := find(a.before.ByKey[y.Key], func(s *flat.Step) bool { return alike(s, y) })
	if now == nil || before == nil {
		return false
	}
	old, new := []*flat.Step{before}, []*flat.Step{y}
	if x.Index < before.Index { // speak of the first branch, as the condition does
		old, new = []*flat.Step{x}, []*flat.Step{now}
	}
	a.noteCondition(x, y, old, new, a.pairs[[2]*flat.Step{x, y}]).names[0] += " (" + new[0].Spell() + ")"
	return true
}

// noteCondition reports that a step which was sent as the old ones are is now sent as the new ones are.
func (a *alignment) noteCondition(x, y *flat.Step, old, new []*flat.Step, paths logic.Set) *change {
	s := cmp.Or(x, y)
	change := a.note(conditionChanged, x, y, paths, "")
	change.secondary = !s.IsField()
	if len(old) > 0 && len(new) > 0 {
		change.from, change.to = old[0].Unit, new[0].Unit
	}
	owner := s.Unit.Owner
	if g := unshared(new, old); g != nil {
		owner, change.pos, change.cause = g.Owner, g.Choice.Pos, &cause{new: g.Choice.Pos}
	} else if g := unshared(old, new); g != nil {
		owner, change.cause = g.Owner, &cause{old: g.Choice.Pos}
	} else {
		change.secondary = true // the same words mean something else
	}
	u := cmp.Or(find(pick(x != nil, a.before, a.after).Holders(s), func(u *flat.Unit) bool { return sameName(u.Owner.Name, owner.Name) }), s.Unit)
	owner = flat.Declared(owner)
	change.about = owner.Name
	was, now := sentWhen(old), sentWhen(new)
	change.names, change.group = []string{u.Short()}, was+now
	change.phrase = func(names []string) string {
		if len(old) == 0 || len(new) == 0 || was == now {
			return fmt.Sprintf("%s now sends %s for other values", owner.Name, prose.Series(names))
		}
		return fmt.Sprintf("%s now sends %s %s (before: %s)", owner.Name, prose.Series(names), now, was)
	}
	return change
}

// demoteEffectsOfConditions finds the branches whose order or fillers differ only where a changed condition leads into them.
func (r *route) demoteEffectsOfConditions() {
	diverted := logic.Never
	for _, c := range r.changes {
		if c.rule == conditionChanged && !c.secondary {
			diverted = r.Or(diverted, c.paths)
		}
	}
	for _, c := range r.changes {
		s := cmp.Or(c.x, c.y)
		if s != nil && s.Guard != nil && c.rule.Class == Wire && (c.rule == fieldMoved || s.Is(flat.Filler) && len(c.members) == 0) {
			c.secondary = c.secondary || r.Within(c.paths, diverted)
		}
	}
}

func (a *alignment) explainRefusals() {
	for _, y := range a.after.Steps {
		paths := a.refused[y]
		if paths == logic.Never {
			continue
		}
		g := y.Guard
		change := a.noteUnits(caseRemoved, nil, nil, paths, "%s now refuses %s", g.Owner.Name, a.spellCase(g, paths))
		change.about = g.Owner.Name
		change.pos, change.cause, change.inside = g.Choice.Pos, &cause{new: g.Choice.Pos}, a.before.Prefix
		for i, reached := range flat.Reach(a.Solver, a.before, paths)[:len(a.before.Steps)] {
			if x := a.before.Steps[i]; reached != logic.Never && x.Kind < flat.Test && a.matched[x] == logic.Never {
				for _, u := range a.before.Holders(x) {
					change.members = append(change.members, u.Member)
				}
			}
		}
		// A block that reads a new field refuses values that the old schema never had.
		model.Operands(g.Choice.Otherwise(), func(x model.Operand) {
			if v := g.Scope.Lookup(x); v != nil && len(v.Bindings) == 0 {
				change.secondary = true
			}
		})
	}
}

// spellCase names what is refused: the old cases that lead there, or else the refusal's own condition.
func (a *alignment) spellCase(refusal *flat.Guard, paths logic.Set) string {
	var cases []string
	for _, s := range a.before.Steps {
		if g := s.Guard; s.Is(flat.Test) && g.Choice.Selector != nil && sameName(g.Choice.Name, refusal.Choice.Name) {
			for _, value := range g.Arm.Values {
				test := &model.Compare{Op: model.Equal, X: g.Choice.Selector, Y: value}
				if lost, _ := a.Split(test, g.Scope, paths); lost != logic.Never {
					cases = appendNew(cases, test.String())
				}
			}
		}
	}
	if len(cases) == 0 {
		return refusal.Text()
	}
	return prose.Series(cases)
}

// explainNewCases reports the branches of the new program that take paths which the old one refused.
func (a *alignment) explainNewCases(refused logic.Set) {
	if refused == logic.Never {
		return
	}
	reached := flat.Reach(a.Solver, a.after, refused)
	gained := reached[len(a.after.Steps)]
	if gained == logic.Never {
		return
	}
	for _, x := range a.before.Steps {
		if !x.Is(flat.Refuse) || flat.Under(a.Solver, x.Guard, gained) == logic.Never {
			continue
		}
		paths := flat.Under(a.Solver, x.Guard, gained)
		change := a.noteUnits(caseAdded, nil, nil, paths, "")
		change.cause, change.oldPos = &cause{old: x.Guard.Choice.Pos}, x.Guard.Choice.Pos
		change.about = x.Guard.Owner.Name
		change.near = &flat.Unit{Owner: x.Guard.Owner}
		for _, y := range a.after.Steps {
			if y.Is(flat.Test) && sameName(y.Guard.Choice.Name, x.Guard.Choice.Name) && a.Meet(reached[y.Index+1], paths) {
				change.names, change.pos = appendNew(change.names, y.Guard.Text()), y.Guard.Choice.Pos
			}
		}
		change.secondary = len(change.names) == 0 // the block may be gone with what it read
		change.phrase = func(names []string) string {
			if len(names) == 0 {
				return fmt.Sprintf("%s no longer refuses %s", x.Guard.Owner.Name, x.Guard.Text())
			}
			return fmt.Sprintf("%s has a layout for %s, where it had none", x.Guard.Owner.Name, prose.Series(names))
		}
	}
}
