package wire

// maxSharedValues is the most values that share one allocation. More would save little,
// and a value that is kept holds on to the others.
const maxSharedValues = 64

// ensure returns *p, after giving it a new value if it is nil.
func ensure[T any](p **T) *T {
	if *p == nil {
		*p = new(T)
	}
	return *p
}

// ensureFrom is ensure for one of several pointers, whose new values are allocated together.
func ensureFrom[T any](p **T, spare *[]T, expected int) *T {
	if *p == nil {
		if len(*spare) == 0 {
			*spare = make([]T, min(expected, maxSharedValues))
		}
		*p, *spare = &(*spare)[0], (*spare)[1:]
	}
	return *p
}

// ensureText is ensure for a string. The more strings a packet has needed, the more it is expected to need.
func (u *unpacker) ensureText(p **string) *string {
	if *p != nil {
		return *p
	}
	u.textCount++
	return ensureFrom(p, &u.spareTexts, 4*u.textCount-3)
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
