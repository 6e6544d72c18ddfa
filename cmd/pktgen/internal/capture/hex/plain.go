package hex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
)

type commentKind uint8

const (
	noComment commentKind = iota
	lineComment
	blockComment
)

// Plain reads hex digits with any separators. The zero value is ready to use.
type Plain struct {
	comment commentKind // that the text so far ends in
	sawText bool
	saw0x   bool // so a bare number may be decimal
}

// InBlockComment reports whether the text so far ends inside /* and */.
func (p *Plain) InBlockComment() bool { return p.comment == blockComment }

// End checks that the input may end here.
func (p *Plain) End(src *Source) error {
	if p.comment == blockComment {
		return src.ErrorAt(0, `a comment that starts with "/*" is never closed`)
	}
	return nil
}

// Append appends the bytes of the source's current text from one byte of it to another, as far as they are well written.
// A column that repeats the bytes as text is passed over.
func (p *Plain) Append(dst []byte, src *Source, from, to int) ([]byte, error) {
	if p.comment == blockComment || src.Col > 0 || src.Partial {
		return p.scan(dst, src, from, to)
	}
	out, err := p.scan(dst, src, from, to)
	// Text such as "AB" is also hex, so it takes bars or an earlier column to make it text.
	if text := src.Text[from:to]; err != nil || p.sawText || strings.Contains(text, "|") {
		if w, ok := TextRow(text); ok {
			p.comment, p.sawText = noComment, true
			return w.AppendBytes(dst), nil
		}
	}
	return out, err
}

func (p *Plain) scan(dst []byte, src *Source, at, to int) ([]byte, error) {
	text := src.Text[:to]
	if src.Col == 0 && p.comment == lineComment {
		p.comment = noComment
	}
	for at < len(text) && p.comment != lineComment {
		rest := text[at:]
		c, size := utf8.DecodeRuneInString(rest)
		switch {
		case p.comment == blockComment:
			if strings.HasPrefix(rest, "*/") {
				p.comment, size = noComment, 2
			}
		case isSeparator(c):
		case c == '#' || strings.HasPrefix(rest, "//"):
			p.comment = lineComment
		case strings.HasPrefix(rest, "/*"):
			p.comment, size = blockComment, 2
		default:
			var err error
			dst, size, err = p.appendGroup(dst, src, at, to)
			if err != nil {
				return dst, err
			}
		}
		at += size
	}
	return dst, nil
}

func isSeparator(c rune) bool {
	switch c {
	case ' ', ',', '-', ':', ';', '_', '|', '{', '}', '[', ']', '(', ')', '"', '\'', '–', '—', '\uFEFF', '\u200B':
		return true
	}
	return unicode.IsSpace(c)
}

// appendGroup reads the run of digits at a byte of text, and returns its length.
func (p *Plain) appendGroup(dst []byte, src *Source, at, to int) ([]byte, int, error) {
	start := at
	if hasHexPrefix(src.Text[at:]) {
		start += 2
	}
	end := start
	for end < len(src.Text) && digit(src.Text[end]) >= 0 && !hasHexPrefix(src.Text[end:]) {
		end++
	}
	digits := src.Text[start:end]
	next, _ := utf8.DecodeRuneInString(src.Text[end:])
	endsWell := end == to || isSeparator(next) || strings.ContainsRune("#/", next) || hasHexPrefix(src.Text[end:])
	switch {
	case digits == "" && start > at && endsWell:
		return dst, 0, src.ErrorAt(at, "%q has no digits after it", src.Text[at:start])
	case digits == "" || !endsWell:
		return dst, 0, src.badDigit(end)
	case p.saw0x && start == at && strings.Trim(digits, "0123456789") == "" && digits[0] != '0' && strings.Contains(src.Text[max(at-2, 0):min(end+1, to)], ","):
		return dst, 0, src.ErrorAt(at, "among numbers with 0x, this may be decimal or hex; give it 0x too, or put the list in brackets")
	case len(digits) == 1 && start > at:
		dst = append(dst, byte(digit(digits[0])))
	case len(digits)%2 == 1:
		return dst, 0, src.ErrorAt(at, "an odd number of hex digits; a byte takes two, and decimal numbers need brackets")
	default:
		dst = appendDigits(dst, digits)
	}
	p.saw0x = p.saw0x || start > at && src.Text[at] == '0'
	return dst, end - at, nil
}

func hasHexPrefix(s string) bool {
	return len(s) > 1 && s[1]|0x20 == 'x' && (s[0] == '0' || s[0] == '\\')
}

// badDigit explains the character at a byte of text.
func (s *Source) badDigit(at int) error {
	c, size := utf8.DecodeRuneInString(s.Text[at:])
	latin := diag.Latin(c)
	switch {
	case c == utf8.RuneError && size == 1:
		return s.ErrorAt(at, "byte 0x%02X is neither hex nor UTF-8; retype it if it is a Cyrillic letter, or use --input raw for a binary file", s.Text[at])
	case unicode.IsControl(c):
		return s.ErrorAt(at, "%U is not a hex digit; use --input raw for a binary file", c)
	case latin != c && (digit(byte(latin)) >= 0 || latin|0x20 == 'x'):
		return s.ErrorAt(at, "%q is a Cyrillic letter; write the Latin %q", string(c), string(latin))
	case latin|0x20 == 'o':
		return s.ErrorAt(at, `%q is a letter; did you mean the digit "0"?`, string(c))
	}
	return s.ErrorAt(at, "%q is not a hex digit", string(c))
}

// digit returns the value of a hex digit, or -1.
func digit(c byte) int {
	switch {
	case c >= '0' && c <= '9':
		return int(c - '0')
	case c|0x20 >= 'a' && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return -1
}

func countDigits(s string) int {
	n := 0
	for n < len(s) && digit(s[n]) >= 0 {
		n++
	}
	return n
}

func appendDigits(dst []byte, digits string) []byte {
	for i := 0; i+1 < len(digits); i += 2 {
		dst = append(dst, byte(digit(digits[i])<<4|digit(digits[i+1])))
	}
	return dst
}

// safeCut returns where to end a part of a long line so that no byte, prefix, rune or comment mark is split.
func safeCut(text string) int {
	run := len(text)
	for run > 0 && digit(text[run-1]) >= 0 {
		run--
	}
	if digits := len(text) - run; digits >= 4 {
		return len(text) - 2 - digits%2
	}
	for cut := len(text) - 1; cut > len(text)/2; cut-- {
		before, _ := utf8.DecodeLastRuneInString(text[:cut])
		if isSeparator(before) || strings.HasSuffix(text[:cut], "*/") || hasHexPrefix(text[cut:]) {
			return cut
		}
	}
	return len(text)
}
