package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// Spoil returns a copy with one change that fits the types in code, but that an encoder may have to
// refuse. Absent members that are not optional become zero, as generated types hold them.
// Sometimes the change is that of [OffGrid].
func Spoil(r *rand.Rand, p *model.Packet, v *model.StructValue) *model.StructValue {
	s := newSpoiler(r)
	if deep := deepened(r, p, v); deep != nil && r.IntN(3) == 0 {
		return s.record(p.Record, deep)
	}
	spoiled := s.record(p.Record, v)
	if s.hasSteps() && r.IntN(3) == 0 {
		s.leaveGrids()
		return spoiled
	}
	if len(s.slots) > 0 {
		chosen := pick(r, s.slots)
		if read := s.slotsOfFormulas(); len(read) > 0 && r.IntN(2) == 0 {
			chosen = pick(r, read)
		}
		if *chosen.value != nil && chosen.optional && r.IntN(2) == 0 {
			*chosen.value = nil
		} else {
			*chosen.value = s.change(chosen.of, *chosen.value)
		}
	}
	return spoiled
}

type spoiler struct {
	random *rand.Rand
	slots  []slot
	wires  map[*model.Record]map[*model.Member][]model.Type
}

func newSpoiler(r *rand.Rand) *spoiler {
	return &spoiler{random: r, wires: map[*model.Record]map[*model.Member][]model.Type{}}
}

// slot is a place in the copy that may be changed.
type slot struct {
	value    *model.Value
	of       model.Type
	optional bool
	wires    []model.Type  // how the fields that carry it send it
	member   *model.Member // nil for a list's item
}

// slotsOfFormulas returns those that a formula reads, or whose length or case one gives.
func (s *spoiler) slotsOfFormulas() []slot {
	involved := map[*model.Member]bool{}
	read := func(x model.Operand) {
		if path := model.PathOf(x); path != nil {
			involved[path[len(path)-1]] = true
		}
	}
	for r := range s.wires {
		model.Walk(r.Items, func(item model.Item) {
			model.Formulas(item, func(x model.Operand) {
				model.Inspect(x, read, nil)
				if field, ok := item.(*model.Field); ok {
					involved[field.Member] = true
				}
			})
			if choice, ok := item.(*model.Choice); ok {
				model.InspectCond(choice.Arms[0].When, func(x model.Operand) {
					if model.IsFormula(x) {
						model.Inspect(x, read, nil)
					}
				}, nil)
			}
		})
	}
	return slices.DeleteFunc(slices.Clone(s.slots), func(each slot) bool { return !involved[each.member] })
}

func (s *spoiler) record(r *model.Record, v *model.StructValue) *model.StructValue {
	if s.wires[r] == nil {
		s.wires[r] = fieldTypes(r.Items)
	}
	clone, wires := model.NewStruct(r), s.wires[r]
	for i, member := range r.Members {
		if value := v.Members[i]; value != nil || !member.Optional {
			clone.Members[i] = s.clone(member.Type, value)
		}
		s.slots = append(s.slots, slot{&clone.Members[i], member.Type, member.Optional, wires[member], member})
	}
	return clone
}

// clone copies v, or makes the zero of a type in code if v is nil.
func (s *spoiler) clone(t model.Type, v model.Value) model.Value {
	if v == nil {
		v = zeroInCode(t)
	}
	t = model.NotNull(t)
	switch v := v.(type) {
	case model.ListValue:
		items, item := make(model.ListValue, len(v)), t.(*model.List).Item
		for i := range v {
			items[i] = s.clone(item, v[i])
			s.slots = append(s.slots, slot{value: &items[i], of: item})
		}
		return items
	case *model.StructValue:
		return s.record(model.RecordOf(t), v)
	case model.UnionValue:
		return model.UnionValue{Case: v.Case, Value: s.record(v.Case.Struct.Record, v.Value)}
	case model.Num, model.BoolValue, model.FloatValue, model.TextValue, model.BytesValue, model.MapValue, model.NullValue, model.TimeValue, model.GUIDValue:
	}
	return v
}

// zeroInCode is model.Zero, except that a fixed list or bytes is empty, as in a new variable.
func zeroInCode(t model.Type) model.Value {
	switch t.(type) {
	case *model.List:
		return model.ListValue{}
	case *model.Bytes:
		return model.BytesValue{}
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return model.Zero(t)
}

func (s *spoiler) change(t model.Type, v model.Value) model.Value {
	r := s.random
	if v == nil {
		v = s.clone(t, nil)
	}
	switch t := t.(type) {
	case *model.Nullable:
		if _, isNull := v.(model.NullValue); isNull {
			return s.clone(t.Elem, nil)
		}
		return pick(r, []model.Value{model.NullValue{}, s.change(t.Elem, v)})
	case *model.Int:
		all := t.Member.Range()
		near := []uint64{0, 1, math.MaxUint64, t.Allowed.Max.Bits() + 1, t.Allowed.Min.Bits() - 1, all.Min.Bits(), all.Max.Bits(), r.Uint64()}
		return t.Member.FromBits(pick(r, near))
	case *model.Bool:
		return !v.(model.BoolValue)
	case *model.Float:
		if t.Steps != nil && r.IntN(3) > 0 {
			return pastLimit(r, t)
		}
		return pick(r, oddFloats(t))
	case *model.Text:
		endings := []string{"\x00", "\x00x", "x", "\n", "ж", "é", "🗡", strings.Repeat("x", s.extra(t.Extent, len(v.(model.TextValue))))}
		return v.(model.TextValue) + model.TextValue(pick(r, endings))
	case *model.Bytes:
		return resized(s, t.Extent, v.(model.BytesValue), byte(r.IntN(2)))
	case *model.List:
		items, filler := v.(model.ListValue), s.clone(t.Item, nil)
		if len(items) > 0 && r.IntN(2) == 0 {
			filler = items[0]
		}
		return resized(s, t.Extent, items, filler)
	case *model.Union:
		if r.IntN(3) == 0 {
			return model.NullValue{}
		}
		other := pick(r, t.Cases)
		return model.UnionValue{Case: other, Value: s.clone(other.Struct, nil).(*model.StructValue)}
	case *model.Timestamp:
		return pick(r, []model.TimeValue{{Seconds: model.FirstSecond - 1}, {Seconds: model.LastSecond + 1}, {Seconds: model.LastSecond, Nanos: 999_999_999}, {Nanos: 1}})
	case *model.Any:
		return notOneValue(r, v.(model.BytesValue))
	case *model.Struct, *model.Nested, *model.Map, *model.GUID:
	}
	return v
}

// extra picks how much to add: a little, or enough to fill a small count exactly or overflow it.
func (s *spoiler) extra(extent model.Extent, length int) int {
	limit := extent.N
	if extent.IsCounted() && extent.Count.Int.Allowed.Max.Bits() < 1<<12 {
		limit = int(extent.Count.Int.Allowed.Max.Bits())
	}
	return max(1, limit-length+s.random.IntN(2))
}

func resized[S ~[]E, E any](s *spoiler, extent model.Extent, items S, filler E) S {
	if len(items) > 0 && s.random.IntN(3) == 0 {
		return items[:len(items)-1]
	}
	return slices.Concat(items, slices.Repeat(S{filler}, pick(s.random, []int{1, s.extra(extent, len(items))})))
}
