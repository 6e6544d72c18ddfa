// Package hex reads bytes that are written as text: plain hex as people paste it, and the rows of a dump.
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

// BufferSize is the most that is read at once. A longer line can only be plain hex.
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
	again bool
}

// NewSource reads r, which messages call name.
func NewSource(name string, r io.Reader) *Source {
	return &Source{name: name, in: bufio.NewReaderSize(plaintext.NewReader(r), BufferSize)}
}

// Next sets Text to the next line, or to the next part of a long one.
func (s *Source) Next() error {
	if s.again {
		s.again = false
		return nil
	}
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
	case errors.Is(err, plaintext.ErrBadUTF16):
		return s.ErrorAt(len(s.Text), "%v", err)
	case errors.Is(err, io.EOF) && text != "":
	case err != nil:
		return err
	}
	return nil
}

// Unread makes the next call of Next leave Text as it is.
func (s *Source) Unread() { s.again = true }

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
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}
