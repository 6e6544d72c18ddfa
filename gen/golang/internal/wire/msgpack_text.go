package wire

import (
	"encoding/binary"
	"unicode/utf8"
)

// maxTextBlock is the most memory that short strings share, and so the most that one of them holds on to.
const maxTextBlock = 1024

// unpackText reads a string, and leaves *v alone if it holds that already. Nil reads as "".
func unpackText(u *unpacker, pos int, v *string) (int, *PacketError) {
	// A short ASCII string that has not changed is compared as two words, which may overlap.
	if s, n, b := *v, len(*v), u.b[pos:]; n < len(b) && b[0] == codeFixString|byte(n) {
		switch {
		case 8 <= n && n <= 16:
			first, last := binary.LittleEndian.Uint64(b[1:9]), binary.LittleEndian.Uint64(b[n-7:n+1])
			if first == textWord64(s) && last == textWord64(s[n-8:]) && (first|last)&0x8080808080808080 == 0 && !u.memory.lacks(n, 1) {
				return pos + 1 + n, nil
			}
		case 4 <= n && n < 8:
			first, last := binary.LittleEndian.Uint32(b[1:5]), binary.LittleEndian.Uint32(b[n-3:n+1])
			if first == textWord32(s) && last == textWord32(s[n-4:]) && (first|last)&0x80808080 == 0 && !u.memory.lacks(n, 1) {
				return pos + 1 + n, nil
			}
		}
	}
	return unpackShortText(u, pos, v)
}

func unpackShortText(u *unpacker, pos int, v *string) (int, *PacketError) {
	if b := u.b[pos:]; len(b) > 0 && b[0]&0xE0 == codeFixString && int(b[0]&0x1F) < len(b) {
		if data := b[1 : 1+b[0]&0x1F]; isShortASCII(data) && !u.memory.lacks(len(data), 1) {
			end := pos + 1 + len(data)
			if *v != string(data) {
				*v = u.newText(data, end)
			}
			return end, nil
		}
	}
	return unpackAnyText(u, pos, v)
}

func unpackAnyText(u *unpacker, pos int, v *string) (int, *PacketError) {
	t, data, valid, err := u.textToken(pos, true)
	if err != nil {
		return 0, err
	}
	if !valid {
		data = appendRepaired(make([]byte, 0, 256), data)
	}
	if *v != string(data) {
		*v = u.newText(data, t.end)
	}
	return t.end, nil
}

// textToken reads a string's bytes, and takes its memory from the budget.
func (u *unpacker) textToken(pos int, orNil bool) (t packedToken, data []byte, valid bool, err *PacketError) {
	t, err = expectToken(u.b, pos, stringToken, orNil)
	if err != nil {
		return t, nil, false, err
	}
	data = u.b[t.end-int(t.number) : t.end]
	valid = utf8.Valid(data)
	perByte := 1
	if !valid {
		perByte = len(string(utf8.RuneError)) // the most that repairing makes of one
	}
	if u.memory.lacks(len(data), perByte) {
		return t, nil, false, u.overBudget(pos)
	}
	return t, data, valid, nil
}

// isShortASCII reports whether b is ASCII. It reads words that may overlap and
// never stops early, which for a few bytes is several times as fast as utf8.Valid.
func isShortASCII(b []byte) bool {
	var all uint32
	if len(b) < 4 {
		for _, c := range b {
			all |= uint32(c)
		}
	} else {
		all = binary.LittleEndian.Uint32(b[len(b)-4:])
		for i := 0; i < len(b)-4; i += 4 {
			all |= binary.LittleEndian.Uint32(b[i:])
		}
	}
	return all&0x80808080 == 0
}

// newText copies data, which ends at that offset, into a string. The short strings of a list share a block.
func (u *unpacker) newText(data []byte, end int) string {
	block := &u.textBytes
	if len(data) > block.Cap()-block.Len() {
		if u.itemsLeft < 2 || len(data) > maxTextBlock/8 {
			return string(data)
		}
		guess := min(u.itemsLeft, maxTextBlock) * (len(data) + 1) // Later strings may be a little longer.
		block.Reset()
		block.Grow(min(guess, maxTextBlock, len(data)+len(u.b)-end))
	}
	start := block.Len()
	block.Write(data)
	return block.String()[start:]
}

// appendRepaired appends text with one U+FFFD for each maximal ill-formed part, as .NET decodes it.
func appendRepaired(b, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			// The part goes on for as long as it could still start a character.
			for size < len(text) && !utf8.FullRune(text[:size+1]) {
				size++
			}
		}
		b, text = utf8.AppendRune(b, r), text[size:]
	}
	return b
}

// packText appends a string. It refuses ill-formed UTF-8, which would be read as other text.
func packText(b []byte, s string) ([]byte, *PacketError) {
	// A short ASCII string is checked and copied as two words, which may overlap.
	if n, w := len(s), b[len(b):cap(b)]; n < len(w) {
		switch {
		case 8 <= n && n <= 16:
			if first, last := textWord64(s), textWord64(s[n-8:]); (first|last)&0x8080808080808080 == 0 {
				w[0] = codeFixString | byte(n)
				binary.LittleEndian.PutUint64(w[1:], first)
				binary.LittleEndian.PutUint64(w[n-7:], last)
				return b[:len(b)+1+n], nil
			}
		case 4 <= n && n < 8:
			if first, last := textWord32(s), textWord32(s[n-4:]); (first|last)&0x80808080 == 0 {
				w[0] = codeFixString | byte(n)
				binary.LittleEndian.PutUint32(w[1:], first)
				binary.LittleEndian.PutUint32(w[n-3:], last)
				return b[:len(b)+1+n], nil
			}
		}
	}
	return packAnyText(b, s)
}

// textWord32 returns the first four bytes of s, which the compiler loads at once.
func textWord32(s string) uint32 {
	return uint32(s[3])<<24 | uint32(s[2])<<16 | uint32(s[1])<<8 | uint32(s[0])
}

// textWord64 returns the first eight bytes of s, which the compiler loads at once.
func textWord64(s string) uint64 {
	return uint64(s[7])<<56 | uint64(s[6])<<48 | uint64(s[5])<<40 | uint64(s[4])<<32 |
		uint64(s[3])<<24 | uint64(s[2])<<16 | uint64(s[1])<<8 | uint64(s[0])
}

func packAnyText(b []byte, s string) ([]byte, *PacketError) {
	if !utf8.ValidString(s) {
		return nil, refuse("", "the text is not UTF-8")
	}
	if len(s) < 32 {
		return append(append(b, codeFixString|byte(len(s))), s...), nil
	}
	b, err := packDataHeader(b, codeString8, len(s))
	if err != nil {
		return nil, err
	}
	return append(b, s...), nil
}

func packedTextSize(s string) int {
	if len(s) < 32 {
		return 1 + len(s)
	}
	return packedDataSize(len(s))
}
