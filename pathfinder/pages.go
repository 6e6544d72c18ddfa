package pathfinder

import (
	"image"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// unreached is above any cost, and leaves room to add a turn.
const unreached = 1 << 31

// looseLevel is the layer of a start that is not at one of its tile's levels, as in mid-air.
const looseLevel = 255

// A mark records the closed arrivals at a cell, by the direction of their last step.
type mark struct {
	closed   directionSet
	fromBest directionSet
	shifted  directionSet // those that came from another layer
	best     uo.Direction // the first to be closed, which is the cheapest
}

// A page is a search's own copy of a layer, with its nodes. Only the pages that a search reaches
// exist, so its memory follows the area searched and not the size of the map.
type page struct {
	around   [16]*page // the 3x3 pages of this level around it, or unlinked; padded to spare a bounds check
	sibling  *page     // another level of the same chunk
	parents  *levelTable
	x, y     int
	number   uint32
	level    uint8
	nearGoal bool // the goal's area overlaps it
	layer

	costs [chunkTiles]uint32 // the least known
	marks [chunkTiles]mark
}

const ownPage = 4 // in page.around

// A hop is a tile's neighbour.
type hop struct {
	tile uint8
	page uint8 // index in page.around
}

var hops = func() (hops [chunkTiles][8]hop) {
	for i := range hops {
		for d := range hops[i] {
			to := Point{X: chunkSize + i%chunkSize, Y: chunkSize + i/chunkSize}.Next(uo.Direction(d))
			hops[i][d] = hop{tileIndex(to.X, to.Y), uint8(to.Y/chunkSize*3 + to.X/chunkSize)}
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
func (p *page) dearer(tile uint8, cost uint32) directionSet {
	h, straight, diagonal := &hops[tile], cost+straightCost, cost+diagonalCost
	return directionSet((straight-p.costAt(&h[0]))>>31 | (diagonal-p.costAt(&h[1]))>>31<<1 |
		(straight-p.costAt(&h[2]))>>31<<2 | (diagonal-p.costAt(&h[3]))>>31<<3 |
		(straight-p.costAt(&h[4]))>>31<<4 | (diagonal-p.costAt(&h[5]))>>31<<5 |
		(straight-p.costAt(&h[6]))>>31<<6 | (diagonal-p.costAt(&h[7]))>>31<<7)
}

func (p *page) costAt(h *hop) uint32 { return p.around[h.page&15].costs[h.tile] }

// noteShift records that an arrival came from another layer.
func (p *page) noteShift(a arrival) {
	if p.parents == nil {
		p.parents = new(levelTable)
	}
	p.marks[a.tile()].shifted |= 1 << a.direction()
	p.parents[a.tile()][a.direction()] = a.parentLevel()
}

func (p *page) point(tile uint8) Point {
	return Point{X: p.x + int(tile%chunkSize), Y: p.y + int(tile/chunkSize), Z: p.cells[tile].z}
}

// A pageTable finds the pages of one search, and recycles them for the next.
type pageTable struct {
	survey   survey
	goalArea image.Rectangle
	pages    []*page // the first `used` belong to this search
	used     int
	byChunk  []uint32 // 1 + the number of the chunk's newest page
	columns  int

	overlaid    map[cacheKey]*chunk // chunks that the overlay changes, which cannot be shared
	spareChunks []*chunk
	loose       layer
	firstLoad   time.Time // in this slice; zero if there was none
	outOfTime   bool
}

func (t *pageTable) resetPages() {
	for _, p := range t.pages[:t.used] {
		t.byChunk[t.chunkNumber(p.x, p.y)] = 0
		p.landings = nil // it may belong to the cache
	}
	t.used = 0
	for _, c := range t.overlaid {
		t.spareChunks = append(t.spareChunks, c)
	}
	clear(t.overlaid)

	size := t.survey.bounds.Max
	t.columns = (size.X + chunkSize - 1) / chunkSize
	if n := t.columns * ((size.Y + chunkSize - 1) / chunkSize); n > len(t.byChunk) {
		t.byChunk = make([]uint32, n)
	}
}

func (t *pageTable) chunkNumber(x, y int) int { return y/chunkSize*t.columns + x/chunkSize }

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
	c, err := t.chunk(x/chunkSize, y/chunkSize)
	if err != nil {
		return nil, err
	}
	if int(level) >= len(c.layers) {
		return nil, errMapChanged
	}
	return t.addPage(x, y, level, &c.layers[level]), nil
}

func (t *pageTable) addPage(x, y int, level uint8, l *layer) *page {
	if t.used == len(t.pages) {
		t.pages = append(t.pages, &page{number: uint32(t.used)})
	}
	p := t.pages[t.used]
	t.used++
	p.x, p.y, p.level, p.layer = x-x%chunkSize, y-y%chunkSize, level, *l
	p.around, p.costs, p.sibling = unlinked.around, unlinked.costs, nil
	p.around[ownPage] = p
	p.nearGoal = t.goalArea.Overlaps(chunkArea(x/chunkSize, y/chunkSize))
	clear(p.marks[:])

	newest := &t.byChunk[t.chunkNumber(x, y)]
	if *newest != 0 {
		p.sibling = t.pages[*newest-1]
	}
	*newest = p.number + 1
	return p
}

func (t *pageTable) chunk(column, row int) (*chunk, error) {
	s := &t.survey
	key := chunkKey(s.facet, s.mode, column, row)
	shared := !s.overlay.touches(chunkArea(column, row).Inset(-1))
	if shared {
		if e := s.terrain.cache.get(key); e != nil {
			return e.chunk, nil
		}
	} else if c := t.overlaid[key]; c != nil {
		return c, nil
	}

	var c *chunk
	if last := len(t.spareChunks) - 1; !shared && last >= 0 {
		c, t.spareChunks = t.spareChunks[last], t.spareChunks[:last]
	} else {
		c = new(chunk)
	}
	// Building a chunk is the only slow thing that a search does, so only this looks at the clock.
	if t.firstLoad.IsZero() {
		t.firstLoad = time.Now()
	}
	err := c.build(s, chunkArea(column, row))
	t.outOfTime = time.Since(t.firstLoad) >= sliceTime
	switch {
	case err != nil:
		return nil, err
	case shared:
		s.terrain.cache.put(&cacheEntry{key: key, size: c.size(), chunk: c})
	case t.overlaid == nil:
		t.overlaid = map[cacheKey]*chunk{key: c}
	default:
		t.overlaid[key] = c
	}
	return c, nil
}

// startPage returns the page in which p is a cell.
func (t *pageTable) startPage(p Point) (*page, error) {
	c, err := t.chunk(p.X/chunkSize, p.Y/chunkSize)
	if err != nil {
		return nil, err
	}
	for level := range c.layers {
		if l := &c.layers[level]; p.Z != nowhere && l.cells[tileIndex(p.X, p.Y)].z == p.Z {
			return t.addPage(p.X, p.Y, uint8(level), l), nil
		}
	}
	if err := t.survey.load(tileAt(p)); err != nil {
		return nil, err
	}
	moves, landings := t.survey.moves(p)
	t.loose.set(tileIndex(p.X, p.Y), looseLevel, cell{z: p.Z, moves: moves}, landings)
	return t.addPage(p.X, p.Y, looseLevel, &t.loose), nil
}
