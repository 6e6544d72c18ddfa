package model

import (
	"bytes"
	"math"
	"slices"
)

// Value is data of a Type: Num, BoolValue, FloatValue, TextValue, BytesValue,
// ListValue, MapValue, *StructValue or NullValue.
type Value interface{ isValue() }

type (
	// BoolValue is the value of a *Bool.
	BoolValue bool
	// FloatValue is the bits of a *Float, 32 or 64 of them, so that a NaN keeps its payload.
	FloatValue uint64
	// TextValue is the value of a *Text.
	TextValue string
	// BytesValue is the value of a *Bytes.
	BytesValue []byte
	// ListValue is the value of a *List.
	ListValue []Value
	// MapValue is the value of a *Map, sorted by CompareKeys.
	MapValue []MapEntry
	// NullValue is the nil of a *Nullable, whose other values are its Elem's.
	NullValue struct{}
)

// MapEntry is a key and its value.
type MapEntry struct{ Key, Value Value }

// StructValue is the value of a record. A nil member is absent: in a branch that is not
// taken, or optional and not there. An encoder writes DefaultValue for one that it needs.
type StructValue struct{ Members []Value }

// NewStruct returns a value of r in which every member is absent.
func NewStruct(r *Record) *StructValue { return &StructValue{make([]Value, len(r.Members))} }

func (Num) isValue()          {}
func (BoolValue) isValue()    {}
func (FloatValue) isValue()   {}
func (TextValue) isValue()    {}
func (BytesValue) isValue()   {}
func (ListValue) isValue()    {}
func (MapValue) isValue()     {}
func (NullValue) isValue()    {}
func (*StructValue) isValue() {}

// Value returns the float of this width that is nearest to f.
func (t *Float) Value(f float64) FloatValue {
	if t.Bits == 32 {
		return FloatValue(math.Float32bits(float32(f)))
	}
	return FloatValue(math.Float64bits(f))
}

// Float64 returns the number that v stands for.
func (t *Float) Float64(v FloatValue) float64 {
	if t.Bits == 32 {
		return float64(math.Float32frombits(uint32(v)))
	}
	return math.Float64frombits(uint64(v))
}

// NaN returns the bits that "NaN" means in JSON, which are .NET's.
func (t *Float) NaN() FloatValue {
	if t.Bits == 32 {
		return 0xffc00000
	}
	return 0xfff8000000000000
}

// CompareKeys orders map keys: numbers by value, and text by its UTF-8 bytes.
func CompareKeys(a, b MapEntry) int {
	if n, ok := a.Key.(Num); ok {
		return n.Cmp(b.Key.(Num))
	}
	return bytes.Compare([]byte(a.Key.(TextValue)), []byte(b.Key.(TextValue)))
}

// DefaultValue returns what the member holds when it is left out.
func (m *Member) DefaultValue() Value {
	if m.Default != nil {
		return m.Default
	}
	return Zero(m.Type)
}

// Zero returns the value of a type that is left out. A fixed list or bytes has its
// full length, and a struct's members are absent, so each has its own default.
func Zero(t Type) Value {
	switch t := t.(type) {
	case *Int:
		return Num{}
	case *Bool:
		return BoolValue(false)
	case *Float:
		return FloatValue(0)
	case *Text:
		return TextValue("")
	case *Bytes:
		return make(BytesValue, t.Extent.N)
	case *List:
		items := make(ListValue, t.Extent.N)
		for i := range items {
			items[i] = Zero(t.Item)
		}
		return items
	case *Map:
		return MapValue{}
	case *Nullable:
		return NullValue{}
	}
	return NewStruct(RecordOf(t))
}

// IsZero reports whether the member may hold v in a branch that is not taken: it is
// absent, or what a new variable holds in Go. An optional member must be absent.
func (m *Member) IsZero(v Value) bool {
	if v == nil || m.Optional {
		return v == nil
	}
	switch v := v.(type) {
	case BytesValue:
		return len(v) == 0
	case ListValue:
		return len(v) == 0
	case MapValue:
		return len(v) == 0
	case *StructValue:
		return !slices.ContainsFunc(RecordOf(m.Type).Members, func(inner *Member) bool {
			return !inner.IsZero(v.Members[inner.Index])
		})
	}
	return v == Zero(m.Type)
}

// EqualValues reports whether two values are the same, with the same members absent.
func EqualValues(a, b Value) bool {
	switch a := a.(type) {
	case BytesValue:
		b, ok := b.(BytesValue)
		return ok && bytes.Equal(a, b)
	case ListValue:
		b, ok := b.(ListValue)
		return ok && slices.EqualFunc(a, b, EqualValues)
	case MapValue:
		b, ok := b.(MapValue)
		return ok && slices.EqualFunc(a, b, func(x, y MapEntry) bool {
			return x.Key == y.Key && EqualValues(x.Value, y.Value)
		})
	case *StructValue:
		b, ok := b.(*StructValue)
		return ok && slices.EqualFunc(a.Members, b.Members, EqualValues)
	}
	return a == b
}

// NumOf returns a value as a condition sees it: a bool is 0 or 1, and an absent member is 0.
func NumOf(v Value) Num {
	if v == BoolValue(true) {
		return Uint(1)
	}
	n, _ := v.(Num)
	return n
}
