package pathfinder

import (
	"sync/atomic"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A funcMap draws its tiles with a function, and counts the blocks that are read.
type funcMap struct {
	width, height int
	draw          func(x, y int) (Land, []Shape)
	delay         time.Duration
	reads         atomic.Int64
}

func (m *funcMap) Size(uo.Facet) (width, height int, err error) { return m.width, m.height, nil }

func (m *funcMap) ReadBlock(_ uo.Facet, column, row int, dst *Block) error {
	m.reads.Add(1)
	time.Sleep(m.delay)
	for y := range BlockSize {
		for x := range BlockSize {
			land, shapes := m.draw(column*BlockSize+x, row*BlockSize+y)
			dst.Land[y][x] = land
			for _, shape := range shapes {
				dst.Statics = append(dst.Statics, Static{X: x, Y: y, Z: land.Z, Shape: shape})
			}
		}
	}
	return nil
}

const (
	crateGraphic   = 0x0E3C
	boulderGraphic = 0x1363
	doorGraphic    = 0x06A5
	gateGraphic    = 0x06A6 // a door with the Internal flag
	fieldGraphic   = 0x3946
	coinGraphic    = 0x0EED
	floorGraphic   = 0x04A9
	hutMulti       = 0x64
)

var wall = Shape{Flags: Impassable, Height: 20}

func (m *funcMap) Item(graphic uint16) Shape {
	return map[uint16]Shape{
		crateGraphic:   {Flags: Impassable, Height: 5, Weight: 90},
		boulderGraphic: {Flags: Impassable, Height: 5, Weight: 91},
		doorGraphic:    {Flags: Impassable | Door, Height: 20, Weight: 255},
		gateGraphic:    {Flags: Impassable | Door | Internal, Height: 20},
		fieldGraphic:   wall,
		floorGraphic:   {Flags: Surface, Height: 2},
	}[graphic]
}

// Multi knows one hut: a door that is part of it, and a floor to the east.
func (m *funcMap) Multi(id uint16) ([]Static, error) {
	if id != hutMulti {
		return nil, nil
	}
	return []Static{{Graphic: doorGraphic, Shape: m.Item(doorGraphic)}, {X: 1, Graphic: floorGraphic, Shape: m.Item(floorGraphic)}}, nil
}

// gridMap is level ground with a wall at each #.
func gridMap(rows ...string) *funcMap {
	return &funcMap{width: len(rows[0]), height: len(rows), draw: func(x, y int) (Land, []Shape) {
		if y < len(rows) && x < len(rows[y]) && rows[y][x] == '#' {
			return Land{}, []Shape{wall}
		}
		return Land{}, nil
	}}
}

func openField(width, height int) *funcMap {
	return &funcMap{width: width, height: height, draw: func(int, int) (Land, []Shape) { return Land{}, nil }}
}
