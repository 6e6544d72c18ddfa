package pathfinder

import (
	"container/heap"
	"context"
	"image"
	goruntime "runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/pktgen/pktgen/generated/go/uo"
	_ "github.com/pktgen/pktgen/internal/testkit/seeded"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/runtime"
)

type plainNode struct {
	at     Point
	facing uo.Direction
	cost   int
}

type plainHeap []plainNode

func (h plainHeap) Len() int           { return len(h) }
func (h plainHeap) Less(i, j int) bool { return h[i].cost < h[j].cost }
func (h plainHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *plainHeap) Push(x any)        { *h = append(*h, x.(plainNode)) }
func (h *plainHeap) Pop() (x any) {
	x, *h = (*h)[len(*h)-1], (*h)[:len(*h)-1]
	return x
}

// dijkstra is the textbook search over every place and direction. It returns -1 if there is no route.
func dijkstra(t require.TestingT, terrain *Terrain, q Query) int {
	var s grid.Survey
	require.NoError(t, s.Reset(terrain.grid, q.Rules.internal()))
	steps := map[Point][]grid.Landing{}
	closed := map[plainNode]bool{}
	open := plainHeap{{q.From, q.Facing, 0}}
	for len(open) > 0 {
		n := heap.Pop(&open).(plainNode)
		key := plainNode{at: n.at, facing: n.facing}
		if closed[key] {
			continue
		}
		closed[key] = true
		if q.Goal.Contains(n.at) {
			return n.cost
		}
		if steps[n.at] == nil {
			for d := range uo.Direction(8) {
				step, ok, err := s.CanWalk(n.at, d)
				require.NoError(t, err)
				if ok && step.Direction == d {
					steps[n.at] = append(steps[n.at], step)
				}
			}
		}
		for _, step := range steps[n.at] {
			cost := n.cost + [2]int{10, 14}[step.Direction%2]
			if step.Direction != n.facing && (n.cost > 0 || q.HasFacing) {
				cost += q.TurnCost
			}
			if !closed[plainNode{at: step.To, facing: step.Direction}] {
				heap.Push(&open, plainNode{step.To, step.Direction, cost})
			}
		}
	}
	return -1
}

func TestTurnCostsMatchDijkstra(t *testing.T) {
	skipIfShort(t)
	terrain := openTerrain(t, demo.FS(), 0)
	compared := 0
	for i, v := range routeVectors(t) {
		if v.cost < 0 || v.cost > 400 {
			continue
		}
		v.TurnCost, v.HasFacing, v.Facing = [3]int{14, 3, 40}[i%3], i%2 == 0, uo.Direction(i/2%8)
		route, err := terrain.FindRoute(t.Context(), v.Query)
		require.NoError(t, err)
		require.Equal(t, dijkstra(t, terrain, v.Query), route.Cost, "%+v", v)
		requireWalkable(t, terrain, v.Query, route)
		compared++
	}
	assert.Greater(t, compared, 30)
}

