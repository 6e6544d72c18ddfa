package wire

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// A unitOrder is the byte order of UTF-16: what a small code unit is multiplied by in a little-endian word.
type unitOrder uint

const utf16LE unitOrder = 1

const utf16BE unitOrder = 256

// rotation returns the bits by which a code unit differs from its little-endian form: 0 or 8.
func (order unitOrder) rotation() int { return int(order >> 5) }

func (order unitOrder) unitAt(b []byte) rune {
	return rune(bits.RotateLeft16(binary.LittleEndian.Uint16(b), order.rotation()))
}

func (order unitOrder) appendUnit(b []byte, unit rune) []byte {
	return binary.LittleEndian.AppendUint16(b, bits.RotateLeft16(uint16(unit), order.rotation()))
}

// runeAt returns the character that starts b and its size, which is 0 for a NUL or half of a pair.
func (order unitOrder) runeAt(b []byte) (r rune, size int) {
	if len(b) < 2 {
		return 0, 0
	}
	if r = order.unitAt(b); r != 0 && !utf16.IsSurrogate(r) {
		return r, 2
	}
	if len(b) >= 4 {
		if pair := utf16.DecodeRune(r, order.unitAt(b[2:])); pair > 0xFFFF {
			return pair, 4
		}
	}
	return r, 0
}

// utf16Units returns the number of code units in s.
func utf16Units(s string) (n int) {
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			n++
		}
		if s[i] >= 0xF0 {
			n++
		}
	}
	return n
}

