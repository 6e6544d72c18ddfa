package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/pathfinder"
)

const (
	buildWork       = "7168x4096 facet: building its index"
	turningWork     = "7168x4096 facet, index open, cold: routes across it, with the default turn cost"
	straightWork    = "7168x4096 facet, index open, cold: routes across it, with no turn cost"
	unreachableWork = "7168x4096 facet, index open, cold: a goal on a large island"

	exactSide = "our exact search"
)

func (f *facet) indexFile() string { return filepath.Join(f.dir, "facet.index") }

func (f *facet) withIndex(s *measure.Suite) error {
	if err := f.build(s); err != nil {
		return err
	}
	return errors.Join(f.across(s, turningWork, defaults.TurnCost, 5), f.across(s, straightWork, 0, 2), f.unreachable(s))
}

// indexed searches a new terrain, so that nothing is cached.
func (f *facet) indexed(q pathfinder.Query) timedRoute {
	terrain := pathfinder.NewTerrain(f.files, 0)
	if _, err := terrain.OpenIndex(f.indexFile(), q.Rules); err != nil {
		return timedRoute{err: err}
	}
	return timeSearch(terrain, q)
}

func (f *facet) build(s *measure.Suite) (err error) {
	peakMemory := watchMemory()
	began := time.Now()
	took := measure.Once(func() {
		var index *pathfinder.Index
		index, err = pathfinder.NewTerrain(f.files, 0).BuildIndex(context.Background(), pathfinder.Rules{}, nil)
		if err == nil {
			err = index.Save(f.indexFile())
		}
	})
	elapsed, memory := time.Since(began), peakMemory()
	if err != nil || !s.Wants(buildWork) {
		return err
	}
	info, err := os.Stat(f.indexFile())
	if err != nil {
		return err
	}
	opening := measure.Once(func() { _, err = pathfinder.NewTerrain(f.files, 0).OpenIndex(f.indexFile(), pathfinder.Rules{}) })
	crossing := f.exact(f.grounded(cornerToCorner))
	s.Report(measure.Row{
		Work: buildWork, Beside: "an exact crossing", Theirs: spell(crossing.took),
		Ours: fmt.Sprintf("%s on %d cores, %s of processor time", spell(elapsed), runtime.GOMAXPROCS(0), spell(took)),
		Result: fmt.Sprintf("%.2fx the time; %d MB of memory; a file of %d MB, which opens in %s",
			float64(elapsed)/float64(crossing.took), memory/1e6, info.Size()/1e6, spell(opening)),
		Target: "within 2x, under 512 MB, under 64 MB", Missed: elapsed > 2*crossing.took || memory >= 512e6 || info.Size() >= 64e6,
	})
	return errors.Join(err, crossing.err)
}

// watchMemory returns a function that says how much the process has held at most, from now until its call.
func watchMemory() (peak func() uint64) {
	runtime.GC() // the first only demotes what pools hold
	debug.FreeOSMemory()
	result := make(chan uint64)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		var most uint64
		for {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case result <- most:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	return func() uint64 { return <-result }
}

// across reports the mean of its routes, and the worst in speed and in cost.
func (f *facet) across(s *measure.Suite, work string, turnCost, allowedPercent int) error {
	if !s.Wants(work) {
		return nil
	}
	row := measure.Row{Work: work, Beside: exactSide, Target: fmt.Sprintf("at least 250x, within %d%%", allowedPercent)}
	var ourTime, exactTime time.Duration
	slowest, cost, least := math.Inf(1), 0, 1
	for _, q := range crossings {
		q.TurnCost = turnCost
		ours, exact := f.indexed(f.grounded(q)), f.exact(f.grounded(q))
		if err := errors.Join(ours.err, exact.err); err != nil {
			return fmt.Errorf("%s: from %v: %w", work, q.From, err)
		}
		ourTime, exactTime, slowest = ourTime+ours.took, exactTime+exact.took, min(slowest, float64(exact.took)/float64(ours.took))
		if float64(ours.Cost)/float64(exact.Cost) > float64(cost)/float64(least) {
			cost, least = ours.Cost, exact.Cost
		}
	}
	speedup, routes := float64(exactTime)/float64(ourTime), time.Duration(len(crossings))
	row.Ours, row.Theirs = spell(ourTime/routes)+" a route", spell(exactTime/routes)+" a route"
	row.Result = fmt.Sprintf("%sx the speed, and %sx on the worst route; at most %s", measure.Digits(speedup), measure.Digits(slowest), excess(cost, least))
	row.Missed = speedup < 250 || 100*(cost-least) > allowedPercent*least
	s.Report(row)
	return nil
}

func excess(cost, least int) string {
	return fmt.Sprintf("%.1f%% dearer", 100*float64(cost-least)/float64(least))
}

func (f *facet) unreachable(s *measure.Suite) error {
	if !s.Wants(unreachableWork) {
		return nil
	}
	q := f.grounded(query(139, 40, largeIsland.centre.X, largeIsland.centre.Y))
	ours, exact := f.indexed(q), f.exact(q)
	if !errors.Is(ours.err, pathfinder.ErrNoRoute) || !errors.Is(exact.err, pathfinder.ErrNoRoute) || exact.Expanded == 0 {
		return errors.Join(fmt.Errorf("%s: it is not cut off", unreachableWork), ours.err, exact.err)
	}
	speedup := float64(exact.took) / float64(ours.took)
	s.Report(measure.Row{
		Work: unreachableWork, Beside: exactSide, Ours: spell(ours.took), Theirs: spell(exact.took),
		Result: measure.Digits(speedup) + "x the speed", Target: "at least 1000x", Missed: speedup < 1000,
	})
	return nil
}
