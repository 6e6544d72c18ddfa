package pathfinder

import (
	"encoding/binary"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// A building is what the shard knows of a custom house with its centre at 40,10: a floor at height 7
// within walls, front steps to the south, and a ladder to a landing at 27.
type building struct {
	*funcMap
	built bool // the house is part of the map, as the shard sees it
}

const (
	foundationMulti = 0x13EC
	plinthGraphic   = 0x0063
	boardGraphic    = 0x31F4
	stepGraphic     = 0x0751
	ladderGraphic   = 0x089D
)

var houseCentre = Point{X: 40, Y: 10}

func (b building) Item(graphic uint16) Shape {
	return map[uint16]Shape{
		plinthGraphic: {Flags: Impassable, Height: 5}, boardGraphic: {Flags: Surface},
		stepGraphic: {Flags: Surface | Bridge, Height: 5}, ladderGraphic: {Flags: Surface | Bridge, Height: 22},
	}[graphic]
}

func (b building) Multi(id uint16) (parts []Static, err error) {
	for i := 0; i < 49 && id == foundationMulti; i++ {
		x, y := i%7-3, i/7-3
		parts = append(parts, Static{X: x, Y: y, Shape: b.Item(plinthGraphic)})
	}
	return parts, nil
}

func (b building) ReadBlock(_ uo.Facet, column, row int, dst *Block) error {
	if !b.built {
		return nil
	}
	parts, _ := b.Multi(foundationMulti)
	for i := range 36 {
		parts = append(parts, Static{X: i%6 - 2, Y: i/6 - 2, Z: 7, Shape: b.Item(boardGraphic)})
	}
	parts = append(parts, Static{X: 2, Y: 4, Shape: b.Item(stepGraphic)},
		Static{X: -1, Y: 0, Z: 7, Shape: b.Item(ladderGraphic)}, Static{X: -1, Y: -1, Z: 27, Shape: b.Item(boardGraphic)})
	for _, p := range parts {
		p.X, p.Y = houseCentre.X+p.X-column*BlockSize, houseCentre.Y+p.Y-row*BlockSize
		if uint(p.X) < BlockSize && uint(p.Y) < BlockSize {
			dst.Statics = append(dst.Statics, p)
		}
	}
	return nil
}

// houseGame has that house, with a plane of each form in its design.
func houseGame(t *testing.T, start Point) (*game, *shardtest.House) {
	g := newGameOn(t, building{openField(64, 24), false}, building{openField(64, 24), true}, start)
	ground := make([]byte, 2*7*8)
	binary.BigEndian.PutUint16(ground[2*(5*8+7):], stepGraphic)
	h := &shardtest.House{At: houseCentre, Multi: foundationMulti, Design: uo.HouseDesign{Compression: 3, Planes: []uo.HousePlane{
		shardtest.Plane(2, 0, ground),
		shardtest.Plane(2, 1, slices.Repeat([]byte{0x31, 0xF4}, 36)),
		shardtest.Plane(1, 2, []byte{0x31, 0xF4, 0xFF, 0xFF}),
		shardtest.Plane(0, 9, []byte{0x08, 0x9D, 0xFF, 0, 7}),
	}}}
	return g, h
}

func TestCustomHouses(t *testing.T) {
	upstairs := Move{Goal: Goal{X: 39, Y: 9, HasZ: true, Z: 27}, Running: true}
	near := Point{X: 30, Y: 10}
	for name, start := range map[string]Point{"in view": near, "too far for its design": {X: 18, Y: 10}, "not yet in view": {}} {
		t.Run(name, func(t *testing.T) {
			g, h := houseGame(t, start)
			g.do(func(w *shardtest.World) { w.Build(h) })
			g.arrive(upstairs)
			assert.Contains(t, g.world().Trail, Point{X: 42, Y: 14, Z: 2})
			g.arrive(to(30, 10))
			assert.Zero(t, g.world().Denials)
			assert.Equal(t, 1, shardtest.Count[*uo.HouseDesignRequest](g.shard))
		})
	}
	t.Run("rebuilt", func(t *testing.T) {
		g, h := houseGame(t, near)
		whole := h.Design.Planes
		g.do(func(w *shardtest.World) { h.Design.Planes = whole[1:]; w.Build(h) })
		assert.ErrorIs(t, g.move(upstairs), ErrNoRoute, "it has no front steps")
		g.do(func(w *shardtest.World) { h.Design.Planes = whole; w.Build(h) })
		g.arrive(upstairs)
	})
	for want, spoil := range map[string]func(*shardtest.House){
		"has not sent the design of house 0x50000001":     func(h *shardtest.House) { h.Mute = true },
		"plane 1 of the design of house 0x50000001: zlib": func(h *shardtest.House) { h.Design.Planes[1].Packed[0] = 0 },
		"unknown mode 7": func(h *shardtest.House) { h.Design.Planes[1].Mode = 7 },
		"inflates to more than 4096 bytes": func(h *shardtest.House) {
			h.Design.Planes[1].Packed = shardtest.Plane(2, 1, make([]byte, 1<<20)).Packed
		},
		"the multi files do not have its foundation": func(h *shardtest.House) { h.Multi++ },
	} {
		t.Run(want, func(t *testing.T) {
			g, h := houseGame(t, near)
			spoil(h)
			g.do(func(w *shardtest.World) { w.Build(h) })
			err := g.move(upstairs)
			assert.ErrorIs(t, err, ErrNoRoute)
			assert.ErrorContains(t, err, want)
			g.arrive(to(20, 10))
		})
	}
}

func crossings(g *game, pad Point) (n int) {
	for _, at := range g.world().Trail {
		if at == pad {
			n++
		}
	}
	return n
}

func TestTeleporters(t *testing.T) {
	pad := Point{X: 6, Y: 4}
	padField := func(t *testing.T, denies bool) *game {
		g := field(t)
		g.do(func(w *shardtest.World) { w.Pads, w.PadsDeny = map[image.Point]Point{{6, 4}: {Y: 4}}, denies })
		return g
	}
	for name, denies := range map[string]bool{"Sphere's": false, "RunUO's": true} {
		t.Run(name, func(t *testing.T) {
			g := padField(t, denies)
			g.arrive(to(12, 4))
			assert.Less(t, g.elapsed(), 19*400*time.Millisecond, "no wait for the step that was not answered")
			g.arrive(to(0, 4))
			assert.Equal(t, 1, crossings(g, pad))
			assert.Zero(t, shardtest.Count[*uo.Resync](g.shard))

			g.ForgetTeleporters()
			err := g.move(Move{Goal: Goal{X: 12, Y: 4}, StopOnTeleport: true})
			assert.ErrorIs(t, err, ErrTeleported)
			assert.EqualError(t, err, "move to 12,4 ended at 0,4,0: teleported at 6,4,0")
		})
	}
	t.Run("as the goal", func(t *testing.T) {
		g := padField(t, false)
		assert.ErrorIs(t, g.move(to(6, 4)), ErrTeleported)
		assert.ErrorIs(t, g.move(to(6, 4)), ErrTeleported)
		assert.Equal(t, 2, crossings(g, pad))
	})
	t.Run("that acts a moment later", func(t *testing.T) {
		g := field(t)
		g.do(func(w *shardtest.World) {
			w.OnWalk = func(*uo.Walk) bool {
				if w.Position == pad {
					w.Teleport(Point{Y: 4})
				}
				return true
			}
		})
		for range 3 {
			g.arrive(to(12, 4))
			g.do(func(w *shardtest.World) { w.Teleport(Point{Y: 4}) })
		}
		assert.LessOrEqual(t, crossings(g, pad), 2)
	})
	t.Run("in the only way", func(t *testing.T) {
		g := corridor(t)
		g.do(func(w *shardtest.World) { w.Pads = map[image.Point]Point{{4, 0}: {}} })
		err := g.move(to(9, 0))
		assert.ErrorIs(t, err, ErrBlocked)
		assert.ErrorContains(t, err, "the teleporter at 4,0")
		assert.Equal(t, 2, crossings(g, Point{X: 4}))

		g.do(func(w *shardtest.World) { w.Pads[image.Pt(4, 0)] = Point{X: 7} })
		g.arrive(to(9, 0))
	})
}

func TestShortBlocks(t *testing.T) {
	doorway := Point{X: 5}
	paralyze := func(flags uo.MobileFlags) func(*shardtest.World) {
		return func(w *shardtest.World) { w.Flags = flags; w.Teleport(w.Position) }
	}
	var guard *shardtest.Object
	stand := func(w *shardtest.World) {
		guard = &shardtest.Object{At: doorway, Mobile: true}
		w.SetStamina(30)
		w.Put(guard)
	}
	leave := func(w *shardtest.World) { w.Remove(guard) }
	for name, c := range map[string]struct {
		avoid        Override
		block, clear func(*shardtest.World)
		want         error
		named        bool
	}{
		"a mobile that cannot be shoved": {Off, stand, leave, ErrBlocked, true},
		"a mobile to be avoided":         {On, stand, leave, ErrNoRoute, true},
		"paralysis":                      {Off, paralyze(uo.MobileFlagsFrozen), paralyze(0), ErrParalyzed, false},
		"something unseen": {
			Off, func(w *shardtest.World) { w.Hidden[image.Pt(5, 0)] = true }, func(w *shardtest.World) { clear(w.Hidden) }, ErrBlocked, false,
		},
	} {
		for _, patience := range []time.Duration{0, 5 * time.Second, time.Minute} {
			t.Run(fmt.Sprint(name, ", waiting ", patience), func(t *testing.T) {
				const lasts = 20 * time.Second
				g := corridor(t)
				g.set(func(s *Settings) { s.Patience = patience })
				g.when(1, c.block)
				g.clock.AfterFunc(lasts, func() { g.shard.Do(c.clear) })
				m := Move{Goal: Goal{X: 9}, AvoidMobiles: c.avoid}
				if patience > lasts {
					g.arrive(m)
					assert.Less(t, g.elapsed(), lasts+5*time.Second)
					return
				}
				var failure *MoveError
				require.ErrorAs(t, g.move(m), &failure)
				assert.ErrorIs(t, failure, c.want)
				assert.GreaterOrEqual(t, g.elapsed(), patience)
				require.Equal(t, c.named, failure.Blocker != nil, failure)
				if c.named {
					assert.Equal(t, doorway, failure.Blocker.Position)
					assert.ErrorContains(t, failure, "a mobile (serial 0x00000001, body 0x0190) stands at 5,0,0")
				}
			})
		}
	}
}

func TestStepsLostBehindADenial(t *testing.T) {
	g := field(t)
	g.when(2, func(w *shardtest.World) {
		w.Lagging, w.DropsAfterDenial, w.Hidden[image.Pt(4, 4)] = true, true, true
		g.clock.AfterFunc(2*time.Second, func() { g.shard.Do((*shardtest.World).CatchUp) })
	})
	var planned []time.Duration
	g.arrive(Move{Goal: Goal{X: 12, Y: 4}, OnRoute: func(Route) { planned = append(planned, g.elapsed()) }})
	assert.Less(t, planned[1], 3200*time.Millisecond, "the denial comes at 2.8 s")
	assert.Zero(t, shardtest.Count[*uo.Resync](g.shard))
}

func TestAGoalThatReachesOntoTheMap(t *testing.T) {
	g := corridor(t)
	assert.ErrorIs(t, g.MoveXY(t.Context(), 15, 0, true, 3, true), ErrOutsideMap)
	require.NoError(t, g.MoveXY(t.Context(), 15, 0, true, 4, true))
	g.requireAt(Goal{X: 11})
}

func TestTheLastPositionCountsAfterAnyStop(t *testing.T) {
	for name, stop := range map[string]func(*game, *shardtest.World){
		"disconnected": func(_ *game, w *shardtest.World) { w.Drop() },
		"stopped":      func(g *game, _ *shardtest.World) { g.Stop() },
	} {
		t.Run(name, func(t *testing.T) {
			g := field(t)
			assert.NoError(t, g.move(Move{Goal: Goal{X: 30, Y: 4}, OnRoute: func(Route) {
				g.do(func(w *shardtest.World) { w.Teleport(Point{X: 30, Y: 4}) })
				g.do(func(w *shardtest.World) { stop(g, w) })
			}}))
		})
	}
}

func TestASearchReportsItsProgress(t *testing.T) {
	var g *game
	slow := openField(200, 1)
	slow.draw = func(x, y int) (Land, []Shape) {
		if x%64 == 63 && y == 0 {
			g.clock.Advance(progressDelay)
		}
		return Land{}, nil
	}
	g = newGameOn(t, slow, openField(200, 1), Point{})
	var expanded []int
	assert.ErrorIs(t, g.move(Move{Goal: Goal{X: 199}, MaxSteps: 1, OnSearch: func(n int) { expanded = append(expanded, n) }}), ErrMaxSteps)
	assert.NotEmpty(t, expanded)
	assert.IsIncreasing(t, expanded)
}

func TestWalkingOnAnIndex(t *testing.T) {
	g := newGame(t, river(), Point{X: 170, Y: 20})
	path := filepath.Join(t.TempDir(), "x.index")
	x, err := NewTerrain(river(), 0).BuildIndex(t.Context(), Rules{}, nil)
	require.NoError(t, err)
	require.NoError(t, x.Save(path))
	require.NoError(t, g.OpenIndex(path))
	g.set(func(s *Settings) { s.MaxNodes = 3000 })
	g.do(func(w *shardtest.World) { w.Put(&shardtest.Object{At: Point{X: 200, Y: 20}, Graphic: crateGraphic}) })
	var routes []Route
	err = g.move(Move{Goal: Goal{X: 230, Y: 20}, Running: true, MaxSteps: 40, OnRoute: func(r Route) { routes = append(routes, r) }})
	assert.ErrorIs(t, err, ErrMaxSteps)
	require.Len(t, routes, 2)
	assert.Contains(t, routes[1].Path, Point{X: 200, Y: 390})

	g.set(func(s *Settings) { s.Exact = true })
	assert.ErrorIs(t, g.move(to(230, 20)), ErrNodeLimit)
}
