package sample

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// wireView maps a value in a bits block. The floats with a step are all that the wire alters.
type wireView int

const (
	quantized wireView = iota // each is its integer, so that values compare as on the wire
	decoded                   // each is what a decoder would give
)

// of returns a mapped copy. A float that cannot be sent stays as it is.
func (view wireView) of(t model.Type, v model.Value) model.Value {
	switch t := t.(type) {
	case *model.Float:
		return view.float(t, v.(model.FloatValue))
	case *model.List:
		items := slices.Clone(v.(model.ListValue))
		for i := range items {
			items[i] = view.of(t.Item, items[i])
		}
		return items
	case *model.Struct:
		return view.record(t, v.(*model.StructValue))
	case *model.Nullable:
		if _, isNull := v.(model.NullValue); !isNull {
			return view.of(t.Elem, v)
		}
	case *model.Union:
		if chosen, ok := v.(model.UnionValue); ok {
			return model.UnionValue{Case: chosen.Case, Value: view.record(t.StructOf(chosen.Case), chosen.Value)}
		}
	case *model.Int, *model.Bool, *model.Text, *model.Bytes, *model.Nested, *model.Map, *model.Timestamp, *model.GUID, *model.Any:
	}
	return v
}

func (view wireView) float(t *model.Float, v model.FloatValue) model.Value {
	if t.Steps == nil {
		return v
	}
	n, ok := t.Quantize(t.Float64(v))
	switch {
	case !ok:
		return v
	case view == quantized:
		return model.Signed(n)
	}
	return t.Dequantize(n)
}

func (view wireView) record(t *model.Struct, v *model.StructValue) *model.StructValue {
	mapped, sent, wires := &model.StructValue{Members: slices.Clone(v.Members)}, model.SentWhen(t.Items()), fieldTypes(t.Items())
	for i, m := range t.Record.Members {
		holdsStructs := false
		model.Held(m.Type, func(*model.Record) { holdsStructs = true })
		varies := slices.ContainsFunc(wires[m], func(other model.Type) bool { return other.String() != wires[m][0].String() })
		mayBeAbsent := view == decoded && sent[m] != nil && m.IsZero(v.Members[i])
		if (holdsStructs || !varies) && !mayBeAbsent {
			mapped.Members[i] = view.of(wires[m][0], v.Members[i])
		}
	}
	return mapped
}

// fieldTypes returns the types of each member's fields.
func fieldTypes(items []model.Item) map[*model.Member][]model.Type {
	types := map[*model.Member][]model.Type{}
	model.Walk(items, func(item model.Item) {
		if field, ok := item.(*model.Field); ok {
			types[field.Member] = append(types[field.Member], field.Type)
		}
	})
	return types
}
