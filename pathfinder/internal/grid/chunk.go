package grid

import (
	"image"
	"math/bits"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	ChunkSize  = 16
	ChunkTiles = ChunkSize * ChunkSize // so that a uint8 indexes them without a bounds check
)

// A Cell is one place to stand, with the outcome of the step rules for it.
type Cell struct {
	Z      int8 // Nowhere if the tile has no such level
	Moves  Directions
	Shifts Directions // the moves that end in another layer
	Even   bool       // heights make no difference among the tile and its neighbours
}

// A LevelTable gives a level for each tile of a chunk and each direction.
type LevelTable [ChunkTiles][8]uint8

// A Layer holds the n-th level of every tile in a chunk. Most chunks have one: the ground.
type Layer struct {
	Cells    [ChunkTiles]Cell
	Landings *LevelTable // where shifts end; nil if there are none
}

// Landing returns the level on which a move from a tile ends, if this layer is the given level.
func (l *Layer) Landing(tile, level uint8, d uo.Direction) uint8 {
	if l.Cells[tile].Shifts.Has(d) {
		return l.Landings[tile][d&7]
	}
	return level
}

// A Chunk is the graph of moves over a square of the map. A search reads nothing else, which is why
// heights cost it so little.
type Chunk struct {
	Layers []Layer
}

var emptyLayer = func() (l Layer) {
	for i := range l.Cells {
		l.Cells[i].Z = Nowhere
	}
	return l
}()

// TileIndex returns the place of a tile in its chunk.
func TileIndex(x, y int) uint8 { return uint8(y%ChunkSize*ChunkSize + x%ChunkSize) }

// ChunkArea returns the tiles of a chunk.
func ChunkArea(column, row int) image.Rectangle {
	return image.Rect(column*ChunkSize, row*ChunkSize, (column+1)*ChunkSize, (row+1)*ChunkSize)
}

// BuiltChunk returns a chunk that is at hand, or nil.
func (s *Survey) BuiltChunk(column, row int) *Chunk {
	key := chunkKey(s.facet, s.mode, s.family, column, row)
	if !s.shares(column, row) {
		return s.own[key]
	}
	if e := s.terrain.cache.get(key); e != nil {
		return e.chunk
	}
	return nil
}

// BuildChunk works a chunk out, and keeps it for BuiltChunk.
func (s *Survey) BuildChunk(column, row int) (*Chunk, error) {
	key, shared := chunkKey(s.facet, s.mode, s.family, column, row), s.shares(column, row)
	var c *Chunk
	if last := len(s.spare) - 1; !shared && last >= 0 {
		c, s.spare = s.spare[last], s.spare[:last]
	} else {
		c = new(Chunk)
	}
	if err := s.fill(c, column, row, shared); err != nil {
		return nil, err
	}
	switch {
	case shared:
		s.terrain.cache.put(&cacheEntry{key: key, size: c.size(), chunk: c})
	case s.own == nil:
		s.own = map[cacheKey]*Chunk{key: c}
	default:
		s.own[key] = c
	}
	return c, nil
}

func (s *Survey) fill(c *Chunk, column, row int, shared bool) error {
	if !shared || s.store == nil {
		return c.build(s, ChunkArea(column, row))
	}
	if err := c.unpack(s.store.Packed(column, row)); err != nil {
		return err
	}
	if !c.staysInside(ChunkArea(column, row), s.Bounds) {
		return ErrBadChunk
	}
	return nil
}

// Chunk returns a chunk, which it builds if need be.
func (s *Survey) Chunk(column, row int) (*Chunk, error) {
	if c := s.BuiltChunk(column, row); c != nil {
		return c, nil
	}
	return s.BuildChunk(column, row)
}

// Changes yields areas of the map that together overlap every chunk which differs from the bare map's.
func (s *Survey) Changes(yield func(image.Rectangle) bool) {
	for area := range s.overlay.areas {
		// A ban may be as large as an int allows, so it is cut down before it is widened.
		area = area.Intersect(s.Bounds)
		if !area.Empty() && !yield(area.Inset(-1).Intersect(s.Bounds)) {
			return
		}
	}
}

