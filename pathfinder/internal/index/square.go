package index

import (
	"image"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

const (
	span        = side + 1 // a square includes the first column and row of the next chunks
	squareTiles = span * span
	padding     = span + 1
	unreached   = 1 << 30
)

// squareChunks lead from a square to the chunks that it overlaps.
var squareChunks = [4]image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}}

var (
	squareOffsets = [8]int32{-span, 1 - span, 1, span + 1, span, span - 1, -1, -span - 1}

	// inward gives the directions in which each tile of a square has neighbours.
	inward = func() (table [squareTiles]grid.Directions) {
		for i := range table {
			for d := range moveX {
				if uint(i%span+int(moveX[d])) < span && uint(i/span+int(moveY[d])) < span {
					table[i] |= 1 << d
				}
			}
		}
		return table
	}()
)

// A square finds the cheapest ways within 17x17 tiles. It keeps its memory between uses.
type square struct {
	origin image.Point // in tiles
	chunks [4]*grid.Chunk

	// These are indexed by spot: a number for each place, by level, then row, then column.
	steps    []grid.Directions // that stay inside
	shifts   []grid.Directions
	costs    []uint32          // from the seeds of a sweep
	parents  []int32           // the spot before in the sweep; a seed's is itself
	headings []grid.Directions // of the last steps of the cheapest ways

	padded []uint32 // costs, with room around it for the neighbours of any spot

	buckets [16][]int32 // by cost, which no step raises by so much
	queued  int
}

// load takes the chunks of squareChunks, which are nil beyond the map.
func (s *square) load(at image.Point, chunks [4]*grid.Chunk, corners *grid.CornerRule) {
	s.origin, s.chunks = at.Mul(side), chunks
	levels := 0
	for _, c := range chunks {
		if c != nil {
			levels = max(levels, len(c.Layers))
		}
	}
	n := levels * squareTiles
	s.steps, s.shifts = zeroed(s.steps, n), zeroed(s.shifts, n)
	s.parents, s.headings, s.padded = resized(s.parents, n), resized(s.headings, n), resized(s.padded, n+2*padding)
	s.costs = s.padded[padding:][:n]
	for i, c := range chunks {
		if c == nil {
			continue
		}
		corner := squareChunks[i].Mul(side)
		width, height := min(span-corner.X, side), min(span-corner.Y, side)
		for level := range c.Layers {
			for y := range height {
				tile := (corner.Y+y)*span + corner.X
				s.loadRow(level*squareTiles+tile, c.Layers[level].Cells[y*side:][:width], inward[tile:], corners)
			}
		}
	}
}

func (s *square) loadRow(first int, cells []grid.Cell, inside []grid.Directions, corners *grid.CornerRule) {
	n := len(cells)
	steps, shifts, inside := s.steps[first:][:n], s.shifts[first:][:n], inside[:n]
	for x := range cells {
		steps[x], shifts[x] = corners[cells[x].Moves]&inside[x], cells[x].Shifts
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func zeroed[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

// spot returns the number of a place, if that is in the square.
func (s *square) spot(p place) (i int32, ok bool) {
	x, y := int(p.x)-s.origin.X, int(p.y)-s.origin.Y
	n := int(p.level)*squareTiles + y*span + x
	return int32(n), uint(x) < span && uint(y) < span && n < len(s.costs)
}

// place returns a spot's place, whose height is Nowhere if there is none, and its layer.
func (s *square) place(i int32) (place, *grid.Layer) {
	level, x, y := int(i/squareTiles), int(i%span), int(i%squareTiles/span)
	p := place{uint16(s.origin.X + x), uint16(s.origin.Y + y), uint8(level), grid.Nowhere}
	c := s.chunks[x/side+y/side*2]
	if c == nil || level >= len(c.Layers) {
		return p, nil
	}
	p.z = c.Layers[level].Cells[p.tile()].Z
	return p, &c.Layers[level]
}

// shifted returns where a step ends that changes its layer.
func (s *square) shifted(from int32, d uo.Direction) int32 {
	p, layer := s.place(from)
	return (int32(layer.Landings[p.tile()][d])*squareTiles + from%squareTiles + squareOffsets[d]) % int32(len(s.costs))
}

// after returns where a step from a spot ends.
func (s *square) after(from int32, d uo.Direction) int32 {
	if s.shifts[from].Has(d) {
		return s.shifted(from, d)
	}
	return from + squareOffsets[d&7]
}
