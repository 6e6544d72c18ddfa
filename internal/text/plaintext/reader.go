// Package plaintext reads text however an editor or a shell saved it.
package plaintext

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrBadUTF16 reports half a code unit or half a surrogate pair.
var ErrBadUTF16 = errors.New("the text is UTF-16, but it is cut short or damaged")

// NewReader returns r as UTF-8 with LF line ends and no byte order mark. The input may be UTF-8
// or UTF-16 of either order, with or without a mark, and end its lines with LF, CRLF or CR.
// Bytes in any other encoding pass through. It reads no further ahead than it must, so it suits a pipe.
func NewReader(r io.Reader) io.Reader {
	return &lineEnds{src: &decoder{src: bufio.NewReader(r)}}
}

// decoder turns UTF-16 into UTF-8.
type decoder struct {
	src     *bufio.Reader
	sniffed bool
	order   binary.ByteOrder // nil unless the input is UTF-16
	pending bytes.Buffer
	err     error
}

func (d *decoder) Read(p []byte) (int, error) {
	if !d.sniffed {
		d.sniff()
	}
	if d.order == nil {
		return d.src.Read(p)
	}
	for d.err == nil && d.pending.Len() < len(p) && (d.pending.Len() == 0 || d.src.Buffered() >= 4) {
		var r rune
		if r, d.err = d.readRune(); d.err == nil {
			d.pending.WriteRune(r)
		}
	}
	if d.pending.Len() > 0 {
		return d.pending.Read(p)
	}
	return 0, d.err
}

func (d *decoder) sniff() {
	d.sniffed = true
	head, _ := d.src.Peek(2) // the next read meets the same error
	if len(head) < 2 {
		return
	}
	mark := 0
	switch {
	case head[0] == 0xFF && head[1] == 0xFE:
		d.order, mark = binary.LittleEndian, 2
	case head[0] == 0xFE && head[1] == 0xFF:
		d.order, mark = binary.BigEndian, 2
	case isText(head[0]) && head[1] == 0:
		d.order = binary.LittleEndian
	case head[0] == 0 && isText(head[1]):
		d.order = binary.BigEndian
	case head[0] == 0xEF:
		if head, _ = d.src.Peek(3); string(head) == "\uFEFF" {
			mark = 3
		}
	}
	_, _ = d.src.Discard(mark) // they were peeked
}

func isText(c byte) bool { return c >= ' ' && c <= '~' || c == '\n' || c == '\r' || c == '\t' }

func (d *decoder) readRune() (rune, error) {
	first, err := d.readUnit()
	if err != nil || !utf16.IsSurrogate(first) {
		return first, err
	}
	second, err := d.readUnit()
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	if r := utf16.DecodeRune(first, second); r != utf8.RuneError {
		return r, nil
	}
	return 0, ErrBadUTF16
}

func (d *decoder) readUnit() (rune, error) {
	unit, err := d.src.Peek(2)
	if len(unit) == 1 && errors.Is(err, io.EOF) {
		return 0, ErrBadUTF16
	}
	if err != nil {
		return 0, err
	}
	r := rune(d.order.Uint16(unit))
	_, err = d.src.Discard(2)
	return r, err
}

// lineEnds turns CR and CRLF into LF. So it does CR CR LF, which a file gets from being converted twice.
type lineEnds struct {
	src     io.Reader
	returns int // how many CRs came last; the first is already written
	owed    int // LFs to write before rest
	rest    []byte
	buf     [4096]byte
	err     error
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) {
		switch {
		case l.owed > 0:
			p[n] = '\n'
			n++
			l.owed--
		case len(l.rest) > 0:
			n += l.convert(p[n:])
		case n > 0:
			return n, nil
		case l.err != nil:
			return 0, l.err
		default:
			var got int
			got, l.err = l.src.Read(l.buf[:])
			l.rest = l.buf[:got]
		}
	}
	return n, nil
}

// convert takes one step through rest and returns how much of p it filled.
func (l *lineEnds) convert(p []byte) int {
	switch c := l.rest[0]; {
	case c == '\r':
		if l.returns++; l.returns == 1 {
			l.owed = 1
		}
		l.rest = l.rest[1:]
	case l.returns > 0 && c == '\n':
		l.returns, l.rest = 0, l.rest[1:]
	case l.returns > 0:
		l.owed, l.returns = l.returns-1, 0
	default:
		run, _, _ := bytes.Cut(l.rest[:min(len(p), len(l.rest))], []byte{'\r'})
		l.rest = l.rest[len(run):]
		return copy(p, run)
	}
	return 0
}
