// Package index plans long routes on a graph that is far smaller than the map.
//
// Lines every 16 tiles cut the map into squares, and neighbouring squares share the line between them,
// so that every step lies within a square. A few places on each line are portals. The index holds the
// cost of getting from portal to portal within each square, in each direction apart, since a drop cannot
// be climbed. It also holds the map's chunks, the regions that can reach each other, and each portal's
// distance from a few landmarks.
//
// A [Planner] searches the portals, and then works out the steps between them.
package index

import (
	"image"
	"iter"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

const side = grid.ChunkSize

// A place is a cell of the grid.
type place struct {
	x, y  uint16
	level uint8
	z     int8
}

func (p place) point() grid.Point { return grid.Point{X: int(p.x), Y: int(p.y), Z: p.z} }

func (p place) tile() uint8 { return uint8(p.y%side*side + p.x%side) }

// distance is the cost of the way to another place across open ground.
func (p place) distance(to place) uint32 { return octile(int(to.x)-int(p.x), int(to.y)-int(p.y)) }

// A quarter is one of the four squares around the north-west corner of a place's chunk.
// The zero quarter is the square that covers the chunk.
type quarter uint8

const (
	west quarter = 1 << iota
	north
)

// quarters returns the bits that the quarters of a place may have. Only a place on a line has any.
func (p place) quarters() (q quarter) {
	if p.x%side == 0 && p.x > 0 {
		q |= west
	}
	if p.y%side == 0 && p.y > 0 {
		q |= north
	}
	return q
}

// square returns the column and the row of a quarter.
func (p place) square(q quarter) image.Point {
	return image.Pt(int(p.x/side)-int(q&west), int(p.y/side)-int(q/north))
}

func (p place) isIn(square image.Point) bool {
	return uint(int(p.x)-square.X*side) < span && uint(int(p.y)-square.Y*side) < span
}

func (p place) quarterOf(square image.Point) quarter {
	apart := p.square(0).Sub(square)
	return quarter(apart.X)*west | quarter(apart.Y)*north
}

// A metric is a way to count costs. The index has two, because turns make a forest dearer than a plain.
type metric uint8

const (
	stepsOnly metric = iota
	withTurns
	metrics
)

// The index counts in halves of a route's costs, so that most of its numbers fit a byte.
const (
	straightCost = 5
	diagonalCost = 7
	turnCost     = 7 // the walker's default
)

func stepCost(d uo.Direction) uint32 { return straightCost + uint32(d&1)*(diagonalCost-straightCost) }

func octile(dx, dy int) uint32 {
	dx, dy = max(dx, -dx), max(dy, -dy)
	return uint32(straightCost*max(dx, dy) + (diagonalCost-straightCost)*min(dx, dy))
}

// An edge is the cheapest way from one portal to another within a square.
type edge struct {
	link  uint32 // the portal that it leads to, above two bits for the quarter
	steps uint16 // their cost
	turns uint8  // what those add to it, as far as a byte goes
	bend  uint8  // a tile of the square that the way goes by, which mostly spares a search for its steps
}

// straightOn is no bend. It is the square's corner, which needs none, being a portal.
const straightOn = 0

func (e edge) cost(m metric) uint32 { return uint32(e.steps) + uint32(m)*uint32(e.turns) }

func (e edge) to() uint32       { return e.link >> 2 }
func (e edge) quarter() quarter { return quarter(e.link & 3) }

// A table is a list of lists in two slices.
type table[T any] struct {
	starts []uint32 // one more than there are lists
	items  []T
}

func (t *table[T]) list(i uint32) []T { return t.items[t.starts[i]:t.starts[i+1]] }

func (t *table[T]) add(list []T) {
	if t.starts == nil {
		t.starts = []uint32{0}
	}
	t.items = append(t.items, list...)
	t.starts = append(t.starts, uint32(len(t.items)))
}

// group sorts items into n lists. It goes through them twice.
func group[T any](n int, items iter.Seq2[uint32, T]) table[T] {
	starts := make([]uint32, n+2)
	for i := range items {
		starts[i+2]++
	}
	for i := range n {
		starts[i+2] += starts[i+1]
	}
	t := table[T]{starts[:n+1], make([]T, starts[n+1])}
	for i, item := range items {
		t.items[starts[i+1]] = item
		starts[i+1]++
	}
	return t
}

// A Subject is what an index is built for.
type Subject struct {
	Profile
	Width, Height uint32
	Fingerprint   uint64 // of the map's content
}

// A Profile holds the rules that decide the steps on a bare map.
type Profile struct {
	Facet                            uo.Facet
	Mode                             grid.Mode
	Family                           grid.Family
	ThroughCorner, BetweenTwoCorners bool
}

// ProfileOf returns the part of the rules that an index depends on.
func ProfileOf(r *grid.Rules) Profile {
	through, between := r.CutsCorners()
	return Profile{r.Facet, r.Mode, r.Family, through, between}
}

func (p Profile) rules() grid.Rules {
	return grid.Rules{
		Facet: p.Facet, Mode: p.Mode, Family: p.Family, ThroughCorner: p.ThroughCorner, BetweenTwoCorners: p.BetweenTwoCorners,
		GameMaster: true, // so that the corner settings count as they stand
	}
}

// An Index is immutable.
type Index struct {
	Subject
	columns, rows int

	chunks    table[byte]  // packed, by chunk
	portals   table[place] // by chunk; a portal's number is its place in items
	edges     table[edge]  // by portal
	regions   regions
	landmarks [metrics]landmarks
}

func newIndex(s Subject) *Index {
	return &Index{Subject: s, columns: (int(s.Width) + side - 1) / side, rows: (int(s.Height) + side - 1) / side}
}

func (x *Index) has(chunk image.Point) bool {
	return uint(chunk.X) < uint(x.columns) && uint(chunk.Y) < uint(x.rows)
}

func (x *Index) number(chunk image.Point) uint32 { return uint32(chunk.Y*x.columns + chunk.X) }

// Packed implements [grid.Store].
func (x *Index) Packed(column, row int) []byte { return x.chunks.list(x.number(image.Pt(column, row))) }
