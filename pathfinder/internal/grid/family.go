package grid

import (
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A Family is a kind of server. Each has step rules of its own, and a step is planned only if they
// allow it as well as the client's. Heights stay the client's.
type Family uint8

// The families. Index files hold these numbers, and pathfinder.Family gives the servers the same.
const (
	ClientRules Family = iota
	RunUO
	Sphere
)

// fieldsBlock reports whether a walker is stopped by the spell fields that the client would pass.
func (r *Rules) fieldsBlock() bool {
	return r.Mode != Dead && (r.Family == Sphere || r.Family == RunUO && r.Facet == uo.FacetFelucca)
}

// SameStorey returns the height among a tile's that a server means by z, or else z. Servers work out the
// height of land in their own ways, and differ from the client by less than a walker's height.
func SameStorey(heights []int8, z int8) int8 {
	nearest, least := z, Headroom
	for _, height := range heights {
		if gap := Gap(height, z); gap < least {
			nearest, least = height, gap
		}
	}
	return nearest
}

const (
	sphereLandClimb   = Headroom + 3 // from the middle of one tile to that of the next
	sphereObjectClimb = 3            // to the underside of an object
)

// sphereGround is a tile's land as Sphere sees it.
type sphereGround struct {
	stand, z int16 // the height of its middle, for the client and for Sphere
	swamp    bool
}

// newSphereGround takes the corners clockwise from the north-west.
func newSphereGround(t *tile, corners [4]ground) sphereGround {
	var z [4]int16
	for i, c := range corners {
		z[i] = int16(c.z)
		if c.traits&isWet != 0 { // a shore does not slope into the water
			z[i] = int16(corners[0].z)
		}
	}
	sum := z[0] + z[2]
	if max(z[0]-z[2], z[2]-z[0]) > max(z[1]-z[3], z[3]-z[1]) {
		sum = z[1] + z[3]
	}
	g := sphereGround{stand: Nowhere, z: sum / 2, swamp: corners[0].traits&isWet != 0}
	if spread := slices.Max(z[:]) - slices.Min(z[:]); sum&1 != 0 && spread-g.z > 5 {
		g.z++
	}
	if len(t.entries) > 0 {
		g.stand = t.entries[0].stand
	}
	return g
}

// sphereRefuses returns those of the client's moves from a height that Sphere may deny.
func (s *Survey) sphereRefuses(i int, height int8, ledges *[8]*ledge) (refused Directions) {
	for d, l := range ledges {
		from, to := &s.tiles[i], &s.tiles[i+windowOffsets[d]]
		switch {
		case l == nil || sphereAllows(from, height, to, l, false):
		case !sphereAllows(from, height, to, l, true):
			refused |= 1 << d
		case d%2 == 0:
			// A stair has no height on Sphere unless its scripts define the graphic. The way up has to
			// count on that, but a diagonal that only passes the next stair need not.
			refused |= 1<<(d+1) | 1<<((d+7)%8)
		}
	}
	return refused
}

// sphereAllows judges a move from a height on one tile to a ledge of the next.
func sphereAllows(from *tile, height int8, to *tile, l *ledge, stairsHelp bool) bool {
	z := int16(height)
	if z == from.sphere.stand {
		z = min(z, from.sphere.z)
	}
	// A stair lends its upper half to the climb.
	for i := range from.entries {
		if e := &from.entries[i]; stairsHelp && e.ramp && !e.land && e.stand == int16(height) {
			z = max(z, e.top)
		}
	}
	stand := l.stand
	if l.land {
		stand = to.sphere.z
		if to.sphere.swamp || stand > z+sphereLandClimb {
			return false
		}
	}
	// Whatever is too high to step onto counts as a ceiling, even if it is buried in a slope.
	for i := range to.entries {
		e := &to.entries[i]
		reach := z + sphereObjectClimb
		if stairsHelp && e.ramp {
			reach += e.stand - e.base
		}
		if !e.land && e.solid && e.base > reach && e.base < stand+Headroom {
			return l.hover
		}
	}
	return true
}
