// Package hex reads bytes that are written as text: plain hex as people paste it, the literals of programs, and the rows of a dump.
package hex

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// BufferSize is the most that is read at once. A longer line comes in parts.
const BufferSize = 64 << 10

// Source reads text a line at a time, and knows the place for a message.
type Source struct {
	Text    string // a line without its end, or a part of a long one
	Line    int    // the number of that line
	Col     int    // how many runes of it came before Text
	Partial bool   // the line goes on after Text

	name  string
	in    *bufio.Reader
	carry string // the start of the next part
}

// NewSource reads r, which messages call name.
func NewSource(name string, r io.Reader) *Source {
	return &Source{name: name, in: bufio.NewReaderSize(plaintext.NewReader(r), BufferSize)}
}

// Next sets Text to the next line, or to the next part of a long one.
func (s *Source) Next() error {
	if s.Partial {
		s.Col += utf8.RuneCountInString(s.Text)
	} else {
		s.Line, s.Col = s.Line+1, 0
	}
	data, err := s.in.ReadSlice('\n')
	text := s.carry + string(data)
	s.Text, s.carry, s.Partial = strings.TrimSuffix(text, "\n"), "", errors.Is(err, bufio.ErrBufferFull)
	switch {
	case s.Partial:
		cut := safeCut(text)
		s.Text, s.carry = text[:cut], text[cut:]
	case errors.Is(err, io.EOF) && text != "":
	case err != nil:
		return err
	}
	return nil
}

// maxLineSize is the limit of [Source.Complete].
const maxLineSize = 32 << 20

// Complete makes Text the whole of a line that it is the first part of.
func (s *Source) Complete() error {
	var whole strings.Builder
	whole.WriteString(s.Text)
	for s.Partial {
		if whole.Len() > maxLineSize {
			return s.ErrorAt(0, "the line is longer than %d MiB, the limit for one that is not plain hex", maxLineSize>>20)
		}
		if err := s.Next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		whole.WriteString(s.Text)
	}
	s.Text, s.Col = whole.String(), 0
	return nil
}

// Pos returns the place of a byte of Text.
func (s *Source) Pos(at int) diag.Pos {
	quoted := s.Text
	if s.Col > 0 {
		quoted = "" // the start of the line is gone
	}
	return diag.Pos{File: diag.NewExcerpt(s.name, s.Line, quoted), Line: s.Line, Col: s.Col + utf8.RuneCountInString(s.Text[:at]) + 1}
}

// ErrorAt reports a fault at a byte of Text, as a [diag.Failure].
func (s *Source) ErrorAt(at int, format string, args ...any) error {
	var diags diag.List
	diags.Errorf(s.Pos(at), format, args...)
	return diags.Err()
}

// IsBlankOrComment reports a line that holds no bytes in any format.
func IsBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "//")
}