// shares reports whether a chunk is that of the bare map.
func (s *Survey) shares(column, row int) bool {
	return !s.overlay.touches(ChunkArea(column, row).Inset(-1))
}

// SetCell puts a place into a layer that counts as the given level, whether or not a walker could get there.
func (s *Survey) SetCell(l *Layer, level uint8, p Point) error {
	if err := s.load(TileAt(p)); err != nil {
		return err
	}
	moves, landings := s.moves(p)
	l.set(TileIndex(p.X, p.Y), level, Cell{Z: p.Z, Moves: moves}, landings)
	return nil
}

// build fills the chunk from a survey, reusing its memory.
func (c *Chunk) build(s *Survey, area image.Rectangle) error {
	if err := s.load(area); err != nil {
		return err
	}
	s.markUneven()
	c.Layers = c.Layers[:0]
	c.addLayer()
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			t := s.tile(x, y)
			for level, z := range t.levels {
				if level == len(c.Layers) {
					c.addLayer()
				}
				moves, landings := t.moves, t.landings
				if len(t.levels) > 1 {
					moves, landings = s.moves(Point{X: x, Y: y, Z: z})
				}
				c.Layers[level].set(TileIndex(x, y), uint8(level), Cell{Z: z, Moves: moves, Even: s.evenAround(x, y)}, landings)
			}
		}
	}
	return nil
}

func (c *Chunk) addLayer() {
	if n := len(c.Layers); n < cap(c.Layers) {
		c.Layers = c.Layers[:n+1]
		c.Layers[n].Cells = emptyLayer.Cells
		return
	}
	c.Layers = append(c.Layers, emptyLayer)
}

// set stores a cell of this layer, whose moves end at the given levels of their tiles.
func (l *Layer) set(i, level uint8, c Cell, levels [8]uint8) {
	l.Cells[i] = c
	if level == 0 && levels == [8]uint8{} {
		return
	}
	for rest := c.Moves; rest != 0; rest &= rest - 1 {
		if d := bits.TrailingZeros8(uint8(rest)); levels[d] != level {
			if l.Landings == nil {
				l.Landings = new(LevelTable)
			}
			l.Cells[i].Shifts |= 1 << d
			l.Landings[i] = levels
		}
	}
}

func (c *Chunk) size() int {
	const chunkBytes, layerBytes, tableBytes = 24, 4*ChunkTiles + 8, 8 * ChunkTiles
	size := chunkBytes + allocated(cap(c.Layers)*layerBytes)
	for i := range c.Layers {
		if c.Layers[i].Landings != nil {
			size += tableBytes
		}
	}
	return size
}

// markUneven flags the tiles of the window around which heights matter: those with several levels,
// or from which a neighbour that can be stood on cannot be reached.
func (s *Survey) markUneven() {
	for y := s.window.Min.Y; y < s.window.Max.Y; y++ {
		for x := s.window.Min.X; x < s.window.Max.X; x++ {
			t := s.tile(x, y)
			if len(t.levels) != 1 {
				t.uneven = len(t.levels) > 1
				continue
			}
			t.moves, t.landings = s.moves(Point{X: x, Y: y, Z: t.levels[0]})
			i := s.index(x, y)
			for d, offset := range windowOffsets {
				if !t.moves.Has(uo.Direction(d)) && len(s.tiles[i+offset].levels) > 0 {
					t.uneven = true
				}
			}
		}
	}
}

// evenAround reports whether a tile and its neighbours behave as a flat grid.
func (s *Survey) evenAround(x, y int) bool {
	i := s.index(x, y)
	for _, offset := range windowOffsets {
		if s.tiles[i+offset].uneven {
			return false
		}
	}
	return !s.tiles[i].uneven
}
