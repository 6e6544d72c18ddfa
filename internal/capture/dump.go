package capture

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxRowSize = 1024     // characters in a row of a dump or a log
	maxRepeat  = 16 << 20 // bytes that one "*" may stand for
)

// dumpState checks that no row is missing.
type dumpState struct {
	next    [3]uint64 // the offset that each side's next row should have
	started [3]bool
	last    []byte // the row that a "*" repeats
	starred bool
}

// row is a line of a dump, split up.
type row struct {
	offset  uint64
	start   int // of the offset, in bytes of the line
	width   int // its digits
	colon   bool
	groups  []group
	hasText bool // the bytes are repeated as text on the right
	rest    int  // where the groups end
}

// group is hex digits that stand together.
type group struct {
	digits string
	gap    int // blanks before it
	end    int
}

// splitRow finds the offset and every word after it that could be bytes.
func splitRow(line string) (row, bool) {
	var w row
	w.start, _ = skipBlanks(line, 0)
	at := w.start
	if strings.HasPrefix(line[at:], "0x") {
		at += 2
	}
	w.width = countDigits(line[at:])
	offset, err := strconv.ParseUint(line[at:at+w.width], 16, 63)
	if at += w.width; err != nil || w.width < 4 || len(line) > maxRowSize {
		return row{}, false
	}
	if w.colon = strings.HasPrefix(line[at:], ":"); w.colon {
		at++
	}
	for w.offset, w.rest = offset, at; ; {
		start, gap := skipBlanks(line, w.rest)
		if gap == 0 && start < len(line) {
			return row{}, false
		}
		end := start + countDigits(line[start:])
		if _, after := skipBlanks(line, end); end == start || (end-start)%2 == 1 || after == 0 && end < len(line) {
			return w, true
		}
		w.groups, w.rest = append(w.groups, group{line[start:end], gap, end}), end
	}
}

func skipBlanks(line string, at int) (end, count int) {
	for at < len(line) {
		c, size := utf8.DecodeRuneInString(line[at:])
		if !unicode.IsSpace(c) {
			break
		}
		if at, count = at+size, count+1; c == '\t' {
			count += 3
		}
	}
	return at, count
}

func (w *row) appendBytes(dst []byte) []byte {
	for _, g := range w.groups {
		dst = appendDigits(dst, g.digits)
	}
	return dst
}

// dropText takes the text column out of the groups, since text such as "AB" looks like hex.
// It reports whether the whole line is accounted for.
func (w *row) dropText(line string) bool {
	allHex := strings.TrimSpace(line[w.rest:]) == ""
	var data []byte
	for i, g := range w.groups {
		data = appendDigits(data, g.digits)
		text := strings.TrimSpace(line[g.end:])
		_, gap := skipBlanks(line, g.end)
		midRow := len(data) == 8 && gap == 2 && i+1 < len(w.groups) && len(w.groups[i+1].digits) <= len(g.digits)
		if text != "" && (gap > 1 && !midRow || !allHex) && sameLetters(data, text) {
			w.groups, w.rest, w.hasText = w.groups[:i+1], g.end, true
			return true
		}
	}
	// The text may not match, as when someone has edited a byte. Then the gap and the width tell.
	size := 0
	for i, g := range w.groups {
		size += len(g.digits) / 2
		_, gap := skipBlanks(line, g.end)
		width := utf8.RuneCountInString(strings.Trim(strings.TrimSpace(line[g.end:]), "|<>"))
		if (gap > 2 || gap == 2 && !allHex && (size != 8 || len(g.digits) > 2)) && (width == size || size > 8 && width == size+1) {
			w.groups, w.rest, w.hasText = w.groups[:i+1], g.end, true
			return true
		}
	}
	return allHex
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

// startsDump tells the first row of a dump from plain hex whose first group is long.
func startsDump(line string) bool {
	w, ok := splitRow(line)
	if !ok || len(w.groups) == 0 {
		return false
	}
	whole := w.dropText(line)
	single, full := len(w.groups[0].digits) == 2, len(w.appendBytes(nil)) == 16
	switch {
	case w.hasText && strings.Trim(line[w.rest:], " |") != "":
		return w.offset%8 == 0 || w.colon
	case w.offset == 0:
		return w.colon || single && (w.groups[0].gap > 1 || full && w.width == 6)
	}
	return w.offset%16 == 0 && strings.HasPrefix(line[w.start:], "00") && (w.colon || whole && single && full && w.groups[0].gap > 1)
}

// isRuler reports a heading that numbers or underlines the columns.
func isRuler(line string) bool {
	if len(line) > maxRowSize || !strings.Contains(line, " F") && !strings.Contains(line, "-- --") {
		return false
	}
	words := strings.Join(strings.Fields(line), " ")
	return words == "0 1 2 3 4 5 6 7 8 9 A B C D E F" || strings.Trim(words, "- ") == ""
}

func (r *Reader) readRow() (Piece, error) {
	switch {
	case isBlankOrComment(r.text) && !r.partial || isRuler(r.text):
		return Piece{}, nil
	case strings.TrimSpace(r.text) == "*" && len(r.dump.last) > 0:
		r.dump.starred = true
		return Piece{}, nil
	}
	w, ok := splitRow(r.text)
	if !ok {
		return Piece{}, r.errorAt(0, "expected a row of a dump, which starts with an offset; for plain hex use --input hex")
	}
	if !w.dropText(r.text) {
		return Piece{}, r.badRow(w.rest)
	}
	side := w.side(r.text)
	if err := r.reachOffset(&w, side); err != nil {
		return Piece{}, err
	}
	r.dump.last = w.appendBytes(r.dump.last[:0])
	r.dump.next[side], r.dump.started[side] = w.offset+uint64(len(r.dump.last)), true
	r.buf = append(r.buf, r.dump.last...)
	return Piece{Bytes: r.buf, Line: r.line, From: side}, nil
}

// side reads the direction from Wireshark's Follow Stream window, which indents the server's rows by four.
func (w *row) side(line string) Side {
	switch {
	case w.width != 8 || w.colon || len(w.groups) == 0 || w.groups[0].gap != 2:
	case !w.hasText && strings.Trim(string(w.appendBytes(nil)), " ") != "":
	case len(strings.TrimSpace(line[w.rest:])) == len(w.groups)+2: // between the bars of hexdump -C
	case w.start == 0:
		return Client
	case w.start == 4:
		return Server
	}
	return Unstated
}

// reachOffset checks a row's offset, and fills in the rows that a "*" before it stands for.
func (r *Reader) reachOffset(w *row, side Side) error {
	d := &r.dump
	want := d.next[side]
	if d.starred {
		d.starred = false
		size := uint64(len(d.last))
		if w.offset < want || (w.offset-want)%size != 0 || w.offset-want > maxRepeat {
			return r.errorAt(w.start, `the "*" above must stand for whole rows, of %d MiB at most`, maxRepeat>>20)
		}
		for ; want < w.offset; want += size {
			r.buf = append(r.buf, d.last...)
		}
	}
	if d.started[side] && w.offset != want && w.offset != 0 {
		return r.errorAt(w.start, "this row has offset %X, but the rows above end at %X; is one missing or cut short?", w.offset, want)
	}
	return nil
}

// badRow explains the word after a byte of text, where a byte should be.
func (r *Reader) badRow(at int) error {
	at, before := skipBlanks(r.text, at)
	end := at + countDigits(r.text[at:])
	if _, gap := skipBlanks(r.text, end); gap > 0 || end == len(r.text) || before > 3 {
		return r.errorAt(at, "expected a byte as two hex digits")
	}
	return r.badDigit(end)
}
