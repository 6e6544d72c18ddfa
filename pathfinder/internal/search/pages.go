package search

import (
	"image"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// unreached is above any cost, and leaves room to add a turn.
const unreached = 1 << 31

// looseLevel is the layer of a start that is not at one of its tile's levels, as in mid-air.
const looseLevel = 255

// A mark records the closed arrivals at a cell, by the direction of their last step.
type mark struct {
	closed     grid.Directions
	ofCheapest grid.Directions // those whose parent is the cheapest arrival at its cell
	shifted    grid.Directions // those that came from another layer
	cheapest   uo.Direction    // the first to be closed
}

// A page is a search's own copy of a layer, with its nodes. Only the pages that a search reaches
// exist, so its memory follows the area searched and not the size of the map.
type page struct {
	around   [16]*page // the 3x3 pages of this level around it, or unlinked; padded to spare a bounds check
	sibling  *page     // another level of the same chunk
	parents  *grid.LevelTable
	x, y     int
	number   uint32
	level    uint8
	levels   uint8 // of its chunk
	nearGoal bool  // the goal's area overlaps it
	grid.Layer

	costs   [grid.ChunkTiles]uint32 // the least known
	marks   [grid.ChunkTiles]mark
	flooded [grid.ChunkTiles]bool
}

const ownPage = 4 // in page.around

// A hop is a tile's neighbour.
type hop struct {
	tile uint8
	page uint8 // index in page.around
}

var hops = func() (hops [grid.ChunkTiles][8]hop) {
	for i := range hops {
		for d := range hops[i] {
			to := Point{X: grid.ChunkSize + i%grid.ChunkSize, Y: grid.ChunkSize + i/grid.ChunkSize}.Next(uo.Direction(d))
			hops[i][d] = hop{grid.TileIndex(to.X, to.Y), uint8(to.Y/grid.ChunkSize*3 + to.X/grid.ChunkSize)}
		}
	}
	return hops
}()

// unlinked stands for a neighbour that has not been looked up, and is the pattern of a new page.
var unlinked = func() *page {
	p := new(page)
	for i := range p.costs {
		p.costs[i] = unreached
	}
	for i := range p.around {
		p.around[i] = p
	}
	return p
}()

// dearer returns the directions in which a tile's neighbours in this layer cost more than they would
// by a step from a node of the given cost. It has no branches, because no processor could predict them.
func (p *page) dearer(tile uint8, cost uint32) grid.Directions {
	h, straight, diagonal := &hops[tile], cost+straightCost, cost+diagonalCost
	return grid.Directions((straight-p.costAt(&h[0]))>>31 | (diagonal-p.costAt(&h[1]))>>31<<1 |
		(straight-p.costAt(&h[2]))>>31<<2 | (diagonal-p.costAt(&h[3]))>>31<<3 |
		(straight-p.costAt(&h[4]))>>31<<4 | (diagonal-p.costAt(&h[5]))>>31<<5 |
		(straight-p.costAt(&h[6]))>>31<<6 | (diagonal-p.costAt(&h[7]))>>31<<7)
}

func (p *page) costAt(h *hop) uint32 { return p.around[h.page&15].costs[h.tile] }

// noteShift records that an arrival came from another layer.
func (p *page) noteShift(a arrival) {
	if p.parents == nil {
		p.parents = new(grid.LevelTable)
	}
	p.marks[a.tile()].shifted |= 1 << a.direction()
	p.parents[a.tile()][a.direction()] = a.parentLevel()
}

func (p *page) point(tile uint8) Point {
	return Point{X: p.x + int(tile%grid.ChunkSize), Y: p.y + int(tile/grid.ChunkSize), Z: p.Cells[tile].Z}
}

// A pageTable finds the pages of one search, and recycles them for the next.
type pageTable struct {
	survey   grid.Survey
	goalArea image.Rectangle
	pages    []*page // the first `used` belong to this search
	used     int
	byChunk  []uint32 // 1 + the number of the chunk's newest page
	columns  int
	corridor *Corridor // nil for the whole map

	loose     grid.Layer
	firstLoad time.Time // in this slice; zero if there was none
	outOfTime bool
}

func (t *pageTable) resetPages() {
	for _, p := range t.pages[:t.used] {
		t.byChunk[t.chunkNumber(p.x, p.y)] = 0
		p.Landings = nil // it may belong to the cache
	}
	t.used, t.corridor = 0, nil

	size := t.survey.Bounds.Max
	t.columns = (size.X + grid.ChunkSize - 1) / grid.ChunkSize
	if n := t.columns * ((size.Y + grid.ChunkSize - 1) / grid.ChunkSize); n > len(t.byChunk) {
		t.byChunk = make([]uint32, n)
	}
}

func (t *pageTable) chunkNumber(x, y int) int { return y/grid.ChunkSize*t.columns + x/grid.ChunkSize }

// find returns the page with a level of the tile (x, y), or nil if the search has not reached it.
func (t *pageTable) find(x, y int, level uint8) *page {
	n := t.byChunk[t.chunkNumber(x, y)]
	if n == 0 {
		return nil
	}
	p := t.pages[n-1]
	for p != nil && p.level != level {
		p = p.sibling
	}
	return p
}

// page is like find, but loads the page if need be.
func (t *pageTable) page(x, y int, level uint8) (*page, error) {
	if p := t.find(x, y, level); p != nil {
		return p, nil
	}
	c, err := t.chunk(x/grid.ChunkSize, y/grid.ChunkSize)
	if err != nil {
		return nil, err
	}
	if int(level) >= len(c.Layers) {
		return nil, errMapChanged
	}
	return t.addPage(x, y, level, &c.Layers[level], c), nil
}

func (t *pageTable) addPage(x, y int, level uint8, l *grid.Layer, c *grid.Chunk) *page {
	if t.used == len(t.pages) {
		t.pages = append(t.pages, &page{number: uint32(t.used)})
	}
	p := t.pages[t.used]
	t.used++
	p.x, p.y, p.level, p.Layer = x-x%grid.ChunkSize, y-y%grid.ChunkSize, level, *l
	p.around, p.costs, p.sibling = unlinked.around, unlinked.costs, nil
	p.around[ownPage] = p
	p.nearGoal = t.goalArea.Overlaps(grid.ChunkArea(x/grid.ChunkSize, y/grid.ChunkSize))
	p.levels = uint8(len(c.Layers))
	clear(p.marks[:])
	clear(p.flooded[:])
	if t.corridor != nil {
		t.corridor.fence(p, t.chunkNumber(x, y))
	}

	newest := &t.byChunk[t.chunkNumber(x, y)]
	if *newest != 0 {
		p.sibling = t.pages[*newest-1]
	}
	*newest = p.number + 1
	return p
}

func (t *pageTable) chunk(column, row int) (*grid.Chunk, error) {
	if c := t.survey.BuiltChunk(column, row); c != nil {
		return c, nil
	}
	// Building a chunk is the only slow thing that a search does, so only this looks at the clock.
	if t.firstLoad.IsZero() {
		t.firstLoad = time.Now()
	}
	c, err := t.survey.BuildChunk(column, row)
	t.outOfTime = time.Since(t.firstLoad) >= sliceTime
	return c, err
}

// startPage returns the page in which p is a cell.
func (t *pageTable) startPage(p Point) (*page, error) {
	c, err := t.chunk(p.X/grid.ChunkSize, p.Y/grid.ChunkSize)
	if err != nil {
		return nil, err
	}
	for level := range c.Layers {
		if l := &c.Layers[level]; p.Z != grid.Nowhere && l.Cells[grid.TileIndex(p.X, p.Y)].Z == p.Z {
			return t.addPage(p.X, p.Y, uint8(level), l, c), nil
		}
	}
	if err := t.survey.SetCell(&t.loose, looseLevel, p); err != nil {
		return nil, err
	}
	return t.addPage(p.X, p.Y, looseLevel, &t.loose, c), nil
}
