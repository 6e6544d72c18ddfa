package wire

import (
	"encoding/binary"
	"math/bits"
)

// readVarint returns the number that starts b, and its bytes. They are 0 if b ends
// inside it, and -1 if it has more bytes or bits than a number of this size can.
func readVarint(b []byte, size int) (word uint64, width int) {
	for i, c := range b {
		if left := size - 7*i; left <= 7 && c>>(left&7) != 0 {
			return 0, -1
		}
		word |= uint64(c&0x7F) << (7 * i & 63)
		if c < 0x80 {
			return word, i + 1
		}
	}
	return 0, 0
}

// varintAt is readVarint at an offset, which may be past the end.
func varintAt(b []byte, offset, size int) (word uint64, width int) {
	return readVarint(b[min(offset, len(b)):], size)
}

// badVarint is the error for a width that readVarint has returned.
func badVarint(place mark, path string, width int) *PacketError {
	if width == 0 {
		return failure(ErrTruncated, place, path, "the bytes end inside a varint")
	}
	return failure(ErrBadValue, place, path, "the varint has more bytes or bits than its type")
}

// varintEnd returns the offset after the varint at an offset.
func varintEnd(b []byte, offset int) int {
	for offset < len(b) && b[offset] >= 0x80 {
		offset++
	}
	return offset + 1
}

func varintSize(word uint64) int { return (bits.Len64(word|1) + 6) / 7 }

// selfCounted returns a length plus the bytes of the varint that holds that sum and an offset.
func selfCounted(length int, offset int64) int {
	width := 1
	for varintSize(uint64(max(0, int64(length+width)+offset))) > width {
		width++
	}
	return length + width
}

// patchVarint writes a number over the one byte that was left for it, and moves what follows if it needs more.
func patchVarint(b []byte, offset int, word uint64) []byte {
	if word < 0x80 {
		b[offset] = byte(word)
		return b
	}
	return patchLongVarint(b, offset, word)
}

func patchLongVarint(b []byte, offset int, word uint64) []byte {
	width := varintSize(word)
	all, _ := extend(b, width-1)
	copy(all[offset+width:], b[offset+1:])
	binary.PutUvarint(all[offset:], word)
	return all
}

func zigzag(n int64) uint64 { return uint64(n<<1 ^ n>>63) }

func unzigzag(word uint64) uint64 { return word>>1 ^ -(word & 1) }
