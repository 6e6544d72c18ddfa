package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

func table(rows []measure.Row) string {
	var text strings.Builder
	text.WriteString("| Work | pktgen | Beside | Its figure | Result | Target |\n|---|---|---|---|---|---|\n")
	for _, row := range rows {
		if row.Missed {
			row.Target += ": **missed**"
		}
		cells := []string{row.Work, row.Ours, row.Beside, row.Theirs, row.Result, row.Target}
		fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | "))
	}
	return text.String()
}

func summary(rows []measure.Row) string {
	var targets, met int
	for _, row := range rows {
		if row.Target != "" {
			targets++
			if !row.Missed {
				met++
			}
		}
	}
	return fmt.Sprintf("%d of %d targets met.", met, targets)
}

func machine() string {
	processor := "Unknown processor"
	info, _ := os.ReadFile("/proc/cpuinfo") // Only Linux has it.
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		processor = string(model[1])
	}
	return fmt.Sprintf("%s, %d cores, %s/%s, %s.", processor, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}