// fourBytes returns the first four bytes of s as a little-endian word.
func fourBytes(s string) uint32 {
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// isASCIIText reports whether each of four bytes is from 1 to 127.
func isASCIIText(four uint32) bool { return (four-0x01010101|four)&0x80808080 == 0 }

// widen returns four ASCII characters as UTF-16, in a little-endian word. Each
// product is a copy and a shifted copy, whose sum carries nothing as no byte is above 127.
func (order unitOrder) widen(four uint32) uint64 {
	pairs := uint64(four) * 0x10001 & 0x0000FFFF0000FFFF
	return pairs * 0x101 & 0x00FF00FF00FF00FF * uint64(order)
}

func appendUTF16(b []byte, s string, nul nulRule, order unitOrder) ([]byte, *PacketError) {
	// ASCII goes four characters at a time. The last four may overlap those before.
	if end := len(b) + 2*len(s); len(s) >= 4 && end <= cap(b) {
		out := b[:end]
		for i, pos := 0, len(b); i < len(s)-4; i, pos = i+4, pos+8 {
			four := fourBytes(s[i : i+4])
			if !isASCIIText(four) {
				return appendAnyUTF16(b, s, nul, order)
			}
			binary.LittleEndian.PutUint64(out[pos:pos+8:pos+8], order.widen(four))
		}
		if four := fourBytes(s[len(s)-4:]); isASCIIText(four) {
			binary.LittleEndian.PutUint64(out[end-8:], order.widen(four))
			return out, nil
		}
	}
	return appendAnyUTF16(b, s, nul, order)
}

func appendAnyUTF16(b []byte, s string, nul nulRule, order unitOrder) ([]byte, *PacketError) {
	out, i := b, 0
	for i < len(s) {
		if s[i]-1 < utf8.RuneSelf-1 {
			out = order.appendUnit(out, rune(s[i]))
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 && (r != 0 || !nul) {
			return b, unwritable(s[i:], "UTF-16")
		}
		if r > 0xFFFF {
			first, second := utf16.EncodeRune(r)
			out, r = order.appendUnit(out, first), second
		}
		out = order.appendUnit(out, r)
		i += size
	}
	return out, nil
}

// matchUTF16 returns the number of bytes at the start of b that spell s, or -1 if none do or s is not text.
func matchUTF16(s string, b []byte, order unitOrder) int {
	n := 0
	for i := 0; i < len(s); {
		if s[i]-1 < utf8.RuneSelf-1 {
			if len(b) < n+2 || order.unitAt(b[n:n+2]) != rune(s[i]) {
				return -1
			}
			i, n = i+1, n+2
			continue
		}
		want, width := utf8.DecodeRuneInString(s[i:])
		got, size := order.runeAt(b[n:])
		if width == 1 || size == 0 || got != want {
			return -1
		}
		i, n = i+width, n+size
	}
	return n
}

func decodeUTF16(s *string, raw []byte, order unitOrder) *PacketError {
	if matchUTF16(*s, raw, order) == len(raw) {
		return nil
	}
	return replaceUTF16(s, raw, order)
}

func cutUTF16(s *string, b []byte, order unitOrder) ([]byte, *PacketError) {
	// Unchanged ASCII is compared four characters at a time. The last four may overlap those before.
	if text, end := *s, 2*len(*s); len(text) >= 4 && end < len(b)-1 {
		for i, pos := 0, 0; i < len(text)-4; i, pos = i+4, pos+8 {
			if four := fourBytes(text[i : i+4]); !isASCIIText(four) || order.widen(four) != binary.LittleEndian.Uint64(b[pos:pos+8:pos+8]) {
				return cutAnyUTF16(s, b, order)
			}
		}
		four, last := fourBytes(text[len(text)-4:]), b[end-8:end+2:end+2]
		if isASCIIText(four) && order.widen(four) == binary.LittleEndian.Uint64(last) && last[8]|last[9] == 0 {
			return b[end+2:], nil
		}
	}
	return cutAnyUTF16(s, b, order)
}

func cutAnyUTF16(s *string, b []byte, order unitOrder) ([]byte, *PacketError) {
	if n := matchUTF16(*s, b, order); n >= 0 && len(b) >= n+2 && b[n]|b[n+1] == 0 {
		return b[n+2:], nil
	}
	for n := 0; n+2 <= len(b); n += 2 {
		if b[n]|b[n+1] == 0 {
			if err := replaceUTF16(s, b[:n], order); err != nil {
				return b, err
			}
			return b[n+2:], nil
		}
	}
	return b, missingTerminator(0, "", "\x00\x00")
}

// replaceUTF16 is decodeUTF16 for text that has probably changed.
func replaceUTF16(s *string, raw []byte, order unitOrder) *PacketError {
	if len(raw)%2 != 0 {
		return failure(ErrBadValue, 0, "", "UTF-16 text has an odd number of bytes")
	}
	text := make([]byte, 0, 256) // on the stack, so that only the string is allocated if the text is short
	text, raw = appendWellFormed(text, raw, order)
	for len(raw) > 0 {
		if order.unitAt(raw) != 0 {
			return failure(ErrBadValue, 0, "", "the text has half of a UTF-16 surrogate pair")
		}
		text, raw = appendWellFormed(append(text, 0), raw[2:], order)
	}
	if *s != string(text) { // matchUTF16 does not match a NUL
		*s = string(text)
	}
	return nil
}

// appendWellFormed appends UTF-16 as UTF-8, and returns what is left from the first NUL or ill-formed unit on.
func appendWellFormed(text, raw []byte, order unitOrder) (_, rest []byte) {
	for len(raw) > 0 {
		if len(raw) >= 8 {
			// Rotating the word undoes the byte order of four units if their high bytes are zero.
			units := bits.RotateLeft64(binary.LittleEndian.Uint64(raw), -order.rotation())
			pairs := (units | units>>8) & 0x0000FFFF0000FFFF
			if four := uint32(pairs | pairs>>16); units&0xFF00FF00FF00FF00 == 0 && isASCIIText(four) {
				text, raw = binary.LittleEndian.AppendUint32(text, four), raw[8:]
				continue
			}
		}
		r, size := order.runeAt(raw)
		if size == 0 {
			break
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	return text, raw
}
