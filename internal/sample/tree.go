package sample

import (
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// openRecord is a struct or packet that a walk is inside.
type openRecord struct {
	record *model.Record
	value  *model.StructValue
	level  int // in its cycle, from 1

	computed map[*model.Member]*computedField // those that have been sent
}

// stack is the open records, the outermost first.
type stack []openRecord

func pushed(open stack, r *model.Record, v *model.StructValue) stack {
	level := 1
	if n := len(open); n > 0 && open[n-1].record.Deepens(r) {
		level += open[n-1].level
	}
	// Decisions keep the slice as it is now.
	return append(slices.Clip(open), openRecord{record: r, value: v, level: level})
}

func (b *builder) innermost() openRecord { return b.open[len(b.open)-1] }

// enter opens a new value of r.
func (b *builder) enter(r *model.Record) *model.StructValue {
	b.open = pushed(b.open, r, model.NewStruct(r))
	if len(r.Computed) > 0 {
		b.open[len(b.open)-1].computed = map[*model.Member]*computedField{}
	}
	if r.Cycle != nil && b.innermost().level == 1 {
		// One more than the structs of the cycle is enough to go round it.
		round := len(r.Cycle.Records) + 1
		if !b.plain {
			round = 1 + b.random.IntN(round+2)
		}
		b.levels[r.Cycle] = min(round, r.Cycle.MaxDepth)
	}
	return b.innermost().value
}

func (b *builder) leave() { b.open = b.open[:len(b.open)-1] }

// isGrown reports whether the innermost struct is in a tree that is large enough.
func (b *builder) isGrown() bool {
	holder := b.innermost()
	return holder.record.Cycle != nil && (holder.level >= b.levels[holder.record.Cycle] || b.budget <= 0)
}

// endsTree reports whether a value of t would deepen a tree that is large enough.
func (b *builder) endsTree(t model.Type) (ends bool) {
	if b.isGrown() {
		model.Held(t, func(r *model.Record) { ends = ends || b.innermost().record.Deepens(r) })
	}
	return ends
}

// overgrown reports whether the innermost struct lies well past where its tree should have ended.
func (b *builder) overgrown() bool {
	r, level := b.innermost().record, b.innermost().level
	return level > 1 && (level >= b.levels[r.Cycle]+len(r.Cycle.Records) || b.budget < -valueBudget)
}

// walkStructs calls visit for each struct in v, with all that are open there.
func walkStructs(open stack, t model.Type, v model.Value, visit func(stack)) {
	t = model.NotNull(t)
	switch v := v.(type) {
	case model.ListValue:
		for _, item := range v {
			walkStructs(open, t.(*model.List).Item, item, visit)
		}
	case model.MapValue:
		for _, entry := range v {
			walkStructs(open, t.(*model.Map).Value, entry.Value, visit)
		}
	case model.UnionValue:
		walkStructs(open, v.Case.Struct, v.Value, visit)
	case *model.StructValue:
		r := model.RecordOf(t)
		open = pushed(open, r, v)
		visit(open)
		for i, member := range r.Members {
			walkStructs(open, member.Type, v.Members[i], visit)
		}
	case model.Num, model.BoolValue, model.FloatValue, model.TextValue, model.BytesValue, model.NullValue, model.TimeValue, model.GUIDValue:
	}
}

// deepened returns v with a tree grown to its limit or just past it, by repeating the way from
// a struct down to another of its kind. It returns nil if v has no such way.
func deepened(r *rand.Rand, p *model.Packet, v *model.StructValue) *model.StructValue {
	type way struct{ from, to openRecord }
	var ways []way
	deepest := map[*model.StructValue]int{}
	walkStructs(nil, &model.Struct{Record: p.Record}, v, func(open stack) {
		to := open[len(open)-1]
		for _, from := range open[len(open)-to.level:] {
			deepest[from.value] = max(deepest[from.value], to.level)
			if from.record == to.record && from.level < to.level {
				ways = append(ways, way{from, to})
			}
		}
	})
	if len(ways) == 0 {
		return nil
	}
	w := pick(r, ways)
	room := w.from.record.Cycle.MaxDepth - deepest[w.from.value]
	tree := w.from.value
	for range room/(w.to.level-w.from.level) + r.IntN(2) {
		tree = replaced(w.from.value, w.to.value, tree).(*model.StructValue)
	}
	return replaced(v, w.from.value, tree).(*model.StructValue)
}

// replaced returns a copy of v that has with in the place of old.
func replaced(v model.Value, old, with *model.StructValue) model.Value {
	each := func(values []model.Value) []model.Value {
		values = slices.Clone(values)
		for i := range values {
			values[i] = replaced(values[i], old, with)
		}
		return values
	}
	switch v := v.(type) {
	case model.ListValue:
		return model.ListValue(each(v))
	case model.MapValue:
		v = slices.Clone(v)
		for i := range v {
			v[i].Value = replaced(v[i].Value, old, with)
		}
		return v
	case model.UnionValue:
		v.Value = replaced(v.Value, old, with).(*model.StructValue)
		return v
	case *model.StructValue:
		if v == old {
			return with
		}
		return &model.StructValue{Members: each(v.Members)}
	case model.Num, model.BoolValue, model.FloatValue, model.TextValue, model.BytesValue, model.NullValue, model.TimeValue, model.GUIDValue:
	}
	return v
}
