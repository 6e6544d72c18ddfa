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
	for _, member := range r.Members {
		u.AddType(member.Type)
	}
}

// AddType adds all that a type needs.
func (u Usage) AddType(t Type) {
	WalkType(t, func(t Type) {
		if integer, ok := t.(*Int); ok && integer.Enum != nil {
			u.Enums[integer.Enum] = true
		}
		if union, ok := t.(*Union); ok {
			u.Unions[union] = true
		}
		u.AddRecord(RecordOf(t))
	})
}
