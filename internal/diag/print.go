package diag

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	// maxPrinted keeps a file that is wrong on every line from flooding a terminal.
	maxPrinted = 200
	// excerptWidth is how many runes of a long source line are shown.
	excerptWidth = 160
	// maxMessage cuts a message that quotes a huge value, in runes.
	maxMessage = 1000
)

// String returns "file:line:col: message", without the source line.
func (d Diagnostic) String() string {
	message := d.Message
	if d.Severity == Warning {
		message = "warning: " + message
	}
	if runes := []rune(message); len(runes) > maxMessage {
		message = string(runes[:maxMessage/2]) + "…" + string(runes[len(runes)-maxMessage/2:])
	}
	if d.Pos.File != nil {
		message = d.Pos.String() + ": " + message
	}
	// A further line is indented, so that it cannot pass for a message of its own.
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n"+gutter)
}

// gutter starts a quoted line. It is not blank, or CI would run a quoted "::command".
const gutter = "  | "

// WriteText prints each diagnostic with its source line and a caret under the place.
func WriteText(w io.Writer, all []Diagnostic) error {
	var text strings.Builder
	for i, d := range all {
		if i == maxPrinted {
			fmt.Fprintf(&text, "and %d more\n", len(all)-i)
			break
		}
		text.WriteString(d.String() + "\n" + d.Pos.Excerpt())
		for _, related := range d.Related {
			if related.FileName() != d.Pos.FileName() { // the reader may not have that file open
				text.WriteString(gutter + "see " + Printable(related.String()) + "\n" + related.Excerpt())
			}
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// Excerpt returns two lines: the source line, and a caret under the place. It is "" for a blank line.
func (p Pos) Excerpt() string {
	line := []rune(p.File.Line(p.Line))
	if len(line) == 0 {
		return ""
	}
	caret := min(max(p.Col-1, 0), len(line))
	if start := caret - excerptWidth/2; start > 0 && len(line) > excerptWidth {
		line, caret = line[start:], caret-start
		line[0] = '…'
	}
	if len(line) > excerptWidth {
		line = append(line[:excerptWidth], '…')
	}
	return gutter + Printable(string(line)) + "\n" + gutter + strings.Repeat(" ", caret) + "^\n"
}

// Printable replaces, one for one, the characters that would move a terminal's cursor or reorder its text.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsGraphic(r):
			return r
		}
		return unicode.ReplacementChar
	}, s)
}

// WriteGitHub prints the diagnostics as annotations for GitHub Actions.
func WriteGitHub(w io.Writer, all []Diagnostic) error {
	var text strings.Builder
	for _, d := range all {
		text.WriteString(Annotation(d.Severity.String(), d.Pos, "", d.Message))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

var (
	escapeData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotation returns one line for GitHub Actions. The level is error, warning or notice; the title may be empty.
func Annotation(level string, pos Pos, title, message string) string {
	var properties []string
	if pos.File != nil {
		file := escapeProperty.Replace(filepath.ToSlash(filepath.Clean(pos.File.Name)))
		properties = append(properties, fmt.Sprintf("file=%s,line=%d,col=%d", file, pos.Line, pos.Col))
	}
	if title != "" {
		properties = append(properties, "title="+escapeProperty.Replace(title))
	}
	command := strings.TrimSpace(level + " " + strings.Join(properties, ","))
	return "::" + command + "::" + escapeData.Replace(message) + "\n"
}

// WriteJSON prints the diagnostics as one JSON document.
func WriteJSON(w io.Writer, all []Diagnostic) error {
	type place struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Column int    `json:"column"`
	}
	placeOf := func(p Pos) place { return place{p.FileName(), p.Line, p.Col} }
	type entry struct {
		place
		Severity string  `json:"severity"`
		Message  string  `json:"message"`
		Related  []place `json:"related,omitempty"`
	}
	report := struct {
		Diagnostics []entry `json:"diagnostics"`
	}{make([]entry, len(all))}
	for i, d := range all {
		e := entry{place: placeOf(d.Pos), Severity: d.Severity.String(), Message: d.Message}
		for _, related := range d.Related {
			e.Related = append(e.Related, placeOf(related))
		}
		report.Diagnostics[i] = e
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
