// Pathfind measures the search: beside other libraries on flat maps, with heights, and on a full-size facet,
// with an index and without.
//
// On a flat map there are eight routes, spread from the shortest to the longest, with equal costs on
// each side. gonum runs on an implicit graph. Warthog's online jps is built with -O3 -march=native and
// timed by its own clock; ours has its index built and its memory warm, and lists every step.
//
// The facet is drawn from noise, with towns from the demo world. Cold means a new Terrain, which has
// nothing cached. Four routes cross it, along both diagonals and both axes, and the speed is that of
// their total time.
package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"os"
	"strconv"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
)

const heightsWork = "A* with heights, the demo world's 200 routes"

var gridNames = []string{"brc202d", "AR0011SR", "maze512-32-0", "16room_000"}

func main() { measure.Main(run) }

func run(s *measure.Suite) error {
	if s.Maps == "" {
		s.Skip("A* on the Moving AI maps", "set MAPS")
		s.Skip(heightsWork, "set MAPS")
		s.Skip(warthogWork, "set MAPS and WARTHOG")
		return crossFacet(s)
	}
	var flat []*workload
	for _, name := range gridNames {
		w, err := raceOnGrid(s, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		flat = append(flat, w)
	}
	if err := raceHeights(s, flat); err != nil {
		return err
	}
	if err := raceWarthog(s, flat); err != nil {
		return err
	}
	return crossFacet(s)
}

// A workload is a list of searches on one terrain.
type workload struct {
	terrain *pathfinder.Terrain
	queries []pathfinder.Query
	search  pathfinder.Search
}

func (w *workload) solve(q pathfinder.Query) (pathfinder.Route, error) {
	for w.search.Begin(w.terrain, q); !w.search.Advance(); {
	}
	return w.search.Result()
}

// side runs the workloads once to warm them and to count their expansions.
func side(workloads ...*workload) (run func(n int), expansions int) {
	once := func() (expanded int) {
		for _, w := range workloads {
			for _, q := range w.queries {
				route, _ := w.solve(q)
				expanded += route.Expanded
			}
		}
		return expanded
	}
	return func(n int) {
		for range n {
			once()
		}
	}, once()
}

func raceHeights(s *measure.Suite, flat []*workload) error {
	files, err := pathfinder.OpenFS(demo.FS(), pathfinder.FileOptions{Sizes: map[uo.Facet]image.Point{0: {demo.Size, demo.Size}}})
	if err != nil {
		return err
	}
	defer files.Close()
	file, err := os.Open("../../pathfinder/testdata/routes.csv")
	if err != nil {
		return err
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return err
	}

	w := &workload{terrain: pathfinder.NewTerrain(files, 0)}
	for _, record := range records[1:] {
		v, err := numbers(record)
		if err != nil {
			return err
		}
		q := pathfinder.Query{From: pathfinder.Point{X: v[0], Y: v[1], Z: int8(v[2])}, Goal: pathfinder.Goal{X: v[3], Y: v[4]}, HeuristicMult: 100}
		route, err := w.solve(q)
		if errors.Is(err, pathfinder.ErrNoRoute) {
			route.Cost = -1
		}
		if route.Cost != v[5] {
			return errors.Join(fmt.Errorf("route %v costs %d", v, route.Cost), err)
		}
		w.queries = append(w.queries, q)
	}
	race := measure.Race{Work: heightsWork, Beside: "our search on the flat maps", Unit: "expansion", Target: measure.Within(2), NoAllocs: true}
	race.Ours.Run, race.Ours.Units = side(w)
	race.Theirs.Run, race.Theirs.Units = side(flat...)
	s.Race(race)
	return nil
}

func numbers(fields []string) ([]int, error) {
	v := make([]int, len(fields))
	for i, field := range fields {
		var err error
		v[i], err = strconv.Atoi(field)
		if err != nil {
			return nil, err
		}
	}
	return v, nil
}
