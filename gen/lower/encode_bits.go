package lower

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

func newBitBuffer() BitBuffer {
	return BitBuffer{&Var{Role: "word", Of: Uint64}, &Var{Role: "filled", Of: Length}}
}

// bits writes a block that holds some steps.
func (w writer) bits(order model.Endian, steps []outStep) []Op {
	out := &bitOutput{order: order, narrow: w.NarrowWords, BitBuffer: newBitBuffer()}
	steps = append(steps, outStep{other: (*bitOutput).align, closes: true})
	return append(do(&Let{Var: out.Word}, &Let{Var: out.Filled}), out.write(steps)...)
}

// structInBits is the body of the function for a struct in a block.
func (w writer) structInBits(key Key, buffer BitBuffer) []Op {
	out := &bitOutput{order: key.Order, narrow: w.NarrowWords, BitBuffer: buffer, moved: true}
	s, computed := w.withComputed(key.Record)
	ops := append(w.limitDepth(nil), declaring(computed, out.write(w.with(s).steps(key.Record.InBits.Items)))...)
	return append(ops, out.settle()...)
}

// wholeBytes returns a step that starts on a byte, and writes whole bytes.
func wholeBytes(write func() []Op) outStep {
	return outStep{other: func(out *bitOutput) []Op { return append(out.align(), write()...) }}
}

func (w writer) cell(form model.Form, number func() ([]Op, Expr)) outStep {
	return outStep{cell: &outCell{width: model.Width(form), name: w.site(nil).Field(), value: func() ([]Op, Expr) {
		checks, value := number()
		return checks, toBits(form, value)
	}}}
}

func (w writer) steps(items []model.Item) (steps []outStep) {
	for i, item := range items {
		switch item := item.(type) {
		case *model.Field:
			steps = append(steps, w.field(item).fieldSteps(item)...)
		case *model.Const:
			if form := model.NumberForm(item.Type); form != nil {
				steps = append(steps, constantBits(form, item.Bits))
			} else {
				steps = append(steps, wholeBytes(func() []Op { return w.item(item) }))
			}
		case *model.Count:
			steps = append(steps, w.named(item.Name).cell(item.Int.Form, func() ([]Op, Expr) { return w.countAhead(item, items[i+1:]) }))
		case *model.Choice:
			steps = append(steps, w.choiceStep(item))
		case *model.Bits:
			steps = append(steps, wholeBytes(func() []Op { return w.item(item) }))
		case *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
			panic(model.Unhandled{Case: item})
		}
	}
	return steps
}

func constantBits(form model.Form, bits uint64) outStep {
	return outStep{cell: &outCell{width: model.Width(form), value: func() ([]Op, Expr) { return nil, hex(bits, Uint64) }}}
}

func (w writer) fieldSteps(field *model.Field) []outStep {
	value := w.member(field.Member)
	if w.needValue(field.Member) != nil {
		return append([]outStep{{other: func(*bitOutput) []Op { return w.needValue(field.Member) }}}, w.valueSteps(field.Type, value)...)
	}
	if field.Is == nil {
		return w.valueSteps(field.Type, value)
	}
	return []outStep{w.cell(model.NumberForm(field.Type), func() ([]Op, Expr) {
		checks, number := w.checkedNumber(uncheckedIf(true, field.Type), value)
		return append(w.compute(field.Member, field.Type, field.Is), checks...), number
	})}
}

func (w writer) choiceStep(c *model.Choice) outStep {
	step := outStep{
		choice: c, arm: func(arm *model.Arm) []outStep { return w.steps(arm.Items) },
		choose: func(_ *bitOutput, arms map[*model.Arm][]Op) []Op {
			return w.choice(c, func(arm *model.Arm) []Op { return arms[arm] })
		},
	}
	if test := w.condition(c.Arms[0].When); is[Member](test) && len(c.Arms) <= 2 {
		step.flag = test
	}
	return step
}

