// Bench runs pktgen's output and its peers on the same work, and prints a Markdown table.
//
//	go run . [-maps FOLDER] [-only REGEXP] [-time 1s] [-layouts 5] [SUITE...]
//
// A suite is a folder with a main.go that calls measure.Main. Each runs in a process of
// its own, so that none inherits another's heap. A peer's generated code is not committed:
// the suite's go:generate lines make it, and the files that need it have the build tag "peers".
//
// Some rows need more than Go, and say so when it is missing:
//
//   - A* and the Moving AI routes: -maps, or MAPS for make, names a folder with the maps brc202d,
//     AR0011SR, maze512-32-0 and 16room_000 and their .map.scen files, plain or gzipped, from
//     https://movingai.com/benchmarks/grids.html.
//   - Warthog: WARTHOG is the path of a built warthog-jps, from ShortestPathLab/warthog-jps.
//   - C#: the .NET SDK and Mono. PKTGEN_SERVER may name built cores, as in ServUO.exe:Server.dll.
//   - Kaitai Struct and TypeScript: Node.js and npm. The dissector: tshark.
//
// A missed target is marked, and does not fail the command. To profile, run a suite alone:
//
//	cd messagepack
//	go generate
//	go run -tags peers . -only PlayerMove -cpuprofile cpu.prof
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

func main() {
	maps := flag.String("maps", "", "the `folder` of the Moving AI maps")
	only := flag.String("only", "", "run only the rows whose work matches this `regexp`")
	perRow := flag.Duration("time", time.Second, "the time to spend on a row, in each layout")
	layouts := flag.Int("layouts", 5, "how many orders of functions to link a suite in")
	flag.Parse()
	if err := run(flag.Args(), *maps, *layouts, "-only", *only, "-time", perRow.String()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run goes on after a suite fails, so that one missing tool does not cost the whole table.
func run(suites []string, maps string, layouts int, args ...string) (err error) {
	if maps != "" {
		maps, err = filepath.Abs(maps)
		if err != nil {
			return err
		}
		if _, err := os.Stat(maps); err != nil {
			return fmt.Errorf("-maps: %w", err)
		}
	}
	if len(suites) == 0 {
		suites, err = findSuites()
		if err != nil {
			return err
		}
	}
	var rows []measure.Row
	var failures []error
	for _, suite := range suites {
		fmt.Fprintf(os.Stderr, "bench: running %s\n", suite)
		suiteRows, err := runSuite(suite, layouts, append([]string{"-maps", maps}, args...))
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", suite, err))
		}
		rows = append(rows, suiteRows...)
	}
	fmt.Print(table(rows), "\n", summary(rows), " ", machine(), "\n")
	return errors.Join(failures...)
}

func findSuites() ([]string, error) {
	suites, err := filepath.Glob(filepath.Join("*", "main.go"))
	if err != nil || len(suites) == 0 {
		return nil, errors.New("no suites here: run this in the bench folder")
	}
	for i, file := range suites {
		suites[i] = filepath.Dir(file)
	}
	return suites, nil
}

// runSuite returns the rows that a suite gave, even if it then failed.
func runSuite(folder string, layouts int, args []string) ([]measure.Row, error) {
	if output, err := goCommand(folder, "generate", "./...").Output(); err != nil {
		return nil, fmt.Errorf("go generate: %w\n%s", err, output)
	}
	rows, err := runLayout(folder, 0, args)
	short := shortWorks(rows)
	var again []measure.Row
	for layout := 1; layout < layouts && short != "" && err == nil; layout++ {
		var more []measure.Row
		more, err = runLayout(folder, layout, append(args, "-only", short))
		again = append(again, more...)
	}
	return medians(rows, again), err
}

// runLayout runs a suite with its functions in one order. Layout 0 is the linker's own.
func runLayout(folder string, layout int, args []string) ([]measure.Row, error) {
	run := []string{"run", "-tags", "peers", fmt.Sprint("-ldflags=-randlayout=", layout), "."}
	output, err := goCommand(folder, append(run, args...)...).Output()
	var rows []measure.Row
	for lines := json.NewDecoder(bytes.NewReader(output)); lines.More(); {
		var row measure.Row
		if err := lines.Decode(&row); err != nil {
			return rows, fmt.Errorf("reading its rows: %w", err)
		}
		rows = append(rows, row)
	}
	return rows, err
}

func goCommand(folder string, args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = folder, os.Stderr
	return command
}
