package pathfinder

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A game is a walker on a test shard, over loopback TCP. Its clock runs as fast as the walker sleeps.
type game struct {
	*testing.T
	*Walker
	shard *shardtest.Shard
	clock *shardtest.Clock
	began time.Time
}

func newGame(t *testing.T, m Map, start Point) *game { return newGameOn(t, m, m, start) }

// newGameOn gives the shard a map of its own.
func newGameOn(t *testing.T, clientMap, shardMap Map, start Point) *game {
	return newGameWith(t, clientMap, shardMap, shardtest.Config{Start: start})
}

// newGameWith also lets a test describe the shard.
func newGameWith(t *testing.T, clientMap, shardMap Map, shardConfig shardtest.Config) *game {
	terrain, clock := NewTerrain(shardMap, 0), shardtest.NewClock()
	shardConfig.Now = clock.Now
	shardConfig.CanWalk = func(from Point, d uo.Direction) (Point, bool) {
		step, ok, _ := terrain.CanWalk(Rules{}, from, d)
		return step.To, ok && step.Direction == d
	}
	shard, err := shardtest.Start(shardConfig)
	require.NoError(t, err)
	config := shard.ClientConfig()
	config.Clock = clock
	client := runtime.NewClient(config)
	g := &game{t, NewWalker(client, NewTerrain(clientMap, 0)), shard, clock, clock.Now()}
	require.NoError(t, client.Login(t.Context()))
	g.settle()

	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		// Time moves only once the shard and the client have handled each other's packets.
		for clock.Await(t.Context(), tick) {
			g.settle()
			clock.FireNext(tick)
		}
	}()
	t.Cleanup(func() {
		<-stopped
		g.Close()
		client.Close()
		assert.NoError(t, shard.Close())
	})
	return g
}

// field is a game on open ground of 64x9 tiles, starting at 0,4 and facing east.
func field(t *testing.T) *game { return newGame(t, openField(64, 9), Point{Y: 4}) }

// corridor is a game in a row of 12 tiles, starting at 0,0 and facing east.
func corridor(t *testing.T) *game {
	return newGame(t, gridMap("............", "############"), Point{})
}

func (g *game) settle() { _, _ = g.client.Ping(g.Context()) } // it fails only when there is nothing to wait for

func (g *game) do(f func(*shardtest.World)) {
	g.shard.Do(f)
	g.settle()
}

// when runs f once, as the shard gets the first request of a player whose X has reached x.
func (g *game) when(x int, f func(*shardtest.World)) {
	g.shard.Do(func(w *shardtest.World) {
		w.OnWalk = func(*uo.Walk) bool {
			if w.Position.X == x {
				w.OnWalk = nil
				f(w)
			}
			return true
		}
	})
}

func (g *game) set(change func(*Settings)) {
	s := g.Settings()
	change(&s)
	g.SetSettings(s)
}

func (g *game) move(m Move) error { return g.Move(g.Context(), m) }

// arrive requires a move to succeed, and the shard to agree on where it ended.
func (g *game) arrive(m Move) {
	g.Helper()
	require.NoError(g, g.move(m))
	g.requireAt(m.Goal)
}

func (g *game) requireAt(goal Goal) {
	g.Helper()
	at := g.world().Position
	require.True(g, goal.Contains(at), "the shard has the player at %v", at)
	require.Equal(g, at, g.client.State().Player.Position)
}

// start begins a move on another goroutine.
func (g *game) start(ctx context.Context, m Move) <-chan error {
	result := make(chan error, 1)
	go func() { result <- g.Move(ctx, m) }()
	return result
}

func (g *game) world() (snapshot shardtest.World) {
	g.shard.Do(func(w *shardtest.World) { snapshot = *w })
	return snapshot
}

func (g *game) elapsed() time.Duration { return g.clock.Now().Sub(g.began) }

// to is a move to a tile.
func to(x, y int) Move { return Move{Goal: Goal{X: x, Y: y}} }

// plans makes a move collect the start of each route that it plans.
func plans(m *Move) *[]Point {
	starts := new([]Point)
	m.OnRoute = func(r Route) { *starts = append(*starts, r.Path[0]) }
	return starts
}
