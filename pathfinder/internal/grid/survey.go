package grid

import (
	"fmt"
	"image"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// windowSize fits a chunk, the ring of tiles around it, and a ring of empty tiles around that.
const windowSize = ChunkSize + 4

// A Survey applies one set of rules to a window of the map. It keeps its buffers between uses.
type Survey struct {
	terrain  *Terrain
	facet    uo.Facet
	mode     Mode
	family   Family
	onSphere bool // its rules for walking apply
	Bounds   image.Rectangle
	Corners  *CornerRule
	overlay  overlay

	window  image.Rectangle
	guarded bool // any of its tiles is
	tiles   [windowSize * windowSize]tile
	scratch world.Block

	own   map[cacheKey]*Chunk // chunks that the overlay changes, which cannot be shared
	spare []*Chunk
	store Store
}

// Reset takes new rules, and keeps none of their slices. It ends the life of the chunks built so far.
func (s *Survey) Reset(t *Terrain, rules Rules) error {
	if err := rules.Check(); err != nil {
		return err
	}
	width, height, err := t.Size(rules.Facet)
	if err != nil {
		return err
	}
	s.terrain, s.facet, s.mode, s.Corners = t, rules.Facet, rules.Mode, rules.cornerRule()
	s.onSphere = rules.Family == Sphere && rules.Mode != SeaHorse
	s.family, s.store = rules.Family, rules.Store
	s.Bounds = image.Rect(0, 0, width, height)
	for _, c := range s.own {
		s.spare = append(s.spare, c)
	}
	clear(s.own)
	return s.overlay.reset(&rules, t.catalog)
}

func (s *Survey) index(x, y int) int { return (y-s.window.Min.Y+1)*windowSize + x - s.window.Min.X + 1 }

func (s *Survey) tile(x, y int) *tile { return &s.tiles[s.index(x, y)] }

// load works out the tiles of an area and of the ring around it.
func (s *Survey) load(area image.Rectangle) error {
	s.window = area.Inset(-1)
	s.guarded = false
	for y := s.window.Min.Y; y < s.window.Max.Y; y++ {
		for x := s.window.Min.X; x < s.window.Max.X; x++ {
			s.tile(x, y).reset()
		}
	}
	inside := s.window.Intersect(s.Bounds)
	if inside.Empty() {
		return nil
	}

	// Land needs the corners to its east and south. At the edge of the map it repeats its own.
	last := image.Pt(min(inside.Max.X, s.Bounds.Max.X-1), min(inside.Max.Y, s.Bounds.Max.Y-1))
	origin := inside.Min.Div(world.BlockSize)
	var blocks [ChunkSize/world.BlockSize + 2][ChunkSize/world.BlockSize + 2]*block
	for column := origin.X; column <= last.X/world.BlockSize; column++ {
		for row := origin.Y; row <= last.Y/world.BlockSize; row++ {
			b, err := s.terrain.block(s.facet, column, row, &s.scratch)
			if err != nil {
				return err
			}
			blocks[row-origin.Y][column-origin.X] = b
		}
	}
	locate := func(x, y int) (*block, uint8) {
		column, row := uint(min(x, last.X)), uint(min(y, last.Y))
		return blocks[int(row/world.BlockSize)-origin.Y][int(column/world.BlockSize)-origin.X], uint8(row%world.BlockSize*world.BlockSize + column%world.BlockSize)
	}
	corner := func(x, y int) ground {
		b, i := locate(x, y)
		return b.land[i]
	}

	for y := inside.Min.Y; y < inside.Max.Y; y++ {
		extras := s.overlay.row(y, inside.Min.X, inside.Max.X)
		for x := inside.Min.X; x < inside.Max.X; x++ {
			t := s.tile(x, y)
			b, i := locate(x, y)
			ne, se, sw := corner(x+1, y), corner(x+1, y+1), corner(x, y+1)
			t.addLand(s.mode, b.land[i], ne.z, se.z, sw.z)
			if s.onSphere {
				t.sphere = newSphereGround(t, [4]ground{b.land[i], ne, se, sw})
			}
			for _, static := range b.staticsAt(i) {
				t.addObject(s.mode, static.object)
			}
			for ; len(extras) > 0 && extras[0].x == x; extras = extras[1:] {
				t.addObject(s.mode, extras[0].object)
				if extras[0].door {
					s.guard(extras[0].point())
				}
			}
			t.finish()
		}
	}
	s.applyBans(inside)
	for _, e := range s.overlay.denied {
		s.guard(e.From.Next(e.Direction))
	}
	for _, pad := range s.overlay.pads {
		s.guard(pad)
	}
	return nil
}

// applyBans leaves banned tiles with nothing to land on. A walker can still leave one.
func (s *Survey) applyBans(inside image.Rectangle) {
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
func (s *Survey) moves(from Point) (moves Directions, levels [8]uint8) {
	i := s.index(from.X, from.Y)
	here := &s.tiles[i]
	z := from.Z
	if s.family != ClientRules {
		// The client's rules would take a walker whom the server has put a little low to be underground.
		z = max(z, SameStorey(here.levels, z))
	}
	var way stride
	var ledges [8]*ledge
	for d := range uo.Direction(8) {
		if d == 0 || here.sloped {
			way = here.leave(z, d)
		}
		if l := s.tiles[i+windowOffsets[d]].enter(way); l != nil {
			ledges[d] = l
			moves |= 1 << d
			levels[d] = l.level
		}
	}
	if s.onSphere {
		moves &^= s.sphereRefuses(i, from.Z, &ledges)
	}
	if s.guarded {
		moves &^= s.refusals(from, moves, &levels)
	}
	return moves, levels
}

// landing returns where a move ends that succeeds.
func (s *Survey) landing(from Point, d uo.Direction, levels *[8]uint8) Point {
	to := from.Next(d)
	to.Z = s.tile(to.X, to.Y).levels[levels[d]]
	return to
}

// TileAt returns the square of p.
func TileAt(p Point) image.Rectangle {
	return image.Rectangle{image.Pt(p.X, p.Y), image.Pt(p.X+1, p.Y+1)}
}

// CheckInside returns an error that calls p by name if it is off the map.
func (s *Survey) CheckInside(name string, p Point) error {
	if !image.Pt(p.X, p.Y).In(s.Bounds) {
		return fmt.Errorf("%s %d,%d is %w of %dx%d tiles", name, p.X, p.Y, world.ErrOutsideMap, s.Bounds.Dx(), s.Bounds.Dy())
	}
	return nil
}

// Heights returns the heights at which a walker could stand on a tile, lowest first.
func (s *Survey) Heights(x, y int) ([]int8, error) {
	if err := s.CheckInside("tile", Point{X: x, Y: y}); err != nil {
		return nil, err
	}
	if err := s.load(TileAt(Point{X: x, Y: y})); err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(s.tile(x, y).levels)), nil
}

// A Landing is where one step leads.
type Landing struct {
	To        Point
	Direction uo.Direction
}

// CanWalk tries one step. A blocked diagonal slides along the wall.
func (s *Survey) CanWalk(from Point, d uo.Direction) (landing Landing, ok bool, err error) {
	if d > 7 {
		return Landing{}, false, fmt.Errorf("unknown direction %d", d)
	}
	if err := s.CheckInside("start", from); err != nil {
		return Landing{}, false, err
	}
	if err := s.load(TileAt(from)); err != nil {
		return Landing{}, false, err
	}
	moves, levels := s.moves(from)
	steps := s.Corners[moves]
	switch diagonal := d&1 != 0; {
	case steps.Has(d):
	case diagonal && steps.Has(d+1):
		d = (d + 1) & 7
	case diagonal && steps.Has(d-1):
		d--
	default:
		return Landing{}, false, nil
	}
	return Landing{s.landing(from, d, &levels), d}, true, nil
}
