// Package report prints the findings of a comparison: as text, Markdown, JSON or annotations for GitHub.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/prose"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/witness"
	"github.com/pktgen/pktgen/internal/diag"
)

// Report is the result of one comparison, ready to print.
type Report struct {
	Old, New string // the schemas' names
	IsNew    bool   // there is no old schema, so there are no findings
	IsGone   bool   // there is no new schema, and New is the name of the old
	Findings []*compat.Finding
	FailOn   compat.Class
}

// Failed reports whether a finding that is not waived is at least as bad as FailOn.
func (r Report) Failed() bool { return compat.Breaks(r.Findings, r.FailOn) }

func (r Report) count(class compat.Class) (n int) {
	for _, f := range r.Findings {
		if f.Rule.Class == class && !f.Waived {
			n++
		}
	}
	return n
}

func (r Report) summary() string {
	switch {
	case r.IsNew:
		return "a new schema, so nothing breaks"
	case len(r.Findings) == 0:
		return "no changes to the wire or to generated APIs"
	}
	var parts []string
	for _, class := range []compat.Class{compat.Wire, compat.API, compat.Compatible} {
		if n := r.count(class); n > 0 {
			noun := [...]string{"compatible change", "API break", "wire break"}[class]
			parts = append(parts, fmt.Sprintf("%d %s%s", n, noun, prose.Plural(n, "", "s")))
		}
	}
	waived := 0
	for _, f := range r.Findings {
		if f.Waived {
			waived++
		}
	}
	if waived > 0 {
		parts = append(parts, fmt.Sprintf("%d waived", waived))
	}
	return strings.Join(parts, ", ")
}

// mark follows the class or the rule of a finding that is waived.
func mark(f *compat.Finding) string {
	if f.Waived {
		return " (waived)"
	}
	return ""
}

// WriteText prints the report for a terminal.
func (r Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for i, f := range r.Findings {
		lines := details(f)
		if i > 0 && (len(lines) > 0 || len(details(r.Findings[i-1])) > 0) {
			text.WriteByte('\n')
		}
		text.WriteString(line(fmt.Sprintf("%s: %s%s: %s [%s]", f.Pos, f.Rule.Class, mark(f), f.Message, f.Rule.Name)))
		for _, detail := range lines {
			text.WriteString(line("  | " + detail))
		}
	}
	if len(r.Findings) > 0 {
		text.WriteByte('\n')
	}
	text.WriteString(line(r.New + ": " + r.summary()))
	_, err := io.WriteString(w, text.String())
	return err
}

// line makes text one line that neither a terminal nor a CI runner takes for a command.
func line(text string) string {
	text = strings.ReplaceAll(strings.TrimRight(diag.Printable(text), " "), "##[", "## [")
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = "./" + text // only a file's name starts a line
	}
	return text + "\n"
}

// WriteGitHub prints the report as annotations for GitHub Actions. What fails the check is an error.
func (r Report) WriteGitHub(w io.Writer) error {
	var text strings.Builder
	for _, f := range r.Findings {
		level := "notice"
		switch {
		case f.Waived:
		case f.Rule.Class >= r.FailOn:
			level = "error"
		case f.Rule.Class > compat.Compatible:
			level = "warning"
		}
		lines := append([]string{f.Message}, details(f)...)
		for i := range lines {
			lines[i] = diag.Printable(lines[i])
		}
		text.WriteString(diag.Annotation(level, f.Pos, fmt.Sprintf("%s (%s)%s", f.Rule.Name, f.Rule.Class, mark(f)), strings.Join(lines, "\n")))
	}
	text.WriteString(line(r.New + ": " + r.summary()))
	_, err := io.WriteString(w, text.String())
	return err
}

// details returns the lines that explain a wire break. Other findings need none but their scope.
func details(f *compat.Finding) []string {
	var lines []string
	if scope := f.Scope(); scope != "" {
		lines = append(lines, scope)
	}
	if f.Rule.Class != compat.Wire {
		return lines
	}
	lines = append(lines, layoutLines(f.Old, f.New)...)
	if f.Witness != nil {
		lines = append(lines, witnessLines(f.Witness)...)
	}
	return lines
}

// Text for people cuts a long witness; the JSON format has all of it.
const (
	bytesShown = 96
	runesShown = 400
)

func witnessLines(w *witness.Witness) []string {
	data := fmt.Sprintf("% X", w.Bytes[:min(len(w.Bytes), bytesShown)])
	if len(w.Bytes) > bytesShown {
		data += fmt.Sprintf(" ... (%d bytes)", len(w.Bytes))
	}
	writer := "the old " + w.From.String()
	if len(w.Context) > 0 {
		writer = "with " + strings.Join(w.Context, " and ") + ", " + writer
	}
	return []string{
		"witness: " + data,
		"  " + writer + " writes them for " + shorten(w.Old),
		"  the new schema " + shorten(w.Outcome),
	}
}

func shorten(text string) string {
	if runes := []rune(text); len(runes) > runesShown {
		return string(runes[:runesShown]) + "..."
	}
	return text
}
