package pathfinder

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"image"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/index"
	"github.com/pktgen/pktgen/runtime"
)

func indexed(t testing.TB, m Map, rules Rules) *Terrain {
	terrain := NewTerrain(m, 0)
	_, err := terrain.BuildIndex(t.Context(), rules, nil)
	require.NoError(t, err)
	return terrain
}

func TestIndexedRoutesAreNearlyTheCheapest(t *testing.T) {
	files := openFilesOf(t, demo.FS())
	path := filepath.Join(t.TempDir(), "demo.index")
	x, err := NewTerrain(files, 0).BuildIndex(t.Context(), Rules{}, nil)
	require.NoError(t, err)
	require.NoError(t, x.Save(path))
	terrain, plain := NewTerrain(files, 0), NewTerrain(files, 0)
	_, err = terrain.OpenIndex(path, Rules{})
	require.NoError(t, err)

	for turnCost, allowed := range map[int]float64{0: 1.02, 14: 1.01} {
		var cost, least int
		for _, v := range routeVectors(t) {
			v.TurnCost = turnCost
			route, err := terrain.FindRoute(t.Context(), v.Query)
			if v.cost < 0 {
				require.ErrorIs(t, err, ErrNoRoute, "%+v", v)
				require.LessOrEqual(t, route.Expanded, 1, "the regions tell at once")
				continue
			}
			require.NoError(t, err, "%+v", v)
			requireWalkable(t, plain, v.Query, route)
			v.Exact = true
			exact, err := terrain.FindRoute(t.Context(), v.Query)
			require.NoError(t, err)
			if turnCost == 0 {
				require.Equal(t, v.cost, exact.Cost)
			}
			cost, least = cost+route.Cost, least+exact.Cost
		}
		assert.Less(t, float64(cost)/float64(least), allowed, "turn cost %d", turnCost)
	}
}

// rubble is a small world of ledges, drops, walls and floors in the air, with sides that no chunk ends at.
type rubble struct {
	*funcMap
	seed uint64
}

func newRubble(seed uint64) rubble { return rubble{openField(75, 53), seed} }

func (m rubble) ReadBlock(_ uo.Facet, column, row int, dst *Block) error {
	r := rand.New(rand.NewPCG(m.seed, uint64(column<<16|row)))
	ground, walls, roof := int8(r.IntN(3)*r.IntN(3)), r.IntN(45), r.IntN(3) == 0
	for i := range BlockSize * BlockSize {
		x, y := i%BlockSize, i/BlockSize
		dst.Land[y][x].Z = ground + int8(r.IntN(12)/10)
		switch n := r.IntN(100); {
		case n < walls:
			dst.Statics = append(dst.Statics, Static{X: x, Y: y, Z: ground, Shape: wall})
		case n > 95:
			dst.Statics = append(dst.Statics, Static{X: x, Y: y, Z: ground, Shape: Shape{Flags: Surface | Bridge, Height: 20}})
		case roof:
			dst.Statics = append(dst.Statics, Static{X: x, Y: y, Z: 22, Shape: Shape{Flags: Surface}})
		}
	}
	return nil
}

func TestAnIndexLosesNoRoute(t *testing.T) {
	skipIfShort(t)
	var s Search // shared, so that anything left from an earlier search shows
	found := 0
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 1))
		rules := Rules{ThroughCorner: seed%4 == 1, BetweenTwoCorners: seed%8 == 5, Family: Family(seed % 6 / 5 * 2)}
		terrain, plain := indexed(t, newRubble(seed), rules), NewTerrain(newRubble(seed), 0)
		point := func() Point {
			p := Point{X: r.IntN(75), Y: r.IntN(53)}
			heights, err := plain.Heights(rules, p.X, p.Y)
			require.NoError(t, err)
			heights = append(slices.Repeat(heights, 5), 9)
			p.Z = heights[r.IntN(len(heights))]
			return p
		}
		for i := range 120 {
			to := point()
			q := Query{
				From: point(), Goal: Goal{X: to.X, Y: to.Y, Z: to.Z, HasZ: r.IntN(2) == 0 && rules.Family != Sphere, Accuracy: r.IntN(3) / 2 * r.IntN(21)},
				Rules: rules, TurnCost: []int{0, 0, 14, 3, 500}[r.IntN(5)], HasFacing: r.IntN(2) == 0,
			}
			for range i % 2 * r.IntN(12) {
				q.Items = append(q.Items, runtime.Item{Graphic: []uint16{crateGraphic, floorGraphic, doorGraphic}[r.IntN(3)], Position: point()})
				q.Mobiles = append(q.Mobiles, runtime.Mobile{Position: point()})
				q.Banned, q.PassDoors = append(q.Banned, grid.TileAt(point()).Inset(-r.IntN(3))), r.IntN(2) == 0
			}
			exact, want := plain.FindRoute(t.Context(), q)
			route, err := runSearch(&s, terrain, q)
			if want != nil {
				require.ErrorIs(t, err, ErrNoRoute, "seed %d: %+v", seed, q)
				continue
			}
			require.NoError(t, err, "seed %d: %+v", seed, q)
			requireWalkable(t, plain, q, route)
			require.GreaterOrEqual(t, route.Cost, exact.Cost)
			found++
		}
	}
	assert.Greater(t, found, 800)
}

