package pathfinder

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/runtime"
)

const (
	replanDelay = 40 * time.Millisecond
	maxReplans  = 8

	// sizeDelay is how long a plan waits for the size of a facet.
	sizeDelay = time.Second

	// progressDelay is the time between calls of OnSearch.
	progressDelay = 100 * time.Millisecond
)

// plan begins a search, if the time has come.
func (t *trip) plan(state *runtime.State) (wait time.Duration, err error) {
	steps := &state.Steps
	if !steps.Open || t.planned && steps.Pending > 0 {
		return tick, nil
	}
	if wait := t.replanAt.Sub(t.updated); wait > 0 {
		t.waiting = t.replans[steps.End] > maxReplans
		return wait, nil
	}
	maps := t.walker.client.Maps()
	t.terrain = t.walker.terrain.forShard(state.Player.Facet, maps)
	t.look(state)
	if _, awaited := t.lookAtHouses(state.Player.Position); awaited || t.awaitsMapSize(maps) {
		t.idle = 0
		return tick, nil
	}
	// Tries are counted for each place, so progress starts a new count, but going in circles does not.
	if t.planned {
		t.replans[steps.End]++
		switch {
		case t.replans[steps.End] <= maxReplans:
			t.replanAt = t.updated.Add(replanDelay)
		case t.patient(steps.End):
			t.replanAt = t.updated.Add(retryDelay)
		case steps.Denied.From == steps.End && steps.Denials > 0:
			return 0, t.blame(ErrBlocked, steps.End, endOf(steps.Denied))
		default:
			return 0, ErrBlocked
		}
	}

	t.family, t.index = t.terrain.settle(t.settings.choice(state), t.settings.Exact)
	t.query = search.Query{
		From: steps.End, Goal: search.Goal(t.Goal), Rules: t.rules(state), HasFacing: true, Facing: steps.Facing,
		TurnCost: t.settings.TurnCost, HeuristicMult: t.settings.HeuristicMult, MaxNodes: t.settings.MaxNodes,
	}
	if t.Unoptimized || t.settings.HeuristicMult < 1 {
		t.query.HeuristicMult = 1
	}
	t.planned, t.approaching, t.crowded = true, false, nil
	t.beginSearch()
	t.goal = Goal(t.search.planner.Goal())
	return 0, nil
}

// awaitsMapSize reports whether the facet cannot be read without a size that may be on its way:
// a shard sends that only after it has moved the player there.
func (t *trip) awaitsMapSize(maps runtime.Maps) bool {
	if _, sent := maps.Sizes[t.facet]; sent {
		return false
	}
	if _, _, err := t.terrain.grid.Size(t.facet); !errors.Is(err, ErrMapSize) {
		return false
	}
	if t.sizeDue.IsZero() {
		t.sizeDue = t.updated.Add(sizeDelay)
	}
	return t.updated.Before(t.sizeDue)
}

func (t *trip) beginSearch() {
	t.phase, t.progressAt = searching, t.updated.Add(progressDelay)
	t.search.planner.Begin(t.terrain.grid, t.query, t.index)
}

// advance runs a slice of the search.
func (t *trip) advance(state *runtime.State) error {
	done := t.search.Advance()
	route, err := t.search.Result()
	switch {
	case !done:
		if t.OnSearch != nil && !t.updated.Before(t.progressAt) {
			t.progressAt = t.updated.Add(progressDelay)
			t.OnSearch(route.Expanded)
		}
		return nil
	case errors.Is(err, ErrNoRoute) || errors.Is(err, ErrNodeLimit):
		return t.tryOtherwise(err, state)
	case err != nil:
		return err
	case t.crowded != nil && !t.patient(t.query.From):
		return t.blameRoute(t.crowded, route.Path, state)
	}
	t.phase, t.path = walking, route.Path
	if t.OnRoute != nil {
		route.Path = slices.Clone(route.Path)
		t.OnRoute(route)
		t.resume()
	}
	return nil
}

// tryOtherwise follows a search that failed. It prepares one that asks for less, or says why it cannot.
func (t *trip) tryOtherwise(failure error, state *runtime.State) error {
	t.look(state)
	changed, awaited := t.lookAtHouses(state.Player.Position)
	avoidsMobiles := len(t.query.Mobiles) > 0 && errors.Is(failure, ErrNoRoute)
	switch {
	case changed || awaited:
		t.phase = needsPlan
	case !t.approaching && t.mayBeInAHouse(failure, state):
		t.approaching, t.query.Goal = true, search.Goal{X: t.Goal.X, Y: t.Goal.Y, Accuracy: nearHouse}
		t.beginSearch()
	case avoidsMobiles && t.patient(t.query.From):
		t.ignoreMobiles(failure)
	case t.unlearn():
		t.phase = needsPlan
	case !t.risksPads && len(t.padBans()) > 0:
		t.risksPads, t.phase = true, needsPlan
	case avoidsMobiles:
		t.ignoreMobiles(failure)
	default:
		return t.explainFailure(failure)
	}
	return nil
}

// ignoreMobiles searches for the route on which to wait for them, or which shows whom to blame.
func (t *trip) ignoreMobiles(failure error) {
	t.crowded, t.query.Mobiles = failure, nil
	t.beginSearch()
}

func (t *trip) explainFailure(err error) error {
	if len(t.locked) > 0 {
		door := t.locked[len(t.locked)-1]
		return fmt.Errorf("%w at %d,%d: %w", ErrLockedDoor, door.X, door.Y, err)
	}
	if p, ok := t.barringPad(); ok {
		return fmt.Errorf("%w: the only way is over the teleporter at %d,%d", ErrBlocked, p.X, p.Y)
	}
	if t.OpenDoors.over(t.settings.OpenDoor) && !t.query.PassDoors {
		return fmt.Errorf("%w (the shard's Orion features forbid opening doors)", err)
	}
	if fault := t.houseFault(); fault != nil {
		return fmt.Errorf("%w (%w)", err, fault)
	}
	return err
}
