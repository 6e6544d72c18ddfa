package model

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
)

// Num is a whole number that may be any int64 or uint64. Equal numbers compare equal with ==.
type Num struct {
	negative  bool
	magnitude uint64
}

// Uint returns n as a Num.
func Uint(n uint64) Num { return Num{magnitude: n} }

// Signed returns n as a Num.
func Signed(n int64) Num {
	if n < 0 {
		return Num{true, -uint64(n)}
	}
	return Uint(uint64(n))
}

// Bits returns the number in two's complement.
func (n Num) Bits() uint64 {
	if n.negative {
		return -n.magnitude
	}
	return n.magnitude
}

// Int64 returns the number, which must fit.
func (n Num) Int64() int64 { return int64(n.Bits()) }

// Negative reports whether n is below zero.
func (n Num) Negative() bool { return n.negative }

// IsZero reports whether n is zero.
func (n Num) IsZero() bool { return n.magnitude == 0 }

// Cmp returns -1, 0 or 1 as n is less than, equal to or greater than m.
func (n Num) Cmp(m Num) int {
	switch {
	case n.negative && m.negative:
		return cmp.Compare(m.magnitude, n.magnitude)
	case n.negative:
		return -1
	case m.negative:
		return 1
	}
	return cmp.Compare(n.magnitude, m.magnitude)
}

// Plus returns n + delta. The sum must be in Num's range.
func (n Num) Plus(delta int64) Num {
	d := Signed(delta)
	switch {
	case n.negative == d.negative:
		return Num{n.negative, n.magnitude + d.magnitude}
	case n.magnitude > d.magnitude:
		return Num{n.negative, n.magnitude - d.magnitude}
	case n.magnitude < d.magnitude:
		return Num{d.negative, d.magnitude - n.magnitude}
	}
	return Num{}
}

func (n Num) String() string {
	if n.negative {
		return "-" + strconv.FormatUint(n.magnitude, 10)
	}
	return strconv.FormatUint(n.magnitude, 10)
}

// Range is the numbers from Min to Max, both included.
type Range struct{ Min, Max Num }

// Has reports whether n is in the range.
func (r Range) Has(n Num) bool { return r.Min.Cmp(n) <= 0 && n.Cmp(r.Max) <= 0 }

// Covers reports whether all of other is in the range.
func (r Range) Covers(other Range) bool { return r.Has(other.Min) && r.Has(other.Max) }

// Span returns Max - Min.
func (r Range) Span() uint64 { return r.Max.Bits() - r.Min.Bits() }

// Empty reports whether no number is in the range.
func (r Range) Empty() bool { return r.Min.Cmp(r.Max) > 0 }

// Intersect returns the numbers that are in both ranges.
func (r Range) Intersect(other Range) Range {
	if other.Min.Cmp(r.Min) > 0 {
		r.Min = other.Min
	}
	if other.Max.Cmp(r.Max) < 0 {
		r.Max = other.Max
	}
	return r
}

func (r Range) String() string { return r.Min.String() + " to " + r.Max.String() }

// Scalar is an integer type. In generated code Bits is 8, 16, 32 or 64. On the
// wire, a part of a split word and the numbers of a bits block have other widths too.
type Scalar struct {
	Bits   int
	Signed bool
}

// The scalars that the compiler itself picks.
var (
	U8  = Scalar{Bits: 8}
	U32 = Scalar{Bits: 32}
	U64 = Scalar{Bits: 64}
	I64 = Scalar{Bits: 64, Signed: true}
)

// Storage returns the smallest machine integer that holds s.
func (s Scalar) Storage() Scalar {
	return Scalar{max(8, 1<<bits.Len(uint(s.Bits-1))), s.Signed}
}

// Mask returns a word with the low s.Bits bits set.
func (s Scalar) Mask() uint64 { return math.MaxUint64 >> (64 - s.Bits) }

// Range returns the numbers that s can hold.
func (s Scalar) Range() Range {
	if s.Signed {
		return Range{Num{true, 1 << (s.Bits - 1)}, Uint(s.Mask() >> 1)}
	}
	return Range{Max: Uint(s.Mask())}
}

// FromBits reads the low bits of word as a number of this type.
func (s Scalar) FromBits(word uint64) Num {
	if s.Signed {
		unused := 64 - s.Bits
		return Signed(int64(word<<unused) >> unused)
	}
	return Uint(word & s.Mask())
}

func (s Scalar) String() string {
	if s.Signed {
		return "i" + strconv.Itoa(s.Bits)
	}
	return "u" + strconv.Itoa(s.Bits)
}

// Endian is a byte order. One-byte numbers are always Big.
type Endian uint8

// The byte orders.
const (
	Big Endian = iota
	Little
)

func (e Endian) String() string { return [...]string{"big", "little"}[e] }

// IsBig reports whether the highest byte, or bit, comes first.
func (e Endian) IsBig() bool { return [...]bool{Big: true, Little: false}[e] }

// Read returns all of b, at most 8 bytes, as one word.
func (e Endian) Read(b []byte) (word uint64) {
	for i := range b {
		word |= uint64(b[i]) << e.shift(i, len(b))
	}
	return word
}

// Append appends the low size bytes of word.
func (e Endian) Append(b []byte, word uint64, size int) []byte {
	for i := range size {
		b = append(b, byte(word>>e.shift(i, size)))
	}
	return b
}

func (e Endian) shift(index, size int) int {
	if e == Little {
		return 8 * index
	}
	return 8 * (size - 1 - index)
}
