package check

import "github.com/pktgen/pktgen/internal/model"

// markLenientText finds the text that some lenient packet or field reads. A struct has one encoder
// and one set of values, so its text is marked even if other fields read it strictly.
func markLenientText(s *model.Schema) {
	marked := lenientRecords{}
	for _, r := range s.Structs {
		marked.record(r, false)
	}
	for _, p := range s.Packets {
		marked.record(p.Record, bool(p.Lenient))
	}
}

// lenientRecords has the records that were visited, and for each whether it was as a lenient one.
type lenientRecords map[*model.Record]bool

func (marked lenientRecords) record(r *model.Record, lenient bool) {
	if wasLenient, seen := marked[r]; seen && (wasLenient || !lenient) {
		return
	}
	marked[r] = lenient
	visit := func(item model.Item) {
		if field, ok := item.(*model.Field); ok {
			marked.value(field.Type, lenient || bool(field.Lenient))
		}
	}
	model.Walk(r.Items, visit)
	if r.InBits != nil {
		model.Walk(r.InBits.Items, visit)
	}
}

// value leaves out nested packets, which go by their own leniency.
func (marked lenientRecords) value(t model.Type, lenient bool) {
	model.WalkType(t, func(t model.Type) {
		switch t := t.(type) {
		case *model.Text:
			t.ReadLeniently = t.ReadLeniently || lenient
		case *model.Struct:
			marked.record(t.Record, lenient)
		case *model.Int, *model.Bool, *model.Float, *model.Bytes, *model.List, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		}
	})
}
