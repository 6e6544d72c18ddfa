package sample

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// decision is a choice that has been made.
type decision struct {
	env    model.Env
	choice *model.Choice
	arm    *model.Arm
}

func (d decision) stands() bool { return d.env.Take(d.choice) == d.arm }

func (d decision) reads() (read []model.Operand) {
	for _, arm := range d.choice.Arms {
		model.Operands(arm.When, func(x model.Operand) { read = append(read, x) })
	}
	return read
}

// note makes a decision binding on the cells that it reads.
func (b *builder) note(made decision) { b.pin(made.stands, made.reads()...) }

// keep lets the context change only so that a condition, which holds now, goes on holding.
func (b *builder) keep(when model.Cond) {
	arm := &model.Arm{When: when}
	b.note(decision{model.Env{Context: b.context}, &model.Choice{Arms: []*model.Arm{arm}}, arm})
}

// steer changes earlier values so that a choice takes the arm that is aimed at, and returns the arm that it does take.
func (b *builder) steer(choice *model.Choice) *model.Arm {
	env := b.env()
	if arm := b.aim(choice); arm != nil && !b.lead(decision{env, choice, arm}) && b.covered != nil {
		b.wish(decision{env, choice, arm})
	}
	made := decision{env, choice, env.Take(choice)}
	for i := 0; made.arm == nil && i < len(choice.Arms); i++ {
		b.lead(decision{env, choice, choice.Arms[i]})
		made.arm = env.Take(choice)
	}
	b.note(made)
	b.stuck = b.stuck || made.arm == nil
	return made.arm
}

func (b *builder) aim(choice *model.Choice) *model.Arm {
	if arm := b.endingArm(choice); arm != nil {
		return arm
	}
	if b.wary && b.random.IntN(2) == 0 {
		return nil
	}
	if b.saves() {
		return b.shortestArm(choice)
	}
	if b.covered == nil {
		return pick(b.random, choice.Arms)
	}
	for _, arm := range choice.Arms {
		if b.covered.wantsArm(arm) && !slices.Contains(b.reached, goal{arm: arm}) {
			b.covered.attempts[goal{arm: arm}]++
			return arm
		}
	}
	return nil
}

func testsOf(c model.Cond) (tests []model.Cond) {
	model.Tests(c, func(test model.Cond) { tests = append(tests, test) })
	return tests
}

// lead searches for values with which a decision stands.
func (b *builder) lead(want decision) bool {
	tests := testsOf(want.arm.When)
	if len(tests) == 0 || want.choice.Selector == nil {
		for _, earlier := range want.choice.Arms[:slices.Index(want.choice.Arms, want.arm)] {
			tests = append(tests, testsOf(earlier.When)...)
		}
	}
	return b.search(want.distance, func() change { return b.flip(pick(b.random, tests)) })
}

// wish finds what a decision needs of the members that earlier counts and tags have tied, for a later value to start with.
func (b *builder) wish(want decision) {
	cells := b.cellsIn(want.reads()...)
	if !slices.ContainsFunc(cells, func(c *cell) bool { return c.shapes }) {
		return
	}
	before := make([]cell, len(cells))
	for i, c := range cells {
		before[i], c.pins, c.goals = *c, nil, [2]int{}
	}
	found := b.lead(want)
	for i, c := range cells {
		if found && c.shapes && c.member != nil && model.FormOf(c.of) != nil {
			b.covered.wishes[c.member] = model.NumOf(c.value)
		}
		*c = before[i]
		b.set(c, c.value)
	}
}

// grantWish gives a new cell the number that an earlier value needed there.
func (b *builder) grantWish(c *cell) {
	if b.covered == nil {
		return
	}
	if n, ok := b.covered.wishes[c.member]; ok && c.numbered(n).to != nil {
		delete(b.covered.wishes, c.member)
		b.set(c, c.numbered(n).to)
		c.wished = true
	}
}

// flip proposes a change after which a test may give the opposite.
func (b *builder) flip(test model.Cond) change {
	env, sides := b.env(), model.Sides(test)
	if b.computes(test) {
		if len(sides) == 1 {
			return b.nudge(sides[0], applied(env.Value(sides[0]), model.BitXor, model.Uint(1)))
		}
		if !isLiteral(sides[1]) && b.random.IntN(2) == 0 {
			slices.Reverse(sides)
		}
		return b.nudge(sides[0], applied(env.Value(sides[1]), model.Add, model.Signed(pick(b.random, []int64{0, 0, 1, -1}))))
	}
	var cells []*cell
	others := []uint64{0}
	model.Operands(test, func(x model.Operand) {
		if c := b.cellOf(x); c != nil {
			cells = append(cells, c)
		}
		others = append(others, env.Value(x).Bits())
	})
	if len(cells) == 0 {
		return change{}
	}
	c, last, other := pick(b.random, cells), others[len(others)-1], pick(b.random, others)
	now, allowed := model.NumOf(c.value).Bits(), model.Holdable(c.of)
	bits := pick(b.random, []uint64{last, last, last + 1, last - 1, other, now | other, now &^ other, now ^ 1, within(b.random, allowed).Bits()})
	return c.numbered(model.Scalar{Bits: 64, Signed: allowed.Min.Negative()}.FromBits(bits))
}

// computes reports whether a test has a formula, or reads a field that one gives.
func (b *builder) computes(test model.Cond) (computes bool) {
	model.InspectCond(test, func(x model.Operand) {
		field := b.computedAt(x)
		computes = computes || model.IsFormula(x) || field != nil && field.guess == nil
	}, nil)
	return computes
}

// distance counts the tests that must change for the decision to stand.
func (d decision) distance() (n int) {
	if d.env.Fails(d.choice) {
		return math.MaxInt
	}
	for _, arm := range d.choice.Arms {
		n += d.flips(arm.When, arm == d.arm)
		if arm == d.arm {
			break
		}
	}
	return n
}

func (d decision) flips(c model.Cond, want bool) int {
	both := func(x, y model.Cond, needsBoth bool) int {
		if needsBoth {
			return d.flips(x, want) + d.flips(y, want)
		}
		return min(d.flips(x, want), d.flips(y, want))
	}
	switch c := c.(type) {
	case *model.Not:
		return d.flips(c.X, !want)
	case *model.And:
		return both(c.X, c.Y, want)
	case *model.Or:
		return both(c.X, c.Y, !want)
	case *model.Compare, *model.Truth:
	}
	if d.env.Holds(c) == want {
		return 0
	}
	return 1
}
