package wire

// resize returns s with length n, for a decoder to overwrite. It keeps the items
// that s has ever held, so that their own slices and strings are used again.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return append(s[:cap(s)], make([]T, n-cap(s))...)
	}
	return s[:n]
}
