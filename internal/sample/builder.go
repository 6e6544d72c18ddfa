package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// builder makes one value, in wire order.
type builder struct {
	random  *rand.Rand
	schema  *model.Schema
	context model.Context
	plain   bool // short, readable values with no extremes
	budget  int  // values left before lists get as short as they can
	thrift  int  // from 0 to maxThrift: how often the shortest way is taken, so as to stay within a maxSize
	inBits  bool

	tooLarge bool // the value has turned out to pass its packet's maxSize

	open   stack
	levels map[*model.Cycle]int // how deep each tree that is being made may grow

	cells        map[*model.Value]*cell // by the member's place in its struct
	contextCells []*cell                // nil if the context is fixed

	covered *coverage // nil to choose at random
	reached []goal
}

const valueBudget = 400

func newBuilder(random *rand.Rand, s *model.Schema, context model.Context, fixedContext bool) *builder {
	b := &builder{random: random, schema: s, context: context, budget: valueBudget, cells: map[*model.Value]*cell{}, levels: map[*model.Cycle]int{}}
	for i := 0; !fixedContext && i < len(context); i++ {
		store := func(n model.Num) { context[i] = n }
		b.contextCells = append(b.contextCells, &cell{value: context[i], allowed: s.Context[i].Range(), store: store})
	}
	return b
}

// choose picks one of several ways through g's part of the schema. fullest is the way that reaches what is inside.
func (b *builder) choose(g goal, ways, fullest, shortest int, wantsInside func() bool) int {
	if b.saves() {
		g.way = shortest
		b.reached = append(b.reached, g)
		return g.way
	}
	g.way = fullest
	if b.covered == nil {
		if !b.plain && b.random.IntN(3) == 0 {
			g.way = b.random.IntN(ways)
		}
		return g.way
	}
	if !b.covered.wants(g) && !wantsInside() {
		for _, way := range b.random.Perm(ways) {
			if other := (goal{packet: g.packet, tail: g.tail, of: g.of, way: way}); b.covered.wants(other) {
				g = other
				b.covered.attempts[g]++
				break
			}
		}
	}
	b.reached = append(b.reached, g)
	return g.way
}

func (b *builder) packet(p *model.Packet) *model.StructValue {
	value := b.enter(p.Record)
	defer b.leave()
	if p.When != nil {
		b.keep(p.When)
	}
	if len(p.Headers) > 0 {
		index := b.choose(goal{packet: p}, len(p.Headers), 0, 0, func() bool { return false })
		for _, field := range p.Headers[index].Fields {
			b.item(field.Item, value)
		}
		if p.Frame != nil {
			value.Members[p.Frame.Index] = p.Headers[index].FrameValue()
		}
	}
	b.items(p.Items, value)
	return value
}

func (b *builder) items(items []model.Item, into *model.StructValue) {
	for _, item := range items {
		b.item(item, into)
	}
}

func (b *builder) item(item model.Item, into *model.StructValue) {
	switch item := item.(type) {
	case *model.Field:
		b.member(item.Member, item.Type, into)
	case *model.Split:
		for _, part := range item.Parts {
			if part.Member != nil {
				b.member(part.Member, part.Type, into)
			}
		}
	case *model.Choice:
		if arm := b.steer(item); arm != nil {
			b.reached = append(b.reached, goal{arm: arm})
			b.items(arm.Items, into)
		}
	case *model.Sized:
		b.items(item.Items, into)
	case *model.Zlib:
		b.items(item.Items, into)
	case *model.Bits:
		outer := b.inBits
		b.inBits = true
		b.items(item.Items, into)
		b.inBits = outer
	case *model.Tail:
		wantsInside := func() bool {
			return slices.ContainsFunc(item.Fields, func(f *model.Field) bool { return b.covered.wantsType(f.Type) })
		}
		for _, field := range item.Fields[:b.choose(goal{tail: item}, len(item.Fields)+1, len(item.Fields), 0, wantsInside)] {
			b.item(field, into)
		}
	case *model.Const, *model.Pad, *model.Count:
	default:
		panic(model.Unhandled{Case: item})
	}
}

func (b *builder) member(m *model.Member, t model.Type, into *model.StructValue) {
	slot := &into.Members[m.Index]
	*slot = b.value(t, into)
	switch t := t.(type) {
	case *model.Int:
		b.cells[slot] = &cell{value: model.NumOf(*slot), allowed: t.Allowed, enum: t.Enum, store: func(n model.Num) { *slot = n }}
	case *model.Bool:
		store := func(n model.Num) { *slot = model.BoolValue(!n.IsZero()) }
		b.cells[slot] = &cell{value: model.NumOf(*slot), allowed: model.Range{Max: model.Uint(1)}, store: store}
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any: // no condition reads them
	}
}