// river has a ford at each end of a world of 400x400 tiles, and an island in the east.
func river() *funcMap {
	return &funcMap{width: 400, height: 400, draw: func(x, y int) (Land, []Shape) {
		island := image.Rect(340, 180, 360, 200)
		if at := image.Pt(x, y); x == 200 && y != 20 && y != 390 || at.In(island.Inset(-1)) && !at.In(island) {
			return Land{Flags: Impassable}, nil
		}
		return Land{}, nil
	}}
}

func TestWhatIsNotInTheIndexStillCounts(t *testing.T) {
	terrain, north, south := indexed(t, river(), Rules{}), Point{X: 200, Y: 20}, Point{X: 200, Y: 390}
	find := func(rules Rules, goal Goal) (Route, error) {
		return terrain.FindRoute(t.Context(), Query{From: Point{X: 10, Y: 20}, Goal: goal, Rules: rules, MaxNodes: 3000})
	}
	door := []runtime.Item{{Graphic: doorGraphic, Position: north}}
	for name, c := range map[string]struct {
		rules Rules
		ford  Point
	}{
		"nothing":           {Rules{}, north},
		"a ban":             {Rules{Banned: []image.Rectangle{image.Rect(150, -5, 250, 300)}}, south},
		"a mobile":          {Rules{Mobiles: []runtime.Mobile{{Position: north}}}, south},
		"a door":            {Rules{Items: door}, south},
		"a door that opens": {Rules{Items: door, PassDoors: true}, north},
	} {
		route, err := find(c.rules, Goal{X: 390, Y: 20})
		require.NoError(t, err, name)
		assert.Contains(t, route.Path, c.ford, name)
	}

	island := Goal{X: 350, Y: 190}
	_, err := find(Rules{}, island)
	assert.ErrorIs(t, err, ErrNoRoute)
	route, err := find(Rules{Items: []runtime.Item{{Graphic: floorGraphic, Position: Point{X: 360, Y: 185}}}}, island)
	require.NoError(t, err, "a plank is a bridge")
	assert.Contains(t, route.Path, Point{X: 360, Y: 185, Z: 2})

	_, err = find(Rules{Mode: Dead}, Goal{X: 390, Y: 390})
	assert.ErrorIs(t, err, ErrNodeLimit, "other rules get the exact search")
}

func TestASmallIslandIsRefusedWithoutAnIndex(t *testing.T) {
	terrain := NewTerrain(river(), 0)
	for _, turnCost := range []int{0, 14} {
		route, err := terrain.FindRoute(t.Context(), Query{Goal: Goal{X: 350, Y: 190, Accuracy: 2}, TurnCost: turnCost})
		assert.ErrorIs(t, err, ErrNoRoute)
		assert.Less(t, route.Expanded, 51_000)
	}
}

// The flood from the goal must go up the drops that lead down to it.
func TestAPitIsNoIsland(t *testing.T) {
	pit := river()
	bank := pit.draw
	pit.draw = func(x, y int) (Land, []Shape) {
		if x == 360 && y == 190 {
			return Land{}, []Shape{{Flags: Surface}}
		} else if image.Pt(x, y).In(image.Rect(340, 180, 360, 200)) {
			return Land{Z: -20}, nil
		}
		return bank(x, y)
	}
	route, err := NewTerrain(pit, 0).FindRoute(t.Context(), Query{Goal: Goal{X: 350, Y: 190}, HeuristicMult: 1})
	require.NoError(t, err)
	assert.Greater(t, route.Expanded, 60_000)

	terrain := indexed(t, pit, Rules{})
	_, err = terrain.FindRoute(t.Context(), Query{Goal: Goal{X: 350, Y: 190}})
	assert.NoError(t, err)
	route, err = terrain.FindRoute(t.Context(), Query{From: Point{X: 350, Y: 190, Z: -20}})
	assert.ErrorIs(t, err, ErrNoRoute)
	assert.Equal(t, 1, route.Expanded)
}

func TestAWarmIndexedSearchAllocatesNothing(t *testing.T) {
	terrain := indexed(t, river(), Rules{})
	var s Search
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		for turnCost := range 2 {
			_, _ = runSearch(&s, terrain, Query{Goal: Goal{X: 399, Y: 399}, TurnCost: 14 * turnCost})
		}
	}))
}

