package wire

import (
	"encoding/binary"
	"math"
	"strings"
)

// lowBitsAt returns at least 57 bits of b from a bit on, as far as b has them. The first is the lowest of its byte and of the result.
func lowBitsAt(b []byte, bit int64) (word uint64) {
	if start := int(bit>>3) & math.MaxInt; start <= len(b)-8 {
		word = binary.LittleEndian.Uint64(b[start : start+8])
	} else {
		for i := len(b) - 1; i >= start; i-- {
			word = word<<8 | uint64(b[i])
		}
	}
	return word >> (bit & 7)
}

// highBitsAt is lowBitsAt where the first bit is the highest.
func highBitsAt(b []byte, bit int64) (word uint64) {
	if start := int(bit>>3) & math.MaxInt; start <= len(b)-8 {
		word = binary.BigEndian.Uint64(b[start : start+8])
	} else {
		for i := len(b) - 1; i >= start; i-- {
			word = word>>8 | uint64(b[i])<<56
		}
	}
	return word << (bit & 7)
}

// putLowBits adds a value of up to 63 bits above those that fill a word so far, and appends the word once it is full.
func putLowBits(b []byte, word uint64, filled int, value uint64, width int) ([]byte, uint64, int) {
	word |= value << (filled & 63)
	if filled += width; filled >= 64 {
		filled -= 64
		b, word = binary.LittleEndian.AppendUint64(b, word), value>>((width-filled)&63)
	}
	return b, word, filled
}

// putHighBits is putLowBits for a word that fills from its highest bit down.
func putHighBits(b []byte, word uint64, filled int, value uint64, width int) ([]byte, uint64, int) {
	value <<= 64 - width
	word |= value >> (filled & 63)
	if filled += width; filled >= 64 {
		filled -= 64
		b, word = binary.BigEndian.AppendUint64(b, word), value<<((width-filled)&63)
	}
	return b, word, filled
}

// flushLowBits appends the bytes of a word that putLowBits has begun.
func flushLowBits(b []byte, word uint64, filled int) []byte {
	for ; filled > 0; filled -= 8 {
		b, word = append(b, byte(word)), word>>8
	}
	return b
}

// flushHighBits is flushLowBits for putHighBits.
func flushHighBits(b []byte, word uint64, filled int) []byte {
	for ; filled > 0; filled -= 8 {
		b, word = append(b, byte(word>>56)), word<<8
	}
	return b
}

// truncatedBits is truncated for a layout in bits.
func truncatedBits(b []byte, bit int64, layout string) *PacketError {
	for _, field := range strings.Fields(layout) {
		name, _, _ := strings.Cut(field, ":")
		width := int64(layoutSize(field))
		if left := 8*int64(len(b)) - bit; width > left {
			return failure(ErrTruncated, at(b, int(bit/8)), name, "needs %d bits, with %d left", width, left)
		}
		bit += width
	}
	return nil
}

// floor returns the integer at or below x, which an int64 can hold.
func floor(x float64) int64 {
	n := int64(x)
	if float64(n) > x {
		n--
	}
	return n
}
