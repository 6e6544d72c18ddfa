package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
)

const (
	facetColumns, facetRows = 7168 / pathfinder.BlockSize, 4096 / pathfinder.BlockSize
	demoBlocks              = demo.Size / pathfinder.BlockSize
	// The demo world's sea, and the rock along its edge, would cut the facet into pieces.
	demoLandColumns, demoLandRows = 31, 26

	shortWork  = "7168x4096 facet, cold: a short route"
	acrossWork = "7168x4096 facet, cold: corner to corner"
	sliceWork  = "7168x4096 facet, cold: a slice of that search"
)

// writeFacet fills a retail-size facet with copies of the demo world's land.
func writeFacet(dir string) error {
	if err := os.CopyFS(dir, demo.FS()); err != nil {
		return err
	}
	for name, recordSize := range map[string]int{"map0.mul": 196, "staidx0.mul": 12} {
		small, err := fs.ReadFile(demo.FS(), name)
		if err != nil {
			return err
		}
		large := make([]byte, 0, facetColumns*facetRows*recordSize)
		for i := range facetColumns * facetRows {
			block := i/facetRows%demoLandColumns*demoBlocks + i%facetRows%demoLandRows
			large = append(large, small[block*recordSize:][:recordSize]...)
		}
		if err := os.WriteFile(filepath.Join(dir, name), large, 0o666); err != nil {
			return err
		}
	}
	return os.Remove(filepath.Join(dir, "map0LegacyMUL.uop"))
}

type countingMap struct {
	pathfinder.Map
	reads int
}

func (m *countingMap) ReadBlock(facet uo.Facet, column, row int, dst *pathfinder.Block) error {
	m.reads++
	return m.Map.ReadBlock(facet, column, row, dst)
}

func crossFacet(s *measure.Suite) error {
	if !s.Wants(shortWork) && !s.Wants(acrossWork) && !s.Wants(sliceWork) {
		return nil
	}
	dir, err := os.MkdirTemp("", "facet")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := writeFacet(dir); err != nil {
		return err
	}

	began := time.Now()
	files, err := pathfinder.OpenDir(dir, pathfinder.FileOptions{})
	if err != nil {
		return err
	}
	defer files.Close()
	counted := &countingMap{Map: files}
	w := &workload{terrain: pathfinder.NewTerrain(counted, 0)}
	defaults := pathfinder.DefaultSettings()
	q := pathfinder.Query{
		From: pathfinder.Point{X: 14*248 + 97, Y: 10*208 + 137, Z: 20}, Goal: pathfinder.Goal{X: 14*248 + 140, Y: 10*208 + 100},
		TurnCost: defaults.TurnCost, HeuristicMult: defaults.HeuristicMult,
	}
	route, err := w.solve(q)
	if err != nil {
		return fmt.Errorf("%s: %w", shortWork, err)
	}
	s.Report(measure.Row{
		Work: shortWork, Ours: spell(time.Since(began)),
		Result: fmt.Sprintf("%d steps; %d of %d blocks read", len(route.Path)-1, counted.reads, facetColumns*facetRows),
	})

	q.From, q.Goal = pathfinder.Point{Z: 2}, pathfinder.Goal{X: 7160, Y: 4090, Accuracy: 5}
	var times []time.Duration
	peak := 0
	began = time.Now()
	w.search.Begin(w.terrain, q)
	for done := false; !done; peak = max(peak, w.terrain.CacheSize()) {
		start := time.Now()
		done = w.search.Advance()
		times = append(times, time.Since(start))
	}
	total := time.Since(began)
	if route, err = w.search.Result(); err != nil {
		return fmt.Errorf("%s: %w", acrossWork, err)
	}
	s.Report(measure.Row{
		Work: acrossWork, Ours: spell(total),
		Result: fmt.Sprintf("%d steps, %s million expansions; cache at most %d MiB", len(route.Path)-1, measure.Digits(float64(route.Expanded)/1e6), peak>>20),
		Target: "cache within 256 MiB", Missed: peak > pathfinder.DefaultCacheLimit,
	})
	slices.Sort(times)
	p99 := times[len(times)*99/100]
	s.Report(measure.Row{
		Work: sliceWork, Ours: spell(times[len(times)/2]) + " median",
		Result: spell(p99) + " at the 99th percentile", Target: "about 1 ms at most", Missed: p99 > time.Millisecond,
	})
	return nil
}

func spell(d time.Duration) string { return measure.Duration(float64(d)) }
