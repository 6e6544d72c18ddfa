package lower

import "github.com/pktgen/pktgen/internal/model"

// In a bits block a measurer counts bits, and in order, since what starts on a byte depends on all before it.

// bits measures a block of some size, whose contents add up what count returns.
func (m measurer) bits(size model.Size, count func(measurer) []Op) sum {
	if size.Fixed() {
		return sum{constant: size.Min}
	}
	m.into = &Var{Role: "bits", Of: Length}
	return sum{ops: append(do(&Let{Var: m.into}), count(m)...), late: []Expr{overUp(m.into, 8)}}
}

func (m measurer) itemsInBits(items []model.Item) (ops []Op) {
	fixed := 0
	for _, item := range items {
		if size := (model.Sizer{}).ItemsInBits([]model.Item{item}).Anywhere(); size.Fixed() {
			fixed += size.Min
			continue
		}
		ops = append(append(ops, grow(m.into, length(fixed))...), m.itemInBits(item)...)
		fixed = 0
	}
	return append(ops, grow(m.into, length(fixed))...)
}

func (m measurer) itemInBits(item model.Item) []Op {
	switch item := item.(type) {
	case *model.Field:
		m.scope = m.at(item.Name)
		return m.valueInBits(item.Type, m.member(item.Member))
	case *model.Choice:
		return m.byArm(item, func(arm *model.Arm) sum { return sum{ops: m.itemsInBits(arm.Items)} }).ops
	case *model.Const, *model.Bits:
		return m.onByte(func(m measurer) sum { return m.item(item) })
	case *model.Count, *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
	}
	panic(model.Unhandled{Case: item})
}

// onByte adds some bytes, and the zeros before them.
func (m measurer) onByte(measure func(measurer) sum) []Op {
	bits := m.into
	m.into = m.local("length", Length)
	return append(measure(m).declare(m.into), &Set{bits, times(Binary{"+", overUp(bits, 8), m.into}, 8)})
}

// valueInBits measures a value whose size varies.
func (m measurer) valueInBits(t model.Type, value Expr) (ops []Op) {
	if e := model.ExtentOf(t); e != nil && e.IsCounted() {
		ops = grow(m.into, length(e.PrefixBits()))
		if e.Count.Apart {
			ops = m.count(t, value).ops // which may be a varint before the block
		}
	}
	switch t := t.(type) {
	case *model.Text, *model.Bytes:
		return append(ops, m.onByte(func(m measurer) sum { return m.value(withoutCount(t), value) })...)
	case *model.List:
		if bits, isFixed := fixedBits(t.Item); isFixed {
			return append(ops, grow(m.into, times(lengthOf(value), bits))...)
		}
		return append(ops, m.eachItem(t, value, func(m measurer, item Expr) []Op { return m.valueInBits(t.Item, item) }))
	case *model.Struct:
		call := m.call(Key{Mode: Size, InBits: true}, t, value)
		call.State = []*Var{m.into}
		return do(&Set{m.into, m.sizeOf(call)})
	case *model.Nullable, *model.Union:
		return m.forkInBits(t, value)
	case *model.GUID:
		return m.onByte(func(measurer) sum { return sum{constant: model.GUIDSize} })
	case *model.Int, *model.Bool, *model.Float, *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}
