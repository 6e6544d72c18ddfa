package pathfinder

import (
	"image"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile/mapfiletest"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

var (
	demoSize  = image.Pt(demo.Size, demo.Size)
	demoCoast = Point{X: 21, Y: 207, Z: -2}
)

// sizeGame is on the demo world, whose files also serve as facet 2.
func sizeGame(t *testing.T, options FileOptions, sent image.Point, change func(fstest.MapFS)) *game {
	fsys := mapfiletest.Demo(t)
	fsys["map2.mul"], fsys["staidx2.mul"], fsys["statics2.mul"] = fsys["map0.mul"], fsys["staidx0.mul"], fsys["statics0.mul"]
	if change != nil {
		change(fsys)
	}
	files, err := OpenFS(fsys, options)
	require.NoError(t, err)
	return newGameWith(t, files, openFilesOf(t, demo.FS()), shardtest.Config{Start: demoCoast, MapSize: sent})
}

func TestTheShardsMapSize(t *testing.T) {
	t.Run("is taken if it fits", func(t *testing.T) {
		g := sizeGame(t, FileOptions{}, demoSize, nil)
		g.arrive(to(40, 200))
		assert.Zero(t, g.world().Denials)
		assert.NoError(t, g.OpenIndex(storedIndex(t, openFilesOf(t, demo.FS()), Rules{})))
	})
	t.Run("is judged by the x files, if those are read", func(t *testing.T) {
		g := sizeGame(t, FileOptions{}, demoSize, func(fsys fstest.MapFS) {
			fsys["map0x.mul"], fsys["map0.mul"] = fsys["map0.mul"], &fstest.MapFile{Data: make([]byte, 196)}
		})
		g.do(func(w *shardtest.World) { w.Send(&uo.CharacterList{Flags: uo.CharacterListFlagsNewFeluccaAreas}) })
		g.arrive(to(26, 207))
	})
	t.Run("yields to the user's", func(t *testing.T) {
		g := sizeGame(t, sized(demo.Size, demo.Size), image.Pt(128, 512), nil)
		width, height, err := g.MapSize()
		require.NoError(t, err)
		assert.Equal(t, demoSize, image.Pt(width, height))
		assert.ErrorIs(t, sizeGame(t, sized(64, 64), demoSize, nil).move(to(26, 207)), ErrMapSize)
	})
	t.Run("is named if it does not fit", func(t *testing.T) {
		err := sizeGame(t, FileOptions{}, image.Pt(6144, 4096), nil).move(to(26, 207))
		assert.ErrorIs(t, err, ErrMapSize)
		assert.ErrorContains(t, err, "the shard's 6144x4096 do not fit either")
	})
}

func TestTheMapSizeAfterAChangeOfFacet(t *testing.T) {
	change := func(facet uo.Facet) func(*shardtest.World) {
		return func(w *shardtest.World) { w.Facet = facet; w.Teleport(w.Position) }
	}
	t.Run("comes a moment later", func(t *testing.T) {
		g := sizeGame(t, FileOptions{}, demoSize, nil)
		g.when(23, func(w *shardtest.World) {
			change(2)(w)
			g.clock.AfterFunc(300*time.Millisecond, func() {
				g.shard.Do(func(w *shardtest.World) { w.Send(&uo.ServerChange{MapWidth: demo.Size, MapHeight: demo.Size}) })
			})
		})
		g.arrive(to(28, 207))
	})
	t.Run("is not that of the facet before", func(t *testing.T) {
		g := sizeGame(t, FileOptions{}, demoSize, nil)
		g.do(change(2))
		assert.ErrorIs(t, g.move(to(26, 207)), ErrMapSize)
	})
	t.Run("unless they share their files", func(t *testing.T) {
		g := sizeGame(t, FileOptions{}, demoSize, nil)
		g.do(change(uo.FacetTrammel))
		g.arrive(to(26, 207))
	})
}
