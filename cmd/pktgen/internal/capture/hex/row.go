package hex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxRowSize is the most characters in a row of a dump or a log.
const MaxRowSize = 1024

// RowBytes is how many bytes nearly every program puts in a row.
const RowBytes = 16

// Row is a line of a dump, split up.
type Row struct {
	Offset  uint64
	Start   int // of the offset, in bytes of the line
	Width   int // its digits
	Colon   bool
	Groups  []Group
	hasText bool // the bytes are repeated as text on the right
	rest    int  // where the groups end
}

// Group is hex digits that stand together.
type Group struct {
	Digits string
	Gap    int // blanks before it
	End    int
}

// SplitRow finds the offset and every word after it that could be bytes.
func SplitRow(line string) (Row, bool) {
	var w Row
	w.Start, _ = skipBlanks(line, 0)
	at := w.Start
	if strings.HasPrefix(line[at:], "0x") {
		at += 2
	}
	w.Width = countDigits(line[at:])
	offset, err := strconv.ParseUint(line[at:at+w.Width], 16, 63)
	at += w.Width
	if err != nil || w.Width < 4 || len(line) > MaxRowSize {
		return Row{}, false
	}
	w.Colon = strings.HasPrefix(line[at:], ":")
	if w.Colon {
		at++
	}
	w.Offset, w.rest = offset, at
	if _, gap := skipBlanks(line, at); gap == 0 && at < len(line) {
		return Row{}, false
	}
	w.splitGroups(line)
	return w, true
}

// SplitBareRow is SplitRow for a row that has no offset.
func SplitBareRow(line string) Row {
	var w Row
	if len(line) <= MaxRowSize {
		w.splitGroups(line)
	}
	return w
}

func (w *Row) splitGroups(line string) {
	for {
		start, gap := skipBlanks(line, w.rest)
		end := start + countDigits(line[start:])
		if _, after := skipBlanks(line, end); end == start || (end-start)%2 == 1 || after == 0 && end < len(line) {
			return
		}
		w.Groups, w.rest = append(w.Groups, Group{line[start:end], gap, end}), end
	}
}

// End returns the byte of the line at which the groups end.
func (w *Row) End() int { return w.rest }

// HasText reports whether a text column was found and dropped.
func (w *Row) HasText() bool { return w.hasText }

func skipBlanks(line string, at int) (end, count int) {
	for at < len(line) {
		c, size := utf8.DecodeRuneInString(line[at:])
		if !unicode.IsSpace(c) {
			break
		}
		at, count = at+size, count+1
		if c == '\t' {
			count += 3
		}
	}
	return at, count
}

// AppendBytes appends the bytes of the groups.
func (w *Row) AppendBytes(dst []byte) []byte {
	for _, g := range w.Groups {
		dst = appendDigits(dst, g.Digits)
	}
	return dst
}

// DropText takes the text column out of the groups, since text such as "AB" looks like hex.
// It reports whether the whole line is accounted for.
func (w *Row) DropText(line string) bool {
	allHex := strings.TrimSpace(line[w.rest:]) == ""
	var data []byte
	for i, g := range w.Groups {
		data = appendDigits(data, g.Digits)
		text := strings.TrimSpace(line[g.End:])
		_, gap := skipBlanks(line, g.End)
		midRow := len(data) == 8 && gap == 2 && i+1 < len(w.Groups) && len(w.Groups[i+1].Digits) <= len(g.Digits)
		if text != "" && (gap > 1 && !midRow || !allHex) && sameLetters(data, text) {
			w.Groups, w.rest, w.hasText = w.Groups[:i+1], g.End, true
			return true
		}
	}
	// The text may not match, as when someone has edited a byte. Then the gap and the width tell.
	size := 0
	for i, g := range w.Groups {
		size += len(g.Digits) / 2
		_, gap := skipBlanks(line, g.End)
		width := utf8.RuneCountInString(strings.Trim(strings.TrimSpace(line[g.End:]), "|<>"))
		if !allHex && (gap > 2 || gap == 2 && (size != 8 || len(g.Digits) > 2)) && (width == size || size > 8 && width == size+1) {
			w.Groups, w.rest, w.hasText = w.Groups[:i+1], g.End, true
			return true
		}
	}
	return allHex
}

