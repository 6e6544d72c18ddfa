package sample

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// stepFunc maps the value of a float with a step.
type stepFunc func(*model.Float, model.FloatValue) model.Value

// quantized returns the integer on the wire, or the float itself if it cannot be sent.
func quantized(t *model.Float, v model.FloatValue) model.Value {
	if n, ok := t.Quantize(t.Float64(v)); ok {
		return model.Signed(n)
	}
	return v
}

// decoded returns what a decoder would give, or the float itself if it cannot be sent.
func decoded(t *model.Float, v model.FloatValue) model.Value {
	if n, ok := t.Quantize(t.Float64(v)); ok {
		return t.Dequantize(n)
	}
	return v
}

// mapSteps returns a copy of a value in a bits block, with each float that has a step mapped. Those are all that the wire alters.
func mapSteps(t model.Type, v model.Value, f stepFunc) model.Value {
	return stepMapper{f: f}.value(t, v)
}

type stepMapper struct {
	f    stepFunc
	open stack
}

func (m stepMapper) value(t model.Type, v model.Value) model.Value {
	switch t := t.(type) {
	case *model.Float:
		if t.Steps != nil {
			return m.f(t, v.(model.FloatValue))
		}
	case *model.List:
		items := slices.Clone(v.(model.ListValue))
		for i := range items {
			items[i] = m.value(t.Item, items[i])
		}
		return items
	case *model.Struct:
		m.open = pushed(m.open, t.Record, v.(*model.StructValue))
		mapped := &model.StructValue{Members: slices.Clone(v.(*model.StructValue).Members)}
		m.items(t.Items(), mapped, map[*model.Member]bool{})
		return mapped
	case *model.Int, *model.Bool, *model.Text, *model.Bytes, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	return v
}

// items maps each member as the first field that may carry it in some context.
func (m stepMapper) items(items []model.Item, into *model.StructValue, done map[*model.Member]bool) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Field:
			if place := &into.Members[item.Member.Index]; !done[item.Member] {
				*place, done[item.Member] = m.value(item.Type, *place), true
			}
		case *model.Bits:
			m.items(item.Items, into, done)
		case *model.Choice:
			for _, arm := range item.Arms {
				holds, known := model.DecideBy(arm.When, func(test model.Cond) (holds, known bool) {
					known = !model.ReadsContext(test)
					return known && m.open.env(nil).Holds(test), known
				})
				if holds || !known {
					m.items(arm.Items, into, done)
				}
				if holds && known {
					break
				}
			}
		case *model.Const, *model.Count, *model.Pad, *model.Split, *model.Sized, *model.Zlib, *model.Tail:
		}
	}
}
