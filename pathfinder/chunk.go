package pathfinder

import (
	"image"
	"math/bits"
)

const (
	chunkSize  = 16
	chunkTiles = chunkSize * chunkSize // so that a uint8 indexes them without a bounds check
)

// A cell is one place to stand, with the outcome of the step rules for it.
type cell struct {
	z      int8 // nowhere if the tile has no such level
	moves  directionSet
	shifts directionSet // the moves that end in another layer
	even   bool         // heights make no difference among the tile and its neighbours
}

// A levelTable gives a level for each tile of a chunk and each direction.
type levelTable [chunkTiles][8]uint8

// A layer holds the n-th level of every tile in a chunk. Most chunks have one: the ground.
type layer struct {
	cells    [chunkTiles]cell
	landings *levelTable // where shifts end; nil if there are none
}

// A chunk is the graph of moves over a square of the map. A search reads nothing else, which is why
// heights cost it so little.
type chunk struct {
	layers []layer
}

var emptyLayer = func() (l layer) {
	for i := range l.cells {
		l.cells[i].z = nowhere
	}
	return l
}()

func tileIndex(x, y int) uint8 { return uint8(y%chunkSize*chunkSize + x%chunkSize) }

func chunkArea(column, row int) image.Rectangle {
	return image.Rect(column*chunkSize, row*chunkSize, (column+1)*chunkSize, (row+1)*chunkSize)
}

// build fills the chunk from a survey, reusing its memory.
func (c *chunk) build(s *survey, area image.Rectangle) error {
	if err := s.load(area); err != nil {
		return err
	}
	s.markUneven()
	c.layers = c.layers[:0]
	c.addLayer()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			t := s.tile(x, y)
			for level, z := range t.levels {
				if level == len(c.layers) {
					c.addLayer()
				}
				moves, landings := t.moves, t.landings
				if len(t.levels) > 1 {
					moves, landings = s.moves(Point{X: x, Y: y, Z: z})
				}
				c.layers[level].set(tileIndex(x, y), uint8(level), cell{z: z, moves: moves, even: s.evenAround(x, y)}, landings)
			}
		}
	}
	return nil
}

func (c *chunk) addLayer() {
	if n := len(c.layers); n < cap(c.layers) {
		c.layers = c.layers[:n+1]
		c.layers[n].cells = emptyLayer.cells
		return
	}
	c.layers = append(c.layers, emptyLayer)
}

// set stores a cell of this layer, whose moves end at the given levels of their tiles.
func (l *layer) set(i, level uint8, c cell, levels [8]uint8) {
	l.cells[i] = c
	if level == 0 && levels == [8]uint8{} {
		return
	}
	for rest := c.moves; rest != 0; rest &= rest - 1 {
		if d := bits.TrailingZeros8(uint8(rest)); levels[d] != level {
			if l.landings == nil {
				l.landings = new(levelTable)
			}
			l.cells[i].shifts |= 1 << d
			l.landings[i] = levels
		}
	}
}

func (c *chunk) size() int {
	const chunkBytes, layerBytes, tableBytes = 24, 4*chunkTiles + 8, 8 * chunkTiles
	size := chunkBytes + allocated(cap(c.layers)*layerBytes)
	for i := range c.layers {
		if c.layers[i].landings != nil {
			size += tableBytes
		}
	}
	return size
}

// offers reports whether a part of the chunk has a place to stand at a height that suits the goal.
func (c *chunk) offers(part image.Rectangle, goal Goal) bool {
	for i := range c.layers {
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				if z := c.layers[i].cells[tileIndex(x, y)].z; z != nowhere && goal.acceptsZ(z) {
					return true
				}
			}
		}
	}
	return false
}
