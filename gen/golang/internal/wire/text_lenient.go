package wire

import "unicode/utf8"

// Each charset has a function mendX for lenient fields. It sets a string to what raw
// has before its first NUL, with U+FFFD for what is ill-formed, and keeps the old string if that is the same.

func mendASCII(s *string, raw []byte) {
	raw = beforeNul(raw, 1)
	if leadingASCII(raw) == len(raw) {
		keepOrSet(s, raw)
		return
	}
	text := make([]byte, 0, 256) // on the stack
	for _, c := range raw {
		if c < utf8.RuneSelf {
			text = append(text, c)
		} else {
			text = utf8.AppendRune(text, utf8.RuneError)
		}
	}
	keepOrSet(s, text)
}

func mendUTF8(s *string, raw []byte) {
	raw = beforeNul(raw, 1)
	if !utf8.Valid(raw) {
		raw = appendRepaired(make([]byte, 0, 256), raw)
	}
	keepOrSet(s, raw)
}

func mendCodePage(s *string, raw []byte, page *codePage) {
	_ = decodeCodePage(s, beforeNul(raw, 1), page) // it refuses nothing
}

func mendUTF16(s *string, raw []byte, order unitOrder) {
	if n := matchUTF16(*s, raw, order); n == len(raw) || n >= 0 && n+2 <= len(raw) && raw[n]|raw[n+1] == 0 {
		return
	}
	text, raw := appendWellFormed(make([]byte, 0, 256), raw, order) // on the stack
	for len(raw) == 1 || len(raw) > 1 && order.unitAt(raw) != 0 {
		text, raw = appendWellFormed(utf8.AppendRune(text, utf8.RuneError), raw[min(2, len(raw)):], order)
	}
	keepOrSet(s, text)
}

func keepOrSet(s *string, text []byte) {
	if *s != string(text) {
		*s = string(text)
	}
}

// bytesUpTo returns the bytes that count things of unit bytes take, or all of b if that is less.
func bytesUpTo(b []byte, count uint64, unit int) int {
	if count > uint64(len(b)/unit) {
		return len(b)
	}
	return int(count) * unit
}

// terminatorOrEnd returns the bytes before a terminator and those up to its end. Without one, both are all of b.
func terminatorOrEnd(b []byte, terminator string, step int) (size, end int) {
	size = findTerminator(b, terminator, step)
	if size < 0 {
		return len(b), len(b)
	}
	return size, size + len(terminator)
}

func missingItem(place mark) *PacketError {
	return failure(ErrTruncated, place, "", "the bytes end before this item")
}