// countAhead returns the number for a count that lies apart in a block, where no room can be left for it.
func (w writer) countAhead(c *model.Count, following []model.Item) (checks []Op, number Expr) {
	if field := w.users.only(c); field != nil {
		return w.field(field).count(field.Type, w.member(field.Member))
	}
	count := w.named(c.Name).local("", Int64)
	return slices.Concat(do(&Let{Var: count}), w.computeAll(following), w.findCount(c, following, count)), count
}

// findCount goes the way that the encoder will, up to the field that a count measures.
func (w writer) findCount(c *model.Count, items []model.Item, into *Var) []Op {
	for _, item := range items {
		if !slices.Contains(outerCounts([]model.Item{item}), c) {
			continue
		}
		switch item := item.(type) {
		case *model.Field:
			checks, number := w.field(item).count(item.Type, w.member(item.Member))
			return append(checks, &Set{into, As(number, Int64)})
		case *model.Choice:
			op := w.branch(item, nil, func(arm *model.Arm) []Op { return w.findCount(c, arm.Items, into) })
			if item.Refuses { // which the encoder does when it gets there, after the faults that come first
				op.Else = nil
			}
			return do(op)
		case *model.Bits:
			return w.findCount(c, item.Items, into)
		case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
		}
	}
	panic(model.Unhandled{Case: c})
}

// countSteps writes the prefix of a Counted value, or fills the room that was left for its count before the block.
func (w writer) countSteps(t model.Type, value Expr) []outStep {
	e := model.ExtentOf(t)
	switch {
	case !e.IsCounted():
		return nil
	case !e.Count.Apart:
		return []outStep{w.cell(e.Count.Int.Form, func() ([]Op, Expr) { return w.count(t, value) })}
	case w.slots[e.Count] == nil && e.Count.Formula == nil:
		return nil
	}
	return []outStep{{other: func(*bitOutput) []Op {
		checks, number := w.count(t, value)
		return append(checks, w.fill(e.Count, number)...)
	}}}
}

func (w writer) valueSteps(t model.Type, value Expr) []outStep {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		step := w.cell(model.NumberForm(t), func() ([]Op, Expr) { return w.checkedNumber(t, value) })
		if is[*model.Bool](t) && is[Member](value) {
			step.cell.flag = value
		}
		return []outStep{step}
	case *model.Text, *model.Bytes:
		return append(w.countSteps(t, value), wholeBytes(func() []Op { return w.value(withoutCount(t), value) }))
	case *model.List:
		return append(w.countSteps(t, value), outStep{other: func(out *bitOutput) []Op { return w.listInBits(out, t, value) }})
	case *model.Struct:
		if w.inlinesInBits(t.Record) {
			s, computed := w.inside(t.Record, value).withComputed(t.Record)
			w.scope, w.users = s, usersOf(t.Items())
			return append(declaringStep[outCell, *bitOutput](computed), w.steps(t.Items())...)
		}
		return []outStep{{other: func(out *bitOutput) []Op {
			call := w.call(Key{Mode: Encode, InBits: true, Order: out.order}, t, value)
			call.State = []*Var{out.Word, out.Filled}
			return append(out.settle(), call)
		}}}
	case *model.Nullable, *model.Union:
		return []outStep{w.forkStep(t, value)}
	case *model.GUID:
		return []outStep{wholeBytes(func() []Op { return w.guid(t, value) })}
	case *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// listInBits writes the items of a list whose count has been written.
func (w writer) listInBits(out *bitOutput, t *model.List, value Expr) []Op {
	hold, loop, item := w.eachItem(t, value)
	loop.InBits = true
	if t.Extent.IsFixed() {
		hold = append(hold, w.length(t, loop.List)...)
	}
	hold = append(hold, out.settle()...)
	loop.Body = out.write(w.with(w.inItem()).valueSteps(t.Item, item))
	loop.Body = append(loop.Body, out.settle()...)
	return append(hold, loop)
}