// randomQuery stays in a fenced square of the demo world, so that Dijkstra's search is quick.
func randomQuery(t *rapid.T, terrain *Terrain) Query {
	const side = 22
	corner := rapid.SampledFrom([]image.Point{{8, 8}, {60, 106}, {75, 120}, {150, 108}, {152, 160}, {62, 160}, {203, 58}, {116, 40}, {234, 234}}).Draw(t, "area")
	point := func(name string) Point {
		p := Point{X: corner.X + rapid.IntRange(0, side-1).Draw(t, name+" x"), Y: corner.Y + rapid.IntRange(0, side-1).Draw(t, name+" y")}
		heights, err := terrain.Heights(Rules{}, p.X, p.Y)
		require.NoError(t, err)
		p.Z = rapid.SampledFrom(append(heights, 7)).Draw(t, name+" z")
		return p
	}
	to := point("goal")
	fence := image.Rectangle{corner, corner.Add(image.Pt(side, side))}
	return Query{
		From: point("start"),
		Goal: Goal{
			X: to.X, Y: to.Y, Z: to.Z, HasZ: rapid.Bool().Draw(t, "has z"),
			Accuracy: rapid.IntRange(0, 2).Draw(t, "accuracy"), AccuracyZ: rapid.IntRange(0, 9).Draw(t, "z accuracy"),
		},
		Rules: Rules{
			Mode:              rapid.SampledFrom([]Mode{Normal, Normal, Dead, Flying, SeaHorse}).Draw(t, "mode"),
			ThroughCorner:     rapid.Bool().Draw(t, "through corner"),
			BetweenTwoCorners: rapid.Bool().Draw(t, "between corners"),
			Mobiles:           []runtime.Mobile{{Position: point("mobile")}},
			Banned: []image.Rectangle{
				image.Rect(0, 0, demo.Size, fence.Min.Y), image.Rect(0, fence.Max.Y, demo.Size, demo.Size+1),
				image.Rect(0, 0, fence.Min.X, demo.Size), image.Rect(fence.Max.X, 0, demo.Size+1, demo.Size),
			},
		},
		HasFacing:     rapid.Bool().Draw(t, "has facing"),
		Facing:        uo.Direction(rapid.IntRange(0, 7).Draw(t, "facing")),
		TurnCost:      rapid.SampledFrom([]int{14, 0, 1, 37, 500, 100_000}).Draw(t, "turn cost"),
		HeuristicMult: rapid.SampledFrom([]int{93, 1, 100, 101, 400, 1 << 30}).Draw(t, "weight"),
	}
}

func TestAnyQueryMatchesDijkstra(t *testing.T) {
	skipIfShort(t)
	terrain := openTerrain(t, demo.FS(), 0)
	var s Search // shared, so that anything left from an earlier search shows
	rapid.Check(t, func(t *rapid.T) {
		q := randomQuery(t, terrain)
		route, err := runSearch(&s, terrain, q)
		least := dijkstra(t, terrain, q)
		if least < 0 {
			require.ErrorIs(t, err, ErrNoRoute)
			return
		}
		require.NoError(t, err)
		requireWalkable(t, terrain, q, route)
		if q.HeuristicMult <= 100 {
			require.Equal(t, least, route.Cost)
		}
	})
}

func runSearch(s *Search, terrain *Terrain, q Query) (Route, error) {
	for s.Begin(terrain, q); !s.Advance(); {
	}
	return s.Result()
}

func TestAQueryWithoutAWeightHeadsForTheGoal(t *testing.T) {
	route, err := NewTerrain(openField(200, 200), 0).FindRoute(t.Context(), Query{Goal: Goal{X: 150}})
	require.NoError(t, err)
	assert.Equal(t, 150, route.Expanded)
}

func TestAccuracyIsLimited(t *testing.T) {
	terrain := NewTerrain(openField(64, 1), 0)
	for accuracy, cost := range map[int]int{-5: 500, 0: 500, 20: 300, 999: 300} {
		route, err := terrain.FindRoute(t.Context(), Query{Goal: Goal{X: 50, Accuracy: accuracy}})
		require.NoError(t, err)
		assert.Equal(t, cost, route.Cost, "accuracy %d", accuracy)
	}
}

func TestStartInsideTheGoalIsAOnePointRoute(t *testing.T) {
	route, err := NewTerrain(gridMap("#."), 0).FindRoute(t.Context(), Query{Goal: Goal{X: 1, Accuracy: 1}})
	require.NoError(t, err)
	assert.Equal(t, Route{Path: []Point{{}}}, route)
}

func TestNodeLimit(t *testing.T) {
	terrain := NewTerrain(openField(64, 1), 0)
	route, err := terrain.FindRoute(t.Context(), Query{Goal: Goal{X: 50}, MaxNodes: 49})
	assert.ErrorIs(t, err, ErrNodeLimit)
	assert.Equal(t, Route{Expanded: 49}, route)
	_, err = terrain.FindRoute(t.Context(), Query{Goal: Goal{X: 50}, MaxNodes: 50})
	assert.NoError(t, err)
}

