package pathfinder

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func demoGame(t *testing.T, start Point) *game {
	return newGame(t, openFilesOf(t, demo.FS()), start)
}

func TestWalkAcrossTheDemoWorld(t *testing.T) {
	g := demoGame(t, Point{X: 21, Y: 207, Z: -2})
	g.set(func(s *Settings) { s.MaxNodes = 10_000 })
	require.ErrorIs(t, g.MoveXY(t.Context(), 171, 28, true, 0, true), ErrNodeLimit)

	g.SetSettings(DefaultSettings())
	var planned, seen []Point
	g.arrive(Move{
		Goal: Goal{X: 171, Y: 28}, Running: true,
		OnRoute: func(r Route) { planned = r.Path },
		OnMove: func(at Point) bool {
			seen = append(seen, at)
			return true
		},
	})
	assert.Greater(t, len(planned), 300, "the sequence number must wrap")
	assert.Equal(t, planned[1:], g.world().Trail)
	assert.Subset(t, planned, seen)
	assert.Equal(t, planned[len(planned)-1], seen[len(seen)-1])
	assert.Zero(t, g.world().Denials)
}

func TestMoveXYZChoosesTheStorey(t *testing.T) {
	g := demoGame(t, Point{X: 88, Y: 133})
	require.NoError(t, g.MoveXYZ(t.Context(), 88, 133, 21, 0, 1, true))
	assert.Equal(t, Point{X: 88, Y: 133, Z: 20}, g.world().Position)
}

func TestPace(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		move    Move
		prepare func(*shardtest.World)
		want    time.Duration // until the last step is sent
	}{
		"walking": {to(11, 4), func(*shardtest.World) {}, 10 * 400 * ms},
		"running": {Move{Goal: Goal{X: 11, Y: 4}, Running: true}, func(*shardtest.World) {}, 10 * 200 * ms},
		"turning": {to(0, 0), func(*shardtest.World) {}, 80*ms + 3*400*ms},
		"Orion's pace": {to(11, 4), func(w *shardtest.World) {
			w.WalkDelay = 150 * ms
			w.Send(&orion.ChangePlayerWalkSpeed{WalkDelay: 150})
		}, 10 * 150 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			g := field(t)
			var last time.Duration
			g.do(func(w *shardtest.World) {
				c.prepare(w)
				w.OnWalk = func(*uo.Walk) bool { last = g.elapsed(); return true }
			})
			g.arrive(c.move)
			assert.GreaterOrEqual(t, last, c.want)
			assert.Less(t, last, c.want*5/4)
		})
	}
}

func TestAlreadyThereAndRefusals(t *testing.T) {
	g := field(t)
	assert.NoError(t, g.MoveXY(t.Context(), 2, 4, true, 2, false))
	assert.ErrorIs(t, g.move(to(-1, 4)), ErrOutsideMap)
	assert.ErrorIs(t, g.move(to(64, 4)), ErrOutsideMap)
	assert.ErrorIs(t, g.move(Move{Goal: Goal{X: 11, Y: 4}, MaxDistance: 10}), ErrTooFar)

	g.do(func(w *shardtest.World) { w.SetStamina(0) })
	err := g.move(to(3, 4))
	assert.EqualError(t, err, "move to 3,4 ended at 0,4,0: too little stamina: 0 of the 1 needed")
	assert.ErrorAs(t, err, new(*MoveError))

	g.set(func(s *Settings) { s.CheckStamina = 0 })
	g.do(func(w *shardtest.World) { w.Flags = uo.MobileFlagsFrozen; w.Teleport(w.Position) })
	assert.ErrorIs(t, g.move(to(3, 4)), ErrParalyzed)
	assert.Zero(t, shardtest.Count[*uo.Walk](g.shard))

	g.do(func(w *shardtest.World) { w.Flags = 0; w.Teleport(w.Position) })
	g.arrive(Move{Goal: Goal{X: 10, Y: 4}, MaxDistance: 10})
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		move  Move
		event func(*shardtest.World) // as the player leaves x = 3
		want  error
		x     int
	}{
		"timeout":   {move: Move{Timeout: 1100 * time.Millisecond}, want: ErrTimeout, x: 3},
		"max steps": {move: Move{MaxSteps: 5}, want: ErrMaxSteps, x: 5},
		"callback":  {move: Move{OnMove: func(at Point) bool { return at.X < 2 }}, want: ErrStopped, x: 2},
		"stuck":     {move: Move{StopOnStuck: true}, event: func(w *shardtest.World) { w.Lagging = true }, want: ErrStuck, x: 4},
		"no answer": {event: func(w *shardtest.World) { w.Lagging = true }, want: ErrNoAnswer, x: 4},
		"stamina":   {event: func(w *shardtest.World) { w.SetStamina(0) }, want: ErrLowStamina, x: 4},
		"paralysis": {event: func(w *shardtest.World) { w.Flags = uo.MobileFlagsFrozen; w.Teleport(w.Position) }, want: ErrParalyzed, x: 3},
	} {
		t.Run(name, func(t *testing.T) {
			g := field(t)
			if c.event != nil {
				g.when(3, c.event)
			}
			c.move.Goal = Goal{X: 30, Y: 4}
			assert.ErrorIs(t, g.move(c.move), c.want)
			g.settle()
			assert.Equal(t, c.x, g.world().Position.X)
		})
	}
}

