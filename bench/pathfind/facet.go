package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"time"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
)

const (
	shortWork  = "7168x4096 facet, cold: a short route"
	acrossWork = "7168x4096 facet, cold: corner to corner"
	sliceWork  = "7168x4096 facet, cold: a slice of that search"
	islandWork = "7168x4096 facet, no index: a goal on a small island, and one in a shut room"
)

var (
	defaults = pathfinder.DefaultSettings()

	cornerToCorner = query(139, 40, 6837, 3961)
	// Along both diagonals, from west to east and from north to south.
	crossings = []pathfinder.Query{cornerToCorner, query(7000, 100, 200, 3900), query(60, 2300, 7100, 2300), query(3500, 60, 3600, 4000)}
)

// query has the walker's default costs. Its ends are places to stand, but their heights are yet to be found.
func query(fromX, fromY, toX, toY int) pathfinder.Query {
	return pathfinder.Query{
		From: pathfinder.Point{X: fromX, Y: fromY}, Goal: pathfinder.Goal{X: toX, Y: toY},
		TurnCost: defaults.TurnCost, HeuristicMult: defaults.HeuristicMult,
	}
}

// A facet is the files that writeFacet made.
type facet struct {
	dir   string
	files *pathfinder.Files
	timed map[timedKey]timedRoute // exact searches, which several rows need
}

type timedKey struct {
	from     pathfinder.Point
	goal     pathfinder.Goal
	turnCost int
}

type timedRoute struct {
	pathfinder.Route
	err  error
	took time.Duration // of processor time
}

func crossFacet(s *measure.Suite) error {
	exactWorks, indexWorks := []string{shortWork, acrossWork, sliceWork, islandWork}, []string{buildWork, turningWork, straightWork, unreachableWork}
	if !slices.ContainsFunc(slices.Concat(exactWorks, indexWorks), s.Wants) {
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
	files, err := pathfinder.OpenDir(dir, pathfinder.FileOptions{})
	if err != nil {
		return err
	}
	defer files.Close()
	f := &facet{dir, files, map[timedKey]timedRoute{}}
	if err := errors.Join(f.shortRoute(s), f.longRoute(s), f.islands(s)); err != nil || !slices.ContainsFunc(indexWorks, s.Wants) {
		return err
	}
	return f.withIndex(s)
}

// grounded puts a query's start on the ground.
func (f *facet) grounded(q pathfinder.Query) pathfinder.Query {
	if heights, _ := pathfinder.NewTerrain(f.files, 0).Heights(q.Rules, q.From.X, q.From.Y); len(heights) > 0 {
		q.From.Z = heights[0] // otherwise the search fails, and says why
	}
	return q
}

func timeSearch(terrain *pathfinder.Terrain, q pathfinder.Query) (r timedRoute) {
	r.took = measure.Once(func() { r.Route, r.err = terrain.FindRoute(context.Background(), q) })
	return r
}

// exact searches a new terrain, so that nothing is cached.
func (f *facet) exact(q pathfinder.Query) timedRoute {
	key := timedKey{q.From, q.Goal, q.TurnCost}
	if _, ok := f.timed[key]; !ok {
		f.timed[key] = timeSearch(pathfinder.NewTerrain(f.files, 0), q)
	}
	return f.timed[key]
}

type countingMap struct {
	pathfinder.Map
	reads int
}

func (m *countingMap) ReadBlock(facet uo.Facet, column, row int, dst *pathfinder.Block) error {
	m.reads++
	return m.Map.ReadBlock(facet, column, row, dst)
}

func (f *facet) shortRoute(s *measure.Suite) error {
	q, counted := f.grounded(query(139, 40, 190, 75)), &countingMap{Map: f.files}
	route := timeSearch(pathfinder.NewTerrain(counted, 0), q)
	if route.err != nil {
		return fmt.Errorf("%s: %w", shortWork, route.err)
	}
	s.Report(measure.Row{
		Work: shortWork, Ours: spell(route.took),
		Result: fmt.Sprintf("%d steps; %d of %d blocks read", len(route.Path)-1, counted.reads, facetColumns*facetRows),
	})
	return nil
}

func (f *facet) longRoute(s *measure.Suite) error {
	if !s.Wants(acrossWork) && !s.Wants(sliceWork) {
		return nil
	}
	q, terrain := f.grounded(cornerToCorner), pathfinder.NewTerrain(f.files, 0)
	var search pathfinder.Search
	var times []time.Duration
	var route timedRoute
	peak := 0
	route.took = measure.Once(func() {
		search.Begin(terrain, q)
		for done := false; !done; peak = max(peak, terrain.CacheSize()) {
			start := time.Now()
			done = search.Advance()
			times = append(times, time.Since(start))
		}
	})
	route.Route, route.err = search.Result()
	if route.err != nil {
		return fmt.Errorf("%s: %w", acrossWork, route.err)
	}
	f.timed[timedKey{q.From, q.Goal, q.TurnCost}] = route
	s.Report(measure.Row{
		Work: acrossWork, Ours: spell(route.took),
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

func (f *facet) islands(s *measure.Suite) error {
	var routes []timedRoute
	for _, goal := range []image.Point{smallIsland.centre, shutRoom.Min} {
		route := f.exact(f.grounded(query(139, 40, goal.X, goal.Y)))
		if !errors.Is(route.err, pathfinder.ErrNoRoute) || route.Expanded == 0 {
			return errors.Join(fmt.Errorf("%s: %v is not cut off", islandWork, goal), route.err)
		}
		routes = append(routes, route)
	}
	island, room := routes[0], routes[1]
	s.Report(measure.Row{
		Work: islandWork, Ours: spell(island.took) + " and " + spell(room.took),
		Result: fmt.Sprintf("%d and %d nodes", island.Expanded, room.Expanded),
		Target: "under 100,000 nodes", Missed: max(island.Expanded, room.Expanded) >= 100_000,
	})
	return nil
}

func spell(d time.Duration) string { return measure.Duration(float64(d)) }
