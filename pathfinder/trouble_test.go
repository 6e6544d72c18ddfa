package pathfinder

import (
	"image"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func TestOneDenialCostsOneNewPlan(t *testing.T) {
	g := corridor(t)
	g.when(3, func(w *shardtest.World) {
		w.Hidden[image.Pt(4, 0)] = true
		w.OnWalk = func(*uo.Walk) bool { clear(w.Hidden); return true }
	})
	m := to(9, 0)
	starts := plans(&m)
	g.arrive(m)
	assert.Equal(t, []Point{{}, {X: 3}}, *starts)
}

func TestWalkAroundWhatOnlyTheShardKnows(t *testing.T) {
	g := field(t)
	g.do(func(w *shardtest.World) {
		for y := 1; y < 9; y++ {
			w.Hidden[image.Pt(5, y)] = true
		}
	})
	g.arrive(to(9, 4))
	assert.Contains(t, g.world().Trail, Point{X: 5})
}

func TestEightTriesWithoutProgress(t *testing.T) {
	g := corridor(t)
	g.do(func(w *shardtest.World) {
		w.Hidden[image.Pt(1, 0)], w.WalkDelay = true, 0
		w.Send(&orion.ChangePlayerWalkSpeed{}) // so that only the pause between tries takes time
	})
	assert.ErrorIs(t, g.move(to(9, 0)), ErrBlocked)
	assert.Equal(t, 1+8-1, g.client.State().Steps.Denials, "the first plan and eight more, of which one found no way round")
	assert.GreaterOrEqual(t, g.elapsed(), 7*40*time.Millisecond)
}

func TestBeingThrownBackIsNoProgress(t *testing.T) {
	g := corridor(t)
	g.do(func(w *shardtest.World) {
		w.OnWalk = func(*uo.Walk) bool {
			if w.Position.X == 3 {
				w.Teleport(Point{})
			}
			return true
		}
	})
	assert.ErrorIs(t, g.move(to(9, 0)), ErrBlocked)
}

func TestLookahead(t *testing.T) {
	for unoptimized, noticed := range map[bool]int{false: 6, true: 9} {
		g := field(t)
		g.when(1, func(w *shardtest.World) { w.Put(&shardtest.Object{At: Point{X: 10, Y: 4}, Graphic: crateGraphic}) })
		m := Move{Goal: Goal{X: 14, Y: 4}, Unoptimized: unoptimized}
		starts := plans(&m)
		g.arrive(m)
		assert.Equal(t, []Point{{Y: 4}, {X: noticed, Y: 4}}, *starts)
		assert.Zero(t, g.world().Denials)
	}
}

func TestObstaclesOutOfViewAreRemembered(t *testing.T) {
	// A wall with a gap at each end, far apart. Crates block both.
	m := &funcMap{width: 60, height: 3, draw: func(x, y int) (Land, []Shape) {
		if y == 1 && x > 0 && x < 59 {
			return Land{}, []Shape{wall}
		}
		return Land{}, nil
	}}
	g := newGame(t, m, Point{X: 28})
	g.do(func(w *shardtest.World) {
		w.Put(&shardtest.Object{At: Point{Y: 1}, Graphic: crateGraphic})
		w.Put(&shardtest.Object{At: Point{X: 59, Y: 1}, Graphic: crateGraphic})
	})
	assert.ErrorIs(t, g.move(Move{Goal: Goal{X: 28, Y: 2}, Running: true}), ErrNoRoute)
}

func TestMobileStepsInTheWay(t *testing.T) {
	for name, c := range map[string]struct {
		avoid    Override
		stamina  uint16
		features runtime.Packet
		shoves   bool
		denials  int
	}{
		"pushes past":                       {stamina: 50, shoves: true},
		"avoids":                            {avoid: On, stamina: 50},
		"too tired to push":                 {stamina: 49, denials: 1},
		"tired, and may not ignore stamina": {stamina: 49, features: &orion.AssistantFeatures{}},
		"fresh, and may not ignore stamina": {stamina: 50, features: &orion.AssistantFeatures{}, shoves: true},
	} {
		t.Run(name, func(t *testing.T) {
			g, inTheWay := field(t), Point{X: 6, Y: 4}
			g.when(2, func(w *shardtest.World) {
				w.Put(&shardtest.Object{At: inTheWay, Mobile: true})
				w.SetStamina(c.stamina)
				if c.features != nil {
					w.Send(c.features)
				}
			})
			g.arrive(Move{Goal: Goal{X: 12, Y: 4}, AvoidMobiles: c.avoid})
			assert.Equal(t, c.shoves, slices.Contains(g.world().Trail, inTheWay))
			assert.Equal(t, c.denials, g.world().Denials)
		})
	}
}

// cottage is a game outside a wall that has a door at 3,1, and a second doorway far to the south.
func cottage(t *testing.T, door *shardtest.Object, backWay bool) *game {
	rows := []string{"...#...", ".......", "...#...", "...#...", "...#...", "...#..."}
	if backWay {
		rows = append(rows, ".......")
	}
	g := newGame(t, gridMap(rows...), Point{})
	door.At, door.Graphic, door.Door = Point{X: 3, Y: 1}, doorGraphic, true
	g.do(func(w *shardtest.World) { w.Put(door) })
	return g
}

func TestDoors(t *testing.T) {
	inside := Move{Goal: Goal{X: 6}, OpenDoors: On}
	pulls := func(g *game) int { return shardtest.Count[*uo.TextCommand](g.shard) }

	t.Run("opens", func(t *testing.T) {
		g := cottage(t, new(shardtest.Object), false)
		assert.ErrorIs(t, g.move(to(6, 0)), ErrNoRoute, "doors stay shut by default")
		g.set(func(s *Settings) { s.OpenDoor = true })
		assert.ErrorIs(t, g.move(Move{Goal: inside.Goal, OpenDoors: Off}), ErrNoRoute)
		g.arrive(to(6, 0))
		g.arrive(to(0, 3)) // past the door's new place
		assert.Equal(t, 1, pulls(g))
		assert.Zero(t, g.world().Denials)
	})
	t.Run("locked", func(t *testing.T) {
		g := cottage(t, &shardtest.Object{Locked: true}, false)
		err := g.move(inside)
		assert.ErrorIs(t, err, ErrLockedDoor)
		assert.ErrorContains(t, err, "at 3,1")
		assert.Equal(t, 3, pulls(g))
	})
	t.Run("locked, with a way round", func(t *testing.T) {
		g := cottage(t, &shardtest.Object{Locked: true}, true)
		g.arrive(inside)
		assert.Equal(t, 3, pulls(g))
	})
	t.Run("forbidden by the shard", func(t *testing.T) {
		g := cottage(t, new(shardtest.Object), true)
		g.do(func(w *shardtest.World) { w.Send(&orion.Features{Flags: ^orion.ClientFeaturesAutoOpenDoors}) })
		g.arrive(inside)
		assert.Zero(t, pulls(g))
	})
	t.Run("forbidden, with no way round", func(t *testing.T) {
		g := cottage(t, new(shardtest.Object), false)
		g.do(func(w *shardtest.World) { w.Send(&orion.Features{}) })
		err := g.move(inside)
		assert.ErrorIs(t, err, ErrNoRoute)
		assert.ErrorContains(t, err, "forbid opening doors")
		assert.NotContains(t, g.move(to(6, 0)).Error(), "doors", "this move did not ask to open any")
	})
	t.Run("ghost", func(t *testing.T) {
		g := cottage(t, &shardtest.Object{Locked: true}, false)
		g.do(func(w *shardtest.World) { w.Body = 0x0192; w.SetStamina(0); w.Teleport(w.Position) })
		g.arrive(inside)
		assert.Zero(t, pulls(g))
	})
}

func TestTeleport(t *testing.T) {
	for name, c := range map[string]struct {
		x     int // 0 teleports under the request with sequence 0, which the shard then accepts
		facet uo.Facet
	}{"on the way": {x: 3}, "at the first step": {}, "to another facet": {3, uo.FacetTrammel}} {
		t.Run(name, func(t *testing.T) {
			g := field(t)
			g.when(c.x, func(w *shardtest.World) { w.Facet = c.facet; w.Teleport(Point{X: 40, Y: 1}) })
			g.arrive(to(30, 4))
			assert.Less(t, len(g.world().Trail), 20)
		})
	}
}

func TestSearchRestartsWhenTheStartChanges(t *testing.T) {
	var g *game
	teleport := sync.OnceFunc(func() { g.do(func(w *shardtest.World) { w.Position.Y = 0; w.Send(carried(0, 0)) }) })
	g = newGame(t, &funcMap{width: 200, height: 9, draw: func(x, _ int) (Land, []Shape) {
		if x == 100 {
			teleport() // in the middle of the search, which loads the map as it goes
		}
		return Land{}, nil
	}}, Point{Y: 4})
	m := Move{Goal: Goal{X: 190, Y: 4}, MaxSteps: 2}
	starts := plans(&m)
	assert.ErrorIs(t, g.move(m), ErrMaxSteps)
	assert.Equal(t, []Point{{}}, *starts)
}

// carried moves the player without resetting its steps.
func carried(x, y uint16) *uo.BoatMoved {
	return &uo.BoatMoved{Passengers: []uo.BoatPassenger{{Serial: shardtest.PlayerSerial, X: x, Y: y}}}
}

func TestLag(t *testing.T) {
	for name, c := range map[string]struct {
		lag     time.Duration
		blocked bool
		resyncs int
	}{
		"short":                   {lag: 2500 * time.Millisecond},
		"long":                    {lag: 10 * time.Second, resyncs: 1},
		"with a denied step":      {lag: 2500 * time.Millisecond, blocked: true},
		"long, with a denied one": {lag: 10 * time.Second, blocked: true, resyncs: 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := field(t)
			held := make(chan int, 1)
			g.when(2, func(w *shardtest.World) {
				w.Lagging, w.Hidden[image.Pt(5, 4)] = true, c.blocked
				g.clock.AfterFunc(c.lag, func() {
					g.shard.Do(func(w *shardtest.World) { held <- w.Waiting(); w.CatchUp() })
				})
			})
			g.arrive(to(20, 4))
			assert.Equal(t, 5+c.resyncs, <-held)
			assert.Equal(t, c.resyncs, shardtest.Count[*uo.Resync](g.shard))
		})
	}
}

