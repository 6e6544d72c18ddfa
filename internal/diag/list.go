package diag

import "fmt"

// Severity says whether a diagnostic stops the build.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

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

// Errors returns how many errors were added.
func (l *List) Errors() int { return l.errors }
