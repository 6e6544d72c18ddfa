package pathfinder

import (
	"fmt"
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

// A pad is the tile of a teleporter. Most are invisible, so a walker learns of one by being teleported.
type pad struct {
	facet uo.Facet
	image.Point
}

func padAt(facet uo.Facet, p Point) pad { return pad{facet, image.Pt(p.X, p.Y)} }

// ForgetTeleporters drops what the walker has learnt of teleporters, for the plans that are made afterwards.
func (w *Walker) ForgetTeleporters() {
	w.locked(func() {
		clear(w.pads)
		clear(w.beforePads)
	})
}

// learnPad takes in a teleport, and returns an error if that ends the move.
func (t *trip) learnPad(jump runtime.Teleport) error {
	w, entered, left := t.walker, padAt(jump.Facet, jump.Entered), padAt(jump.Facet, jump.From)
	// A player who has not moved was taken by a spell or a game master.
	if jump.Entered == jump.From && t.moved == 0 {
		return t.stopIf(t.StopOnTeleport, jump)
	}
	w.locked(func() {
		t.sprung[entered] = w.pads[entered]
		w.pads[entered] = true
		// A pad that acts after its step is accepted looks like the tile before one, until it does so twice.
		if w.beforePads[left] {
			w.pads[left] = true
		}
		w.beforePads[left] = true
	})
	return t.stopIf(t.StopOnTeleport || t.isGoal(entered), jump)
}

func (t *trip) stopIf(stop bool, jump runtime.Teleport) error {
	if !stop {
		return nil
	}
	return fmt.Errorf("%w at %v", ErrTeleported, jump.Entered)
}

// isGoal reports whether the caller has asked for this very tile.
func (t *trip) isGoal(p pad) bool {
	return t.Goal.Accuracy <= 0 && p.Point == image.Pt(t.Goal.X, t.Goal.Y)
}

// padBans returns the pads to keep off. If there is no other way, a trip tries each once more,
// since the lesson may be wrong, or the pad may lead on.
func (t *trip) padBans() (banned []image.Rectangle) {
	t.walker.locked(func() {
		for p := range t.walker.pads {
			if p.facet == t.facet && !t.isGoal(p) && (!t.risksPads || t.sprung[p]) {
				banned = append(banned, grid.TileAt(Point{X: p.X, Y: p.Y}))
			}
		}
	})
	return banned
}

// barringPad returns a pad that the trip has tried for want of another way.
func (t *trip) barringPad() (p pad, ok bool) {
	for p, again := range t.sprung {
		if again && t.risksPads {
			return p, true
		}
	}
	return p, false
}
