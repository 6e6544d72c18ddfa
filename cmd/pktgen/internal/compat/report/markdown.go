package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

// maxMarkdown leaves room under the 65,536 characters of a comment on GitHub.
const maxMarkdown = 60_000

// WriteMarkdown prints the report for a comment or a job summary.
// All that comes from a schema stands in code spans and blocks, where it cannot link, mention or hide anything.
func (r Report) WriteMarkdown(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "## %s: %s\n", mdtext.Code(r.New), r.summary())
	if len(r.Findings) > 0 && !r.IsGone {
		fmt.Fprintf(&text, "\nCompared with %s.\n", mdtext.Code(r.Old))
	}
	for i, f := range r.Findings {
		entry := markdown(f)
		if class := f.Rule.Class; i == 0 || r.Findings[i-1].Rule.Class != class {
			heading := [...]string{"Compatible", "Breaks generated APIs", "Breaks the wire"}[class]
			if class != compat.Wire {
				entry = "\n| Rule | Change | Where |\n|---|---|---|\n" + entry
			}
			entry = "\n### " + heading + "\n" + entry
		}
		if text.Len()+len(entry) > maxMarkdown {
			fmt.Fprintf(&text, "\nAnd %d more, which `pktgen diff` prints.\n", len(r.Findings)-i)
			break
		}
		text.WriteString(entry)
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func markdown(f *compat.Finding) string {
	place := fmt.Sprintf("%s:%d", f.Pos.FileName(), f.Pos.Line)
	if f.Rule.Class != compat.Wire {
		message := f.Message
		if scope := f.Scope(); scope != "" {
			message += " (" + scope + ")"
		}
		return mdtext.Row(f.Rule.Name+mark(f), mdtext.Code(message), mdtext.Code(place))
	}
	entry := fmt.Sprintf("\n**%s**%s at %s: %s\n", f.Rule.Name, mark(f), mdtext.Code(place), mdtext.Code(f.Message))
	lines := details(f)
	if len(lines) == 0 {
		return entry
	}
	for i := range lines {
		lines[i] = diag.Printable(lines[i])
	}
	return entry + "\n" + mdtext.Block("diff", strings.Join(lines, "\n"))
}