// value makes a value. A sentinel that it picks is set in owner.
func (b *builder) value(t model.Type, owner *model.StructValue) model.Value {
	b.budget--
	form := filled
	if union, ok := t.(*model.Union); ok {
		form = b.chooseCase(union)
	} else if ways := forms(t); ways > 0 && b.endsTree(t) {
		form = empty
		b.reached = append(b.reached, goal{of: t, way: empty})
	} else if ways > 0 {
		form = b.choose(goal{of: t}, ways, filled, empty, func() bool { return b.covered.wantsInside(t) })
	}
	if extent := model.ExtentOf(t); extent != nil && form >= firstSentinel {
		owner.Members[extent.Sentinels[form-firstSentinel].Member.Index] = model.BoolValue(true)
		return model.Zero(t)
	}
	switch t := t.(type) {
	case *model.Int:
		return b.integer(t)
	case *model.Bool:
		return model.BoolValue(b.plain || b.random.IntN(2) == 0)
	case *model.Float:
		return b.float(t)
	case *model.Text:
		return b.text(t, form)
	case *model.Bytes:
		data := make(model.BytesValue, b.length(t.Extent, form, 4))
		for i := range data {
			data[i] = byte(b.random.Uint32())
		}
		return data
	case *model.List:
		items := make(model.ListValue, b.length(t.Extent, form, 2))
		for i := range items {
			items[i] = b.value(t.Item, nil)
		}
		return items
	case *model.Map:
		return b.entries(t, b.length(model.Extent{}, form, 2))
	case *model.Nullable:
		if form == empty {
			return model.NullValue{}
		}
		return b.value(t.Elem, nil)
	case *model.Nested:
		return b.packet(t.Packet)
	case *model.Struct:
		return b.record(t)
	case *model.Union:
		if form == len(t.Cases) {
			return model.NullValue{}
		}
		return model.UnionValue{Case: t.Cases[form], Value: b.record(t.Cases[form].Struct)}
	case *model.Timestamp:
		return b.time(form)
	case *model.GUID:
		return b.guid()
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (b *builder) record(t *model.Struct) *model.StructValue {
	value := b.enter(t.Record)
	defer b.leave()
	// A list that cannot be empty may lead past the end of a tree. All zero is then the likeliest leaf.
	if !b.overgrown() {
		b.items(t.Items(), value)
	}
	return value
}

// chooseCase returns the index of a union's case, or their number for null.
func (b *builder) chooseCase(t *model.Union) int {
	var open, wanted []int
	for way := range forms(t) {
		isNull := way == len(t.Cases)
		if !isNull && b.endsTree(t.Cases[way].Struct) {
			continue
		}
		open = append(open, way)
		g := goal{of: t, way: way}
		if b.covered != nil && !slices.Contains(b.reached, g) && (b.covered.wants(g) || !isNull && b.covered.wantsInside(t.Cases[way].Struct)) {
			wanted = append(wanted, way)
		}
	}
	if len(wanted) > 0 {
		open = wanted
	}
	way := pick(b.random, open)
	b.reached = append(b.reached, goal{of: t, way: way})
	return way
}

func (b *builder) entries(t *model.Map, n int) model.MapValue {
	entries := make(model.MapValue, n)
	for i := range entries {
		entries[i] = model.MapEntry{Key: b.value(t.Key, nil), Value: b.value(t.Value, nil)}
	}
	slices.SortStableFunc(entries, model.CompareKeys)
	return slices.CompactFunc(entries, func(x, y model.MapEntry) bool { return x.Key == y.Key })
}

// lengthEdges returns where a count changes its width or overflows.
func lengthEdges(extent model.Extent) []int {
	if extent.IsCounted() && !extent.Count.Int.Form.Size().Fixed() {
		return []int{126, 127, 128, 129}
	}
	return []int{15, 16, 31, 32, 254, 255, 256}
}

// length picks the number of items, code units or bytes.
func (b *builder) length(extent model.Extent, form, usual int) int {
	n := usual
	switch {
	case extent.IsFixed():
		return extent.N
	case form == empty:
		n = 0
	case b.budget <= 0 || b.thrift > 0:
		n = 1
	case b.plain:
	case b.budget > valueBudget/2 && b.random.IntN(12) == 0:
		n = pick(b.random, lengthEdges(extent))
		b.budget -= n
	default:
		n = 1 + b.random.IntN(2*usual)
	}
	if extent.IsCounted() {
		n = int(min(clamp(model.Signed(int64(n)), extent.Count.Int.Allowed).Bits(), 1<<16))
	}
	return n
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func clamp(n model.Num, to model.Range) model.Num {
	switch {
	case n.Cmp(to.Min) < 0:
		return to.Min
	case n.Cmp(to.Max) > 0:
		return to.Max
	}
	return n
}