func TestGarbage(t *testing.T) {
	t.Run("bad packets", func(t *testing.T) {
		g := field(t)
		g.when(2, func(w *shardtest.World) {
			w.SendFrame(0xFE, 0xFE)
			w.SendFrame(0x21, 1)
			w.Send(&uo.WalkAccepted{Sequence: 99})
		})
		g.arrive(to(12, 4))
	})
	t.Run("noise", func(t *testing.T) {
		g := field(t)
		noise := make([]byte, 1<<17) // no packet ends in it
		g.when(2, func(w *shardtest.World) { w.SendNoise(noise) })
		assert.ErrorIs(t, g.move(to(12, 4)), runtime.ErrBrokenStream)
	})
}

func TestDroppedConnection(t *testing.T) {
	g := field(t)
	g.when(3, (*shardtest.World).Drop)
	assert.ErrorIs(t, g.move(to(12, 4)), runtime.ErrDisconnected)
	assert.ErrorIs(t, g.move(to(12, 4)), runtime.ErrDisconnected)

	g.set(func(s *Settings) { s.ExitOnDisconnect = false })
	assert.ErrorIs(t, g.move(Move{Goal: Goal{X: 12, Y: 4}, Timeout: time.Second}), ErrTimeout)

	require.NoError(t, g.client.Login(t.Context()))
	g.when(7, (*shardtest.World).Drop)
	result := g.start(t.Context(), to(12, 4))
	require.ErrorIs(t, g.client.Wait(t.Context()), runtime.ErrDisconnected)
	require.NoError(t, g.client.Login(t.Context()))
	require.NoError(t, <-result)
	g.requireAt(Goal{X: 12, Y: 4})
}

func TestClosingTheClientEndsTheWaitForALogin(t *testing.T) {
	g := field(t)
	g.set(func(s *Settings) { s.ExitOnDisconnect = false })
	g.when(3, (*shardtest.World).Drop)
	g.clock.AfterFunc(time.Minute, g.client.Close)
	assert.ErrorIs(t, g.move(Move{Goal: Goal{X: 12, Y: 4}, Timeout: 2 * time.Minute}), runtime.ErrClosed)
}
