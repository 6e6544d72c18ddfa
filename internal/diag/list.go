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
	Related  []Pos // the other places that Message names, in any file
}

// Related is another place, as an argument of a message. It prints as
// "line 5", or as "line 5 of common.yaml" if the message is about another file.
type Related Pos

func newDiagnostic(pos Pos, severity Severity, format string, args []any) Diagnostic {
	d := Diagnostic{Pos: pos, Severity: severity}
	args = slices.Clone(args)
	for i, arg := range args {
		if related, ok := arg.(Related); ok {
			d.Related = append(d.Related, Pos(related))
			args[i] = related.seenFrom(pos)
		}
	}
	d.Message = fmt.Sprintf(format, args...)
	return d
}

func (r Related) seenFrom(pos Pos) string {
	if file := Pos(r).FileName(); file != pos.FileName() {
		return fmt.Sprintf("line %d of %s", r.Line, file)
	}
	return fmt.Sprint("line ", r.Line)
}

// List collects diagnostics, so that one run reports them all. The zero value is ready to use.
type List struct {
	all    []Diagnostic
	errors int
}

// Errorf adds an error.
func (l *List) Errorf(pos Pos, format string, args ...any) {
	l.all = append(l.all, newDiagnostic(pos, Error, format, args))
	l.errors++
}

// Warnf adds a warning.
func (l *List) Warnf(pos Pos, format string, args ...any) {
	l.all = append(l.all, newDiagnostic(pos, Warning, format, args))
}

// Add adds diagnostics that were made elsewhere.
func (l *List) Add(all ...Diagnostic) {
	for _, d := range all {
		l.all = append(l.all, d)
		if d.Severity == Error {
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
