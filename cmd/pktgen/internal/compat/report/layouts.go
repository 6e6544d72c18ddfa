package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// A layout for people shows this many rows around a change, or this many in all if no row is marked.
const (
	rowsAround = 2
	rowsAtMost = 12
)

// layoutLines prints the layouts in the same columns, with a minus or a plus at the rows that changed.
func layoutLines(old, new *compat.Layout) []string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for i, l := range []*compat.Layout{old, new} {
		if l == nil {
			continue
		}
		order := "offset"
		if l.Keyed {
			order = "key"
		}
		fmt.Fprintf(table, "%s %s, by %s:\n", [...]string{"old", "new"}[i], l.Name, order)
		shown := window(l, [...]*compat.Layout{new, old}[i])
		for j, row := range l.Rows {
			switch {
			case shown[j]:
				mark := " "
				if row.Changed {
					mark = [...]string{"-", "+"}[i]
				}
				fmt.Fprintf(table, "%s %4s\t%s\t%s\n", mark, row.OffsetText(), row.Name, diag.Printable(description(row)))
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

func description(r compat.Row) string {
	if len(r.When) == 0 {
		return r.Text
	}
	return r.Text + ", if " + layout.JoinConditions(r.When)
}

// window picks the rows to show: all of a short layout, else those near a change here or in the other layout.
func window(l, other *compat.Layout) []bool {
	near := map[string]bool{}
	for _, source := range []*compat.Layout{l, cmp.Or(other, l)} {
		for i, row := range source.Rows {
			for j := max(0, i-rowsAround); row.Changed && j <= min(i+rowsAround, len(source.Rows)-1); j++ {
				near[identity(source.Rows[j])] = true
			}
		}
	}
	shown, count := make([]bool, len(l.Rows)), 0
	for i, row := range l.Rows {
		short := len(l.Rows) <= rowsAtMost || len(near) == 0 && i < rowsAtMost
		shown[i] = short || near[identity(row)] && count < 2*rowsAtMost
		if shown[i] {
			count++
		}
	}
	return shown
}

func identity(r compat.Row) string {
	if strings.HasSuffix(r.Name, "_") {
		return r.Name + r.OffsetText()
	}
	return r.Name + strings.Join(r.When, " ")
}
