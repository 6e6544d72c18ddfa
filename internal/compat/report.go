package compat

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/layout"
)

// Report is the result of one comparison, ready to print.
type Report struct {
	Old, New string // the schemas' names
	IsNew    bool   // there is no old schema, so there are no findings
	Findings []*Finding
	FailOn   Class
}

// Failed reports whether a finding is at least as bad as FailOn.
func (r Report) Failed() bool { return Breaks(r.Findings, r.FailOn) }

func (r Report) count(class Class) (n int) {
	for _, f := range r.Findings {
		if f.Rule.Class == class {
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
	for _, class := range []Class{Wire, API, Compatible} {
		if n := r.count(class); n > 0 {
			noun := [...]string{"compatible change", "API break", "wire break"}[class]
			parts = append(parts, fmt.Sprintf("%d %s%s", n, noun, plural(n, "", "s")))
		}
	}
	return strings.Join(parts, ", ")
}

// WriteText prints the report for a terminal.
func (r Report) WriteText(w io.Writer) error {
	var text strings.Builder
	for i, f := range r.Findings {
		details := f.details()
		if i > 0 && (len(details) > 0 || len(r.Findings[i-1].details()) > 0) {
			text.WriteByte('\n')
		}
		text.WriteString(line(fmt.Sprintf("%s: %s: %s [%s]", f.Pos, f.Rule.Class, f.Message, f.Rule.Name)))
		for _, detail := range details {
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
		if f.Rule.Class >= r.FailOn {
			level = "error"
		} else if f.Rule.Class > Compatible {
			level = "warning"
		}
		lines := append([]string{f.Message}, f.details()...)
		for i := range lines {
			lines[i] = diag.Printable(lines[i])
		}
		text.WriteString(diag.Annotation(level, f.Pos, fmt.Sprintf("%s (%s)", f.Rule.Name, f.Rule.Class), strings.Join(lines, "\n")))
	}
	text.WriteString(line(r.New + ": " + r.summary()))
	_, err := io.WriteString(w, text.String())
	return err
}

// details returns the lines that explain a wire break. Other findings need none but their scope.
func (f *Finding) details() []string {
	var lines []string
	if scope := f.scope(); scope != "" {
		lines = append(lines, scope)
	}
	if f.Rule.Class != Wire {
		return lines
	}
	lines = append(lines, layoutLines(f.Old, f.New)...)
	if f.Witness != nil {
		lines = append(lines, f.Witness.lines()...)
	}
	return lines
}

// scope says which packets and contexts a finding concerns, unless its message does.
func (f *Finding) scope() string {
	var parts []string
	unnamed := func(packet string) bool {
		return !slices.Contains(strings.FieldsFunc(f.Message, func(r rune) bool { return strings.ContainsRune(" .,:;", r) }), packet)
	}
	if slices.ContainsFunc(f.Packets, unnamed) {
		parts = append(parts, "in "+series(f.Packets))
	}
	if f.When != "" {
		parts = append(parts, "for "+f.When)
	}
	return strings.Join(parts, ", ")
}

// A layout for people shows this many rows around a change, or this many in all if no row is marked.
const (
	rowsAround = 2
	rowsAtMost = 12
)

// layoutLines prints the layouts in the same columns, with a minus or a plus at the rows that changed.
func layoutLines(old, new *Layout) []string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, l := range []*Layout{old, new} {
		if l == nil {
			continue
		}
		fmt.Fprintf(table, "%s %s, by %s:\n", [...]string{"old", "new"}[i], l.Name, pick(l.Keyed, "key", "offset"))
		shown := l.window(pick(i == 0, new, old))
		for j, row := range l.Rows {
			switch {
			case shown[j]:
				mark := pick(row.Changed, [...]string{"-", "+"}[i], " ")
				fmt.Fprintf(table, "%s %4s\t%s\t%s\n", mark, row.OffsetText(), row.Name, diag.Printable(row.description()))
			case j == 0 || shown[j-1]:
				fmt.Fprintf(table, "  %4s\t\t\n", "...")
			}
		}
	}
	table.Flush()
	var lines []string
	for l := range strings.Lines(text.String()) {
		lines = append(lines, strings.TrimRight(l, " \n"))
	}
	return lines
}

func (r Row) description() string {
	if len(r.When) == 0 {
		return r.Text
	}
	return r.Text + ", if " + layout.JoinConditions(r.When)
}

// window picks the rows to show: all of a short layout, else those near a change here or in the other layout.
func (l *Layout) window(other *Layout) []bool {
	near := map[string]bool{}
	for _, source := range []*Layout{l, cmp.Or(other, l)} {
		for i, row := range source.Rows {
			for j := max(0, i-rowsAround); row.Changed && j <= min(i+rowsAround, len(source.Rows)-1); j++ {
				near[source.Rows[j].identity()] = true
			}
		}
	}
	shown, count := make([]bool, len(l.Rows)), 0
	for i, row := range l.Rows {
		short := len(l.Rows) <= rowsAtMost || len(near) == 0 && i < rowsAtMost
		if shown[i] = short || near[row.identity()] && count < 2*rowsAtMost; shown[i] {
			count++
		}
	}
	return shown
}

func (r Row) identity() string {
	if strings.HasSuffix(r.Name, "_") {
		return r.Name + r.OffsetText()
	}
	return r.Name + strings.Join(r.When, " ")
}

// Text for people cuts a long witness; the JSON format has all of it.
const (
	bytesShown = 96
	runesShown = 400
)

func (w *Witness) lines() []string {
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
