package sample

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// cell is a number, bool or context that conditions read. It may change to reach
// an arm, as long as the choices that have already read it stay as they were.
type cell struct {
	value     model.Num
	allowed   model.Range
	enum      *model.Enum // or nil
	store     func(model.Num)
	decisions []decision
}

func (c *cell) set(n model.Num) {
	c.value = n
	c.store(n)
}

// decision is a choice that has been made.
type decision struct {
	env    model.Env
	choice *model.Choice
	arm    *model.Arm
}

func (d decision) stands() bool { return d.env.Take(d.choice) == d.arm }

// maxSteps bounds the search for values that lead into one arm.
const maxSteps = 64

// slot returns the place of a member in the innermost struct that has it.
func (s stack) slot(m *model.Member) *model.Value {
	for _, open := range slices.Backward(s) {
		if open.record == m.Owner {
			return &open.value.Members[m.Index]
		}
	}
	panic(model.Unhandled{Case: m})
}

func (s stack) env(context model.Context) model.Env {
	get := func(m *model.Member) model.Value { return *s.slot(m) }
	return model.Env{Context: context, Whole: get, Member: func(m *model.Member) model.Num { return model.NumOf(get(m)) }}
}

// note makes a decision binding on the cells that it reads.
func (b *builder) note(made decision) {
	var cells []*cell
	for _, arm := range made.choice.Arms {
		model.Operands(arm.When, func(x model.Operand) {
			if c := b.cellOf(x); c != nil && !slices.Contains(cells, c) {
				cells = append(cells, c)
				c.decisions = append(c.decisions, made)
			}
		})
	}
}

// keep lets the context change only so that a condition, which holds now, goes on holding.
func (b *builder) keep(when model.Cond) {
	arm := &model.Arm{When: when}
	b.note(decision{model.Env{Context: b.context}, &model.Choice{Arms: []*model.Arm{arm}}, arm})
}

// steer changes earlier values so that a choice takes the arm that is aimed at, and returns the arm that it does take.
func (b *builder) steer(choice *model.Choice) *model.Arm {
	env := b.open.env(b.context)
	if arm := b.aim(choice); arm != nil {
		b.search(decision{env, choice, arm})
	}
	made := decision{env, choice, env.Take(choice)}
	for i := 0; made.arm == nil && i < len(choice.Arms); i++ {
		b.search(decision{env, choice, choice.Arms[i]})
		made.arm = env.Take(choice)
	}
	b.note(made)
	return made.arm
}

func (b *builder) aim(choice *model.Choice) *model.Arm {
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

func (b *builder) cellOf(x model.Operand) *cell {
	switch x := x.(type) {
	case *model.MemberRef:
		return b.cells[b.open.slot(x.Member)]
	case *model.InnerRef:
		slot := b.open.slot(x.Path[0])
		for _, member := range x.Path[1:] {
			holder, there := (*slot).(*model.StructValue)
			if !there {
				return nil
			}
			slot = &holder.Members[member.Index]
		}
		return b.cells[slot]
	case *model.ContextRef:
		if b.contextCells != nil {
			return b.contextCells[x.Var.Index]
		}
	case *model.Literal, *model.Masked:
	}
	return nil
}

// search changes one cell at a time, and keeps each change that brings the arm no further away.
func (b *builder) search(want decision) {
	var tests []model.Cond
	addTest := func(test model.Cond) { tests = append(tests, test) }
	model.Tests(want.arm.When, addTest)
	if len(tests) == 0 || want.choice.Selector == nil {
		for _, earlier := range want.choice.Arms[:slices.Index(want.choice.Arms, want.arm)] {
			model.Tests(earlier.When, addTest)
		}
	}
	distance := want.distance()
	for step := 0; distance > 0 && step < maxSteps; step++ {
		c, n := b.change(pick(b.random, tests), want.env)
		if c == nil || !c.allowed.Has(n) || !c.enum.Takes(n) {
			continue
		}
		old := c.value
		c.set(n)
		overturns := func(d decision) bool { return !d.stands() }
		if after := want.distance(); after <= distance && !slices.ContainsFunc(c.decisions, overturns) {
			distance = after
		} else {
			c.set(old)
		}
	}
}

// change proposes a value for one of the cells that a test reads.
func (b *builder) change(test model.Cond, env model.Env) (*cell, model.Num) {
	var cells []*cell
	others := []uint64{0}
	model.Operands(test, func(x model.Operand) {
		if c := b.cellOf(x); c != nil {
			cells = append(cells, c)
		}
		others = append(others, env.Value(x).Bits())
	})
	if len(cells) == 0 {
		return nil, model.Num{}
	}
	c, last, other := pick(b.random, cells), others[len(others)-1], pick(b.random, others)
	now := c.value.Bits()
	bits := pick(b.random, []uint64{last, last, last + 1, last - 1, other, now | other, now &^ other, now ^ 1, within(b.random, c.allowed).Bits()})
	return c, model.Scalar{Bits: 64, Signed: c.allowed.Min.Negative()}.FromBits(bits)
}

// distance counts the tests that must change for the decision to stand.
func (d decision) distance() (n int) {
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
