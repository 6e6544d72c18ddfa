package grid

import (
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// doorReach is how far above or below a walker a door can be opened.
const doorReach = 15

// Obstructs reports whether something at a place is in the way of a step. A walker enters a tile at the
// height that it has, and only then drops, so it needs the room above its landing too.
func Obstructs(at Point, height int, from, to Point) bool {
	return at.Distance(to) == 0 && int(at.Z)+height > int(to.Z) && int(at.Z) < int(max(from.Z, to.Z))+Headroom
}

// guard marks a tile onto which moves may be refused, so that all others cost nothing.
func (s *Survey) guard(p Point) {
	if TileAt(p).In(s.window) {
		s.guarded, s.tile(p.X, p.Y).guarded = true, true
	}
}

// refusals returns those of the moves from a place that a shard has denied or would, or that end on a teleporter.
func (s *Survey) refusals(from Point, moves Directions, levels *[8]uint8) (refused Directions) {
	o, i := &s.overlay, s.index(from.X, from.Y)
	var shut Directions
	for d := range moves.All {
		if !s.tiles[i+windowOffsets[d]].guarded {
			continue
		}
		to := s.landing(from, d, levels)
		for _, door := range o.row(to.Y, to.X, to.X+1) {
			if door.shuts(from, to) {
				shut |= 1 << d
				if Gap(door.z, from.Z) > doorReach {
					refused |= 1 << d
				}
			}
		}
		if o.denies(from, d) || o.teleports(to) {
			refused |= 1 << d
		}
	}
	// A walker opens only the door that it faces, so a door at the side of a diagonal is still in the way.
	const straight Directions = 0b01010101
	if shut&straight != 0 {
		refused |= ^straight &^ s.Corners[moves&^refused&^(shut&straight)]
	}
	return refused
}

// shuts reports whether an object is a door that must be opened for a step.
func (p *placed) shuts(from, to Point) bool {
	return p.door && Obstructs(p.point(), int(p.height), from, to)
}

// DoorInTheWay returns the place of a door that must be opened for a step.
func (s *Survey) DoorInTheWay(from, to Point) (door Point, ok bool) {
	for _, p := range s.overlay.row(to.Y, to.X, to.X+1) {
		if p.shuts(from, to) {
			return p.point(), true
		}
	}
	return Point{}, false
}

// denies reports whether a step is like one that has been denied. That tells nothing of steps from
// other heights, beyond the little by which a shard's heights and uneven ground differ.
func (o *overlay) denies(from Point, d uo.Direction) bool {
	return slices.ContainsFunc(o.denied, func(e Edge) bool {
		// What stopped a diagonal may be on any of three tiles, so other ways to its tile stay open.
		straight := e.Direction&1 == 0
		return e.tile() == TileAt(from.Next(d)) && Gap(e.From.Z, from.Z) <= climb && (straight || e.Direction == d)
	})
}

// teleports reports whether a place is on the tile and the storey of a teleporter.
func (o *overlay) teleports(at Point) bool {
	return slices.ContainsFunc(o.pads, func(pad Point) bool { return pad.Distance(at) == 0 && Gap(pad.Z, at.Z) < Headroom })
}
