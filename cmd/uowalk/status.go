package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

// searchDelay is how long a search runs before it shows its progress.
const searchDelay = time.Second

// isTerminal is replaced in tests.
var isTerminal = func(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A statusLine shows progress on a terminal, and nothing anywhere else.
type statusLine struct {
	out   io.Writer // nil if it is no terminal
	due   time.Time
	width int // of what is shown
}

// newStatusLine returns a line that stays empty for a while.
func newStatusLine(out io.Writer, delay time.Duration) *statusLine {
	if !isTerminal(out) {
		out = nil
	}
	return &statusLine{out: out, due: time.Now().Add(delay)}
}

// show replaces the line, at most ten times a second.
func (s *statusLine) show(format string, args ...any) {
	if s.out == nil || time.Now().Before(s.due) {
		return
	}
	text := fmt.Sprintf(format, args...)
	s.due, s.width = time.Now().Add(100*time.Millisecond), max(s.width, len(text))
	fmt.Fprintf(s.out, "\r%-*s", s.width, text)
}

func (s *statusLine) showSearch(expanded int) { s.show("searching: %d nodes so far", expanded) }

// clear uses no escape codes, which old Windows consoles would print. A nil line has nothing to clear.
func (s *statusLine) clear() {
	if s != nil && s.width > 0 {
		fmt.Fprintf(s.out, "\r%*s\r", s.width, "")
		s.width = 0
	}
}
