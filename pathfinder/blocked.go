package pathfinder

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

// retryDelay is the pause between tries at something unseen that blocks the way.
const retryDelay = time.Second

// A blockerError names the mobile that is in the way.
type blockerError struct {
	cause  error
	mobile runtime.Mobile
}

func (e *blockerError) Error() string {
	m := &e.mobile
	return fmt.Sprintf("%v: %s (serial 0x%08X, body 0x%04X) stands at %v", e.cause, cmp.Or(m.Name, "a mobile"), m.Serial, m.Body, m.Position)
}

func (e *blockerError) Unwrap() error { return e.cause }

// blame adds to an error the mobile that is in the way of a step, if there is one.
func (t *trip) blame(cause error, from Point, d uo.Direction) error {
	tiles := []Point{from.Next(d)}
	if diagonal := d&1 != 0; diagonal {
		tiles = append(tiles, from.Next(d-1), from.Next(d+1))
	}
	for _, tile := range tiles {
		for _, m := range bySerial(t.mobiles) {
			if m.Position.Distance(tile) == 0 && !m.Dead && grid.Gap(m.Position.Z, from.Z) < 2*grid.Headroom {
				return &blockerError{cause, m}
			}
		}
	}
	return cause
}

// blameRoute adds to an error the first mobile that is in the way of a path.
func (t *trip) blameRoute(cause error, path []Point, state *runtime.State) error {
	free, err := t.freeSteps(t.rules(state), path)
	if err != nil || free == len(path)-1 {
		return cause
	}
	return t.blame(cause, path[free], grid.DirectionTo(path[free], path[free+1]))
}

// patient reports whether the trip may still wait at a place. The time is counted for each place,
// so every new block has all of it, but going in circles wins none.
func (t *trip) patient(at Point) bool { return t.waited[at] < t.settings.Patience }

// wait spends some patience.
func (t *trip) wait() (time.Duration, error) {
	t.waiting = true
	return tick, nil
}
