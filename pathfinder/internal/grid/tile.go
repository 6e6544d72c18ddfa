package grid

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	Headroom   = 16 // the height of a walker
	climb      = 2  // how far a step rises onto a plain surface
	hoverRange = 25
	sky        = 128
	Nowhere    = math.MinInt8 // the one height at which nobody can stand
)

// An entry is the land or an object as one mode sees it.
type entry struct {
	base, stand, top int16
	order            int16
	solid, surface   bool
	ramp, hover      bool
	land, sloped     bool
}

// A ledge is a height at which a move onto a tile may end.
type ledge struct {
	stand       int16
	reach       int16 // the walker must be able to climb this high
	ceiling     int16 // the underside of what is above
	hover, land bool
	level       uint8 // index in the tile's levels; meaningless unless standable
}

func (l *ledge) standable() bool { return l.stand > Nowhere && l.stand <= math.MaxInt8 }

// A tile is all that the step rules need to know of one square. Everything that does not depend on
// where a move comes from is worked out once, so that trying a move is two short loops.
type tile struct {
	entries []entry // in the game client's order
	ledges  []ledge // in the order in which the client considers them
	levels  []int8  // the distinct heights of the standable ledges
	edges   [8]int8 // the height of sloped land on the way out in each direction
	sloped  bool
	guarded bool         // it has a door or a teleporter, or a step onto it has been denied
	sphere  sphereGround // set only under its rules

	// Set by markUneven. The moves are those from the only level, if there is just one.
	uneven   bool
	moves    Directions
	landings [8]uint8

	sorted []entry // scratch
}

func (t *tile) reset() {
	t.entries, t.ledges, t.levels = t.entries[:0], t.ledges[:0], t.levels[:0]
	t.sloped, t.uneven, t.guarded = false, false, false
}

func mean(a, b int8) int8 { return int8((int(a) + int(b)) >> 1) }

// Gap returns the difference of two heights.
func Gap(a, b int8) int { return max(int(a)-int(b), int(b)-int(a)) }

// addLand takes the tile's ground and the heights of its other three corners.
func (t *tile) addLand(mode Mode, g ground, ne, se, sw int8) {
	if g.traits&isHole != 0 {
		return
	}
	nw := g.z
	base, stand := nw, nw
	if g.traits&isTextured != 0 && (nw != ne || nw != se || nw != sw) {
		base, stand = min(nw, ne, se, sw), mean(nw, se)
		if Gap(nw, se) > Gap(ne, sw) {
			stand = mean(ne, sw)
		}
		t.sloped = true
		t.edges = [8]int8{mean(nw, ne), ne, mean(ne, se), se, mean(se, sw), sw, mean(sw, nw), nw}
	}
	carries := g.traits&isImpassable == 0
	if mode == SeaHorse {
		carries = g.traits&isWet != 0
	}
	t.entries = append(t.entries, entry{
		base: int16(base), stand: int16(stand), top: int16(stand), order: int16(stand) - 2,
		land: true, solid: true, surface: carries, ramp: carries, sloped: t.sloped,
		hover: mode == Flying && g.traits&isHover != 0,
	})
}

func (t *tile) addObject(mode Mode, o object) {
	base := int16(o.z)
	e := entry{base: base, stand: base + int16(o.height), top: base + int16(o.height), order: base + int16(o.lift)}
	if o.traits&isBridge != 0 {
		e.stand = base + int16(o.height/2)
	}
	switch {
	case o.traits&isMobile != 0:
		e.solid = true
	case mode == SeaHorse:
		e.surface = o.traits&isWet != 0
		e.ramp = e.surface
	default:
		passes := o.traits&isPassable != 0 || mode == Dead && o.traits&isGhostly != 0
		e.solid = o.traits&(isImpassable|isSurface) != 0 && !passes
		e.surface = o.traits&(isImpassable|isSurface) == isSurface
		e.ramp = o.traits&(isImpassable|isBridge) == isBridge
		e.hover = mode == Flying && o.traits&isHover != 0
	}
	if e.solid || e.surface || e.ramp || e.hover {
		t.entries = append(t.entries, e)
	}
}

// finish orders the entries and finds the ledges among them.
func (t *tile) finish() {
	stack := t.entries
	if len(stack) > 1 {
		slices.SortStableFunc(t.entries, func(a, b entry) int { return int(a.order - b.order) })
		t.sorted = append(t.sorted[:0], t.entries...)
		stack = t.sorted
		slices.SortStableFunc(stack, func(a, b entry) int {
			if a.base != b.base {
				return int(a.base - b.base)
			}
			return int(a.top - b.top)
		})
	}
	floor := int16(Nowhere)
	for i := range stack {
		e := &stack[i]
		if e.hover {
			t.addLedge(ledge{stand: e.stand, hover: true})
		}
		if e.solid {
			t.addLedgesUnder(e.base, floor, stack[:i])
			floor = max(floor, e.stand)
		}
	}
	t.addLedgesUnder(sky, floor, stack)
}

func (t *tile) addLedgesUnder(ceiling, floor int16, below []entry) {
	if ceiling-floor < Headroom {
		return
	}
	for i := len(below) - 1; i >= 0; i-- {
		switch e := &below[i]; {
		case e.stand < floor || ceiling-e.stand < Headroom:
		case e.ramp:
			t.addLedge(ledge{stand: e.stand, reach: e.base, ceiling: ceiling, land: e.land})
		case e.surface:
			t.addLedge(ledge{stand: e.stand, reach: e.stand, ceiling: ceiling})
		}
	}
}

func (t *tile) addLedge(l ledge) {
	if l.standable() {
		level := slices.Index(t.levels, int8(l.stand))
		if level < 0 {
			level = len(t.levels)
			t.levels = append(t.levels, int8(l.stand))
		}
		l.level = uint8(level)
	}
	t.ledges = append(t.ledges, l)
}

// A stride is the range of heights open to a walker who leaves a tile.
type stride struct {
	low       int16 // headroom is measured from here
	high      int16 // the most that it can climb to
	reference int16 // it lands on the ledge nearest to this
}

// leave depends on d only if the tile is sloped.
func (t *tile) leave(height int8, d uo.Direction) stride {
	z := int16(height)
	low, high := int16(Nowhere), z
	for i := range t.entries {
		e := &t.entries[i]
		if e.stand > z {
			continue
		}
		if e.sloped {
			edge := int16(t.edges[d&7])
			low, high = max(low, edge), max(high, edge)
			continue
		}
		if e.solid {
			low = max(low, e.stand)
		}
		if e.ramp && e.stand == z {
			low, high = min(low, e.base), max(high, e.top)
		}
	}
	if len(t.entries) > 0 {
		high += climb
	}
	return stride{low, high, max(z, low)}
}

// enter returns the ledge on which a stride ends, or nil if the move fails.
func (t *tile) enter(s stride) *ledge {
	var choice *ledge
	nearest := int16(math.MaxInt16)
	for i := range t.ledges {
		l := &t.ledges[i]
		distance := max(l.stand-s.reference, s.reference-l.stand)
		if l.hover {
			if distance <= hoverRange {
				choice = l
				break
			}
		} else if distance < nearest && l.reach <= s.high && l.ceiling-s.low >= Headroom {
			choice, nearest = l, distance
		}
	}
	if choice == nil || !choice.standable() {
		return nil
	}
	return choice
}
