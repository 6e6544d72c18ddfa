package compat

import (
	"cmp"
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/flat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
)

// Formulas are the same if their trees are (package logic). Any other change is a wire break, even if the results stay.

// compareWritten compares what encoders write in two numbers, of which at least one is no member.
func (a *alignment) compareWritten(x, y *flat.Step, paths logic.Set) {
	switch {
	case x.Has(flat.Computes) && y.Has(flat.Tags), x.Has(flat.Tags) && y.Has(flat.Computes):
	case !x.Has(flat.Computes) && !y.Has(flat.Computes):
		return // what it serves is compared
	case x.Formula.X != nil && y.Formula.X != nil:
		paths = a.Differ(x.Formula, y.Formula, paths)
	}
	if paths == logic.Never {
		return
	}
	was, now := spellWritten(x), spellWritten(y)
	change := a.note(formulaChanged, x, y, paths, "%s is now %s, %s", y.Label(), now, contrastFormulas(was, now))
	change.secondary = was == now
}

func spellWritten(s *flat.Step) string {
	switch {
	case s.Is(flat.Value):
		return "a member"
	case s.Has(flat.Flags):
		return "whether " + s.Unit.Short() + " is sent"
	case s.Has(flat.Tags):
		return "the tag of " + firstUser(s)
	case s.Formula.X != nil:
		return quoted(s.Formula.X)
	}
	return "the length of " + firstUser(s)
}

func firstUser(count *flat.Step) string {
	if len(count.Users) == 0 {
		return "nothing"
	}
	return count.Users[0].Unit.Short()
}

func quoted(formula fmt.Stringer) string { return "`" + formula.String() + "`" }

// contrastFormulas ends a message. Two formulas that read the same differ in what their names stand for.
func contrastFormulas(was, now string) string {
	return pick(was == now, "as before, but its names mean something else", "not "+was)
}

// compareGiven checks that two values or blocks take their length, or two unions their tag, from the same numbers.
func (a *alignment) compareGiven(x, y *flat.Step, paths logic.Set) {
	if x.From.X == nil && y.From.X == nil {
		a.compareCountUse(x, y, paths)
		return
	}
	differing := a.Differ(x.Given(), y.Given(), paths)
	if differing == logic.Never {
		a.compareLeastLength(x, y, paths)
		return
	}
	rule, what := countChanged, "count"
	if x.IsCall() {
		rule, what = formulaChanged, "tag"
	}
	was, now := spellGiven(x), spellGiven(y)
	change := a.note(rule, x, y, differing, "the %s of %s is now %s, %s", what, y.Unit.Label(), now, contrastFormulas(was, now))
	change.secondary, change.detail = was == now, what
}

func spellGiven(s *flat.Step) string {
	switch {
	case s.Count == nil:
		return quoted(s.From.X)
	case s.Count.IsPrefix:
		return "a prefix of " + s.Count.Spell()
	}
	return "`" + s.Count.Unit.Name + "`"
}

// compareLeastLength finds a computed count that must now be greater. Its fields' limits say so, but leniency does not waive it.
func (a *alignment) compareLeastLength(x, y *flat.Step, paths logic.Set) {
	old, new := model.ExtentOf(x.Type), model.ExtentOf(y.Type)
	if old == nil || y.From.X == nil {
		return
	}
	if was, now := old.Count.Int.Allowed.Min, new.Count.Int.Allowed.Min; now.Cmp(was) > 0 {
		a.note(limitNarrowed, x, y, paths, "the count of %s must now be at least %s, not %s", y.Unit.Label(), now, was).secondary = true
	}
}

// isEmpty reports whether a value takes no bytes on some paths, because a condition has found that its count is zero.
func (a *alignment) isEmpty(s *flat.Step, other *flat.Program, paths logic.Set) bool {
	if !s.Is(flat.Value) || s.Key == "" || s.IsCall() || len(s.Sentinels) > 0 || s.Given().X == nil || a.mate(s, other, paths) != nil {
		return false
	}
	if text, ok := s.Type.(*model.Text); ok && text.Nul {
		return false
	}
	count := s.Given()
	some, _ := a.Split(&model.Truth{X: count.X}, count.Scope, paths)
	return some == logic.Never && a.Failing(&model.Truth{X: count.X}, count.Scope, paths) == logic.Never
}

// checkFailures finds values of the old schema for which a condition of the new one has no result.
func (a *alignment) checkFailures(test *flat.Step, paths logic.Set) {
	g := test.Guard
	if g.Arm != g.Choice.Arms[0] || g.Arm.When == nil { // the other arms work out the same
		return
	}
	if failing := a.Failing(g.Arm.When, g.Scope, paths); failing != logic.Never {
		change := a.noteUnits(conditionChanged, nil, nil, failing, "%s now refuses values for which %s has no result",
			g.Owner.Name, quoted(cmp.Or[fmt.Stringer](g.Choice.Selector, g.Arm.When)))
		change.pos, change.about, change.inside, change.detail = g.Choice.Pos, g.Owner.Name, a.before.Prefix, "fails"
		change.secondary = true
	}
}

// followsContext reports whether a formula may give different results in two contexts, which differ only in v.
func followsContext(x model.Operand, v *model.ContextVar, before, now model.Context) (differs bool) {
	computed := 0 // reads of v, less those in tests
	isIt := func(x model.Operand) bool {
		ref, ok := x.(*model.ContextRef)
		return ok && ref.Var == v
	}
	model.Inspect(x, func(x model.Operand) { computed += pick(isIt(x), 1, 0) }, func(c model.Cond) {
		model.Tests(c, func(test model.Cond) {
			if isIt(model.Sides(test)[0]) {
				computed--
				differs = differs || model.Env{Context: before}.Holds(test) != model.Env{Context: now}.Holds(test)
			}
		})
	})
	return differs || computed > 0
}
