package wire

import (
	"encoding/binary"
	"unicode/utf8"
)

// maxTextBlock is the most memory that short strings share, and so the most that one of them holds on to.
const maxTextBlock = 512

// unpackText reads a string, and leaves *v alone if it holds that already. Nil reads as "".
func unpackText(u *unpacker, pos int, v *string) (int, *PacketError) {
	if b := u.b[pos:]; len(b) > 0 && b[0]&0xE0 == codeFixString && int(b[0]&0x1F) < len(b) {
		if data := b[1 : 1+b[0]&0x1F]; isShortASCII(data) {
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
	t, err := expectToken(u.b, pos, stringToken, true)
	if err != nil {
		return 0, err
	}
	data := u.b[t.end-int(t.number) : t.end]
	if !utf8.Valid(data) {
		data = appendRepaired(make([]byte, 0, 256), data)
	}
	if *v != string(data) {
		*v = u.newText(data, t.end)
	}
	return t.end, nil
}

// isShortASCII reports whether b is ASCII. It never stops early, which suits a few bytes.
func isShortASCII(b []byte) bool {
	var all uint32
	for ; len(b) >= 4; b = b[4:] {
		all |= binary.LittleEndian.Uint32(b)
	}
	for _, c := range b {
		all |= uint32(c)
	}
	return all&0x80808080 == 0
}

// newText copies data, which ends at that offset, into a string. A packet's first string
// gets only its own bytes, and each later block is four times the one before.
func (u *unpacker) newText(data []byte, end int) string {
	block := &u.textBlock
	if len(data) == 0 || len(data) > maxTextBlock/4 {
		return string(data)
	}
	if len(data) > block.Cap()-block.Len() {
		size := min(4*block.Cap(), maxTextBlock, len(data)+len(u.b)-end)
		block.Reset()
		block.Grow(max(size, len(data)))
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
func packText(b []byte, s string) (_ []byte, err *PacketError) {
	if !utf8.ValidString(s) {
		return nil, refuse("", "the text is not UTF-8")
	}
	if len(s) < 32 {
		b = append(b, codeFixString|byte(len(s)))
	} else if b, err = packDataHeader(b, codeString8, len(s)); err != nil {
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
