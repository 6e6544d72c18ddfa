package main

import (
	"image"

	"codeberg.org/anaseto/gruid"
	"codeberg.org/anaseto/gruid/paths"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
)

// A solver finds the cheapest path and returns its cost.
type solver func(from, to image.Point) int

var peers = []struct {
	name    string
	target  float64
	prepare func(grid) solver
}{
	{"gruid", 3, prepareGruid},
	{"gonum", 40, prepareGonum},
}

var offsets = [8]image.Point{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}

// allows forbids cutting corners, as the game does.
func (g grid) allows(x, y int, step image.Point) bool {
	return g.open(x+step.X, y+step.Y) && (step.X == 0 || step.Y == 0 || g.open(x+step.X, y) && g.open(x, y+step.Y))
}

// octile is the cost across open ground, and so also the cost of one step.
func octile(dx, dy int) int {
	dx, dy = max(dx, -dx), max(dy, -dy)
	return 10*max(dx, dy) + 4*min(dx, dy)
}

type gruidGrid struct {
	grid
	buffer []gruid.Point
}

func (g *gruidGrid) Neighbors(p gruid.Point) []gruid.Point {
	g.buffer = g.buffer[:0]
	for _, step := range offsets {
		if g.allows(p.X, p.Y, step) {
			g.buffer = append(g.buffer, p.Shift(step.X, step.Y))
		}
	}
	return g.buffer
}

func (g *gruidGrid) Cost(p, q gruid.Point) int       { return octile(p.X-q.X, p.Y-q.Y) }
func (g *gruidGrid) Estimation(p, q gruid.Point) int { return octile(p.X-q.X, p.Y-q.Y) }

func prepareGruid(g grid) solver {
	search, rules := paths.NewPathRange(gruid.NewRange(0, 0, len(g[0]), len(g))), &gruidGrid{grid: g}
	return func(from, to image.Point) (cost int) {
		found := search.AstarPath(rules, gruid.Point(from), gruid.Point(to))
		for i := 1; i < len(found); i++ {
			cost += rules.Cost(found[i-1], found[i])
		}
		return cost
	}
}

// A gonumGrid is an implicit graph, which gonum searches faster than one of its own map-based graphs.
type gonumGrid struct{ grid }

func node(x, y int) simple.Node { return simple.Node(y<<16 | x) }
func place(id int64) (x, y int) { return int(id & 0xFFFF), int(id >> 16) }

func (g gonumGrid) From(id int64) graph.Nodes {
	x, y := place(id)
	nodes := make([]graph.Node, 0, len(offsets))
	for _, step := range offsets {
		if g.allows(x, y, step) {
			nodes = append(nodes, node(x+step.X, y+step.Y))
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

func (g gonumGrid) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

func (g gonumGrid) Weight(from, to int64) (float64, bool) {
	x0, y0 := place(from)
	x1, y1 := place(to)
	return float64(octile(x1-x0, y1-y0)), true
}

func prepareGonum(g grid) solver {
	rules := gonumGrid{g}
	estimate := func(from, to graph.Node) float64 {
		weight, _ := rules.Weight(from.ID(), to.ID())
		return weight
	}
	return func(from, to image.Point) int {
		tree, _ := path.AStar(node(from.X, from.Y), node(to.X, to.Y), rules, estimate)
		_, cost := tree.To(node(to.X, to.Y).ID())
		return int(cost)
	}
}
