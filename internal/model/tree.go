package model

// DefaultMaxDepth is a Cycle's MaxDepth unless the schema says otherwise.
const DefaultMaxDepth = 64

// Cycle is structs that hold each other, or one that holds itself, through a list, a map, a union or a
// nullable. None of them is OpenEnded or Compressed, and none holds itself by value alone.
//
// One of them that is held from outside the cycle is at level 1, and each that it holds is one level deeper.
// Encoders and decoders refuse a level past MaxDepth as a bad value, at the path and offset of that struct.
type Cycle struct {
	Records  []*Record
	MaxDepth int
}

// Deepens reports whether inner, when r holds it, is a level deeper in the same cycle.
func (r *Record) Deepens(inner *Record) bool { return r.Cycle != nil && r.Cycle == inner.Cycle }

// Held calls visit for each record that a value of type t may hold directly, in its lists, maps and unions too.
func Held(t Type, visit func(*Record)) {
	WalkType(t, func(inner Type) {
		if r := RecordOf(inner); r != nil {
			visit(r)
		}
	})
}
