package sample

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// cell is a member or a context that conditions and formulas may read. It
// may change after it is made, as long as all that relies on it still holds.
type cell struct {
	of    model.Type // as it is sent, and not nullable
	value model.Value
	store func(model.Value)
	pins  []func() bool

	member *model.Member // nil for a context
	shapes bool          // a count or a tag has been worked out from it
	wished bool          // so a search leaves it alone

	made  model.Value // the first value, whose items a longer list repeats
	goals [2]int      // the part of builder.reached that lies in those
}

// change is a new value for a cell. The zero change is none.
type change struct {
	cell *cell
	to   model.Value
}

// maxSteps bounds one search.
const maxSteps = 64

// maxResize is the greatest length that a search gives to a list, text or bytes.
const maxResize = 300

// slot returns the place of a member in the innermost struct that has it.
func (s stack) slot(m *model.Member) *model.Value { return &s.holder(m).value.Members[m.Index] }

func (s stack) holder(m *model.Member) openRecord {
	for _, open := range slices.Backward(s) {
		if open.record == m.Owner {
			return open
		}
	}
	panic(model.Unhandled{Case: m})
}

// env goes on reading the records that are open now.
func (b *builder) env() model.Env {
	open := b.open
	get := func(m *model.Member) model.Value {
		if m.Computed {
			return b.valueOf(open.holder(m).computed[m])
		}
		return *open.slot(m)
	}
	return model.Env{Context: b.context, Whole: get, Member: func(m *model.Member) model.Num { return model.NumOf(get(m)) }}
}

// cellOf returns the cell that an operand names, or nil. A computed field has one only until it is settled.
func (b *builder) cellOf(x model.Operand) *cell {
	if ref, ok := x.(*model.ContextRef); ok && b.contextCells != nil {
		return b.contextCells[ref.Var.Index]
	}
	if field := b.computedAt(x); field != nil {
		return field.guess
	}
	path := model.PathOf(x)
	if path == nil || path[0].Computed {
		return nil
	}
	slot := b.open.slot(path[0])
	for _, member := range path[1:] {
		holder, there := (*slot).(*model.StructValue)
		if !there {
			return nil
		}
		slot = &holder.Members[member.Index]
	}
	return b.cells[slot]
}

// cellsIn returns those on which some operands depend, each once.
func (b *builder) cellsIn(operands ...model.Operand) (cells []*cell) {
	for _, x := range operands {
		model.Inspect(x, func(x model.Operand) {
			found := []*cell{b.cellOf(x)}
			if field := b.computedAt(x); field != nil && field.guess == nil {
				found = field.reads
			}
			for _, c := range found {
				if c != nil && !slices.Contains(cells, c) {
					cells = append(cells, c)
				}
			}
		}, nil)
	}
	return cells
}

// pin lets what some operands read change only so that holds stays true.
func (b *builder) pin(holds func() bool, operands ...model.Operand) {
	for _, c := range b.cellsIn(operands...) {
		c.pins = append(c.pins, holds)
	}
}

// pinResult keeps the result of a formula as it is.
func (b *builder) pinResult(x model.Operand) {
	env := b.env()
	result := env.Value(x)
	for _, c := range b.cellsIn(x) {
		c.shapes = true
	}
	b.pin(func() bool {
		n, ok := env.Work(x)
		return ok && n == result
	}, x)
}

func (b *builder) set(c *cell, v model.Value) {
	c.value = v
	c.store(v)
	b.version++
}

// search changes one cell at a time, and keeps each change that leaves the distance no greater. It reports whether that gets to zero.
func (b *builder) search(distance func() int, propose func() change) bool {
	left := distance()
	for step := 0; left > 0 && step < maxSteps; step++ {
		next := propose()
		if next.to == nil || next.cell.wished {
			continue
		}
		c, old := next.cell, next.cell.value
		b.set(c, next.to)
		if after := distance(); after <= left && !slices.ContainsFunc(c.pins, isBroken) {
			left = after
			b.forgetDropped(c)
		} else {
			b.set(c, old)
		}
	}
	return left == 0
}

func isBroken(pin func() bool) bool { return !pin() }

// forgetDropped takes back the goals of a list that has lost items.
func (b *builder) forgetDropped(c *cell) {
	if items, ok := c.value.(model.ListValue); ok && len(items) < len(c.made.(model.ListValue)) {
		clear(b.reached[c.goals[0]:c.goals[1]])
	}
}

// numbered returns the change to a number or a bool, if the cell's limits allow it.
func (c *cell) numbered(n model.Num) change {
	switch t := c.of.(type) {
	case *model.Int:
		if t.Takes(n) {
			return change{c, n}
		}
	case *model.Bool:
		if model.Holdable(t).Has(n) {
			return change{c, model.BoolValue(!n.IsZero())}
		}
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return change{}
}

// resized returns the change to a length, if the cell is a list, text or bytes that may have it.
func (c *cell) resized(length model.Num) change {
	e := model.ExtentOf(c.of)
	if e == nil || len(e.Sentinels) > 0 || e.IsCounted() && e.Count.Formula != nil || length.Bits() > maxResize {
		return change{}
	}
	n, count := int(length.Bits()), int(length.Bits())
	text, isText := c.of.(*model.Text)
	if isText {
		count = countOfText(text, n)
	}
	if e.IsFixed() && (!isText || count > e.N) || e.IsCounted() && !e.Count.Int.Allowed.Has(model.Signed(int64(count))) {
		return change{}
	}
	if isText {
		return change{c, model.TextValue(strings.Repeat("x", n))}
	}
	if data, ok := c.made.(model.BytesValue); ok {
		return change{c, slices.Concat(data, slices.Repeat(model.BytesValue{'x'}, n))[:n]}
	}
	if items := c.made.(model.ListValue); len(items) > 0 {
		return change{c, slices.Repeat(items, n/len(items)+1)[:n]}
	}
	return change{}
}

// countOfText returns the count of some code units.
func countOfText(t *model.Text, units int) int {
	if t.Nul {
		units++
	}
	if t.CountsBytes {
		units *= t.Charset.Unit()
	}
	return units
}

// withSetBits returns the change after which bytes, or a list of integers, have that many bits set if they have room.
func (c *cell) withSetBits(count model.Num) change {
	left := count.Bits()
	take := func(most int) uint64 {
		n := min(left, uint64(most))
		left -= n
		return 1<<n - 1
	}
	if data, ok := c.value.(model.BytesValue); ok {
		data = slices.Clone(data)
		for i := range data {
			data[i] = byte(take(8))
		}
		return change{c, data}
	}
	items, t := slices.Clone(c.value.(model.ListValue)), c.of.(*model.List).Item.(*model.Int)
	for i := range items {
		n := t.Member.FromBits(take(t.Form.Holds().Bits))
		if !t.Takes(n) {
			return change{}
		}
		items[i] = n
	}
	return change{c, items}
}
