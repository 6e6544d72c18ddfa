package pathfinder

import (
	"cmp"
	"fmt"
	"time"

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
func (t *trip) blame(cause error, from, to Point) error {
	places := []Point{to}
	if diagonal := from.X != to.X && from.Y != to.Y; diagonal {
		low := min(from.Z, to.Z)
		places = append(places, Point{X: to.X, Y: from.Y, Z: low}, Point{X: from.X, Y: to.Y, Z: low})
	}
	for _, place := range places {
		if m, ok := t.mobileInTheWay(from, place); ok {
			return &blockerError{cause, m}
		}
	}
	return cause
}

func (s *surroundings) mobileInTheWay(from, to Point) (runtime.Mobile, bool) {
	for _, m := range bySerial(s.mobiles) {
		if !m.Dead && grid.Obstructs(m.Position, grid.Headroom, from, to) {
			return m, true
		}
	}
	return runtime.Mobile{}, false
}

// endOf returns where a step was to lead.
func endOf(step runtime.Step) Point {
	to := step.From.Next(step.Direction)
	to.Z = step.Z
	return to
}

// blameRoute adds to an error the first mobile that is in the way of a path.
func (t *trip) blameRoute(cause error, path []Point, state *runtime.State) error {
	free, err := t.freeSteps(t.rules(state), path)
	if err != nil || free == len(path)-1 {
		return cause
	}
	return t.blame(cause, path[free], path[free+1])
}

// patient reports whether the trip may still wait at a place. The time is counted for each place,
// so every new block has all of it, but going in circles wins none.
func (t *trip) patient(at Point) bool { return t.waited[at] < t.settings.Patience }

// wait spends some patience.
func (t *trip) wait() (time.Duration, error) {
	t.waiting = true
	return tick, nil
}
