package wire

// maxSharedValues is the most values that share one allocation. More would save little,
// and a value that is kept holds on to the others. It is one short of a power of two,
// which leaves room for the allocator's header in a size class.
const maxSharedValues = 63

// ensure returns *p, after giving it a new value if it is nil.
func ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// A valueBlock is new values for several pointers, allocated together.
type valueBlock[T any] struct {
	values []T
	used   int
}

// ensureFrom is ensure for one of several pointers. The expected number includes this one.
func ensureFrom[T any](p **T, block *valueBlock[T], expected int) *T {
	if *p == nil {
		if block.used == len(block.values) {
			block.values, block.used = make([]T, min(expected, maxSharedValues)), 0
		}
		*p = &block.values[block.used]
		block.used++
	}
	return *p
}

// ensureText is ensure for a string. If an item of a list needs one, so will those after it.
func (u *unpacker) ensureText(p **string) *string {
	return ensureFrom(p, &u.texts, max(u.itemsLeft, 1))
}

// ensureSlice returns p, after making *p empty if it is nil.
func ensureSlice[T any](p *[]T) *[]T {
	if *p == nil {
		*p = []T{}
	}
	return p
}

// emptySlice returns s with no items. The result is not nil.
func emptySlice[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s[:0]
}
