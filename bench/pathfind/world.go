package main

import (
	"encoding/binary"
	"image"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
)

// The facet is drawn from noise, so that no two parts are alike: seas, rivers with fords, mountains,
// hills, and woods of every density. Its towns are pieces of the demo world, which have storeys,
// mazes and cliffs.

const (
	facetWidth, facetHeight = 7168, 4096
	facetColumns, facetRows = facetWidth / pathfinder.BlockSize, facetHeight / pathfinder.BlockSize
	landRecord, indexRecord = 196, 12

	// Graphics of the demo world's tiledata.mul.
	grass, water, rock = 0x0003, 0x00A8, 0x022C
	tree, stoneWall    = 0x0CCA, 0x0063

	townBlocks = 6
	townGrid   = 24 // blocks; each such square has one town or none
)

// towns are the north-west blocks of the demo world's areas. The houses come up most often.
var towns = []image.Point{{7, 13}, {7, 13}, {7, 13}, {7, 13}, {1, 1}, {7, 0}, {18, 0}, {25, 0}, {25, 7}, {25, 13}, {18, 13}, {1, 19}}

// Goals that cannot be reached.
var (
	largeIsland = island{image.Pt(5200, 1100), 300}
	smallIsland = island{image.Pt(3000, 2500), 80}
	shutRoom    = image.Rect(2000, 1500, 2012, 1510)
)

type island struct {
	centre image.Point
	radius int
}

// covers reports whether a tile is on the island or in the water around it.
func (i island) covers(x, y int) (land, moat bool) {
	dx, dy, outer := x-i.centre.X, y-i.centre.Y, i.radius+10
	return dx*dx+dy*dy < i.radius*i.radius, dx*dx+dy*dy < outer*outer
}

// random is a number from 0 to 1 that depends only on its arguments.
func random(x, y, seed int) float32 {
	h := uint64(x)<<40 ^ uint64(y)<<20 ^ uint64(seed)
	h = (h ^ h>>30) * 0xBF58476D1CE4E5B9
	h = (h ^ h>>27) * 0x94D049BB133111EB
	h = (h ^ h>>31) * 0xBF58476D1CE4E5B9
	return float32(h>>40) / (1 << 24)
}

// noise joins random heights on a lattice by even slopes.
func noise(x, y, wavelength, seed int) float32 {
	column, row := x/wavelength, y/wavelength
	u, v := float32(x%wavelength)/float32(wavelength), float32(y%wavelength)/float32(wavelength)
	top := random(column, row, seed)*(1-u) + random(column+1, row, seed)*u
	bottom := random(column, row+1, seed)*(1-u) + random(column+1, row+1, seed)*u
	return top*(1-v) + bottom*v
}

// A climate is what changes slowly across the facet.
type climate struct{ ground, river, ford, mountain, trees, height float32 }

func climateAt(x, y int) climate {
	fractal := func(wavelength, seed int) float32 {
		return 0.64*noise(x, y, wavelength, seed) + 0.28*noise(x, y, wavelength/3, seed+1) + 0.08*noise(x, y, wavelength/11, seed+2)
	}
	return climate{fractal(610, 10), fractal(1300, 20), noise(x, y, 37, 30), fractal(270, 40), fractal(190, 50), fractal(90, 60)}
}

func (c climate) towards(other climate, part float32) climate {
	mix := func(a, b float32) float32 { return a + (b-a)*part }
	return climate{
		mix(c.ground, other.ground), mix(c.river, other.river), mix(c.ford, other.ford),
		mix(c.mountain, other.mountain), mix(c.trees, other.trees), mix(c.height, other.height),
	}
}

// drawTile returns a tile's land, and the static on it or 0.
func drawTile(x, y int, c climate) (land uint16, z int8, static uint16) {
	z = int8(40*c.height + 1.5*random(x, y, 70))
	onLarge, nearLarge := largeIsland.covers(x, y)
	onSmall, nearSmall := smallIsland.covers(x, y)
	switch at := image.Pt(x, y); {
	case at.In(shutRoom) || onSmall:
		return grass, z, 0
	case at.In(shutRoom.Inset(-1)):
		return grass, z, stoneWall
	case onLarge:
	case nearLarge || nearSmall || c.ground < 0.3 || c.river > 0.497 && c.river < 0.503 && c.ford < 0.8:
		return water, -5, 0
	case c.mountain > 0.72:
		return rock, z + 20, 0
	}
	if random(x, y, 80) < max(0.5*(c.trees-0.48), 0.003) {
		return grass, z, tree
	}
	return grass, z, 0
}

