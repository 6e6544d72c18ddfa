package pathfinder

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/index"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/runtime"
)

const (
	stuckAfter = time.Second

	// tick is the longest that a trip sleeps, and so how late it may notice one of the limits.
	tick = 100 * time.Millisecond

	resyncAfter = 3 * time.Second
	giveUpAfter = 30 * time.Second // long enough for most world saves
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

	terrain *Terrain     // as the shard has it
	family  Family       // of the latest plan
	index   *index.Index // for that, or nil
	goal    Goal         // with the heights that the search accepts

	phase      phase
	search     *Search
	survey     *grid.Survey // of the steps just ahead
	query      search.Query // of the latest search
	path       []Point      // what is left of it, from the end of the step queue
	planned    bool         // at least once
	replans    map[Point]int
	replanAt   time.Time
	progressAt time.Time

	approaching bool  // the route only leads near the goal, to see if a house is there
	crowded     error // why the search failed that went around mobiles, if the route goes through them
	waiting     bool  // since the last update
	waited      map[Point]time.Duration
	sprung      map[pad]bool // those that have teleported the player, and whether they were known
	risksPads   bool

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
		terrain: w.terrain, goal: m.Goal, replans: map[Point]int{}, waited: map[Point]time.Duration{}, sprung: map[pad]bool{},
		seen: state.Steps, online: state.Err == nil, started: now, updated: now,
	}
}

func (t *trip) run() error {
	w := t.walker
	t.search = w.terrain.searches.Get().(*Search)
	defer w.terrain.searches.Put(t.search)
	t.survey = w.terrain.surveys.Get().(*grid.Survey)
	defer w.terrain.surveys.Put(t.survey)
	defer w.locked(func() {
		t.cancel(nil)
		if w.current == t {
			w.current = nil
		}
	})

	err := t.loop()
	// Whatever has stopped a move, it is the last position that counts. Only the caller's context overrules that.
	state := w.client.State()
	cancelled := t.ctx.Err() != nil && !errors.Is(err, ErrStopped) && !errors.Is(err, ErrReplaced)
	if t.measured && !cancelled && t.goal.Contains(state.Player.Position) && t.goal.Contains(state.Steps.End) {
		return nil
	}
	return err
}

func (t *trip) loop() error {
	for t.ctx.Err() == nil {
		state := t.walker.client.State()
		stop := t.observe(&state)
		if t.arrived(&state) {
			return nil
		}
		if stop != nil {
			return stop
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
	return state.Err == nil && state.Steps.Pending == 0 && t.goal.Contains(state.Player.Position)
}

// observe takes in what has happened since the last update. It returns an error if that ends the move.
func (t *trip) observe(state *runtime.State) (stop error) {
	now, before, steps := t.clock.Now(), t.seen, &state.Steps
	elapsed, wasOnline := now.Sub(t.updated), t.online
	t.updated, t.seen, t.online = now, *steps, state.Err == nil
	if !t.online || !wasOnline {
		t.phase, t.idle, t.unheard, t.resynced = needsPlan, 0, 0, false
		return nil
	}

	if t.phase != searching {
		t.idle += elapsed
	}
	if t.waiting {
		t.waited[before.End] += elapsed
		t.waiting, t.idle = false, 0
	}
	t.unheard += elapsed
	if steps.Pending == 0 || before.Pending == 0 || steps.Answers != before.Answers {
		t.unheard, t.resynced = 0, false
	}
	if steps.Corrections != before.Corrections {
		t.phase = needsPlan
	}
	if steps.Denials != before.Denials {
		t.learn(steps.Denied)
	}
	if steps.Teleports != before.Teleports {
		stop = t.learnPad(steps.Teleport)
	}
	if steps.Moves == before.Moves {
		return stop
	}
	t.moved += steps.Moves - before.Moves
	t.idle, t.doorPulls, t.doorAt = 0, 0, time.Time{}
	if t.OnMove == nil {
		return stop
	}
	defer t.resume()
	if !t.OnMove(state.Player.Position) {
		return ErrStopped
	}
	return stop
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
	distance, first := t.distanceToGoal(p.Position), !t.measured
	t.measured = true
	switch {
	case first && t.MaxDistance > 0 && distance > t.MaxDistance:
		return ErrTooFar
	case p.Paralyzed && !t.patient(state.Steps.End):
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
	if finishing := state.Err == nil && t.goal.Contains(state.Steps.End); !finishing {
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

	if state.Player.Paralyzed && !t.goal.Contains(state.Steps.End) {
		return t.wait()
	}

	rules := playerRules(&state.Player).internal()
	if rules.Facet != t.query.Facet || rules.Mode != t.query.Mode || t.phase == searching && state.Steps.End != t.query.From {
		t.phase = needsPlan
	}
	switch t.phase {
	case needsPlan:
		return t.plan(state)
	case searching:
		return 0, t.advance(state)
	case walking:
		return t.walk(state)
	}
	panic(fmt.Sprint("pathfinder: unknown phase ", t.phase))
}
