package pathfinder

import (
	"context"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

const (
	lookahead = 4

	doorTries = 3
	doorDelay = time.Second
)

// walk takes the next step of the route, if the time has come.
func (t *trip) walk(state *runtime.State) (wait time.Duration, err error) {
	steps := &state.Steps
	if len(t.path) > 1 && t.path[1] == steps.End {
		t.path = t.path[1:]
	}
	if t.path[0] != steps.End || t.approaching && t.goalInView(state) {
		t.phase = needsPlan
		return 0, nil
	}
	if len(t.path) == 1 || !steps.Open || t.MaxSteps > 0 && t.moved+steps.Pending >= t.MaxSteps {
		return tick, nil
	}
	if wait := steps.Next.Sub(t.updated); wait > 0 {
		return wait, nil
	}
	free, taken, err := t.validateLookahead(state)
	switch {
	case free && taken && t.patient(steps.End):
		return t.wait()
	case !free || taken:
		t.phase = needsPlan
		return 0, err
	}

	from, to := t.path[0], t.path[1]
	d := grid.DirectionTo(from, to)
	if door, shut := t.survey.DoorInTheWay(from, to); shut && d == steps.Facing {
		return t.openDoor(steps, door)
	}
	return t.act(func() error {
		return t.walker.client.Step(runtime.Step{From: from, Direction: d, Z: to.Z, Running: t.Running, FastRotation: t.settings.FastRotation})
	})
}

// validateLookahead reports whether the next steps still lead where they were planned to. On a route
// that was planned through a crowd, mobiles count only if one has taken the very next step's place.
func (t *trip) validateLookahead(state *runtime.State) (free, taken bool, err error) {
	t.look(state)
	t.lookAtHouses(state.Player.Position)
	rules, ahead := t.rules(state), min(lookahead, len(t.path)-1)
	if t.Unoptimized {
		ahead = 1
	}
	if t.crowded != nil {
		n, err := t.freeSteps(rules, t.path[:2])
		if err != nil {
			return false, false, err
		}
		taken, rules.Mobiles = n == 0, nil
	}
	n, err := t.freeSteps(rules, t.path[:ahead+1])
	return n == ahead, taken, err
}

// freeSteps returns how many steps of a path can be taken.
func (t *trip) freeSteps(rules grid.Rules, path []Point) (int, error) {
	if err := t.survey.Reset(t.terrain.grid, rules); err != nil {
		return 0, err
	}
	for i, to := range path[1:] {
		d := grid.DirectionTo(path[i], to)
		if step, ok, err := t.survey.CanWalk(path[i], d); !ok || step != (grid.Landing{To: to, Direction: d}) {
			return i, err
		}
	}
	return len(path) - 1, nil
}

// openDoor is called until the door that the player faces has swung out of the way.
func (t *trip) openDoor(steps *runtime.Steps, door Point) (wait time.Duration, err error) {
	switch {
	case steps.Pending > 0 || t.updated.Before(t.doorAt):
		return tick, nil
	case t.doorPulls == doorTries:
		t.locked = append(t.locked, door)
		t.phase, t.doorPulls = needsPlan, 0
		return 0, nil
	}
	t.doorPulls++
	t.doorAt = t.updated.Add(doorDelay)
	t.send(&uo.TextCommand{Kind: uo.CommandKindOpenDoor})
	return tick, nil
}

// send gives up on a write that is stuck, which must not keep the trip from its limits.
func (t *trip) send(p uo.Packet) {
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer t.clock.AfterFunc(time.Second, cancel)()
	_ = t.walker.client.Send(ctx, p) // the next update sees why it failed
}

// act sends something unless the trip has been stopped or replaced, which the lock makes one decision.
func (t *trip) act(send func() error) (wait time.Duration, err error) {
	t.walker.locked(func() {
		// A send fails only if the state has changed, and then the sleep ends at once.
		if t.ctx.Err() == nil && send() != nil {
			wait = tick
		}
	})
	return wait, nil
}
