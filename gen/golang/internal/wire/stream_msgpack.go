package wire

// A valueScan finds the end of a MessagePack value whose bytes arrive in pieces. It looks at each token once.
type valueScan struct {
	pos  int    // of the next token
	owed uint64 // tokens, or 0 before the first
}

// valueSize returns the size of the value that starts b, or sizePending, sizeLost or sizeTooFar.
// Until it returns a size, each b must start with the one before.
func (v *valueScan) valueSize(b []byte, limit int) int {
	pos, owed := v.pos, max(v.owed, 1)
	b = b[:max(0, min(len(b), limit))]
	need := uint64(0)
	for ; owed > 0 && pos < len(b); owed-- {
		if size := tokenSizes[b[pos]]; size > 0 && int(size) <= len(b)-pos {
			pos += int(size)
			continue
		}
		if b[pos] == codeNeverUsed {
			return sizeLost
		}
		size, entries := tokenExtent(b[pos:])
		if size > uint64(len(b)-pos) {
			need = size - 1
			break
		}
		pos, owed = pos+int(size), owed+entries
	}
	if owed == 0 {
		*v = valueScan{}
		return pos
	}
	v.pos, v.owed = pos, owed
	if uint64(pos)+need+owed > uint64(max(limit, 0)) {
		return sizeTooFar
	}
	return sizePending
}

// tokenExtent returns the bytes of the token that starts b, as far as b tells, and the values that it holds.
func tokenExtent(b []byte) (size, entries uint64) {
	kind, number, width := tokenForm(b[0])
	size = uint64(1 + width)
	if len(b) <= width {
		return size, 0
	}
	for _, c := range b[1 : 1+width] {
		number = number<<8 | uint64(c)
	}
	switch kind {
	case stringToken, binaryToken:
		size += number
	case extToken:
		size += number + 1 // with its type
	case arrayToken:
		entries = number
	case mapToken:
		entries = 2 * number
	case nilToken, boolToken, uintToken, negativeToken, float32Token, float64Token:
	}
	return size, entries
}

// tokenSizes holds the size of each value that its first byte tells and that holds no others, and otherwise 0.
var tokenSizes = func() (sizes [256]uint8) {
	for code := range sizes {
		kind, _, width := tokenForm(byte(code))
		if code != codeNeverUsed && (kind < stringToken || kind == stringToken && width == 0) {
			size, _ := tokenExtent([]byte{byte(code)})
			sizes[code] = uint8(size)
		}
	}
	return sizes
}()