func TestReachingTheGoalOutranksALimit(t *testing.T) {
	g := field(t)
	g.when(2, func(w *shardtest.World) { w.SetStamina(0) })
	g.arrive(Move{Goal: Goal{X: 3, Y: 4}, MaxSteps: 3, StopOnStuck: true, OnMove: func(at Point) bool { return at.X < 3 }})
}

func TestASlowCallbackIsNotBeingStuck(t *testing.T) {
	g := field(t)
	dawdle := func() { g.clock.Advance(2 * stuckAfter) }
	g.arrive(Move{Goal: Goal{X: 3, Y: 4}, StopOnStuck: true, OnMove: func(Point) bool { dawdle(); return true }})
	g.arrive(Move{Goal: Goal{X: 6, Y: 4}, StopOnStuck: true, OnRoute: func(Route) { dawdle() }})
	assert.ErrorIs(t, g.move(Move{Goal: Goal{X: 9, Y: 4}, Timeout: stuckAfter, OnRoute: func(Route) { dawdle() }}), ErrTimeout)
}

func TestBansAreASnapshot(t *testing.T) {
	g := field(t)
	trap := &shardtest.Object{At: Point{X: 12, Y: 4}, Graphic: coinGraphic, Hue: 7}
	g.do(func(w *shardtest.World) { w.Put(trap) })
	g.SetBadLocation(5, 4)
	g.SetBadObject(Any, 7, 2)
	g.SetBadObject(coinGraphic, 8, 50)
	// Neither clearing the lists nor moving the item changes the route, though it is planned again.
	g.when(1, func(w *shardtest.World) {
		g.ClearBadLocations()
		g.ClearBadObjects()
		trap.At.X = 18
		w.Put(trap)
		w.Teleport(Point{X: 1, Y: 3})
	})
	g.arrive(to(17, 4))
	for _, at := range g.world().Trail {
		assert.NotEqual(t, Point{X: 5, Y: 4}, at)
		assert.Greater(t, at.Distance(Point{X: 12, Y: 4}), 2)
	}
	g.arrive(to(12, 4))
}

func TestANewMoveReplacesTheOldOne(t *testing.T) {
	g := field(t)
	old, cancelOld := context.WithCancel(t.Context())
	defer cancelOld()
	underWay, resume := make(chan struct{}), make(chan struct{})
	first := g.start(old, Move{Goal: Goal{X: 60, Y: 4}, OnMove: func(Point) bool {
		close(underWay)
		<-resume
		return true
	}})
	<-underWay

	// The old owner cancels, and finishes, only once the new route is being walked.
	finishOld := sync.OnceFunc(func() {
		cancelOld()
		close(resume)
		assert.ErrorIs(t, <-first, ErrReplaced)
	})
	g.arrive(Move{Goal: Goal{X: 8, Y: 0}, OnMove: func(Point) bool { finishOld(); return true }})
}

func TestCancelStopAndClose(t *testing.T) {
	g := field(t)
	ctx, cancel := context.WithCancel(t.Context())
	for _, c := range []struct {
		ctx  context.Context
		end  func()
		want error
	}{{ctx, cancel, context.Canceled}, {t.Context(), g.Stop, ErrStopped}, {t.Context(), g.Close, ErrStopped}} {
		before := g.world().Position.X
		assert.ErrorIs(t, g.Move(c.ctx, Move{Goal: Goal{X: 60, Y: 4}, OnMove: func(Point) bool { c.end(); return true }}), c.want)
		g.settle()
		assert.Equal(t, before+1, g.world().Position.X)
	}
	assert.ErrorIs(t, g.move(to(9, 4)), ErrStopped)
}

func TestCompetingCallers(t *testing.T) {
	g := field(t)
	var wg sync.WaitGroup
	for caller := range 8 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for round := range 5 {
				g.SetBadLocation(60, caller)
				g.SetSettings(g.Settings())
				if err := g.MoveXY(t.Context(), 3*caller+round, caller, round%2 == 0, 0, true); !errors.Is(err, ErrReplaced) {
					assert.NoError(t, err)
				}
			}
		}()
	}
	wg.Wait()
	g.arrive(to(30, 8))
	assert.Zero(t, g.world().Denials)
}

func TestShardAsksForAWalk(t *testing.T) {
	g := field(t)
	outcome := make(chan error, 2)
	g.OnShardMove(func(_ Goal, err error) { outcome <- err })
	g.when(2, func(w *shardtest.World) { w.Send(&uo.Pathfind{X: 20, Y: 0, Z: 90}) })
	assert.ErrorIs(t, g.move(to(60, 4)), ErrReplaced)
	require.NoError(t, <-outcome)
	g.requireAt(Goal{X: 20})

	g.do(func(w *shardtest.World) { w.Send(&uo.Pathfind{X: 900}) })
	assert.ErrorIs(t, <-outcome, ErrOutsideMap)
}

func TestShardForcesAStep(t *testing.T) {
	g := field(t)
	g.do(func(w *shardtest.World) { w.Send(&uo.ForceWalk{Direction: uo.DirectionEast}) })
	g.settle()
	g.requireAt(Goal{X: 1, Y: 4})
}

func TestModeFollowsThePlayer(t *testing.T) {
	for want, player := range map[Mode]runtime.Player{
		Normal:   {Mount: 0x3EA0},
		Dead:     {Mobile: runtime.Mobile{Body: 0x03DB, Flying: true}},
		Flying:   {Mobile: runtime.Mobile{Flying: true}, Mount: 0x3EB3},
		SeaHorse: {Mount: 0x3EB3},
	} {
		assert.Equal(t, want, playerRules(&player).Mode)
	}
}