func TestUnusableIndexFiles(t *testing.T) {
	dir := t.TempDir()
	path, data := filepath.Join(dir, "x.index"), filepath.Join(dir, "game files")
	require.NoError(t, os.CopyFS(data, demo.FS()))
	open := func(options FileOptions) *Terrain {
		files, err := OpenDir(data, options)
		require.NoError(t, err)
		t.Cleanup(func() { files.Close() })
		return NewTerrain(files, 0)
	}
	options := sized(demo.Size, demo.Size)
	terrain := open(options)
	x, err := terrain.BuildIndex(t.Context(), Rules{}, nil)
	require.NoError(t, err)
	require.NoError(t, x.Save(path))
	good, err := os.ReadFile(path)
	require.NoError(t, err)
	command := "; rebuild it with: uowalk index --data '" + data + "' --size 256x256"

	options.Format = UOP
	_, err = open(options).OpenIndex(path, Rules{})
	assert.NoError(t, err, "the same land in the other format")
	_, err = terrain.OpenIndex(path, Rules{Facet: 1, Mode: Dead, Family: Sphere})
	assert.ErrorContains(t, err, "not for facet 1 in dead mode with sphere rules")
	_, err = terrain.OpenIndex(path+"s", Rules{Facet: 1, Mode: Dead, Family: Sphere})
	assert.ErrorContains(t, err, " --facet 1 --mode dead --family sphere --out ")
	_, err = NewTerrain(river(), 0).OpenIndex(path, Rules{})
	assert.ErrorContains(t, err, "built for 256x256 tiles, not for 400x400; rebuild it with: Terrain.BuildIndex")
	_, err = terrain.OpenIndex(path+"s", Rules{})
	assert.ErrorIs(t, err, fs.ErrNotExist)

	flipped := func(i int) []byte { return slices.Concat(good[:i], []byte{good[i] ^ 2}, good[i+1:]) }
	for want, content := range map[string][]byte{
		"the file is something else":                              []byte("GIF89a"),
		"the index is damaged: it ends after 0 bytes":             {},
		"the index has format 3, and this program reads format 1": flipped(13),
		"the index is damaged: its checksum does not match":       flipped(len(good) / 2),
	} {
		require.NoError(t, os.WriteFile(path, content, 0o666))
		_, err := terrain.OpenIndex(path, Rules{})
		assert.ErrorIs(t, err, ErrBadIndex)
		assert.ErrorContains(t, err, path+": unusable index: "+want+command)
	}

	require.NoError(t, x.Save(path))
	for _, name := range []string{"map0.mul", "statics0.mul", "tiledata.mul"} {
		content, err := os.ReadFile(filepath.Join(data, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(data, name), slices.Concat(content[:6], []byte{content[6] + 1}, content[7:]), 0o666))
		_, err = open(sized(demo.Size, demo.Size)).OpenIndex(path, Rules{})
		assert.ErrorContains(t, err, "the map is not the one that it was built for"+command, name)
		require.NoError(t, os.WriteFile(filepath.Join(data, name), content, 0o666))
	}
}

func TestAnIndexKnowsAnyMap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.index")
	x, err := NewTerrain(newRubble(1), 0).BuildIndex(t.Context(), Rules{}, nil)
	require.NoError(t, err)
	require.NoError(t, x.Save(path))
	_, err = NewTerrain(newRubble(1), 0).OpenIndex(path, Rules{})
	assert.NoError(t, err)
	_, err = NewTerrain(newRubble(2), 0).OpenIndex(path, Rules{})
	assert.ErrorIs(t, err, ErrBadIndex)
	assert.ErrorContains(t, x.Save(filepath.Dir(path)), "not a regular file")
}

func TestBuildingReportsProgressAndStops(t *testing.T) {
	var done []int
	total := 0
	_, err := NewTerrain(newRubble(1), 0).BuildIndex(t.Context(), Rules{}, func(n, of int) { done, total = append(done, n), of })
	require.NoError(t, err)
	assert.IsIncreasing(t, done)
	assert.Len(t, done, total)

	for _, stopAt := range []int{1, 6, 10} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err = NewTerrain(newRubble(1), 0).BuildIndex(ctx, Rules{}, func(n, _ int) {
			if n == stopAt {
				cancel()
			}
		})
		cancel()
		assert.ErrorIs(t, err, context.Canceled)
	}
}

// FuzzIndexFile mends the checksum, to show that no content can make a search panic or hang.
func FuzzIndexFile(f *testing.F) {
	m := newRubble(3)
	x, err := NewTerrain(m, 0).BuildIndex(f.Context(), Rules{}, nil)
	require.NoError(f, err)
	good := x.index.Encode()
	for i := range 40 {
		f.Add(uint32(i*len(good)/40), uint8(i))
	}
	f.Fuzz(func(t *testing.T, offset uint32, value uint8) {
		content := slices.Clone(good[:len(good)-crc32.Size])
		content[int(offset)%len(content)] = value
		damaged, err := index.Decode(binary.LittleEndian.AppendUint32(content, crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli))))
		if err != nil || damaged.Subject != x.index.Subject {
			return
		}
		terrain := NewTerrain(m, 0)
		terrain.adopt(damaged)
		for i := range 12 {
			q := Query{From: Point{X: i * 6, Y: i % 3 * 26, Z: 2}, Goal: Goal{X: 74 - i*5, Y: 52 - i%3*26, Accuracy: 2}, TurnCost: i % 2 * 14}
			if route, err := terrain.FindRoute(t.Context(), q); err == nil {
				require.Equal(t, q.From, route.Path[0])
			}
		}
	})
}
