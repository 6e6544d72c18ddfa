package pathfinder

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
)

const (
	lookahead   = 4
	replanDelay = 40 * time.Millisecond
	maxReplans  = 8
	stuckAfter  = time.Second

	// tick is the longest that a trip sleeps, and so how late it may notice one of the limits.
	tick = 100 * time.Millisecond

	resyncAfter = 3 * time.Second
	giveUpAfter = 30 * time.Second // long enough for most world saves

	doorTries = 3
	doorDelay = time.Second
)

type phase uint8

const (
	needsPlan phase = iota
	searching
	walking
)

// A trip is one move in progress. Only the goroutine that runs it touches it, but for cancel.
type trip struct {
	Move
	walker   *Walker
	clock    runtime.Clock
	settings Settings
	ctx      context.Context
	cancel   context.CancelCauseFunc
	surroundings

	phase    phase
	search   *Search
	query    Query   // of the latest search
	path     []Point // what is left of it, from the end of the step queue
	planned  bool    // at least once
	replans  map[Point]int
	replanAt time.Time

	seen      runtime.Steps // at the last update
	online    bool          // at the last update
	moved     int
	started   time.Time
	updated   time.Time
	idle      time.Duration // without moving or planning
	unheard   time.Duration // with requests unanswered
	resynced  bool          // since the last answer
	measured  bool          // MaxDistance has been checked
	doorPulls int           // since the last move
	doorAt    time.Time
}

func newTrip(w *Walker, m Move, state *runtime.State) *trip {
	clock := w.client.Clock()
	now := clock.Now()
	return &trip{
		Move: m, walker: w, clock: clock, settings: w.settings, surroundings: newSurroundings(),
		replans: map[Point]int{}, seen: state.Steps, online: state.Err == nil, started: now, updated: now,
	}
}

func (t *trip) run() error {
	w := t.walker
	t.search = w.terrain.searches.Get().(*Search)
	defer w.terrain.searches.Put(t.search)
	defer w.locked(func() {
		if t.cancel(nil); w.current == t {
			w.current = nil
		}
	})

	for t.ctx.Err() == nil {
		state := w.client.State()
		goOn := t.observe(&state)
		if t.arrived(&state) {
			return nil
		}
		if !goOn {
			return ErrStopped
		}
		wait, err := t.update(&state)
		if err != nil {
			return err
		}
		if wait > 0 {
			t.sleep(min(wait, tick), state.Changed)
		}
	}
	return context.Cause(t.ctx)
}

func (t *trip) sleep(d time.Duration, changed <-chan struct{}) {
	elapsed := make(chan struct{})
	stop := t.clock.AfterFunc(d, func() { close(elapsed) })
	defer stop()
	select {
	case <-elapsed:
	case <-changed:
	case <-t.ctx.Done():
	}
}

func (t *trip) arrived(state *runtime.State) bool {
	return state.Err == nil && state.Steps.Pending == 0 && t.Goal.Contains(state.Player.Position)
}

// observe takes in what has happened since the last update. It returns false if OnMove does.
func (t *trip) observe(state *runtime.State) (goOn bool) {
	now, before, steps := t.clock.Now(), t.seen, &state.Steps
	elapsed, wasOnline := now.Sub(t.updated), t.online
	t.updated, t.seen, t.online = now, *steps, state.Err == nil
	if !t.online || !wasOnline {
		t.phase, t.idle, t.unheard, t.resynced = needsPlan, 0, 0, false
		return true
	}

	if t.phase != searching {
		t.idle += elapsed
	}
	if t.unheard += elapsed; steps.Pending == 0 || before.Pending == 0 || steps.Answers != before.Answers {
		t.unheard, t.resynced = 0, false
	}
	if steps.Corrections != before.Corrections {
		t.phase = needsPlan
	}
	if steps.Denials != before.Denials {
		t.learn(steps.Denied)
	}
	if steps.Moves == before.Moves {
		return true
	}
	t.moved += steps.Moves - before.Moves
	t.idle, t.doorPulls, t.doorAt = 0, 0, time.Time{}
	if t.OnMove == nil {
		return true
	}
	defer t.resume()
	return t.OnMove(state.Player.Position)
}

// resume follows a callback. No step is sent during one, so its time must not count as being stuck.
func (t *trip) resume() { t.updated = t.clock.Now() }

// checkPlayer returns why the player cannot start or go on.
func (t *trip) checkPlayer(state *runtime.State) error {
	if state.Err != nil {
		if t.settings.ExitOnDisconnect || errors.Is(state.Err, runtime.ErrClosed) {
			return state.Err
		}
		return nil
	}
	p := &state.Player
	distance, first := p.Position.Distance(Point{X: t.Goal.X, Y: t.Goal.Y}), !t.measured
	t.measured = true
	switch {
	case first && t.MaxDistance > 0 && distance > t.MaxDistance:
		return ErrTooFar
	case p.Paralyzed:
		return ErrParalyzed
	case !p.Dead && p.MaxStamina > 0 && p.Stamina < t.settings.CheckStamina:
		return fmt.Errorf("%w: %d of the %d needed", ErrLowStamina, p.Stamina, t.settings.CheckStamina)
	}
	return nil
}

func (t *trip) checkLimits(state *runtime.State) error {
	switch {
	case t.Timeout > 0 && t.updated.Sub(t.started) >= t.Timeout:
		return ErrTimeout
	case t.MaxSteps > 0 && t.moved >= t.MaxSteps:
		return ErrMaxSteps
	case t.StopOnStuck && t.idle >= max(stuckAfter, 2*state.Pace.Walk):
		return ErrStuck
	case t.unheard >= giveUpAfter:
		return ErrNoAnswer
	}
	return nil
}

