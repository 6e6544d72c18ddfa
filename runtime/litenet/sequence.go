package litenet

// window is how many datagrams of a channel may be on their way.
const window = 64

// sequence counts a channel's datagrams from 0, and never wraps. The wire has it modulo 32768.
type sequence int64

const sequenceRange = 32768

func (s sequence) onWire() uint16 { return uint16(s % sequenceRange) }

// nearest returns the sequence closest to s that the wire gives as n. It may be negative.
func (s sequence) nearest(n uint16) sequence {
	ahead := (sequence(n) - s%sequenceRange + sequenceRange) % sequenceRange
	if ahead >= sequenceRange/2 {
		ahead -= sequenceRange
	}
	return s + ahead
}

// ackBytes is the size of an acknowledgement's bits: one for each place in the window, and a spare byte.
const ackBytes = window/8 + 1

func (s sequence) ackBit() (index int, mask byte) { return int(s % window / 8), 1 << (s % 8) }
