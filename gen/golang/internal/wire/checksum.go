package wire

import (
	"hash/crc32"
	"math/bits"
)

// Each checksum is of data and then of a salt, which is not sent.

// A crcTable computes one CRC of the Rocksoft model, a byte at a time. Its register
// is in the low bits of a word if the CRC is reflected, and otherwise in the high bits.
type crcTable struct {
	entries       [256]uint64
	first, xorOut uint64
	unused        int // the bits of a word that the register leaves
	reflected     bool
}

func newCRCTable(width int, poly, first, xorOut uint64, reflected bool) *crcTable {
	t := &crcTable{first: first << (64 - width), xorOut: xorOut, unused: 64 - width, reflected: reflected}
	for i := range t.entries {
		register := uint64(i) << 56
		for range 8 {
			register = register<<1 ^ -(register>>63)&(poly<<t.unused)
		}
		if reflected {
			t.entries[bits.Reverse8(uint8(i))] = bits.Reverse64(register)
		} else {
			t.entries[i] = register
		}
	}
	if reflected {
		t.first = bits.Reverse64(t.first)
	}
	return t
}

func (t *crcTable) checksum(data []byte, salt string) uint64 {
	register := crcUpdate(t, crcUpdate(t, t.first, data), salt)
	if !t.reflected {
		register >>= t.unused
	}
	return register ^ t.xorOut
}

func crcUpdate[T []byte | string](t *crcTable, register uint64, data T) uint64 {
	if t.reflected {
		for i := range len(data) {
			register = t.entries[byte(register)^data[i]] ^ register>>8
		}
		return register
	}
	for i := range len(data) {
		register = t.entries[byte(register>>56)^data[i]] ^ register<<8
	}
	return register
}

// The standard library computes these two with the processor's own instructions.

func crc32Of(data []byte, salt string) uint64 { return saltedCRC32(crc32.IEEETable, data, salt) }

func crc32cOf(data []byte, salt string) uint64 { return saltedCRC32(castagnoli, data, salt) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func saltedCRC32(table *crc32.Table, data []byte, salt string) uint64 {
	register := ^crc32.Checksum(data, table)
	for i := range len(salt) {
		register = table[byte(register)^salt[i]] ^ register>>8
	}
	return uint64(^register)
}

func sumOf(data []byte, salt string) (sum uint64) {
	for _, c := range data {
		sum += uint64(c)
	}
	for i := range len(salt) {
		sum += uint64(salt[i])
	}
	return sum
}

func xor8Of(data []byte, salt string) uint64 {
	var sum byte
	for _, c := range data {
		sum ^= c
	}
	for i := range len(salt) {
		sum ^= salt[i]
	}
	return uint64(sum)
}

// upToMark returns b from an offset up to a place in it.
func upToMark(b []byte, offset int, end mark) []byte { return b[offset : cap(b)-int(end)] }

func wrongChecksum(place mark, path string, found, want uint64) *PacketError {
	return failure(ErrBadValue, place, path, "the checksum is %#x, but the bytes give %#x", found, want)
}
