package hex

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// appendWholeString is appendString outside a list.
func (l *Literal) appendWholeString(dst []byte, src *Source, at int) ([]byte, int, error) {
	out, end, err := l.appendString(dst, src, at)
	if body := src.Text[min(at+2, end):max(end-1, min(at+2, end))]; err == nil && src.Text[at] == 'b' && len(dst) == 0 &&
		len(body) >= 4 && len(body)%2 == 0 && countDigits(body) == len(body) {
		return dst, 0, src.ErrorAt(at, `this may be text, or hex as Python's hexlify gives it; for hex take away the b and the quotes, and for text write one character with \x`)
	}
	return out, end, err
}

// appendString reads a string, and returns where it ends.
func (l *Literal) appendString(dst []byte, src *Source, start int) (_ []byte, end int, err error) {
	text, at := src.Text, start
	if text[at] == 'b' {
		at++
	}
	quote := text[at]
	for at++; at < len(text); {
		switch text[at] {
		case quote:
			return dst, at + 1, nil
		case '\\':
			var size int
			dst, size = l.appendEscape(dst, text[at:])
			if size == 0 {
				return dst, 0, src.ErrorAt(at, "this escape is unknown, or does not fit a byte")
			}
			at += size
		default:
			dst, at = append(dst, text[at]), at+1
		}
	}
	return dst, 0, src.ErrorAt(start, "the string is not closed on its line, so it may be cut short")
}

// appendEscape reads the escape that starts s, and returns its size, or 0 if it is bad.
func (l *Literal) appendEscape(dst []byte, s string) ([]byte, int) {
	if len(s) < 2 {
		return dst, 0
	}
	start, base, most := 1, 8, 3
	switch s[1] {
	case '\'', '"', '?':
		return append(dst, s[1]), 2
	case 'x':
		start, base, most = 2, 16, 2
		if l.language == cLanguage {
			most = len(s)
		}
	}
	end := start
	for end < len(s) && end-start < most && digit(s[end]) >= 0 && digit(s[end]) < base {
		end++
	}
	if n, err := strconv.ParseUint(s[start:end], base, 8); err == nil {
		return append(dst, byte(n)), end
	}
	c, _, rest, err := strconv.UnquoteChar(s, 0)
	if err != nil || end > start || strings.HasPrefix(s, `\x`) {
		return dst, 0
	}
	return utf8.AppendRune(dst, c), len(s) - len(rest)
}
