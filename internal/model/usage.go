package model

// Usage gathers the named types that some records need, directly or not.
type Usage struct {
	Records map[*Record]bool
	Enums   map[*Enum]bool
	Unions  map[*Union]bool
}

// NewUsage returns one that holds nothing yet.
func NewUsage() Usage { return Usage{map[*Record]bool{}, map[*Enum]bool{}, map[*Union]bool{}} }

// AddRecord adds a record and all that its members need.
func (u Usage) AddRecord(r *Record) {
	if r == nil || u.Records[r] {
		return
	}
	u.Records[r] = true
	if r.Changes != nil {
		u.AddRecord(r.Changes.Of)
	}
	for _, member := range r.Members {
		u.AddType(member.Type)
	}
}

// AddType adds all that a type needs.
func (u Usage) AddType(t Type) {
	WalkType(t, func(t Type) {
		switch t := t.(type) {
		case *Int:
			if t.Enum != nil {
				u.Enums[t.Enum] = true
			}
		case *Union:
			u.Unions[t] = true
		case *Struct, *Nested:
			u.AddRecord(RecordOf(t))
		case *Bool, *Float, *Text, *Bytes, *List, *Map, *Nullable, *Timestamp, *GUID, *Any:
		}
	})
}
