package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

// A short race can change by half with the addresses of its code, for either side. So it is
// run in several layouts, and its row is that of the median ratio.

// shortWorks returns a pattern for the rows to run again, or nothing.
func shortWorks(rows []measure.Row) string {
	var patterns []string
	for _, row := range rows {
		if row.Speedup > 0 {
			patterns = append(patterns, "^"+regexp.QuoteMeta(row.Work)+"$")
		}
	}
	return strings.Join(patterns, "|")
}

// medians replaces each row by the median of it and its repetitions. Of two, it takes the worse.
func medians(rows, again []measure.Row) []measure.Row {
	for i, row := range rows {
		same := []measure.Row{row}
		for _, other := range again {
			if other.Work == row.Work && other.Beside == row.Beside {
				same = append(same, other)
			}
		}
		slices.SortFunc(same, func(a, b measure.Row) int { return cmp.Compare(a.Speedup, b.Speedup) })
		rows[i] = same[(len(same)-1)/2]
	}
	return rows
}
