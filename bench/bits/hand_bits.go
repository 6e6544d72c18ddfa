package main

import (
	"math/bits"
	"slices"
)

const (
	firstPlayer = 8 + 16 + 7 // the bit at which a packet's first player starts
	unchanged   = 4          // the bits of a player who has not changed, all zero
	nearBits    = 10
	nearSign    = 1 << (nearBits - 1)
	nearMask    = 1<<nearBits - 1

	maxDeltaSize = (firstPlayer + maxPlayers*(1+3*20+21) + 7) / 8
)

// packetBits is a packet with zeros after it. So a writer skips zero bits, both sides use whole words
// up to the end, and a reader checks the length once, when it is done.
type packetBits [1024 + 8]byte

// word returns the eight bytes from the one with a bit. The mask changes nothing, and spares a bounds check.
func (d *packetBits) word(at uint) *[8]byte { return (*[8]byte)(d[at/8&1023:]) }

// put writes up to 57 bits at a place after which there are only zeros.
func (d *packetBits) put(at uint, value uint64) {
	word := d.word(at)
	le.PutUint64(word[:], uint64(word[0])|value<<(at%8))
}

// peek returns at least 57 bits.
func (d *packetBits) peek(at uint) uint64 { return le.Uint64(d.word(at)[:]) >> (at % 8) }

// room returns a slice with spare capacity for a packet, and that capacity.
func room(b []byte) ([]byte, *packetBits) {
	b = slices.Grow(b, len(packetBits{}))
	return b, (*packetBits)(b[len(b):cap(b)])
}

// startDelta begins a packet in the spare capacity of the slice that it returns.
func startDelta(b []byte, baseline uint16, count int) ([]byte, *packetBits) {
	b, d := room(b)
	clear(d[:maxDeltaSize+8])
	le.PutUint32(d[:], opDelta|uint32(baseline)<<8|uint32(count)<<24)
	return b, d
}

// load copies a packet into d, which is zero.
func (d *packetBits) load(b []byte, opcode byte) (baseline uint16, count int, ok bool) {
	if len(b) < 4 || len(b) > maxDeltaSize || b[0] != opcode {
		return 0, 0, false
	}
	copy(d[:], b)
	count = int(b[3] & 0x7F)
	return le.Uint16(b[1:]), count, count <= maxPlayers
}

func bytesFor(bits uint) int { return int((bits + 7) / 8) }

// nearBy returns the difference in the lowest bits of a word.
func nearBy(word uint64) int16 { return int16(word<<(16-nearBits)) >> (16 - nearBits) }

// allNearMask has the bits that are set at the start of a player who has moved a little on every axis.
const allNearMask = 1 | 3<<1 | 3<<13 | 3<<25

// allNear returns the 37 bits of such a move, given each difference plus nearSign.
func allNear(x, y, z uint64) uint64 {
	return (x<<3 | y<<15 | z<<27) ^ (allNearMask | nearSign<<3 | nearSign<<15 | nearSign<<27)
}

// skipUnchanged passes a run of players who have not changed, and returns the index and place of the next, or count.
// Counting their zeros spares a branch for each, which no predictor could guess.
func (d *packetBits) skipUnchanged(i, count int, at uint) (int, uint) {
	for {
		run := min(bits.TrailingZeros64(d.peek(at)|1<<56)/unchanged, count-i)
		i, at = i+run, at+unchanged*uint(run)
		if run < 56/unchanged {
			return i, at
		}
	}
}

// optional reads a bit and, if that is set, a number, with no branch.
func optional(word, width uint64) (has, number, rest uint64) {
	has = word & 1
	return has, word >> 1 & (1<<width - 1) & -has, word >> ((1 + width*has) & 63)
}
