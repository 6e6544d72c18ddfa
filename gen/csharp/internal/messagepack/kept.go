package messagepack

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// keptAny is ["any", true]. The library writes it back as it came, but widens small integers and refuses most extensions.
const keptAny = "\x92\xA3any\xC3"

// keeper copies values as ones that C# keeps exactly: times are cut to ticks, and an `any` that is not nil is keptAny.
type keeper struct{ replacedAny bool }

func (k *keeper) record(r *model.Record, v *model.StructValue) *model.StructValue {
	kept := model.NewStruct(r)
	for i, m := range r.Members {
		kept.Members[i] = k.value(m.Type, v.Members[i])
	}
	return kept
}

func (k *keeper) value(t model.Type, v model.Value) model.Value {
	t = model.NotNull(t)
	switch v := v.(type) {
	case model.TimeValue:
		return model.TimeValue{Seconds: v.Seconds, Nanos: v.Nanos - v.Nanos%nanosPerTick}
	case model.BytesValue:
		if isAny(t) && len(v) > 0 {
			k.replacedAny = true
			return model.BytesValue(keptAny)
		}
	case model.ListValue:
		items := slices.Clone(v)
		for i, item := range v {
			items[i] = k.value(t.(*model.List).Item, item)
		}
		return items
	case *model.StructValue:
		return k.record(model.RecordOf(t), v)
	case model.UnionValue:
		return model.UnionValue{Case: v.Case, Value: k.record(v.Case.Struct.Record, v.Value)}
	case model.MapValue:
		entries := slices.Clone(v)
		for i, entry := range v {
			entries[i].Value = k.value(t.(*model.Map).Value, entry.Value)
		}
		return entries
	case model.Num, model.BoolValue, model.FloatValue, model.TextValue, model.NullValue, model.GUIDValue:
	}
	return v
}

func isAny(t model.Type) bool {
	_, ok := t.(*model.Any)
	return ok
}
