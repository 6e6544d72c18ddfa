// Package plaintext reads text as editors and shells save it.
package plaintext

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// What to say where text has a byte that UTF-8 forbids, and where it has a NUL.
const (
	NotUTF8 = "the text is not UTF-8; save the file as UTF-8"
	HasNUL  = "the text is not UTF-8: it has a NUL, as UTF-16 without a byte order mark does; save the file as UTF-8"
)

// NewReader returns r with LF line ends and no byte order mark, and turns UTF-16 that has a mark into UTF-8.
// All other bytes pass through, so that the caller can name the place of a bad one. It suits a pipe.
func NewReader(r io.Reader) io.Reader {
	return &lineEnds{src: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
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
