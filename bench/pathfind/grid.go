package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/bench/internal/measure"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
)

// routesPerMap are spread evenly over a scenario file, which is sorted by length. More would take gonum too long.
const routesPerMap = 8

// A grid is a Moving AI map, in which only '.' is open.
type grid []string

func (g grid) open(x, y int) bool {
	return uint(y) < uint(len(g)) && uint(x) < uint(len(g[y])) && g[y][x] == '.'
}

func (g grid) Size(uo.Facet) (width, height int, err error) { return len(g[0]), len(g), nil }

func (g grid) ReadBlock(_ uo.Facet, column, row int, dst *pathfinder.Block) error {
	for y := range pathfinder.BlockSize {
		for x := range pathfinder.BlockSize {
			if !g.open(column*pathfinder.BlockSize+x, row*pathfinder.BlockSize+y) {
				dst.Land[y][x].Flags = pathfinder.Impassable
			}
		}
	}
	return nil
}

type scenario struct {
	from, to image.Point
	length   float64 // with diagonals of sqrt(2)
}

func raceOnGrid(s *measure.Suite, name string) (*workload, error) {
	g, scenarios, err := readGrid(filepath.Join(s.Maps, name))
	if err != nil {
		return nil, err
	}
	w := &workload{terrain: pathfinder.NewTerrain(g, 0)}
	var costs []int
	for _, c := range scenarios {
		q := pathfinder.Query{From: pathfinder.Point{X: c.from.X, Y: c.from.Y}, Goal: pathfinder.Goal{X: c.to.X, Y: c.to.Y}, HeuristicMult: 100}
		route, err := w.solve(q)
		if length := float64(route.Cost) / 10; length < 0.9899*c.length-0.01 || length > c.length+0.01 {
			return nil, errors.Join(fmt.Errorf("%+v costs %d", c, route.Cost), err)
		}
		w.queries, costs = append(w.queries, q), append(costs, route.Cost)
	}

	work := fmt.Sprintf("A* on %s, %d routes", name, len(scenarios))
	if !s.Wants(work) {
		return w, nil
	}
	ours, _ := side(w)
	for _, p := range peers {
		solve := p.prepare(g)
		for i, c := range scenarios {
			if cost := solve(c.from, c.to); cost != costs[i] {
				return nil, fmt.Errorf("%+v costs %d with %s and %d with us", c, cost, p.name, costs[i])
			}
		}
		theirs := func(n int) {
			for range n {
				for _, c := range scenarios {
					solve(c.from, c.to)
				}
			}
		}
		s.Race(measure.Race{
			Work: work, Beside: p.name, Ours: measure.Side{Run: ours}, Theirs: measure.Side{Run: theirs},
			Target: measure.Faster(p.target), NoAllocs: true,
		})
	}
	return w, nil
}

func readGrid(base string) (grid, []scenario, error) {
	rows, err := readLines(base+".map", 4)
	if err != nil {
		return nil, nil, err
	}
	lines, err := readLines(base+".map.scen", 1)
	if err != nil {
		return nil, nil, err
	}
	var scenarios []scenario
	for i := range routesPerMap {
		line := lines[(2*i+1)*len(lines)/(2*routesPerMap)]
		fields := strings.Fields(line)
		if len(fields) != 9 {
			return nil, nil, fmt.Errorf("scenario %q does not have 9 fields", line)
		}
		v, errPoints := numbers(fields[4:8])
		length, errLength := strconv.ParseFloat(fields[8], 64)
		if err := errors.Join(errPoints, errLength); err != nil {
			return nil, nil, err
		}
		scenarios = append(scenarios, scenario{image.Pt(v[0], v[1]), image.Pt(v[2], v[3]), length})
	}
	return rows, scenarios, nil
}

// readLines returns the lines after the header of a file, which may be gzipped as name.gz.
func readLines(name string, header int) ([]string, error) {
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = readGzip(name + ".gz")
	}
	if err != nil {
		return nil, err
	}
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) <= header {
		return nil, fmt.Errorf("%s has only a header", name)
	}
	return lines[header:], nil
}

func readGzip(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
