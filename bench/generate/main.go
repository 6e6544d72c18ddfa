// Generate measures how the cost of pktgen generate grows with the size of a schema.
//
// It compares processor time and peak memory for uo.yaml and for ten renamed copies of it in one schema.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/pktgen/pktgen/bench/internal/measure"
)

const (
	root   = "../.."
	copies = 10
	limit  = 12
	rounds = 3
	work   = "pktgen generate for Go, ten copies of uo.yaml"
)

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	if !s.Wants(work) {
		return nil
	}
	folder, err := os.MkdirTemp("", "pktgen-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	tool, small, large := filepath.Join(folder, "pktgen.exe"), filepath.Join(root, "schema", "uo.yaml"), filepath.Join(folder, "large.yaml")
	if output, err := exec.Command("go", "build", "-C", root, "-o", tool, "./cmd/pktgen").CombinedOutput(); err != nil {
		return fmt.Errorf("building pktgen: %w\n%s", err, output)
	}
	text, err := os.ReadFile(small)
	if err != nil {
		return err
	}
	multiplied, err := multiply(string(text), copies)
	if err != nil {
		return err
	}
	if err := os.WriteFile(large, []byte(multiplied), 0o600); err != nil {
		return err
	}

	var one, ten cost
	for round := range rounds {
		if err := one.add(tool, small, filepath.Join(folder, fmt.Sprint("small", round))); err != nil {
			return err
		}
		if err := ten.add(tool, large, filepath.Join(folder, fmt.Sprint("large", round))); err != nil {
			return err
		}
	}
	slower, larger := median(ten.nanos)/median(one.nanos), median(ten.bytes)/median(one.bytes)
	row := measure.Row{
		Work: work, Beside: "uo.yaml", Ours: ten.String(), Theirs: one.String(),
		Result: measure.Digits(slower) + "x the time", Target: fmt.Sprintf("at most %dx", limit), Missed: slower > limit || larger > limit,
	}
	if median(one.bytes) > 0 {
		row.Result += ", " + measure.Digits(larger) + "x the memory"
	}
	s.Report(row)
	return nil
}

// cost is the processor time and the peak memory of each run.
type cost struct{ nanos, bytes []float64 }

func (c *cost) add(tool, schema, out string) error {
	command := exec.Command(tool, "generate", schema, "--target", "go", "--out", out)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("generating %s: %w\n%.2000s", schema, err, output)
	}
	state := command.ProcessState
	c.nanos = append(c.nanos, float64(state.UserTime()+state.SystemTime()))
	c.bytes = append(c.bytes, measure.PeakMemory(state))
	return nil
}

func (c *cost) String() string {
	if median(c.bytes) == 0 {
		return measure.Duration(median(c.nanos))
	}
	return fmt.Sprintf("%s, %.0f MB", measure.Duration(median(c.nanos)), median(c.bytes)/1e6)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
