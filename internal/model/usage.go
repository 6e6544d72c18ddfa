package model

import "slices"

// Usage gathers the named types that some records need, directly or not.
type Usage struct {
	Records map[*Record]bool
	Enums   map[*Enum]bool
	Unions  map[*UnionDecl]bool
}

// NewUsage returns one that holds nothing yet.
func NewUsage() Usage { return Usage{map[*Record]bool{}, map[*Enum]bool{}, map[*UnionDecl]bool{}} }

// AddRecord adds a record and all that its members need.
func (u Usage) AddRecord(r *Record) {
	if r == nil || u.Records[r] {
		return
	}
	u.Records[r] = true
	if r.Changes != nil {
		u.AddRecord(r.Changes.Of)
	}
	for _, member := range slices.Concat(r.Members, r.Computed) {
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
			u.Unions[t.UnionDecl] = true
			if t.Enum != nil {
				u.Enums[t.Enum] = true
			}
		case *Struct, *Nested:
			u.AddRecord(RecordOf(t))
		case *Bool, *Float, *Text, *Bytes, *List, *Map, *Nullable, *Timestamp, *GUID, *Any:
		}
	})
}
