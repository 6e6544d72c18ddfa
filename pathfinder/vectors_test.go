package pathfinder

import (
	"compress/gzip"
	"encoding/csv"
	"image"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile/mapfiletest"
)

func sized(width, height int) FileOptions {
	return FileOptions{Sizes: map[uo.Facet]image.Point{0: {width, height}}}
}

func openFilesOf(t testing.TB, fsys fs.FS) *Files {
	files, err := OpenFS(fsys, sized(demo.Size, demo.Size))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, files.Close()) })
	return files
}

func openTerrain(t testing.TB, fsys fs.FS, cacheLimit int) *Terrain {
	return NewTerrain(openFilesOf(t, fsys), cacheLimit)
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("walks a large world")
	}
}

// readVectors returns the rows of a CSV file as numbers, with a mode's name as its value.
func readVectors(t testing.TB, name string) [][]int {
	file, err := os.Open("testdata/" + name)
	require.NoError(t, err)
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		r, err = gzip.NewReader(file)
		require.NoError(t, err)
	}
	records, err := csv.NewReader(r).ReadAll()
	require.NoError(t, err)
	rows := make([][]int, len(records)-1)
	for i, record := range records[1:] {
		for _, field := range record {
			n, err := strconv.Atoi(field)
			if err != nil {
				n = slices.Index(modeNames[:], field)
				require.GreaterOrEqual(t, n, 0, field)
			}
			rows[i] = append(rows[i], n)
		}
	}
	return rows
}

func pointOf(v []int) Point { return Point{X: v[0], Y: v[1], Z: int8(v[2])} }

type routeVector struct {
	Query
	cost int // -1 if there is no route
}

func routeVectors(t testing.TB) (routes []routeVector) {
	for _, v := range readVectors(t, "routes.csv") {
		routes = append(routes, routeVector{Query{From: pointOf(v), Goal: Goal{X: v[3], Y: v[4]}, HeuristicMult: 93}, v[5]})
	}
	require.Len(t, routes, 200)
	return routes
}

func TestStepsMatchTheGameClient(t *testing.T) {
	skipIfShort(t)
	vectors := readVectors(t, "steps.csv.gz")
	require.Len(t, vectors, 100_000)
	for name, change := range map[string]func(fstest.MapFS){
		"mul": func(files fstest.MapFS) { delete(files, "map0LegacyMUL.uop") },
		"uop": func(files fstest.MapFS) { delete(files, "map0.mul") },
		"narrow tiledata": func(files fstest.MapFS) {
			files["tiledata.mul"].Data = mapfiletest.NarrowTileData(files["tiledata.mul"].Data)
		},
		"no texidx": func(files fstest.MapFS) { delete(files, "texidx.mul") },
	} {
		t.Run(name, func(t *testing.T) {
			files := mapfiletest.Demo(t)
			change(files)
			var s grid.Survey
			terrain := openTerrain(t, files, 0)
			for _, v := range vectors {
				err := s.Reset(terrain.grid, Rules{Mode: Mode(v[0])}.internal())
				if err != nil {
					t.Fatal(err)
				}
				var want grid.Landing
				if v[5] == 1 {
					want = grid.Landing{To: pointOf(v[7:]), Direction: uo.Direction(v[6])}
				}
				got, ok, err := s.CanWalk(pointOf(v[1:]), uo.Direction(v[4]))
				if err != nil || ok != (v[5] == 1) || got != want {
					t.Fatalf("vector %v: got %v, %v, %v", v, got, ok, err)
				}
			}
		})
	}
}

func TestRoutesHaveTheLeastCost(t *testing.T) {
	terrain := openTerrain(t, demo.FS(), 0)
	for _, weight := range []int{1, 93, 100} {
		for _, v := range routeVectors(t) {
			v.HeuristicMult = weight
			route, err := terrain.FindRoute(t.Context(), v.Query)
			if v.cost < 0 {
				require.ErrorIs(t, err, ErrNoRoute, "%+v", v)
				continue
			}
			require.NoError(t, err, "%+v", v)
			require.Equal(t, v.cost, route.Cost, "%+v", v)
			requireWalkable(t, terrain, v.Query, route)
		}
	}
}

// requireWalkable checks a route step by step, and its cost.
func requireWalkable(t require.TestingT, terrain *Terrain, q Query, route Route) {
	require.Equal(t, q.From, route.Path[0])
	require.True(t, q.Goal.Contains(route.Path[len(route.Path)-1]))
	var s grid.Survey
	require.NoError(t, s.Reset(terrain.grid, q.Rules.internal()))
	cost, facing := 0, q.Facing
	for i, to := range route.Path[1:] {
		d := grid.DirectionTo(route.Path[i], to)
		if step, _, err := s.CanWalk(route.Path[i], d); err != nil || step != (grid.Landing{To: to, Direction: d}) {
			require.Failf(t, "bad step", "from %v to %v: got %v, %v", route.Path[i], to, step, err)
		}
		cost += [2]int{10, 14}[d%2]
		if d != facing && (i > 0 || q.HasFacing) {
			cost += q.TurnCost
		}
		facing = d
	}
	require.Equal(t, cost, route.Cost)
}

func BenchmarkDemoRoutes(b *testing.B) {
	terrain, routes := openTerrain(b, demo.FS(), 0), routeVectors(b)
	for _, turnCost := range []int{0, 14} {
		b.Run("turn="+strconv.Itoa(turnCost), func(b *testing.B) {
			var s Search
			expanded := 0
			b.ReportAllocs()
			for b.Loop() {
				for _, v := range routes {
					v.TurnCost = turnCost
					route, _ := runSearch(&s, terrain, v.Query)
					expanded += route.Expanded
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(expanded), "ns/expansion")
		})
	}
}
