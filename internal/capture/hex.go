package capture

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

// scanHex appends the bytes of text to buf.
func (r *Reader) scanHex() error {
	text, at := r.text, 0
	if r.col == 0 {
		if r.comment == lineComment {
			r.comment = noComment
		}
		if r.comment == noComment {
			at = declarationEnd(text)
		}
	}
	for at < len(text) && r.comment != lineComment {
		rest := text[at:]
		c, size := utf8.DecodeRuneInString(rest)
		switch {
		case r.comment == blockComment:
			if strings.HasPrefix(rest, "*/") {
				r.comment, size = noComment, 2
			}
		case isSeparator(c):
		case c == '#' || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```"):
			r.comment = lineComment
		case strings.HasPrefix(rest, "/*"):
			r.comment, size = blockComment, 2
		default:
			var err error
			if size, err = r.scanGroup(at); err != nil {
				return err
			}
		}
		at += size
	}
	return nil
}

func (r *Reader) readPacketLine() (Piece, error) {
	for {
		if err := r.scanHex(); err != nil {
			return Piece{}, err
		}
		if len(r.buf) > MaxPacketSize {
			return Piece{}, r.errorAt(0, "the packet is longer than the limit of %d MiB", MaxPacketSize>>20)
		}
		var err error
		if r.partial {
			if err = r.readLine(); err == nil {
				continue
			}
		}
		return Piece{Bytes: r.buf, Line: r.line, Entry: true}, err
	}
}

// declarationEnd skips what stands before an array's brace in C, C# or Go, as in "new byte[] {".
func declarationEnd(line string) int {
	before, _, found := strings.Cut(line, "{")
	if found && strings.Contains(before, "]") && !strings.ContainsAny(before, "#/,") &&
		(strings.Contains(before, "byte") || strings.Contains(before, "char") || strings.Contains(before, "int8")) {
		return len(before)
	}
	return 0
}

func isSeparator(c rune) bool {
	switch c {
	case ' ', ',', '-', ':', ';', '_', '|', '{', '}', '[', ']', '(', ')', '"', '\'', '–', '—', '\uFEFF', '\u200B':
		return true
	}
	return unicode.IsSpace(c)
}

// scanGroup reads the run of digits at a byte of text, and returns its length.
func (r *Reader) scanGroup(at int) (int, error) {
	start := at
	if hasHexPrefix(r.text[at:]) {
		start += 2
	}
	end := start
	for end < len(r.text) && digit(r.text[end]) >= 0 && !hasHexPrefix(r.text[end:]) {
		end++
	}
	digits := r.text[start:end]
	next, _ := utf8.DecodeRuneInString(r.text[end:])
	endsWell := end == len(r.text) || isSeparator(next) || strings.ContainsRune("#/", next) || hasHexPrefix(r.text[end:])
	switch {
	case digits == "" && start > at && endsWell:
		return 0, r.errorAt(at, "%q has no digits after it", r.text[at:start])
	case digits == "" || !endsWell:
		return 0, r.badDigit(end)
	case len(digits) == 1 && start > at:
		r.buf = append(r.buf, byte(digit(digits[0])))
	case len(digits)%2 == 1:
		return 0, r.errorAt(at, "an odd number of hex digits; a byte takes two")
	default:
		r.buf = appendDigits(r.buf, digits)
	}
	return end - at, nil
}

func hasHexPrefix(s string) bool {
	return len(s) > 1 && s[1]|0x20 == 'x' && (s[0] == '0' || s[0] == '\\')
}

// badDigit explains the character at a byte of text.
func (r *Reader) badDigit(at int) error {
	c, size := utf8.DecodeRuneInString(r.text[at:])
	latin := diag.Latin(c)
	switch {
	case c == utf8.RuneError && size == 1:
		return r.errorAt(at, "byte 0x%02X is neither hex nor UTF-8; retype it if it is a Cyrillic letter, or use --input raw for a binary file", r.text[at])
	case unicode.IsControl(c):
		return r.errorAt(at, "%U is not a hex digit; use --input raw for a binary file", c)
	case latin != c && (digit(byte(latin)) >= 0 || latin|0x20 == 'x'):
		return r.errorAt(at, "%q is a Cyrillic letter; write the Latin %q", string(c), string(latin))
	case latin|0x20 == 'o':
		return r.errorAt(at, `%q is a letter; did you mean the digit "0"?`, string(c))
	}
	return r.errorAt(at, "%q is not a hex digit", string(c))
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
