package model

import (
	"math"
	"slices"
)

// Takes reports whether the enum lets a field hold n. A nil enum takes every number.
func (e *Enum) Takes(n Num) bool {
	switch {
	case e == nil || !e.Closed:
		return true
	case e.Flags:
		return n.Bits()&^e.NamedBits() == 0
	}
	return e.ByValue(n) != nil
}

// NamedBits returns the bits that belong to any flag.
func (e *Enum) NamedBits() (bits uint64) {
	for _, m := range e.Members {
		bits |= m.Value.Bits()
	}
	return bits
}

// Takes reports whether n is within the type's limits: Allowed, and the names of a closed enum.
func (t *Int) Takes(n Num) bool { return t.Allowed.Has(n) && t.Enum.Takes(n) }

// Closed reports whether the type is a closed enum or flags.
func (t *Int) Closed() bool { return t.Enum != nil && t.Enum.Closed }

// Natural returns the values that fit both the wire and the type in code.
func (t *Int) Natural() Range { return t.Decoded().Intersect(t.Member.Range()) }

// Reads returns the values that a decoder lets through, apart from what a closed enum refuses.
func (t *Int) Reads(lenient Leniency) Range {
	if lenient {
		return t.Natural()
	}
	return t.Allowed
}

// Takes reports whether f is within the type's limits.
func (t *Float) Takes(f float64) bool {
	return (t.Min == nil || f >= *t.Min) && (t.Max == nil || f <= *t.Max)
}

// Limited reports whether t is a number with a min or a max, or a closed enum.
func Limited(t Type) bool {
	switch t := t.(type) {
	case *Int:
		return t.Closed() || t.Allowed != t.Natural()
	case *Float:
		return t.Min != nil || t.Max != nil
	case *Bool, *Text, *Bytes, *List, *Struct, *Nested, *Map, *Nullable, *Union, *Timestamp, *GUID, *Any:
	}
	return false
}

// Outside returns a value that the wire can hold and that the limits of t refuse, or nil.
func Outside(t Type) Value {
	if !Limited(t) {
		return nil
	}
	if float, ok := t.(*Float); ok {
		return float.outside()
	}
	integer := t.(*Int)
	natural, edges := integer.Natural(), []Num{integer.Allowed.Max, integer.Allowed.Min}
	var tries []Num
	if integer.Closed() {
		for _, m := range integer.Enum.Members {
			edges = append(edges, m.Value)
		}
		unnamed := ^integer.Enum.NamedBits()
		tries = append(tries, Uint(unnamed&-unnamed))
	}
	for _, edge := range edges {
		if edge.Cmp(natural.Max) < 0 {
			tries = append(tries, edge.Plus(1))
		}
		if edge.Cmp(natural.Min) > 0 {
			tries = append(tries, edge.Plus(-1))
		}
	}
	if i := slices.IndexFunc(tries, func(n Num) bool { return natural.Has(n) && !integer.Takes(n) }); i >= 0 {
		return tries[i]
	}
	return nil
}

func (t *Float) outside() Value {
	if t.Steps == nil {
		return t.Value(math.NaN())
	}
	if n, ok := Outside(t.Integer()).(Num); ok && !t.Takes(t.OnGrid(n.Int64())) {
		return t.Dequantize(n.Int64())
	}
	return nil
}

// Required reports whether a MessagePack member must be sent, because its default is outside its limits.
func (m *Member) Required() bool {
	t := m.Type
	if m.Default != nil {
		t = NotNull(t)
	}
	if r := RecordOf(t); r != nil {
		return r.HasRequired()
	}
	if m.Default != nil || m.Lenient {
		return false
	}
	switch t := t.(type) {
	case *Int:
		return !t.Takes(Num{})
	case *Float:
		return !t.Takes(0)
	case *Bool, *Text, *Bytes, *List, *Struct, *Nested, *Map, *Nullable, *Union, *Timestamp, *GUID, *Any:
	}
	return false
}

// HasRequired reports whether any member is [Member.Required], so that nil cannot stand for the record.
func (r *Record) HasRequired() bool { return slices.ContainsFunc(r.Members, (*Member).Required) }
