package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/pathfinder"
)

const (
	warthogWork = "The Moving AI routes, with an index"

	// The sides take turns, in each of which they run every route for some rounds. Each gets its median.
	turns, rounds = 15, 31
)

// raceWarthog runs the program that the variable WARTHOG names: warthog-jps of ShortestPathLab/warthog-jps.
func raceWarthog(s *measure.Suite, flat []*workload) error {
	program := os.Getenv("WARTHOG")
	if program == "" || !s.Wants(warthogWork) {
		s.Skip(warthogWork, "set WARTHOG")
		return nil
	}
	var ourLogs, theirLogs float64
	var ratios []string
	var cost, least int
	for i, name := range gridNames {
		g, scenarios, err := readGrid(filepath.Join(s.Maps, name))
		if err != nil {
			return err
		}
		w := &workload{terrain: pathfinder.NewTerrain(g, 0), queries: flat[i].queries}
		if _, err := w.terrain.BuildIndex(context.Background(), pathfinder.Rules{}, nil); err != nil {
			return err
		}
		for _, q := range w.queries {
			route, err := w.solve(q)
			exact, errExact := flat[i].solve(q)
			if err := errors.Join(err, errExact); err != nil {
				return err
			}
			cost, least = cost+route.Cost, least+exact.Cost
		}
		ourTimes, theirTimes := make(routeTimes, len(scenarios)), make(routeTimes, len(scenarios))
		for range turns {
			ourTimes.addOurs(w)
			if err := theirTimes.addWarthogs(program, g, scenarios); err != nil {
				return fmt.Errorf("%s on %s: %w", program, name, err)
			}
		}
		ours, theirs := ourTimes.meanOfMedians(), theirTimes.meanOfMedians()
		ourLogs, theirLogs = ourLogs+math.Log(ours), theirLogs+math.Log(theirs)
		ratios = append(ratios, measure.Digits(theirs/ours)+"x on "+name)
	}
	ours, theirs := math.Exp(ourLogs/float64(len(gridNames))), math.Exp(theirLogs/float64(len(gridNames)))
	s.Report(measure.Row{
		Work: warthogWork, Beside: "Warthog's jps, which is exact and needs no index",
		Ours: measure.Duration(ours) + " a route", Theirs: measure.Duration(theirs) + " a route",
		Result: fmt.Sprintf("%sx the speed in the geometric mean (%s); %s", measure.Digits(theirs/ours), strings.Join(ratios, ", "), excess(cost, least)),
		Target: "ahead", Missed: ours >= theirs,
	})
	return nil
}

// routeTimes has the nanoseconds of every run of each route.
type routeTimes [][]float64

func (times routeTimes) addOurs(w *workload) {
	for range rounds {
		for i, q := range w.queries {
			start := time.Now()
			_, _ = w.solve(q) // it has been checked
			times[i] = append(times[i], float64(time.Since(start)))
		}
	}
}

func (times routeTimes) meanOfMedians() (mean float64) {
	for _, route := range times {
		slices.Sort(route)
		mean += route[len(route)/2] / float64(len(times))
	}
	return mean
}

// addWarthogs goes by Warthog's own clock, which leaves out starting and loading.
func (times routeTimes) addWarthogs(program string, g grid, scenarios []scenario) error {
	dir, err := os.MkdirTemp("", "warthog")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var list strings.Builder
	for _, c := range scenarios {
		fmt.Fprintf(&list, "0 grid.map %d %d %d %d %d %d %f\n", len(g[0]), len(g), c.from.X, c.from.Y, c.to.X, c.to.Y, c.length)
	}
	mapFile, listFile := filepath.Join(dir, "grid.map"), filepath.Join(dir, "grid.map.scen")
	err = errors.Join(
		os.WriteFile(mapFile, fmt.Appendf(nil, "type octile\nheight %d\nwidth %d\nmap\n%s\n", len(g), len(g[0]), strings.Join(g, "\n")), 0o666),
		os.WriteFile(listFile, []byte("version 1\n"+strings.Repeat(list.String(), rounds)), 0o666),
	)
	if err != nil {
		return err
	}
	output, err := exec.Command(program, "--alg", "jps", "--scen", listFile, "--map", mapFile).Output()
	if err != nil {
		return err
	}

	table := csv.NewReader(bytes.NewReader(output))
	table.Comma = '\t'
	rows, err := table.ReadAll()
	if err != nil || len(rows) != 1+rounds*len(scenarios) || !slices.Contains(rows[0], "nanos") || !slices.Contains(rows[0], "pcost") {
		return errors.Join(errors.New("it printed no table of nanos and pcost for every route"), err)
	}
	for i, row := range rows[1:] {
		nanos, errNanos := strconv.ParseFloat(row[slices.Index(rows[0], "nanos")], 64)
		length, errLength := strconv.ParseFloat(row[slices.Index(rows[0], "pcost")], 64)
		i %= len(scenarios)
		if errNanos != nil || errLength != nil || math.Abs(length-scenarios[i].length) > 0.02 {
			return fmt.Errorf("%+v gives the row %q", scenarios[i], row)
		}
		times[i] = append(times[i], nanos)
	}
	return nil
}
