package grid

import (
	"encoding/binary"
	"errors"
	"image"
	"math"
	"math/bits"
)

// A Store holds the chunks of a bare map, as [AppendPacked] made them for one set of rules.
// Unpacking a chunk is about a hundred times as fast as building it.
type Store interface {
	Packed(column, row int) []byte
}

// ErrBadChunk means that a Store gave bytes which AppendPacked did not make.
var ErrBadChunk = errors.New("a stored chunk is damaged")

// A packed chunk is empty if there is nowhere to stand in it. Otherwise it has, for each layer:
//
//   - a bit for each tile that has a cell, and a bit for each that is Even;
//   - the least Z and a width, and then each cell's Z above that, in so many bits;
//   - the number of unusual cells, as a u16, and for each its tile, Moves and Shifts, and the landing of each shift.
//
// A usual cell has no shifts, and moves to all its neighbours. There is no entropy coding, since setting
// up its tables would take longer than all the rest of a long route.

// A tileSet has a bit for each tile of a chunk, by row.
type tileSet [ChunkSize]uint16

const tileSetBytes = 2 * ChunkSize

func (s *tileSet) add(tile int) { s[tile/ChunkSize] |= 1 << (tile % ChunkSize) }

func (s *tileSet) append(b []byte) []byte {
	for _, row := range s {
		b = binary.LittleEndian.AppendUint16(b, row)
	}
	return b
}

func (s *tileSet) read(b []byte) {
	for y := range s {
		s[y] = binary.LittleEndian.Uint16(b[2*y:])
	}
}

// around returns a row and the two beside it, each with a column more at both ends.
// It takes each row and column to go on beyond the chunk as it ends.
func (s *tileSet) around(y int) (above, beside, below uint32) {
	widened := func(y int) uint32 {
		row := uint32(s[y])
		return row>>15<<17 | row<<1 | row&1
	}
	return widened(max(y-1, 0)), widened(y), widened(min(y+1, ChunkSize-1))
}

// neighbourTable gives the directions of the bits around the middle one of three rows of three.
var neighbourTable = func() (table [512]Directions) {
	for i := range table {
		above, beside, below := Directions(i&7), Directions(i>>3&7), Directions(i>>6)
		table[i] = above>>1 | beside&4 | below&4<<1 | below&2<<3 | below&1<<5 | beside&1<<6 | above&1<<7
	}
	return table
}()

func neighbours(above, beside, below uint32, x int) Directions {
	return neighbourTable[above>>x&7|beside>>x&7<<3|below>>x&7<<6]
}

// AppendPacked appends a chunk in the form that a [Store] holds.
func AppendPacked(b []byte, c *Chunk) []byte {
	if len(c.Layers) == 1 && c.Layers[0].Cells == emptyLayer.Cells {
		return b
	}
	for i := range c.Layers {
		b = appendLayer(b, &c.Layers[i])
	}
	return b
}

func appendLayer(b []byte, l *Layer) []byte {
	var present, even tileSet
	low, high := int8(math.MaxInt8), int8(math.MinInt8)
	for tile, c := range &l.Cells {
		if c.Z != Nowhere {
			present.add(tile)
			low, high = min(low, c.Z), max(high, c.Z)
		}
		if c.Even {
			even.add(tile)
		}
	}
	width := bits.Len8(uint8(high - low))
	b = append(even.append(present.append(b)), uint8(low), uint8(width))
	var pending, held int
	for _, c := range &l.Cells {
		if c.Z != Nowhere {
			pending, held = pending|int(uint8(c.Z-low))<<held, held+width
		}
		if held >= 8 {
			b, pending, held = append(b, uint8(pending)), pending>>8, held-8
		}
	}
	if held > 0 {
		b = append(b, uint8(pending))
	}
	return appendUnusual(b, l, &present)
}

func appendUnusual(b []byte, l *Layer, present *tileSet) []byte {
	start, count := len(b), uint16(0)
	b = append(b, 0, 0)
	for tile, c := range &l.Cells {
		above, beside, below := present.around(tile / ChunkSize)
		if c.Z == Nowhere || c.Shifts == 0 && c.Moves == neighbours(above, beside, below, tile%ChunkSize) {
			continue
		}
		b, count = append(b, uint8(tile), uint8(c.Moves), uint8(c.Shifts)), count+1
		for d := range c.Shifts.All {
			b = append(b, l.Landings[tile][d])
		}
	}
	binary.LittleEndian.PutUint16(b[start:], count)
	return b
}

// unpack fills a chunk that has no layers yet.
func (c *Chunk) unpack(packed []byte) error {
	const maxLayers = 255
	if len(packed) == 0 {
		c.addLayer()
	}
	for len(packed) > 0 {
		c.addLayer()
		rest, ok := c.Layers[len(c.Layers)-1].unpack(packed)
		if !ok || len(c.Layers) > maxLayers {
			return ErrBadChunk
		}
		packed = rest
	}
	return nil
}

// unpack fills an empty layer, and returns the bytes after it.
func (l *Layer) unpack(b []byte) (rest []byte, ok bool) {
	const headBytes = 2*tileSetBytes + 2
	if len(b) < headBytes {
		return nil, false
	}
	var present, even tileSet
	present.read(b)
	even.read(b[tileSetBytes:])
	low, width, heights, cells := b[headBytes-2], int(b[headBytes-1]), b[headBytes:], 0
	for _, row := range present {
		cells += bits.OnesCount16(row)
	}
	size := (cells*width + 7) / 8
	if width > 8 || len(heights) < size+2 { // so two bytes can be read at any cell
		return nil, false
	}
	bit, mask := 0, uint16(1)<<width-1
	for y, row := range present {
		above, beside, below := present.around(y)
		for ; row != 0; row &= row - 1 {
			x, z := bits.TrailingZeros16(row), low+uint8(binary.LittleEndian.Uint16(heights[bit>>3:])>>(bit&7)&mask)
			l.Cells[uint8(y*ChunkSize+x)] = Cell{Z: int8(z), Moves: neighbours(above, beside, below, x), Even: even[y]>>x&1 != 0}
			bit += width
		}
	}
	return l.unpackUnusual(heights[size:])
}

func (l *Layer) unpackUnusual(b []byte) (rest []byte, ok bool) {
	rest = b[2:]
	for range binary.LittleEndian.Uint16(b) {
		if len(rest) < 3 || len(rest) < 3+bits.OnesCount8(rest[2]) {
			return nil, false
		}
		tile, c := rest[0], &l.Cells[rest[0]]
		c.Moves, c.Shifts, rest = Directions(rest[1]), Directions(rest[2]), rest[3:]
		if c.Shifts != 0 && l.Landings == nil {
			l.Landings = new(LevelTable)
		}
		for d := range c.Shifts.All {
			l.Landings[tile][d], rest = rest[0], rest[1:]
		}
	}
	return rest, true
}

// staysInside reports whether no move of the chunk that covers an area leaves the map.
func (c *Chunk) staysInside(area, bounds image.Rectangle) bool {
	if area.Inset(-1).In(bounds) {
		return true
	}
	for i := range c.Layers {
		for tile, cell := range &c.Layers[i].Cells {
			from := Point{X: area.Min.X + tile%ChunkSize, Y: area.Min.Y + tile/ChunkSize}
			for d := range cell.Moves.All {
				if !TileAt(from.Next(d)).In(bounds) {
					return false
				}
			}
		}
	}
	return true
}
