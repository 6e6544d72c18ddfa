package pathfinder

import (
	"fmt"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

// A pad is the place of a teleporter. Most are invisible, so a walker learns of one by being teleported.
type pad struct {
	facet uo.Facet
	Point
}

// ForgetTeleporters drops what the walker has learnt of teleporters, for the plans that are made afterwards.
func (w *Walker) ForgetTeleporters() {
	w.locked(func() {
		clear(w.pads)
		clear(w.beforePads)
	})
}

// learnPad takes in a teleport, and returns an error if that ends the move.
func (t *trip) learnPad(jump runtime.Teleport) error {
	w, entered, left := t.walker, pad{jump.Facet, jump.Entered}, pad{jump.Facet, jump.From}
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

// isGoal reports whether the caller has asked for this very tile, and for no other storey.
func (t *trip) isGoal(p pad) bool {
	storey := t.Goal
	storey.AccuracyZ = max(storey.AccuracyZ, grid.Headroom-1)
	return storey.Accuracy <= 0 && storey.Contains(p.Point)
}

// padBans returns the pads to keep off. If there is no other way, a trip tries each once more,
// since the lesson may be wrong, or the pad may lead on.
func (t *trip) padBans() (banned []Point) {
	t.walker.locked(func() {
		for p := range t.walker.pads {
			if p.facet == t.facet && !t.isGoal(p) && (!t.risksPads || t.sprung[p]) {
				banned = append(banned, p.Point)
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
