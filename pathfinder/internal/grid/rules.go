package grid

import (
	"fmt"
	"image"
	"math/bits"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

// A Mode is a way of moving, which decides what blocks and what carries a walker.
type Mode uint8

// The modes, in the order of pathfinder.Mode.
const (
	Normal Mode = iota
	Dead
	Flying
	SeaHorse
)

// Rules are those of pathfinder.Rules, and what only a walker knows.
type Rules struct {
	Facet  uo.Facet
	Mode   Mode
	Family Family

	GameMaster, PassDoors, ThroughCorner, BetweenTwoCorners bool

	Items   []runtime.Item
	Mobiles []runtime.Mobile
	Banned  []image.Rectangle
	Designs map[uint32][]world.Static // of custom houses among Items, by serial: further parts of their multis
	Denied  []Edge                    // steps that a shard has refused
	Locked  []Point                   // the places of doors among Items that do not open
	Pads    []Point                   // teleporters to keep off

	Store Store // made for these rules, or nil
}

// Check refuses values that have no name.
func (r *Rules) Check() error {
	if r.Mode > SeaHorse {
		return fmt.Errorf("unknown mode %d", r.Mode)
	}
	if r.Family > Sphere {
		return fmt.Errorf("unknown family of servers %d", r.Family)
	}
	return nil
}

// An Edge is a step from a place.
type Edge struct {
	From      Point
	Direction uo.Direction
}

// tile returns the square that the step leads to.
func (e Edge) tile() image.Rectangle { return TileAt(e.From.Next(e.Direction)) }

// Directions is a set, with bit d for direction d.
type Directions uint8

// Has reports whether d is in the set.
func (s Directions) Has(d uo.Direction) bool { return s&(1<<(d&7)) != 0 }

// All yields the directions in the set.
func (s Directions) All(yield func(uo.Direction) bool) {
	for ; s != 0 && yield(uo.Direction(bits.TrailingZeros8(uint8(s)))); s &= s - 1 {
	}
}

// A CornerRule maps the single moves that succeed from a place to the steps that may be taken.
type CornerRule [256]Directions

// cornerRules is indexed by ThroughCorner, plus 2 for BetweenTwoCorners.
var cornerRules = func() (rules [4]CornerRule) {
	for i := range rules {
		for m := range rules[i] {
			moves := Directions(m)
			steps := moves
			for d := uo.Direction(1); d < 8; d += 2 {
				left, right := moves.Has(d-1), moves.Has(d+1)
				if left != right && i&1 == 0 || !left && !right && i&2 == 0 {
					steps &^= 1 << d
				}
			}
			rules[i][m] = steps
		}
	}
	return rules
}()

// CutsCorners returns the corner settings in force. No known server lets a player cut a corner.
func (r *Rules) CutsCorners() (through, between bool) {
	allowed := r.Family == ClientRules || r.GameMaster
	return allowed && r.ThroughCorner, allowed && r.BetweenTwoCorners
}

func (r *Rules) cornerRule() *CornerRule {
	through, between := r.CutsCorners()
	i := 0
	if through {
		i++
	}
	if between {
		i += 2
	}
	return &cornerRules[i]
}

// DirectionTo returns the direction of a step between neighbouring tiles.
func DirectionTo(from, to Point) uo.Direction {
	return [3][3]uo.Direction{{7, 0, 1}, {6, 0, 2}, {5, 4, 3}}[to.Y-from.Y+1][to.X-from.X+1]
}
