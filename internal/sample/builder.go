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
	trees  map[*model.Cycle]heights

	cells        map[*model.Value]*cell // by the member's place in its struct
	contextCells []*cell                // nil if the context is fixed
	version      int                    // grows with each change of a cell

	steps       []func()                    // that wait for the open records to be whole
	lastResults map[*model.Member]model.Num // of computed fields
	stuck       bool                        // some formula does not hold, so the value may be invalid and not reach its goals
	wary        bool                        // a record is being made anew, so some arms are left to chance
	remakes     int

	covered *coverage // nil to choose at random
	reached []goal
}

const valueBudget = 400

func newBuilder(random *rand.Rand, s *model.Schema, context model.Context, fixedContext bool) *builder {
	b := &builder{random: random, schema: s, context: context, budget: valueBudget}
	b.cells, b.lastResults = map[*model.Value]*cell{}, map[*model.Member]model.Num{}
	b.levels, b.trees = map[*model.Cycle]int{}, map[*model.Cycle]heights{}
	for i := 0; !fixedContext && i < len(context); i++ {
		store := func(v model.Value) { context[i] = v.(model.Num) }
		b.contextCells = append(b.contextCells, &cell{of: &model.Int{Allowed: s.Context[i].Range()}, value: context[i], store: store})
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
	return b.whole(p.Record, func(value *model.StructValue) {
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
		b.later(func() { b.serveContexts(p.Sets) })
	})
}

func (b *builder) items(items []model.Item, into *model.StructValue) {
	for _, item := range items {
		b.item(item, into)
	}
}

func (b *builder) item(item model.Item, into *model.StructValue) {
	switch item := item.(type) {
	case *model.Field:
		b.member(item.Member, item.Type, item.Is, into)
	case *model.Split:
		for _, part := range item.Parts {
			if part.Member != nil {
				b.member(part.Member, part.Type, part.Is, into)
			}
		}
	case *model.Choice:
		if arm := b.steer(item); arm != nil {
			b.reached = append(b.reached, goal{arm: arm})
			b.items(arm.Items, into)
		}
	case *model.Sized:
		b.block(item.Count, item.Items, into)
	case *model.Zlib:
		b.block(item.Count, item.Items, into)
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

func (b *builder) member(m *model.Member, t model.Type, is model.Operand, into *model.StructValue) {
	if m.Computed {
		b.compute(m, t, is)
		return
	}
	slot, firstGoal := &into.Members[m.Index], len(b.reached)
	*slot = b.value(t, into)
	if _, isNull := (*slot).(model.NullValue); !isNull {
		store := func(v model.Value) { *slot = v }
		b.cells[slot] = &cell{member: m, of: model.NotNull(t), value: *slot, made: *slot, store: store, goals: [2]int{firstGoal, len(b.reached)}}
		b.grantWish(b.cells[slot])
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
		data := make(model.BytesValue, b.length(t.Extent, form, 4, anyLength))
		for i := range data {
			data[i] = byte(b.random.Uint32())
		}
		return data
	case *model.List:
		items := make(model.ListValue, b.length(t.Extent, form, 2, anyLength))
		for i := range items {
			items[i] = b.value(t.Item, nil)
		}
		return items
	case *model.Map:
		return b.entries(t, b.length(model.Extent{}, form, 2, anyLength))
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
		return model.UnionValue{Case: t.Cases[form], Value: b.record(t.StructOf(t.Cases[form]))}
	case *model.Timestamp:
		return b.time(form)
	case *model.GUID:
		return b.guid()
	case *model.Any:
		return b.anyValue(form)
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (b *builder) record(t *model.Struct) *model.StructValue {
	return b.whole(t.Record, func(value *model.StructValue) {
		// A list that cannot be empty may lead past the end of a tree. All zero is then the likeliest leaf.
		if !b.overgrown() {
			b.items(t.Items(), value)
		}
	})
}

func (b *builder) entries(t *model.Map, n int) model.MapValue {
	entries := make(model.MapValue, n)
	for i := range entries {
		entries[i] = model.MapEntry{Key: b.value(t.Key, nil), Value: b.value(t.Value, nil)}
	}
	slices.SortStableFunc(entries, model.CompareKeys)
	return slices.CompactFunc(entries, func(x, y model.MapEntry) bool { return x.Key == y.Key })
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
