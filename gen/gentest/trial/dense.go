package trial

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Dense returns a value as generated Go holds it: no member is absent unless it is optional.
// In a binary schema an absent list is empty even if its count is fixed.
func Dense(s *model.Schema, r *model.Record, v *model.StructValue) *model.StructValue {
	dense := model.NewStruct(r)
	for i, m := range r.Members {
		member := v.Members[i]
		switch {
		case member != nil || m.Optional:
		case s.Encoding == model.MessagePack:
			member = m.DefaultValue()
		default:
			member = emptyValue(m.Type)
		}
		dense.Members[i] = denseValue(s, m.Type, member)
	}
	return dense
}

func emptyValue(t model.Type) model.Value {
	if _, isBytes := t.(*model.Bytes); isBytes {
		return model.BytesValue{}
	}
	if _, isList := t.(*model.List); isList {
		return model.ListValue{}
	}
	return model.Zero(t)
}

func denseValue(s *model.Schema, t model.Type, v model.Value) model.Value {
	if nullable, ok := t.(*model.Nullable); ok {
		t = nullable.Elem
	}
	switch v := v.(type) {
	case *model.StructValue:
		return Dense(s, model.RecordOf(t), v)
	case model.ListValue:
		items := make(model.ListValue, len(v))
		for i, item := range v {
			items[i] = denseValue(s, t.(*model.List).Item, item)
		}
		return items
	case model.MapValue:
		entries := slices.Clone(v)
		for i, entry := range v {
			entries[i].Value = denseValue(s, t.(*model.Map).Value, entry.Value)
		}
		return entries
	case model.UnionValue:
		return model.UnionValue{Case: v.Case, Value: Dense(s, v.Case.Struct.Record, v.Value)}
	case model.Num, model.BoolValue, model.FloatValue, model.TextValue, model.BytesValue, model.NullValue, model.TimeValue, model.GUIDValue:
	}
	return v
}
