package wire

import (
	"math"
	"math/bits"
)

// resize returns s with length n, for a decoder to overwrite. It keeps the items
// that s has ever held, so that their own slices and strings are used again.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return append(s[:cap(s)], make([]T, n-cap(s))...)
	}
	return s[:n]
}

// setLength is resize in place, which stores no pointer unless the list grows. It returns the list.
func setLength[T any](list *[]T, n int) []T {
	if n > cap(*list) {
		*list = append((*list)[:cap(*list)], make([]T, n-cap(*list))...)
	}
	*list = (*list)[:n]
	return *list
}

// addItem makes a list one longer. Its room goes by powers of two, so that growthAt knows the cost.
func addItem[T any](list *[]T) {
	n := len(*list)
	if n == cap(*list) {
		*list = append(make([]T, 0, 1<<bits.Len(uint(n))), *list...)
	}
	*list = (*list)[:n+1]
}

// growthAt returns the items that addItem allocates for a new list that has n so far.
func growthAt(n int) int {
	if n&(n-1) != 0 {
		return 0
	}
	return max(1, 2*n)
}

// itemAt returns &list[index] for the item at a position of the wire, which is never negative. Without
// the test, the compiler works out the address anew for each field, and a loop takes a third longer.
func itemAt[T any](list []T, index, position int) (item *T) {
	if position >= 0 {
		item = &list[index]
	}
	return item
}

// itemIn is itemAt for a loop that has no such position.
func itemIn[T any](list []T, index int) (item *T) {
	if len(list) != math.MaxInt {
		item = &list[index]
	}
	return item
}

// extend makes b longer by n bytes, and returns those too. The caller must write all of them.
func extend(b []byte, n int) (all, added []byte) {
	size := len(b)
	if cap(b)-size < n {
		b = append(b, make([]byte, n)...)
	}
	return b[:size+n], b[size : size+n : size+n]
}

// boolByte returns 1 or 0.
func boolByte(v bool) byte {
	if v {
		return 1
	}
	return 0
}
