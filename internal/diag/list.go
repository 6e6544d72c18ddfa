package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops the build.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

// String returns "error" or "warning".
func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// Diagnostic is one message about one place.
type Diagnostic struct {
	Pos      Pos
	Severity Severity
	Message  string
}

// List collects diagnostics, so that one run reports them all. The zero value is ready to use.
type List struct {
	all    []Diagnostic
	errors int
}

// Errorf adds an error.
func (l *List) Errorf(pos Pos, format string, args ...any) {
	l.all = append(l.all, Diagnostic{pos, Error, fmt.Sprintf(format, args...)})
	l.errors++
}

// Warnf adds a warning.
func (l *List) Warnf(pos Pos, format string, args ...any) {
	l.all = append(l.all, Diagnostic{pos, Warning, fmt.Sprintf(format, args...)})
}

// Add adds diagnostics that were made elsewhere.
func (l *List) Add(all ...Diagnostic) {
	for _, d := range all {
		if l.all = append(l.all, d); d.Severity == Error {
			l.errors++
		}
	}
}

// Errors returns how many errors were added.
func (l *List) Errors() int { return l.errors }

// All returns the diagnostics sorted by place, each once.
func (l *List) All() []Diagnostic {
	type identity struct {
		file      string
		line, col int
		severity  Severity
		message   string
	}
	seen := make(map[identity]bool, len(l.all))
	all := make([]Diagnostic, 0, len(l.all))
	for _, d := range l.all {
		if id := (identity{d.Pos.FileName(), d.Pos.Line, d.Pos.Col, d.Severity, d.Message}); !seen[id] {
			seen[id] = true
			all = append(all, d)
		}
	}
	slices.SortStableFunc(all, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos.FileName(), b.Pos.FileName()), a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col)
	})
	return all
}

// Err returns nil if there are no errors, and otherwise a [Failure] with all of them.
func (l *List) Err() error {
	if l.errors == 0 {
		return nil
	}
	return Failure(slices.DeleteFunc(l.All(), func(d Diagnostic) bool { return d.Severity != Error }))
}

// Failure is diagnostics as an error. Its text is what [WriteText] prints.
type Failure []Diagnostic

func (f Failure) Error() string {
	var text strings.Builder
	_ = WriteText(&text, f) // a Builder does not fail
	return strings.TrimSuffix(text.String(), "\n")
}
