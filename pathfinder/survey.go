package pathfinder

import (
	"fmt"
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// windowSize fits a chunk, the ring of tiles around it, and a ring of empty tiles around that.
const windowSize = chunkSize + 4

// A survey applies one set of rules to a window of the map. It keeps its buffers between uses.
type survey struct {
	terrain *Terrain
	facet   uo.Facet
	mode    Mode
	bounds  image.Rectangle
	corners *cornerRule
	overlay overlay

	window   image.Rectangle
	overlaid bool // the overlay touches the window
	tiles    [windowSize * windowSize]tile
	scratch  Block
}

func (s *survey) reset(t *Terrain, rules Rules) error {
	if rules.Mode > SeaHorse {
		return fmt.Errorf("unknown mode %d", rules.Mode)
	}
	width, height, err := t.size(rules.Facet)
	if err != nil {
		return err
	}
	s.terrain, s.facet, s.mode, s.corners = t, rules.Facet, rules.Mode, rules.cornerRule()
	s.bounds = image.Rect(0, 0, width, height)
	return s.overlay.reset(&rules, t.catalog)
}

func (s *survey) index(x, y int) int { return (y-s.window.Min.Y+1)*windowSize + x - s.window.Min.X + 1 }

func (s *survey) tile(x, y int) *tile { return &s.tiles[s.index(x, y)] }

// load works out the tiles of an area and of the ring around it.
func (s *survey) load(area image.Rectangle) error {
	s.window = area.Inset(-1)
	s.overlaid = s.overlay.touches(s.window)
	for y := s.window.Min.Y; y < s.window.Max.Y; y++ {
		for x := s.window.Min.X; x < s.window.Max.X; x++ {
			s.tile(x, y).reset()
		}
	}
	inside := s.window.Intersect(s.bounds)
	if inside.Empty() {
		return nil
	}

	// Land needs the corners to its east and south. At the edge of the map it repeats its own.
	last := image.Pt(min(inside.Max.X, s.bounds.Max.X-1), min(inside.Max.Y, s.bounds.Max.Y-1))
	origin := inside.Min.Div(BlockSize)
	var blocks [chunkSize/BlockSize + 2][chunkSize/BlockSize + 2]*block
	for column := origin.X; column <= last.X/BlockSize; column++ {
		for row := origin.Y; row <= last.Y/BlockSize; row++ {
			b, err := s.terrain.block(s.facet, column, row, &s.scratch)
			if err != nil {
				return err
			}
			blocks[row-origin.Y][column-origin.X] = b
		}
	}
	locate := func(x, y int) (*block, uint8) {
		column, row := uint(min(x, last.X)), uint(min(y, last.Y))
		return blocks[int(row/BlockSize)-origin.Y][int(column/BlockSize)-origin.X], uint8(row%BlockSize*BlockSize + column%BlockSize)
	}
	cornerZ := func(x, y int) int8 {
		b, i := locate(x, y)
		return b.land[i].z
	}

	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		extras := s.overlay.row(y, inside.Min.X, inside.Max.X)
		for x := inside.Min.X; x < inside.Max.X; x++ {
			t := s.tile(x, y)
			b, i := locate(x, y)
			t.addLand(s.mode, b.land[i], cornerZ(x+1, y), cornerZ(x+1, y+1), cornerZ(x, y+1))
			for _, static := range b.staticsAt(i) {
				t.addObject(s.mode, static.object)
			}
			for ; len(extras) > 0 && extras[0].x == x; extras = extras[1:] {
				t.addObject(s.mode, extras[0].object)
			}
			t.finish()
		}
	}
	s.applyBans(inside)
	return nil
}

// applyBans leaves banned tiles with nothing to land on. A walker can still leave one.
func (s *survey) applyBans(inside image.Rectangle) {
	for _, ban := range s.overlay.banned {
		ban = ban.Intersect(inside)
		for y := ban.Min.Y; y < ban.Max.Y; y++ {
			for x := ban.Min.X; x < ban.Max.X; x++ {
				t := s.tile(x, y)
				t.ledges, t.levels = t.ledges[:0], t.levels[:0]
			}
		}
	}
}

// windowOffsets lead from a tile of the window to its neighbours.
var windowOffsets = [8]int{-windowSize, 1 - windowSize, 1, windowSize + 1, windowSize, windowSize - 1, -1, -windowSize - 1}

// moves tries the eight single moves from a place in the loaded area. It returns those that
// succeed, and the level of the next tile on which each ends.
func (s *survey) moves(from Point) (moves directionSet, levels [8]uint8) {
	i := s.index(from.X, from.Y)
	here := &s.tiles[i]
	var way stride
	for d := range uo.Direction(8) {
		if d == 0 || here.sloped {
			way = here.leave(from.Z, d)
		}
		if l := s.tiles[i+windowOffsets[d]].enter(way); l != nil {
			moves |= 1 << d
			levels[d] = l.level
		}
	}
	if s.overlaid {
		moves &^= s.refusedFrom(from)
	}
	return moves, levels
}

// refusedFrom returns the steps that a shard has denied, or would.
func (s *survey) refusedFrom(from Point) (refused directionSet) {
	for _, e := range s.overlay.denied {
		if e.from == from {
			refused |= 1 << e.direction
		}
	}
	// A walker opens only the door that it faces, so a door at the side of a diagonal is still in the way.
	for d := uo.Direction(0); d < 8 && s.corners == &cornerRules[0]; d += 2 {
		if s.overlay.doorAt(from.Next(d)) {
			refused |= 1<<(d+1) | 1<<((d+7)&7)
		}
	}
	return refused
}

func tileAt(p Point) image.Rectangle {
	return image.Rectangle{image.Pt(p.X, p.Y), image.Pt(p.X+1, p.Y+1)}
}

func (s *survey) checkInside(name string, p Point) error {
	if !image.Pt(p.X, p.Y).In(s.bounds) {
		return fmt.Errorf("%s %d,%d is %w of %dx%d tiles", name, p.X, p.Y, ErrOutsideMap, s.bounds.Dx(), s.bounds.Dy())
	}
	return nil
}

func (s *survey) canWalk(from Point, d uo.Direction) (landing Landing, ok bool, err error) {
	if d > 7 {
		return Landing{}, false, fmt.Errorf("unknown direction %d", d)
	}
	if err := s.checkInside("start", from); err != nil {
		return Landing{}, false, err
	}
	if err := s.load(tileAt(from)); err != nil {
		return Landing{}, false, err
	}
	moves, levels := s.moves(from)
	steps := s.corners[moves]
	switch diagonal := d&1 != 0; {
	case steps.has(d):
	case diagonal && steps.has(d+1):
		d = (d + 1) & 7
	case diagonal && steps.has(d-1):
		d--
	default:
		return Landing{}, false, nil
	}
	to := from.Next(d)
	to.Z = s.tile(to.X, to.Y).levels[levels[d]]
	return Landing{to, d}, true, nil
}
