// Package logs finds the bytes in a line of a log or of prose, and reads what the words around them say.
package logs

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/diag"
)

// Form is how a line holds bytes.
type Form uint8

// The forms.
const (
	None    Form = iota
	Plain        // hex
	Row          // of a dump, with an offset
	Literal      // of a program
)

// Doubt says why hex among words may be only a number.
type Doubt uint8

// The doubts.
const (
	Sure  Doubt = iota
	Short       // it is a number or two at the end of the line
	Cited       // it stands within a sentence
)

// Line is a line with words, bytes or both.
type Line struct {
	Header
	Form    Form
	At, End int // of the bytes. A row or a literal finds its own end
	Doubt   Doubt
	Lone    bool // they are one number, such as the id that a header may give
	Worded  bool // something stands before them, or there are none and it is prose
}

// Split finds the first bytes in a line. IsRow says whether text starts with a row of a dump.
func Split(text string, isRow func(string) bool) Line {
	masked, worded := maskLengths(text), false
	for at := range min(len(text), hex.MaxRowSize) {
		line := Line{At: at, End: len(text)}
		switch {
		case hex.StartsLiteral(text, at):
			line.Form = Literal
		case !startsField(masked, at):
			continue
		case isRow(text[at:]):
			line.Form = Row
		}
		worded = worded || isPrefix(text[:at])
		line.Worded = worded
		if line.Form == Literal || line.Form == Row && line.Worded {
			line.Header = parseHeader(text[:at])
			return line
		}
		if line.findRun(text, masked) {
			return line
		}
	}
	header := parseHeader(text)
	return Line{Header: header, Worded: header.Names() || isPrefix(text) || decorationPattern.MatchString(text)}
}

var (
	clockPattern      = regexp.MustCompile(`(^|[^\w:])\d\d?:\d\d:\d\d([.,]\d+)?\]?:?(\s|$)|\b\d{4}[-/]\d\d[-/]\d\d\b|^\s*\[ *\d+\.\d+\]`)
	decorationPattern = regexp.MustCompile(`^\s*[=*~+_-]{3}`)
)

// StartsWithClock reports a line that would pass for hex, though it starts with a date or a time.
func StartsWithClock(text string) bool {
	head := text[:min(len(text), 32)]
	if !strings.ContainsAny(head, ":-") {
		return false
	}
	match := clockPattern.FindStringIndex(head)
	if match == nil || strings.Trim(head[:match[0]], " \t[") != "" {
		return false
	}
	rest := strings.TrimSpace(text[match[1]:])
	return strings.Contains(head[:match[1]], "-") || rest != "" && (len(rest) < 3 || rest[2] != ':' || clockPattern.MatchString(rest[:min(len(rest), 16)]))
}

func hasClock(text string) bool {
	return strings.ContainsAny(text, ":-/[") && clockPattern.MatchString(text)
}

// isPrefix reports text that no slip of the finger makes of bytes.
func isPrefix(text string) bool {
	return strings.TrimSpace(text) != "" && (HasWord(text) || hasClock(text) || parseHeader(text).Names())
}

// HasWord reports three or more letters together, of which more are unlike hex than a mistake explains.
func HasWord(text string) bool {
	letters, foreign, digits := 0, 0, 0
	for _, c := range text[:min(len(text), hex.MaxRowSize)] + " " {
		switch latin := diag.Latin(c); {
		case unicode.IsDigit(c):
			digits++
		case unicode.IsLetter(c):
			letters++
			if !isHex(latin) && latin|0x20 != 'x' {
				foreign++
			}
			if unicode.Is(unicode.Lo, c) { // as in Chinese, where a word may be one letter
				return true
			}
		case letters >= 3 && foreign > digits:
			return true
		default:
			letters, foreign, digits = 0, 0, 0
		}
	}
	return false
}

func isHex(c rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, c) }

// startsField reports a place where a number may start: not inside a word, an address or a time.
func startsField(text string, at int) bool {
	switch {
	case strings.IndexByte(" \t:", text[at]) >= 0:
		return false
	case at == 0:
		return true
	case text[at-1] == ':':
		return at > 1 && strings.IndexByte("0123456789", text[at-2]) < 0
	}
	return strings.IndexByte(" \t=([<>\"'|", text[at-1]) >= 0
}