// DropColumn is DropText where left more bytes are expected. Since a wrong cut will show, the column may then
// be in any style, such as one that is padded or has blanks for dots. If left is negative, it is only DropText.
func (w *Row) DropColumn(line string, left int) bool {
	if whole := w.DropText(line); left < 0 || w.hasText {
		return whole
	}
	size := 0
	for i, g := range w.Groups {
		size += len(g.Digits) / 2
		next, gap := skipBlanks(line, g.End)
		full := size%RowBytes == 0 || size == left
		if next < len(line) && (gap > 3 || gap > 1 && (full || size%4 != 0) || full && i+1 == len(w.Groups)) {
			w.Groups, w.rest, w.hasText = w.Groups[:i+1], g.End, true
			return true
		}
	}
	return strings.TrimSpace(line[w.rest:]) == ""
}

// TextRow returns a row that has no offset, if a text column repeats its bytes.
func TextRow(line string) (Row, bool) {
	w := SplitBareRow(line)
	if !w.DropText(line) || !w.hasText {
		return Row{}, false
	}
	data, text := w.AppendBytes(nil), strings.TrimSpace(line[w.rest:])
	if _, gap := skipBlanks(line, w.rest); text[0] == '|' && len(text) != len(data)+2 || text[0] != '|' && gap < 2 {
		return Row{}, false
	}
	return w, sameLetters(data, text)
}

// sameLetters compares bytes with a text column, leaving out what tools print in different ways.
func sameLetters(data []byte, text string) bool {
	isLetter := func(c byte) bool { return c > ' ' && c < 0x7F && !strings.ContainsRune(".|<>", rune(c)) }
	for _, c := range []byte(text) {
		if !isLetter(c) {
			continue
		}
		for len(data) > 0 && !isLetter(data[0]) {
			data = data[1:]
		}
		if len(data) == 0 || data[0] != c {
			return false
		}
		data = data[1:]
	}
	for _, c := range data {
		if isLetter(c) {
			return false
		}
	}
	return true
}

// StartsDump tells the first row of a dump from plain hex whose first group is long.
func StartsDump(line string) bool {
	w, ok := SplitRow(line)
	if !ok || len(w.Groups) == 0 {
		return false
	}
	whole := w.DropText(line)
	single, full := len(w.Groups[0].Digits) == 2, len(w.AppendBytes(nil)) == RowBytes
	switch {
	case w.hasText && strings.Trim(line[w.rest:], " |") != "":
		return w.Offset%8 == 0 || w.Colon
	case w.Offset == 0:
		return w.Colon || single && (w.Groups[0].Gap > 1 || full && w.Width == 6)
	}
	return w.Offset%16 == 0 && strings.HasPrefix(line[w.Start:], "00") && (w.Colon || whole && single && full && w.Groups[0].Gap > 1)
}

// IsRuler reports a heading that numbers or underlines the columns.
func IsRuler(line string) bool {
	if len(line) > MaxRowSize || !strings.Contains(line, " F") && !strings.Contains(line, "-- --") {
		return false
	}
	words := strings.Join(strings.Fields(line), " ")
	return words == "0 1 2 3 4 5 6 7 8 9 A B C D E F" || strings.Trim(words, "- ") == ""
}

// BadRow explains the word after a byte of text, where a byte should be.
func (s *Source) BadRow(at int) error {
	at, before := skipBlanks(s.Text, at)
	end := at + countDigits(s.Text[at:])
	if _, gap := skipBlanks(s.Text, end); gap > 0 || end == len(s.Text) || before > 3 {
		return s.ErrorAt(at, "expected a byte as two hex digits")
	}
	return s.badDigit(end)
}
