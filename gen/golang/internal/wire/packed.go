package wire

// bitsAt returns up to 32 bits of b, counted from the most significant bit of its first byte.
func bitsAt(b []byte, from int64, width int) uint32 {
	var word uint64
	end := from + int64(width)
	for _, c := range b[from/8 : (end+7)/8] {
		word = word<<8 | uint64(c)
	}
	return uint32(word >> (-end & 7) & (1<<width - 1))
}

// putBits undoes bitsAt. The bits must be zero in b, and the value must fit them.
func putBits(b []byte, from int64, width int, value uint32) {
	end := from + int64(width)
	word := uint64(value) << (-end & 7)
	for i := (end+7)/8 - 1; i >= from/8; i-- {
		b[i] |= byte(word)
		word >>= 8
	}
}

// bitsAtLittle is bitsAt, counted from the least significant bit. The first bit is the number's lowest.
func bitsAtLittle(b []byte, from int64, width int) uint32 {
	var word uint64
	for i, c := range b[from/8 : (from+int64(width)+7)/8] {
		word |= uint64(c) << (8 * i)
	}
	return uint32(word >> (from & 7) & (1<<width - 1))
}

// putBitsLittle undoes bitsAtLittle. The bits must be zero in b, and the value must fit them.
func putBitsLittle(b []byte, from int64, width int, value uint32) {
	word := uint64(value) << (from & 7)
	for i := from / 8; i < (from+int64(width)+7)/8; i++ {
		b[i] |= byte(word)
		word >>= 8
	}
}