// A facetWriter collects the content of a facet's three files.
type facetWriter struct{ land, index, statics []byte }

func (w *facetWriter) drawBlock(column, row int) {
	const n = pathfinder.BlockSize
	x, y, le := column*n, row*n, binary.LittleEndian
	nw, ne, sw, se := climateAt(x, y), climateAt(x+n, y), climateAt(x, y+n), climateAt(x+n, y+n)
	w.land = le.AppendUint32(w.land, 0)
	start := len(w.statics)
	for dy := range n {
		west, east := nw.towards(sw, float32(dy)/n), ne.towards(se, float32(dy)/n)
		for dx := range n {
			land, z, static := drawTile(x+dx, y+dy, west.towards(east, float32(dx)/n))
			w.land = append(le.AppendUint16(w.land, land), uint8(z))
			if static != 0 {
				w.statics = append(le.AppendUint16(w.statics, static), uint8(dx), uint8(dy), uint8(z), 0, 0)
			}
		}
	}
	w.endBlock(start)
}

func (w *facetWriter) copyBlock(from *facetWriter, at image.Point) {
	block, start := at.X*demo.Size/pathfinder.BlockSize+at.Y, len(w.statics)
	w.land = append(w.land, from.land[block*landRecord:][:landRecord]...)
	record := from.index[block*indexRecord:]
	if offset := binary.LittleEndian.Uint32(record); offset != math.MaxUint32 {
		w.statics = append(w.statics, from.statics[offset:][:binary.LittleEndian.Uint32(record[4:])]...)
	}
	w.endBlock(start)
}

func (w *facetWriter) endBlock(firstStatic int) {
	for _, word := range []int{firstStatic, len(w.statics) - firstStatic, 0} {
		w.index = binary.LittleEndian.AppendUint32(w.index, uint32(word))
	}
}

func (w *facetWriter) files() map[string]*[]byte {
	return map[string]*[]byte{"map0.mul": &w.land, "staidx0.mul": &w.index, "statics0.mul": &w.statics}
}

// townAt returns the block of the demo world that a block of the facet copies, if it is in a town.
func townAt(column, row int) (source image.Point, ok bool) {
	square := image.Pt(column, row).Div(townGrid)
	choose := func(n, seed int) int { return int(random(square.X, square.Y, seed) * float32(n)) }
	corner := square.Mul(townGrid).Add(image.Pt(choose(townGrid-townBlocks, 90), choose(townGrid-townBlocks, 91)))
	offset := image.Pt(column, row).Sub(corner)
	if choose(2, 92) == 0 || !offset.In(image.Rect(0, 0, townBlocks, townBlocks)) {
		return source, false
	}
	at := corner.Mul(pathfinder.BlockSize)
	for _, clear := range []island{largeIsland, smallIsland, {shutRoom.Min, 20}} {
		clear.radius += 80
		if _, near := clear.covers(at.X, at.Y); near {
			return source, false
		}
	}
	return towns[choose(len(towns), 93)].Add(offset), climateAt(at.X, at.Y).ground > 0.33
}

// writeFacet makes the files of a retail-size facet.
func writeFacet(dir string) (err error) {
	if err := os.CopyFS(dir, demo.FS()); err != nil {
		return err
	}
	var small, large facetWriter
	for name, content := range small.files() {
		*content, err = fs.ReadFile(demo.FS(), name)
		if err != nil {
			return err
		}
	}
	large.land = make([]byte, 0, facetColumns*facetRows*landRecord)
	for column := range facetColumns {
		for row := range facetRows {
			if source, ok := townAt(column, row); ok {
				large.copyBlock(&small, source)
			} else {
				large.drawBlock(column, row)
			}
		}
	}
	for name, content := range large.files() {
		if err := os.WriteFile(filepath.Join(dir, name), *content, 0o666); err != nil {
			return err
		}
	}
	return os.Remove(filepath.Join(dir, "map0LegacyMUL.uop"))
}
