package model

import (
	"bytes"
	"math"
	"slices"
)

// Value is data of a Type: Num, BoolValue, FloatValue, TextValue, BytesValue,
// ListValue, MapValue, *StructValue, NullValue, UnionValue, TimeValue or GUIDValue.
//
//sumtype:decl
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
	// NullValue is the nil of a *Union, or of a *Nullable, whose other values are its Elem's.
	NullValue struct{}
	// GUIDValue is the value of a *GUID, in the order of its text.
	GUIDValue [16]byte
)

// UnionValue is a value of a *Union other than nil.
type UnionValue struct {
	Case  *UnionCase
	Value *StructValue
}

// TimeValue is the value of a *Timestamp.
type TimeValue struct {
	Seconds int64 // since 1970 began, in UTC; from FirstSecond to LastSecond
	Nanos   int32 // from 0 to 999,999,999
}

// The years 1 to 9999, which C# and RFC 3339 can both hold. The first second is the zero time of Go and of C#.
const (
	FirstSecond = -62135596800
	LastSecond  = 253402300799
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
func (UnionValue) isValue()   {}
func (TimeValue) isValue()    {}
func (GUIDValue) isValue()    {}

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

// CompareKeys orders map keys: numbers by value, text by its UTF-8 bytes, and GUIDs as their text.
func CompareKeys(a, b MapEntry) int {
	if n, ok := a.Key.(Num); ok {
		return n.Cmp(b.Key.(Num))
	}
	if first, ok := a.Key.(GUIDValue); ok {
		second := b.Key.(GUIDValue)
		return bytes.Compare(first[:], second[:])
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
	case *Any:
		return BytesValue{}
	case *List:
		items := make(ListValue, t.Extent.N)
		for i := range items {
			items[i] = Zero(t.Item)
		}
		return items
	case *Map:
		return MapValue{}
	case *Nullable, *Union:
		return NullValue{}
	case *Timestamp:
		return TimeValue{Seconds: FirstSecond}
	case *GUID:
		return GUIDValue{}
	case *Struct, *Nested:
		return NewStruct(RecordOf(t))
	}
	panic(Unhandled{t})
}

// IsZero reports whether the member may hold v in a branch that is not taken: it is
// absent, or what a new variable holds in Go. An optional member must be absent.
func (m *Member) IsZero(v Value) bool {
	if v == nil || m.Optional {
		return v == nil
	}
	if _, isNullable := m.Type.(*Nullable); isNullable {
		return EqualValues(v, NullValue{})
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
	case Num, BoolValue, FloatValue, TextValue, NullValue, UnionValue, TimeValue, GUIDValue:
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
	case UnionValue:
		b, ok := b.(UnionValue)
		return ok && a.Case == b.Case && EqualValues(a.Value, b.Value)
	case Num, BoolValue, FloatValue, TextValue, NullValue, TimeValue, GUIDValue:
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
