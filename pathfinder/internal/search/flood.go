package search

import (
	"math"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// A search for a goal on an island would cover the whole continent before it gave up. So once it has
// grown large, a flood runs backwards from the goal. If that dries up, there is no route.
//
// The figures are a trade: together they stay under 100,000 nodes for an island of 200x200 tiles, and
// they cost a search that succeeds a few per cent at most.
const (
	floodAfter = 50_000 // expansions
	floodBurst = 40_000 // cells at once
	floodRate  = 16     // and from then on, one for so many expansions
)

type floodCell struct {
	page uint32
	tile uint8
}

// A flood visits the cells from which the goal can be reached.
type flood struct {
	front, next []floodCell
	visited     int
	due         int // the number of expansions at which it goes on
}

func (f *flood) reset() {
	f.front, f.next, f.visited, f.due = f.front[:0], f.next[:0], 0, floodAfter
}

func (f *flood) stop() { f.due = math.MaxInt }

func (f *flood) add(p *page, tile uint8) {
	p.flooded[tile] = true
	f.next = append(f.next, floodCell{p.number, tile})
}

// advanceFlood runs one slice of the flood, and returns ErrCutOff if it has dried up.
func (s *Search) advanceFlood() error {
	f := &s.flood
	if f.visited == 0 {
		if err := s.seedFlood(); err != nil {
			return err
		}
	}
	for end := f.visited + 8*sliceNodes; f.visited < end && !s.outOfTime; f.visited++ {
		if len(f.front) == 0 {
			f.front, f.next = f.next, f.front
		}
		if len(f.front) == 0 {
			s.expanded += f.visited
			return ErrCutOff
		}
		c := f.front[len(f.front)-1]
		f.front = f.front[:len(f.front)-1]
		p := s.pages[c.page]
		if p.costs[c.tile] != unreached {
			f.stop() // it has met the search
			return nil
		}
		if err := s.floodInto(p, c.tile); err != nil {
			return err
		}
	}
	f.due = floodAfter + max(f.visited-floodBurst, 0)*floodRate
	return nil
}

func (s *Search) seedFlood() error {
	defer func() { s.outOfTime = false }() // so that the flood visits a cell, and is not seeded twice
	area := s.goalArea.Intersect(s.survey.Bounds)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			for level, levels := uint8(0), uint8(1); level < levels; level++ {
				p, err := s.page(x, y, level)
				if err != nil {
					return err
				}
				levels = p.levels
				if tile := grid.TileIndex(x, y); p.Cells[tile].Z != grid.Nowhere && s.goal.acceptsZ(p.Cells[tile].Z) {
					s.flood.add(p, tile)
				}
			}
		}
	}
	return nil
}

// floodInto adds the cells from which one step leads to a cell.
func (s *Search) floodInto(p *page, tile uint8) error {
	for back := range uo.Direction(8) {
		h, d := hops[tile][back], (back+4)&7
		if from := p.around[h.page&15]; from.levels == 1 {
			if !from.flooded[h.tile] && s.leadsTo(from, h.tile, d, p.level) {
				s.flood.add(from, h.tile)
			}
			continue
		}
		at := p.point(tile).Next(back)
		if !grid.TileAt(at).In(s.survey.Bounds) {
			continue
		}
		for level, levels := uint8(0), uint8(1); level < levels; level++ {
			from, err := s.page(at.X, at.Y, level)
			if err != nil {
				return err
			}
			levels = from.levels
			if level == p.level {
				p.around[h.page&15] = from
			}
			if !from.flooded[h.tile] && s.leadsTo(from, h.tile, d, p.level) {
				s.flood.add(from, h.tile)
			}
		}
	}
	return nil
}

func (s *Search) leadsTo(from *page, tile uint8, d uo.Direction, level uint8) bool {
	return s.survey.Corners[from.Cells[tile].Moves].Has(d) && from.Landing(tile, from.level, d) == level
}
