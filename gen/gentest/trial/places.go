package trial

import (
	"github.com/pktgen/pktgen/internal/model"
)

// FindStruct returns the first value of a record in v, and the indexes of the members and items that lead to it.
func FindStruct(t model.Type, v model.Value, r *model.Record) (*model.StructValue, []int) {
	if chosen, ok := v.(model.UnionValue); ok {
		t, v = chosen.Case.Struct, chosen.Value
	}
	t = model.NotNull(t)
	held, isStruct := v.(*model.StructValue)
	if isStruct && model.RecordOf(t) == r {
		return held, nil
	}
	for i, part := range partsOf(v) {
		var partType model.Type
		if isStruct {
			partType = model.RecordOf(t).Members[i].Type
		} else {
			partType = t.(*model.List).Item
		}
		if found, path := FindStruct(partType, part, r); found != nil {
			return found, append([]int{i}, path...)
		}
	}
	return nil, nil
}

// StructAt returns the struct to which the indexes of FindStruct lead.
func StructAt(v model.Value, path []int) *model.StructValue {
	for _, i := range path {
		v = partsOf(v)[i]
	}
	return v.(*model.StructValue)
}

func partsOf(v model.Value) []model.Value {
	if chosen, ok := v.(model.UnionValue); ok {
		return chosen.Value.Members
	}
	if held, ok := v.(*model.StructValue); ok {
		return held.Members
	}
	items, _ := v.(model.ListValue)
	return items
}
