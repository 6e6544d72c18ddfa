package wire

import "math/bits"

// choose returns a if c holds, and otherwise b.
func choose[T int64 | uint64](c bool, a, b T) T {
	if c {
		return a
	}
	return b
}

// quotient rounds down. It is 0 for a divisor of 0, which a check nearby refuses.
func quotient[T int64 | uint64](x, y T) T {
	if y == 0 {
		return 0
	}
	if x%y != 0 && (x < 0) != (y < 0) {
		return x/y - 1
	}
	return x / y
}

// remainder is what quotient leaves, and so has the sign of the divisor.
func remainder[T int64 | uint64](x, y T) T {
	if y == 0 {
		return 0
	}
	return x - quotient(x, y)*y
}

// onesOfAll returns the set bits of some numbers of a width.
func onesOfAll[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64](list []T, width int) (n int64) {
	for _, item := range list {
		n += int64(bits.OnesCount64(uint64(item) << (64 - width)))
	}
	return n
}

// orZero returns *p, or zero for nil.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