func TestGoalInAWallFailsWithoutSearching(t *testing.T) {
	route, err := NewTerrain(gridMap("....#"), 0).FindRoute(t.Context(), Query{Goal: Goal{X: 4}})
	assert.ErrorIs(t, err, ErrNoRoute)
	assert.Zero(t, route.Expanded)
}

func TestSlices(t *testing.T) {
	slow := openField(200, 1)
	slow.delay = 2 * time.Millisecond
	terrain := NewTerrain(slow, 0)
	var s Search
	// The first time, the slice ends with the expansion that loads a chunk.
	for _, want := range []int{grid.ChunkSize, 32} {
		s.Begin(terrain, Query{Goal: Goal{X: 199}})
		require.False(t, s.Advance())
		route, err := s.Result()
		assert.ErrorIs(t, err, search.ErrUnfinished)
		assert.Equal(t, want, route.Expanded)
		for !s.Advance() {
		}
	}
}

func TestFindRouteStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	route, err := NewTerrain(openField(4096, 4096), 0).FindRoute(ctx, Query{Goal: Goal{X: 4000, Y: 4000}})
	assert.ErrorIs(t, err, context.Canceled)
	assert.LessOrEqual(t, route.Expanded, 32)
}

func TestWarmSearchAllocatesNothing(t *testing.T) {
	terrain, routes := openTerrain(t, demo.FS(), 0), routeVectors(t)[:20]
	mobiles := []runtime.Mobile{{Position: routes[0].From.Next(east)}}
	var s Search
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		for i, v := range routes {
			v.TurnCost, v.Mobiles = i%2*14, mobiles
			_, _ = runSearch(&s, terrain, v.Query)
		}
	}))
}

func TestSearchesShareASmallCache(t *testing.T) {
	const limit = 200 << 10
	terrain, routes := openTerrain(t, demo.FS(), limit), routeVectors(t)
	var wg sync.WaitGroup
	for worker := range 8 {
		wg.Add(1)
		go func() {
			defer wg.Done()
			for _, v := range routes[worker*5:][:10] {
				route, _ := terrain.FindRoute(t.Context(), v.Query)
				assert.Equal(t, max(v.cost, 0), route.Cost)
				assert.LessOrEqual(t, terrain.CacheSize(), limit)
			}
		}()
	}
	wg.Wait()
	assert.Greater(t, terrain.CacheSize(), limit/2)
}

func TestCacheSizeCoversItsRealMemory(t *testing.T) {
	skipIfShort(t)
	heapSize := func() int {
		var stats goruntime.MemStats
		goruntime.GC()
		goruntime.GC() // the first only demotes what pools hold
		goruntime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	terrain := openTerrain(t, demo.FS(), 0)
	routes := routeVectors(t)
	for i, v := range routes {
		v.Mode = Mode(i % 4)
		_, _ = terrain.FindRoute(t.Context(), v.Query)
	}
	size, full := terrain.CacheSize(), heapSize()
	terrain.grid = nil
	used := full - heapSize()
	assert.LessOrEqual(t, used, size)
	assert.Greater(t, used, size*2/3)
	goruntime.KeepAlive(terrain)
}

func TestFullSizeFacet(t *testing.T) {
	skipIfShort(t)
	forest := &funcMap{width: 7168, height: 4096, draw: func(x, y int) (Land, []Shape) {
		if (x*7+y*13)%29 == 1 {
			return Land{}, []Shape{wall}
		}
		return Land{Z: int8((x + y) % 3), Textured: true}, nil
	}}
	const limit = 1 << 20
	terrain := NewTerrain(forest, limit)
	_, err := terrain.FindRoute(t.Context(), Query{From: Point{X: 3000, Y: 2000}, Goal: Goal{X: 3020, Y: 2010}, HeuristicMult: 93})
	require.NoError(t, err)
	assert.Less(t, forest.reads.Load(), int64(100), "a short route reads only its surroundings")

	across := Query{Goal: Goal{X: 7167, Y: 4095}, HeuristicMult: 150, TurnCost: 14}
	route, err := terrain.FindRoute(t.Context(), across)
	require.NoError(t, err)
	requireWalkable(t, terrain, across, route)
	assert.LessOrEqual(t, terrain.CacheSize(), limit)
}
