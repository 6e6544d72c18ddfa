package wire

import "math"

// clonePointer returns a pointer to a shallow copy of *p, or nil.
func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	clone := *p
	return &clone
}

// samePointees reports whether both pointers are nil, or both point to the same value.
func samePointees[T any](a, b *T, same func(a, b T) bool) bool {
	if a == nil || b == nil {
		return a == b
	}
	return same(*a, *b)
}

// sameFloat32 compares bits, as the wire does: a NaN equals itself, and 0 is not -0.
func sameFloat32(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) }

// sameFloat64 compares bits, as the wire does: a NaN equals itself, and 0 is not -0.
func sameFloat64(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
