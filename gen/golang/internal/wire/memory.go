package wire

// memoryLeft is the bytes that decoding one packet may still allocate or inflate.
type memoryLeft int64

// lacks takes count things of size bytes from the budget, and reports whether it did not have them.
func (m *memoryLeft) lacks(count, size int) bool {
	*m -= memoryLeft(count) * memoryLeft(size)
	return *m < 0
}

//go:noinline
func pastBudget(place mark, path string, budget int64) *PacketError {
	return failure(ErrBadValue, place, path, "the packet needs more memory than the schema's maxMemory of %d bytes", budget)
}

// A hoarder is a packet with a list whose items have memory of their own. Decoding keeps
// that memory at every index, so a reused value may hold far more than any one packet needs.
type hoarder interface {
	// weigh returns the bytes that the value refers to: those in use, or with spare all that it keeps.
	weigh(spare bool) int
}

// upkeep watches the hoarder that a Decoder reuses.
type upkeep struct {
	value   hoarder // nil if the packet is none
	largest int     // the most that one packet has used
	since   int     // what packets have used since all was weighed
}

// outgrown is called after each decoding, and reports whether to drop the value. All of
// it is weighed only when packets have used enough to pay for that walk.
func (u *upkeep) outgrown(failed bool) bool {
	const slack = 16 << 10
	if failed {
		return true // what is left of earlier packets would pass for a part of this one
	}
	used := u.value.weigh(false)
	u.largest, u.since = max(u.largest, used), u.since+used
	if u.since < u.largest/2+slack {
		return false
	}
	u.since = 0
	return u.value.weigh(true) > 3*u.largest+slack
}

// keptItems returns a list, and with spare also the items beyond its length.
func keptItems[T any](list []T, spare bool) []T {
	if spare {
		return list[:cap(list)]
	}
	return list
}