// update does one small piece of work, and returns how long there is nothing more to do.
func (t *trip) update(state *runtime.State) (wait time.Duration, err error) {
	// The last steps may be on their way: tiring on one of them is no failure.
	if finishing := state.Err == nil && t.Goal.Contains(state.Steps.End); !finishing {
		if err := t.checkPlayer(state); err != nil {
			return 0, err
		}
	}
	if err := t.checkLimits(state); err != nil {
		return 0, err
	}
	if !t.online {
		return tick, nil
	}
	if t.unheard >= resyncAfter && !t.resynced {
		t.resynced = true
		return t.act(t.walker.client.Resync)
	}

	rules := playerRules(&state.Player)
	if rules.Facet != t.query.Facet || rules.Mode != t.query.Mode || t.phase == searching && state.Steps.End != t.query.From {
		t.phase = needsPlan
	}
	switch t.phase {
	case needsPlan:
		return t.plan(state)
	case searching:
		return 0, t.advance()
	}
	return t.walk(state)
}

func (t *trip) plan(state *runtime.State) (wait time.Duration, err error) {
	steps := &state.Steps
	if !steps.Open || t.planned && steps.Pending > 0 {
		return tick, nil
	}
	if wait := t.replanAt.Sub(t.updated); wait > 0 {
		return wait, nil
	}
	// Tries are counted for each place, so progress starts a new count, but going in circles does not.
	if t.planned {
		if t.replans[steps.End] == maxReplans {
			return 0, ErrBlocked
		}
		t.replans[steps.End]++
		t.replanAt = t.updated.Add(replanDelay)
	}

	t.query = Query{
		From: steps.End, Goal: t.Goal, Rules: t.rules(state), HasFacing: true, Facing: steps.Facing,
		TurnCost: t.settings.TurnCost, HeuristicMult: t.settings.HeuristicMult, MaxNodes: t.settings.MaxNodes,
	}
	if t.Unoptimized || t.settings.HeuristicMult < 1 {
		t.query.HeuristicMult = 1
	}
	t.phase, t.planned = searching, true
	t.search.Begin(t.walker.terrain, t.query)
	return 0, nil
}

func (t *trip) advance() error {
	if !t.search.Advance() {
		return nil
	}
	route, err := t.search.Result()
	switch failed := errors.Is(err, ErrNoRoute) || errors.Is(err, ErrNodeLimit); {
	case failed && t.unlearn():
		t.phase = needsPlan
		return nil
	case failed && len(t.locked) > 0:
		door := t.locked[len(t.locked)-1].Min
		return fmt.Errorf("%w at %d,%d: %w", ErrLockedDoor, door.X, door.Y, err)
	case failed && t.OpenDoors.over(t.settings.OpenDoor) && !t.query.PassDoors:
		return fmt.Errorf("%w (the shard's Orion features forbid opening doors)", err)
	case err != nil:
		return err
	}
	t.phase, t.path = walking, route.Path
	if t.OnRoute != nil {
		route.Path = slices.Clone(route.Path)
		t.OnRoute(route)
		t.resume()
	}
	return nil
}

func (t *trip) walk(state *runtime.State) (wait time.Duration, err error) {
	steps := &state.Steps
	if len(t.path) > 1 && t.path[1] == steps.End {
		t.path = t.path[1:]
	}
	if t.path[0] != steps.End {
		t.phase = needsPlan
		return 0, nil
	}
	if len(t.path) == 1 || !steps.Open || t.MaxSteps > 0 && t.moved+steps.Pending >= t.MaxSteps {
		return tick, nil
	}
	if wait := steps.Next.Sub(t.updated); wait > 0 {
		return wait, nil
	}
	if free, err := t.validateLookahead(state); err != nil || !free {
		t.phase = needsPlan
		return 0, err
	}

	from, to := t.path[0], t.path[1]
	d := directionTo(from, to)
	if d == steps.Facing && t.search.survey.overlay.doorAt(from.Next(d)) {
		return t.openDoor(steps, tileAt(to))
	}
	return t.act(func() error {
		return t.walker.client.Step(runtime.Step{From: from, Direction: d, Z: to.Z, Running: t.Running, FastRotation: t.settings.FastRotation})
	})
}

// validateLookahead reports whether the next steps still lead where they were planned to.
func (t *trip) validateLookahead(state *runtime.State) (free bool, err error) {
	s := &t.search.survey
	if err := s.reset(t.walker.terrain, t.rules(state)); err != nil {
		return false, err
	}
	ahead := min(lookahead, len(t.path)-1)
	if t.Unoptimized {
		ahead = 1
	}
	for i, to := range t.path[1 : ahead+1] {
		d := directionTo(t.path[i], to)
		if step, ok, err := s.canWalk(t.path[i], d); !ok || step != (Landing{to, d}) {
			return false, err
		}
	}
	return true, nil
}

// openDoor is called until the door that the player faces has swung out of the way.
func (t *trip) openDoor(steps *runtime.Steps, doorway image.Rectangle) (wait time.Duration, err error) {
	switch {
	case steps.Pending > 0 || t.updated.Before(t.doorAt):
		return tick, nil
	case t.doorPulls == doorTries:
		t.locked = append(t.locked, doorway)
		t.phase, t.doorPulls = needsPlan, 0
		return 0, nil
	}
	t.doorPulls++
	t.doorAt = t.updated.Add(doorDelay)
	// A write that is stuck for so long must not keep the trip from its limits.
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer t.clock.AfterFunc(doorDelay, cancel)()
	_ = t.walker.client.Send(ctx, &uo.TextCommand{Kind: uo.CommandKindOpenDoor}) // the next update sees why it failed
	return tick, nil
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
