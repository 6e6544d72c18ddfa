package pathfinder

import (
	"fmt"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// A storeyMap is level ground with these things on it:
//
//	#  a wall too high to pass on any storey
//	=  a floor at height 20, with room below
//	/  a ladder, stood on at 11, that leads to that floor
//	_  a platform at 10
type storeyMap struct {
	*funcMap
	rows []string
}

func storeys(rows ...string) storeyMap { return storeyMap{openField(len(rows[0]), len(rows)), rows} }

func (m storeyMap) ReadBlock(_ uo.Facet, column, row int, dst *Block) error {
	things := map[rune]Static{
		'#': {Shape: Shape{Flags: Impassable, Height: 60}},
		'=': {Z: 20, Shape: Shape{Flags: Surface}},
		'/': {Shape: Shape{Flags: Surface | Bridge, Height: 22}},
		'_': {Shape: Shape{Flags: Surface, Height: 10}},
	}
	for y, line := range m.rows {
		for x, symbol := range line {
			if s, ok := things[symbol]; ok && x/BlockSize == column && y/BlockSize == row {
				s.X, s.Y = x%BlockSize, y%BlockSize
				dst.Statics = append(dst.Statics, s)
			}
		}
	}
	return nil
}

// withEachPlanner runs a test on the exact search, and on an index.
func withEachPlanner(t *testing.T, m Map, start Point, test func(*game)) {
	t.Run("exact", func(t *testing.T) { test(newGame(t, m, start)) })
	t.Run("indexed", func(t *testing.T) {
		g := newGame(t, m, start)
		_, err := g.terrain.BuildIndex(t.Context(), Rules{}, nil)
		require.NoError(t, err)
		test(g)
	})
}

// loft is a house whose upper floor ends in the open beside its only doorway, which is on the edge of a chunk.
func loft() (m Map, upstairs, doorway Point) {
	return storeys(
		"################.....",
		"#.........../===#....",
		"#............===.....",
		"#...............#....",
		"################.....",
	), Point{X: 14, Y: 2, Z: 20}, Point{X: 16, Y: 2}
}

func TestLeavingFromAboveAClosedDoor(t *testing.T) {
	m, upstairs, doorway := loft()
	withEachPlanner(t, m, upstairs, func(g *game) {
		g.do(func(w *shardtest.World) { w.Put(&shardtest.Object{At: doorway, Graphic: doorGraphic, Door: true}) })
		assert.ErrorIs(g, g.move(to(19, 2)), ErrNoRoute, "it may not open the door")
		g.arrive(Move{Goal: Goal{X: 19, Y: 2}, OpenDoors: On})
		assert.Zero(g, g.world().Denials)
		assert.Equal(g, 1, shardtest.Count[*uo.TextCommand](g.shard))
	})
}

func TestADoorOutOfReachIsAWall(t *testing.T) {
	for _, c := range []struct {
		row         string
		fromZ, door int8
		passes      bool
	}{
		{"=.", 20, 0, false}, // a drop onto it
		{"=.", 20, 4, false},
		{"=.", 20, 5, true}, // just in reach
		{"_.", 10, 0, true},
		{"==", 20, 0, true},  // over it
		{"==", 20, 2, false}, // it comes through the floor
		{"..", 0, 16, true},  // under it
		{"/=", 11, 26, true},
		{"/=", 11, 27, false}, // a climb into it
	} {
		rules := Rules{PassDoors: true, Items: []runtime.Item{{Graphic: doorGraphic, Position: Point{X: 1, Z: c.door}}}}
		_, ok, err := NewTerrain(storeys(c.row), 0).CanWalk(rules, Point{Z: c.fromZ}, east)
		require.NoError(t, err)
		assert.Equal(t, c.passes, ok, "%+v", c)
	}
}

func TestADoorBesideADiagonalCountsAsShut(t *testing.T) {
	for _, c := range []struct {
		rows   []string
		rules  Rules
		door   int8
		passes bool
	}{
		{[]string{"=.", "=="}, Rules{}, 0, false},
		{[]string{"==", "=="}, Rules{}, 0, true},
		{[]string{"==", "=="}, Rules{}, 20, false},
		{[]string{"=.", "=="}, Rules{ThroughCorner: true}, 0, true},
		{[]string{"=.", "#="}, Rules{ThroughCorner: true}, 0, false},
		{[]string{"==", "#="}, Rules{ThroughCorner: true}, 20, false},
		{[]string{"==", "=="}, Rules{BetweenTwoCorners: true}, 20, false},
	} {
		for _, c.rules.PassDoors = range []bool{false, true} {
			c.rules.Items = []runtime.Item{{Graphic: doorGraphic, Position: Point{X: 1, Z: c.door}}}
			step, ok, err := NewTerrain(storeys(c.rows...), 0).CanWalk(c.rules, Point{Z: 20}, southEast)
			require.NoError(t, err)
			assert.Equal(t, c.passes, ok && step.Direction == southEast, "%+v", c)
		}
	}
}

// deny makes the shard refuse each step onto a tile from a height.
func deny(g *game, tile image.Point, fromZ int8) {
	g.do(func(w *shardtest.World) {
		w.OnWalk = func(*uo.Walk) bool {
			w.Hidden[tile] = w.Position.Z == fromZ
			return true
		}
	})
}

func TestADeniedDropLeavesTheWayOnTheGround(t *testing.T) {
	m, upstairs, doorway := loft()
	for start, c := range map[Point]struct {
		m    Map
		tile image.Point
		goal Goal
	}{
		upstairs:            {m, image.Pt(doorway.X, doorway.Y), Goal{X: 19, Y: 2}},
		{X: 2, Y: 1, Z: 10}: {storeys("....#..", ".._....", "....#.."), image.Pt(3, 1), Goal{X: 6, Y: 1}},
	} {
		t.Run(fmt.Sprint("from ", start.Z), func(t *testing.T) {
			withEachPlanner(t, c.m, start, func(g *game) {
				deny(g, c.tile, start.Z)
				g.arrive(Move{Goal: c.goal})
				assert.Equal(g, 2, g.world().Denials)
			})
		})
	}
}

// gallery is a passage with a second above it. The ladder between them is at the west end.
func gallery() Map {
	return storeys(
		"./=#################",
		"..==================",
	)
}

func TestWhatBarsOneStoreyLeavesTheOther(t *testing.T) {
	const x = 16
	tile := image.Pt(x, 1)
	for name, bar := range map[string]func(w *shardtest.World, z int8){
		"something unseen": func(w *shardtest.World, _ int8) { w.Hidden[tile] = true },
		"a teleporter":     func(w *shardtest.World, z int8) { w.Pads = map[image.Point]Point{tile: {X: 5, Y: 1, Z: z}} },
		"a locked door": func(w *shardtest.World, z int8) {
			w.Put(&shardtest.Object{At: Point{X: x, Y: 1, Z: z}, Graphic: doorGraphic, Door: true, Locked: true})
		},
	} {
		for _, z := range []int8{0, 20} {
			t.Run(fmt.Sprint(name, " at ", z), func(t *testing.T) {
				withEachPlanner(t, gallery(), Point{X: 12, Y: 1, Z: z}, func(g *game) {
					g.do(func(w *shardtest.World) {
						w.Storeys = map[image.Point]int8{tile: z}
						bar(w, z)
					})
					g.arrive(Move{Goal: Goal{X: 19, Y: 1}, OpenDoors: On, Running: true})
					assert.Equal(g, 1, crossings(g, Point{X: x, Y: 1, Z: 20 - z}))
					assert.LessOrEqual(g, crossings(g, Point{X: x, Y: 1, Z: z}), 1)
				})
			})
		}
	}
}

func TestAGoalAboveATeleporterIsNoTeleporter(t *testing.T) {
	g := newGame(t, storeys("...=/.", "......"), Point{}) // the shortest way to the ladder leads under the goal
	g.do(func(w *shardtest.World) {
		w.Pads, w.Storeys = map[image.Point]Point{{3, 0}: {}}, map[image.Point]int8{{3, 0}: 0}
	})
	g.arrive(Move{Goal: Goal{X: 3, HasZ: true, Z: 20}})
	assert.Equal(t, 1, crossings(g, Point{X: 3}))
}

func TestAMobileOnAnotherStoreyIsNotToBlame(t *testing.T) {
	t.Run("for a denial", func(t *testing.T) {
		g := newGame(t, gallery(), Point{X: 12, Y: 1})
		g.do(func(w *shardtest.World) {
			w.Hidden[image.Pt(16, 1)], w.Storeys = true, map[image.Point]int8{{16, 1}: 0}
			w.Put(&shardtest.Object{At: Point{X: 16, Y: 1, Z: 20}, Mobile: true})
		})
		g.arrive(Move{Goal: Goal{X: 19, Y: 1}, Running: true}) // by pushing past it upstairs
	})
	t.Run("for a failure", func(t *testing.T) {
		g := newGame(t, storeys("======"), Point{})
		g.do(func(w *shardtest.World) {
			w.Hidden[image.Pt(3, 0)] = true
			w.Put(&shardtest.Object{At: Point{X: 3, Z: 20}, Mobile: true})
		})
		var failure *MoveError
		require.ErrorAs(t, g.move(to(5, 0)), &failure)
		assert.ErrorIs(t, failure, ErrBlocked)
		assert.Nil(t, failure.Blocker)
	})
}

// Every planner must agree with single steps on what a walker has learnt, wherever the edges of chunks fall.
func TestEachPlannerHeedsWhatAWalkerHasLearnt(t *testing.T) {
	skipIfShort(t)
	found := 0
	for seed := range uint64(4) {
		r, terrain := rand.New(rand.NewPCG(seed, 2)), indexed(t, newRubble(seed), Rules{})
		point := func() Point {
			p := Point{X: r.IntN(75), Y: r.IntN(53)}
			heights, err := terrain.Heights(Rules{}, p.X, p.Y)
			require.NoError(t, err)
			if len(heights) > 0 {
				p.Z = heights[r.IntN(len(heights))]
			}
			return p
		}
		for range 60 {
			to := point()
			q := search.Query{From: point(), Goal: search.Goal{X: to.X, Y: to.Y}, Rules: grid.Rules{PassDoors: true}, TurnCost: 14 * r.IntN(2)}
			// Each lesson lies on the route that was planned before it.
			for range 6 {
				var exact, onIndex Search
				exact.planner.Begin(terrain.grid, q, nil)
				onIndex.planner.Begin(terrain.grid, q, terrain.indexFor(Rules{}))
				path, other := requireSteps(t, terrain, &exact, q.Rules), requireSteps(t, terrain, &onIndex, q.Rules)
				require.Equal(t, path == nil, other == nil, "seed %d: %+v", seed, q)
				if len(path) < 2 {
					break
				}
				found++
				i := r.IntN(len(path) - 1)
				switch next := path[i+1]; r.IntN(3) {
				case 0:
					q.Denied = append(q.Denied, grid.Edge{From: path[i], Direction: grid.DirectionTo(path[i], next)})
				case 1:
					q.Pads = append(q.Pads, next)
				default:
					next.Z -= int8(r.IntN(20))
					q.Items = append(q.Items, runtime.Item{Graphic: doorGraphic, Position: next})
				}
			}
		}
	}
	assert.Greater(t, found, 300)
}

// requireSteps runs a search to its end, and returns its path, each step of which the rules must allow.
func requireSteps(t *testing.T, terrain *Terrain, s *Search, rules grid.Rules) []Point {
	for !s.Advance() {
	}
	route, err := s.Result()
	if err != nil {
		require.ErrorIs(t, err, ErrNoRoute)
		return nil
	}
	free, err := (&trip{terrain: terrain, survey: new(grid.Survey)}).freeSteps(rules, route.Path)
	require.NoError(t, err)
	require.Equal(t, len(route.Path)-1, free, "%+v", rules)
	return route.Path
}
