// Testreport reads the output of go test -json. It prints what go test would, and
// then what go test hides: which tests were skipped, and why.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

type event struct{ Action, Package, Test, Output string }

type testID struct{ pkg, name string }

func main() {
	if err := report(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

var loggedLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.*)`)

func report(in io.Reader, out io.Writer) error {
	output := map[testID][]string{}
	skipped := map[string][]string{} // by reason
	counts := map[string]int{}
	failed := false
	for events := json.NewDecoder(in); events.More(); {
		var e event
		if err := events.Decode(&e); err != nil {
			return err
		}
		id := testID{e.Package, e.Test}
		switch {
		case e.Action == "fail":
			failed = true
			// A crash or a timeout fails the package, and leaves its tests without a result.
			for other, lines := range output {
				if other == id || e.Test == "" && other.pkg == e.Package {
					fmt.Fprint(out, strings.Join(lines, ""))
					delete(output, other)
				}
			}
		case e.Output != "" && e.Test == "":
			if e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n") {
				fmt.Fprint(out, e.Output)
			}
		case e.Output != "" && !strings.HasPrefix(e.Output, "=== "):
			output[id] = append(output[id], e.Output)
		case e.Action == "skip" && e.Test != "":
			reason := skipReason(output[id])
			skipped[reason] = append(skipped[reason], path.Base(e.Package)+"."+e.Test)
			fallthrough
		case e.Action == "pass":
			delete(output, id)
		}
		if e.Test != "" {
			counts[e.Action]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		fmt.Fprintf(out, "\n%s\n\t%s\n", reason, strings.Join(skipped[reason], "\n\t"))
	}
	fmt.Fprintf(out, "\n%d passed, %d failed, %d skipped\n", counts["pass"], counts["fail"], counts["skip"])
	if failed || counts["pass"] == 0 {
		return errors.New("the tests did not pass")
	}
	return nil
}

func skipReason(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if match := loggedLine.FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return "skipped"
}
