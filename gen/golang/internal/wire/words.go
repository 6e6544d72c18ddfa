package wire

// wordOf returns all of b, at most 8 bytes, as one word.
func wordOf(b []byte, littleEndian bool) (word uint64) {
	for i, c := range b {
		if littleEndian {
			word |= uint64(c) << (8 * i & 63)
		} else {
			word = word<<8 | uint64(c)
		}
	}
	return word
}

// putWord fills b with the low bytes of a word.
func putWord(b []byte, word uint64, littleEndian bool) {
	for i := range b {
		if littleEndian {
			b[i] = byte(word)
		} else {
			b[len(b)-1-i] = byte(word)
		}
		word >>= 8
	}
}

// word24 is wordOf for three bytes, without the loop.
func word24(b []byte, littleEndian bool) uint32 {
	if littleEndian {
		return uint32(b[2])<<16 | uint32(b[1])<<8 | uint32(b[0])
	}
	return uint32(b[2]) | uint32(b[1])<<8 | uint32(b[0])<<16
}

// putWord24 is putWord for three bytes, without the loop.
func putWord24(b []byte, word uint32, littleEndian bool) {
	if littleEndian {
		b[2], b[1], b[0] = byte(word>>16), byte(word>>8), byte(word)
	} else {
		b[2], b[1], b[0] = byte(word), byte(word>>8), byte(word>>16)
	}
}
