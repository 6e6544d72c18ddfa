package logs

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/hex"
)

// This file tells hex among words from the other numbers that a line may have.

// sureFields is how many bytes in a row are no accident, in a line that names no direction.
const sureFields = 3

// maxSlips ends a row of numbers that are no bytes, so that it is not read again from each of them.
const maxSlips = 16

var (
	bytesPattern = regexp.MustCompile(`^((([0\\][xX])[[:xdigit:]]+|([[:xdigit:]]{2})+)([-:,]|\]\[|><)?)+$`)
	// What may follow the bytes, and what shows that the logger left some out.
	endPattern = regexp.MustCompile(`^[\s,;:()\[\]{}<>"'|]*($|#|//)`)
	cutPattern = regexp.MustCompile(`(?i)^\W*(\.\.|…)|\btruncated\b|\d+ more\b`)
)

// run is numbers that stand in a row.
type run struct {
	end    int
	fields int
	good   int // of those; the others may be bytes with a slip in them
}

func runAt(text string, at int) (r run) {
	for at < len(text) && r.fields-r.good < maxSlips {
		field := fieldAt(text[at:min(len(text), at+hex.MaxRowSize)])
		end := at + len(field)
		for len(field) >= hex.MaxRowSize-2 && end < len(text) && text[end] != ' ' && text[end] != '"' {
			end++
		}
		good := isBytes(field)
		joined := end+1 < len(text) && strings.IndexByte("./", text[end]) >= 0 && isHex(rune(text[end+1])) // as in 1.5 or 192.0.2.1
		if joined || hasClock(field) || !good && !isNearBytes(field) {
			break
		}
		r.end, r.fields = end, r.fields+1
		if good {
			r.good++
		}
		at = len(text) - len(strings.TrimLeft(text[end:], " \t,"))
		if at == end {
			break
		}
	}
	return r
}

// fieldAt returns the word or number that starts text, with all that is joined to it as in "73-01" or "[73][01]".
func fieldAt(text string) string {
	end := 0
	for rest := text; ; {
		after := strings.TrimLeftFunc(rest, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '\\' || c == '?' })
		if after == rest {
			return text[:end]
		}
		end, rest = len(text)-len(after), after
		for _, joint := range []string{"-", ":", ",", "][", "><"} {
			if strings.HasPrefix(after, joint) {
				rest = after[len(joint):]
			}
		}
	}
}

func isBytes(field string) bool {
	if rest := strings.TrimLeftFunc(field, isHex); rest == "" || !strings.ContainsAny(rest[:1], "xX\\-:,]>") {
		return rest == "" && field != "" && len(field)%2 == 0
	}
	return bytesPattern.MatchString(field)
}

func isNearBytes(field string) bool {
	return strings.ContainsAny(field, "0123456789?") && !HasWord(field) && !strings.Contains(field, ":")
}

// findRun completes the line if hex starts at its place.
func (l *Line) findRun(text, masked string) bool {
	r := runAt(masked, l.At)
	if r.fields == 0 || !l.Worded && r.fields == 1 {
		return false
	}
	if !l.Worded { // it starts as bytes do, so its words are a fault in it
		l.Form, l.At = Plain, 0
		return r.good > 0
	}
	before, after := text[:l.At], text[r.end:]
	if w := hex.SplitBareRow(text[l.At:]); w.DropText(text[l.At:]) && w.HasText() && len(w.Groups) > 1 {
		r.end, r.fields, r.good, after = l.At+w.End(), len(w.Groups), len(w.Groups), ""
	}
	l.Form, l.End, l.Lone = Plain, r.end, r.fields == 1
	atEnd := after == "" || endPattern.MatchString(masked[r.end:])
	quoted := r.good == r.fields && isQuotedHex(before, after)
	if l.Lone && !atEnd && !quoted && r.end-l.At < longNumber { // most numbers in a log
		return false
	}
	l.Header = parseHeader(before + "; " + after)
	head, _ := direction(strings.ToLower(before))
	switch named := head.Names(); {
	case quoted:
	case l.Lone:
		return l.judgeLone(text[l.At:r.end], before, named, atEnd)
	case !named && r.good < sureFields && HasWord(before):
		l.Doubt = Short
		return atEnd && r.good > 0
	case cutPattern.MatchString(after) || !atEnd && named && (!HasWord(after) || HoldsBytes(after)):
		l.End = len(text) // so that reading it fails there
	case !atEnd && !named:
		l.Doubt = Cited
	}
	return true
}

// isQuotedHex reports a string that the code around it calls hex, as in bytes.fromhex("7301").
func isQuotedHex(before, after string) bool {
	quote := before[len(before)-1:]
	return strings.ContainsAny(quote, `"'`) && strings.HasPrefix(after, quote) && strings.Contains(strings.ToLower(before+after), "hex")
}

// HoldsBytes reports more bytes in the words that follow some.
func HoldsBytes(words string) bool {
	if len(words) < len("00 00") || endPattern.MatchString(words) {
		return false
	}
	masked := maskLengths(words)
	for at := range min(len(words), hex.MaxRowSize) {
		if startsField(masked, at) && runAt(masked, at).good > 1 {
			return true
		}
	}
	return false
}

// longNumber is more digits than the ports, counts and ids of a log mostly have.
const longNumber = 6

func (l *Line) judgeLone(field, before string, named, atEnd bool) bool {
	good, long := isBytes(field), len(field) >= longNumber && !strings.HasPrefix(field, "0x")
	direct := named && endsWithDirection(before)
	switch {
	case named && good && long:
	case !atEnd:
		return false
	case direct && len(field) > 1 && (l.Arrow || good && (len(field) > 2 || l.Length >= 0)):
	case good && (direct || len(field) >= 4 && !strings.HasPrefix(field, "0x") && strings.ContainsAny(field, "0123456789") && (long || endsLikeLabel(before))):
		l.Doubt = Short
	default:
		return false
	}
	return true
}

func endsLikeLabel(text string) bool {
	text = strings.TrimRight(text, " \t\"'(")
	return text != "" && strings.IndexByte(":=]", text[len(text)-1]) >= 0
}
