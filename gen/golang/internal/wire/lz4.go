package wire

import (
	"encoding/binary"
	"math/bits"
)

// An LZ4 block is a series of sequences: a token with two lengths, bytes to copy as they are, and a
// match, which repeats earlier output. The last sequence has no match.
const (
	lz4MinMatch     = 4
	lz4MaxDistance  = 1<<16 - 1
	lz4LongLength   = 15  // in a token: more bytes of the length follow
	lz4MaxRatio     = 255 // no block inflates to more than this many times its size
	lz4LastLiterals = 5   // a block ends with at least so many bytes that are in no match
	lz4LastMatch    = 12  // and its last match starts at least this far from the end
	lz4MaxHashBits  = 13
)

// inflateLZ4 decodes a block, and reports whether it is well formed and fills out exactly.
func inflateLZ4(out, block []byte) bool {
	done := 0
	for len(block) > 0 {
		lengths := block[0]
		literals, rest := lz4Length(block[1:], lengths>>4, len(out))
		if literals < 0 || literals > len(rest) || literals > len(out)-done {
			return false
		}
		done += copy(out[done:], rest[:literals])
		rest = rest[literals:]
		if len(rest) < 2 {
			return len(rest) == 0 && lengths&lz4LongLength == 0 && done == len(out)
		}
		distance := int(binary.LittleEndian.Uint16(rest))
		extra, rest := lz4Length(rest[2:], lengths&lz4LongLength, len(out))
		if extra < 0 || distance == 0 || distance > done || extra+lz4MinMatch > len(out)-done {
			return false
		}
		// A match may overlap its own output. Each copy then doubles what there is to repeat.
		for from, end := done-distance, done+extra+lz4MinMatch; done < end; {
			done += copy(out[done:end], out[from:done])
		}
		block = rest
	}
	return done == len(out)
}

// lz4Length finishes a length whose first four bits are in a token. It gives -1 if that is cut short or far too long.
func lz4Length(b []byte, start byte, limit int) (length int, rest []byte) {
	length = int(start)
	for more := start == lz4LongLength; more; b = b[1:] {
		if len(b) == 0 || length > limit {
			return -1, nil
		}
		length, more = length+int(b[0]), b[0] == 0xFF
	}
	return length, b
}

// An lz4Table holds, for each hash of four bytes, where they were seen last.
type lz4Table [1 << lz4MaxHashBits]uint32

// appendLZ4 appends data as one block. It takes the first match that it finds.
func appendLZ4(b, data []byte, table *lz4Table) []byte {
	hashBits := min(bits.Len(uint(len(data))), lz4MaxHashBits) // A short input clears little of the table.
	seen := table[:1<<hashBits]
	clear(seen)
	written, misses := 0, 0
	for pos := 0; pos <= len(data)-lz4LastMatch; {
		word := binary.LittleEndian.Uint32(data[pos:])
		slot := &seen[word*0x9E3779B1>>(32-hashBits)]
		from := int(*slot)
		*slot = uint32(pos)
		if from >= pos || pos-from > lz4MaxDistance || binary.LittleEndian.Uint32(data[from:]) != word {
			misses++
			pos += 1 + misses/64 // What does not compress is passed ever faster.
			continue
		}
		distance, end := pos-from, pos+lz4MinMatch
		for end < len(data)-lz4LastLiterals && data[end] == data[end-distance] {
			end++
		}
		for pos > max(written, distance) && data[pos-1] == data[pos-1-distance] {
			pos--
		}
		b = appendLZ4Literals(b, data[written:pos], end-pos-lz4MinMatch)
		b = appendLZ4Length(binary.LittleEndian.AppendUint16(b, uint16(distance)), end-pos-lz4MinMatch)
		pos, written, misses = end, end, 0
	}
	return appendLZ4Literals(b, data[written:], 0)
}

// appendLZ4Literals starts a sequence whose match is that much longer than the shortest.
func appendLZ4Literals(b, literals []byte, extra int) []byte {
	b = append(b, byte(min(len(literals), lz4LongLength)<<4|min(extra, lz4LongLength)))
	return append(appendLZ4Length(b, len(literals)), literals...)
}

// appendLZ4Length appends the part of a length that its token cannot hold.
func appendLZ4Length(b []byte, length int) []byte {
	for left := length - lz4LongLength; left >= 0; left -= 0xFF {
		b = append(b, byte(min(left, 0xFF)))
	}
	return b
}
