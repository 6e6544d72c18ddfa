package wire

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// A codePage is a charset of single bytes whose lower half is ASCII.
type codePage struct {
	name string
	high [128]rune
}

func (page *codePage) runeOf(c byte) rune {
	if c < utf8.RuneSelf {
		return rune(c)
	}
	return page.high[c-utf8.RuneSelf]
}

func appendCodePage(b []byte, s string, nul nulRule, page *codePage) ([]byte, *PacketError) {
	out := b
	for i, r := range s {
		if r < utf8.RuneSelf && (r != 0 || nul) {
			out = append(out, byte(r))
			continue
		}
		// A page ends with its letters, in Unicode's order.
		index := 127 - int(page.high[127]-r)
		if index < 0 || index > 127 || page.high[index] != r {
			if index = slices.Index(page.high[:], r); index < 0 {
				return b, unwritable(s[i:], page.name)
			}
		}
		out = append(out, byte(utf8.RuneSelf+index))
	}
	return out, nil
}

func decodeCodePage(s *string, raw []byte, page *codePage) *PacketError {
	if leadingASCII(raw) == len(raw) {
		if *s != string(raw) {
			*s = string(raw)
		}
		return nil
	}
	if page.spells(raw, *s) {
		return nil
	}
	size := 0
	for _, c := range raw {
		size += utf8.RuneLen(page.runeOf(c))
	}
	var text strings.Builder
	text.Grow(size)
	for _, c := range raw {
		text.WriteRune(page.runeOf(c))
	}
	*s = text.String()
	return nil
}

// spells reports whether raw is s in this page.
func (page *codePage) spells(raw []byte, s string) bool {
	for _, r := range s {
		if len(raw) == 0 || page.runeOf(raw[0]) != r {
			return false
		}
		raw = raw[1:]
	}
	return len(raw) == 0
}

func cutCodePage(s *string, b []byte, page *codePage) ([]byte, *PacketError) {
	n := bytes.IndexByte(b, 0)
	if n < 0 {
		return b, missingTerminator(0, "", "\x00")
	}
	return b[n+1:], decodeCodePage(s, b[:n], page)
}
