package sample

import (
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// A value is made as a decoder reads it. A computed field that depends on later members therefore starts as a guess, which
// counts and conditions steer as they do any number. When its record is whole it is settled: its formula takes the guess's
// place, and a search makes all that relied on the guess hold again. A record that does not settle is made anew.

// computedField is one in a record that is being made.
type computedField struct {
	member *model.Member
	of     model.Type
	is     model.Operand
	env    model.Env

	guess *cell   // nil once it is settled
	reads []*cell // from then on

	result  model.Num // of the formula, as of builder.version
	version int
}

// These bound how often one record, and all those of a value, are made anew.
const (
	maxRemakes      = 4
	maxRemakesInAll = 48
)

// computedAt returns the computed field that an operand names, if that has been sent.
func (b *builder) computedAt(x model.Operand) *computedField {
	if ref, ok := x.(*model.MemberRef); ok && ref.Member.Computed {
		return b.open.holder(ref.Member).computed[ref.Member]
	}
	return nil
}

// valueOf returns nil for no field.
func (b *builder) valueOf(f *computedField) model.Value {
	switch {
	case f == nil:
		return nil
	case f.guess != nil:
		return f.guess.value
	case f.version != b.version: // fields that read each other would otherwise take exponential time
		f.result, f.version = f.env.Value(f.is), b.version
	}
	return f.result
}

func (b *builder) compute(m *model.Member, t model.Type, is model.Operand) {
	f := &computedField{member: m, of: t, is: is, env: b.env()}
	f.guess = &cell{member: m, of: t, value: b.guess(f), store: func(model.Value) {}}
	b.innermost().computed[m] = f
	b.grantWish(f.guess)
	if b.isKnown(is) {
		b.settle(f)
	} else {
		b.later(func() { b.settle(f) })
	}
}

// later runs step when the innermost record is whole.
func (b *builder) later(step func()) { b.steps = append(b.steps, step) }

// guess prefers what the formula gave when the record was last made.
func (b *builder) guess(f *computedField) model.Value {
	if last, ok := b.lastResults[f.member]; ok && b.random.IntN(4) > 0 {
		return last
	}
	if t, ok := f.of.(*model.Int); ok && (t.Enum != nil || b.random.IntN(4) == 0) {
		return b.integer(t)
	}
	return clamp(model.Uint(b.random.Uint64N(5)), model.Holdable(f.of).Intersect(model.RangeOf(f.is)))
}

// isKnown reports whether all that a formula reads has been made.
func (b *builder) isKnown(x model.Operand) bool {
	known := true
	model.Inspect(x, func(x model.Operand) {
		if f := b.computedAt(x); f != nil {
			known = known && f.guess == nil
		} else if path := model.PathOf(x); path != nil && !path[0].Computed {
			known = known && *b.open.slot(path[0]) != nil
		}
	}, nil)
	return known
}

func (b *builder) settle(f *computedField) {
	guess := f.guess
	fits := func() bool {
		n, ok := f.env.Work(f.is)
		return ok && guess.numbered(n).to != nil
	}
	pins := append(slices.Clip(guess.pins), fits)
	f.guess, f.reads = nil, b.cellsIn(f.is)
	b.version++
	if fits() {
		b.lastResults[f.member] = f.env.Value(f.is)
	}
	broken := func() (n int) {
		if !fits() {
			return len(pins)
		}
		for _, holds := range pins {
			if !holds() {
				n++
			}
		}
		return n
	}
	if !b.search(broken, func() change { return b.nudge(f.is, model.NumOf(guess.value)) }) {
		b.stuck = true
	}
	for _, c := range f.reads {
		c.pins = append(c.pins, pins...)
	}
}

// whole opens a value of r, lets fill make its members, and settles it.
func (b *builder) whole(r *model.Record, fill func(*model.StructValue)) *model.StructValue {
	goals, steps, wasStuck, wasWary := len(b.reached), len(b.steps), b.stuck, b.wary
	for remakes := 0; ; remakes++ {
		b.stuck = false
		value := b.enter(r)
		fill(value)
		for _, step := range b.steps[steps:] {
			step()
		}
		b.steps = b.steps[:steps]
		b.leave()
		if !b.stuck || remakes == maxRemakes || b.remakes == maxRemakesInAll || b.budget < -maxOverdraft {
			b.stuck, b.wary = b.stuck || wasStuck, wasWary
			return value
		}
		b.remakes++
		b.reached, b.wary = b.reached[:goals], true
	}
}

// block makes the items of a size or zlib block. If a formula gives its size, the two are later made to agree.
func (b *builder) block(count *model.Count, items []model.Item, into *model.StructValue) {
	b.items(items, into)
	if count.Formula != nil {
		b.later(func() { b.fitBlock(count.Formula, items) })
	}
}

func (b *builder) fitBlock(formula model.Operand, items []model.Item) {
	size, ok := b.blockSize(items)
	if !ok {
		b.stuck = true
		return
	}
	var runs []*cell // the lists, texts and bytes in the block
	for _, m := range model.Carried(items) {
		if c := b.cells[b.open.slot(m)]; c != nil && model.ExtentOf(c.of) != nil {
			runs = append(runs, c)
		}
	}
	env := b.env()
	distance := func() int {
		n, works := env.Work(formula)
		if size, ok = b.blockSize(items); ok && works && n == size {
			return 0
		}
		return 1
	}
	propose := func() change {
		if len(runs) == 0 || b.random.IntN(2) == 0 {
			return b.nudge(formula, size)
		}
		c, unit := pick(b.random, runs), pick(b.random, []uint64{1, 1, 2, 4})
		missing := applied(applied(env.Value(formula), model.Subtract, size), model.Divide, model.Uint(unit))
		return c.resized(pick(b.random, []model.Num{applied(lengthOf(c), model.Add, missing), model.Uint(b.random.Uint64N(9))}))
	}
	if !b.reachExactly(formula, size) && !b.search(distance, propose) {
		b.stuck = true
	}
	b.pinResult(formula)
	for _, c := range runs {
		length := lengthOf(c)
		c.pins = append(c.pins, func() bool { return lengthOf(c) == length })
	}
}

// lengthOf returns that of a list, text or bytes.
func lengthOf(c *cell) model.Num {
	m := &model.Member{Type: c.of}
	return model.Env{Whole: func(*model.Member) model.Value { return c.value }}.Value(model.NewMeasure(model.Len, &model.MemberRef{Member: m}))
}

func (b *builder) blockSize(items []model.Item) (model.Num, bool) {
	around := make([]interp.Enclosing, len(b.open))
	for i, open := range b.open {
		around[i] = interp.Enclosing{Record: open.record, Value: open.value}
		for _, m := range open.record.Computed {
			around[i].Computed = append(around[i].Computed, b.valueOf(open.computed[m]))
		}
	}
	size, ok := interp.BlockSize(items, b.context, around)
	return model.Signed(int64(size)), ok
}

// serveContexts makes what a packet sets lie within the limits of its contexts, if it can. The packet is valid either way.
func (b *builder) serveContexts(sets []model.Assignment) {
	for _, set := range sets {
		served := set.Var.Range()
		if b.reach(set.To, clamp(model.Uint(b.random.Uint64N(4)), served), served.Has) {
			b.pinResult(set.To)
		}
	}
}
