package search

import (
	"image"
	"math/bits"

	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// A Corridor is a set of tiles, at every height. It keeps its memory between uses.
type Corridor struct {
	bounds  image.Rectangle
	columns int
	byChunk []uint32 // 1 + the chunk's place in parts, or 0
	parts   []corridorPart
}

type corridorPart struct {
	chunk int
	rows  [grid.ChunkSize]uint16 // a bit for each tile
}

// Reset empties the corridor, for a map with these bounds.
func (c *Corridor) Reset(bounds image.Rectangle) {
	for i := range c.parts {
		c.byChunk[c.parts[i].chunk] = 0
	}
	size := bounds.Max.Add(image.Pt(grid.ChunkSize-1, grid.ChunkSize-1)).Div(grid.ChunkSize)
	c.bounds, c.columns, c.parts = bounds, size.X, c.parts[:0]
	if n := size.X * size.Y; n > len(c.byChunk) {
		c.byChunk = make([]uint32, n)
	}
}

// Add takes in those of an area's tiles that are on the map.
func (c *Corridor) Add(area image.Rectangle) {
	const side = grid.ChunkSize
	area = area.Intersect(c.bounds)
	for row := area.Min.Y / side; row*side < area.Max.Y; row++ {
		for column := area.Min.X / side; column*side < area.Max.X; column++ {
			inside := area.Sub(image.Pt(column*side, row*side)).Intersect(image.Rect(0, 0, side, side))
			part, tiles := c.part(row*c.columns+column), uint16(uint32(1)<<inside.Max.X-1<<inside.Min.X)
			for y := inside.Min.Y; y < inside.Max.Y; y++ {
				part.rows[y] |= tiles
			}
		}
	}
}

func (c *Corridor) part(chunk int) *corridorPart {
	if !c.enters(chunk) {
		c.parts = append(c.parts, corridorPart{chunk: chunk})
		c.byChunk[chunk] = uint32(len(c.parts))
	}
	return &c.parts[c.byChunk[chunk]-1]
}

func (c *Corridor) enters(chunk int) bool { return c.byChunk[chunk] != 0 }

// fence makes a page's tiles outside the corridor look as if they had been reached for nothing,
// so that the search has no reason to go there, and no test to make.
func (c *Corridor) fence(p *page, chunk int) {
	for y, row := range &c.part(chunk).rows {
		for outside := ^row; outside != 0; outside &= outside - 1 {
			p.costs[grid.TileIndex(bits.TrailingZeros16(outside), y)] = 0
		}
	}
}

// Confine keeps a search that has not advanced to a corridor, which must hold its start and a route.
func (s *Search) Confine(corridor *Corridor) {
	s.corridor, s.prune = corridor, false // pruning counts on ways round that may lie outside
	s.flood.stop()
}
