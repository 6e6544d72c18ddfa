package pathfinder

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile/mapfiletest"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func TestNamesInAnyCase(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Ультима Online")
	require.NoError(t, os.Mkdir(dir, 0o755))
	for name, file := range mapfiletest.Demo(t) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, strings.ToUpper(name)), file.Data, 0o644))
	}
	files, err := OpenDir(dir, sized(demo.Size, demo.Size))
	require.NoError(t, err)
	v := routeVectors(t)[0]
	route, err := NewTerrain(files, 0).FindRoute(t.Context(), v.Query)
	require.NoError(t, err)
	assert.Equal(t, v.cost, route.Cost)

	_, _, err = files.Size(2)
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, filepath.Join(dir, "map2.mul"))
	require.NoError(t, files.Close())
	assert.ErrorIs(t, files.ReadBlock(0, 0, 0, new(Block)), fs.ErrClosed)

	_, err = OpenDir(filepath.Join(dir, "absent"), FileOptions{})
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, filepath.Join(dir, "absent"))
}

// patchedDemo has two patches of each kind for block 0,0, and an x map. Each raises or marks tile 0,0.
func patchedDemo(t *testing.T) fstest.MapFS {
	files := mapfiletest.Demo(t)
	land := func(z byte) []byte {
		block := slices.Clone(files["map0.mul"].Data[:196])
		block[6] = z
		return block
	}
	for name, content := range map[string][]byte{
		"mapdifl0.mul": make([]byte, 8),
		"mapdif0.mul":  slices.Concat(land(11), land(12)),
		"stadifl0.mul": make([]byte, 8),
		"stadifi0.mul": {0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0, 0, 0, 0, 0},
		"stadif0.mul":  {0x63, 0, 0, 0, 40, 0, 0},
		"map0x.mul":    slices.Concat(land(13), files["map0.mul"].Data[196:]),
	} {
		files[name] = &fstest.MapFile{Data: content}
	}
	return files
}

func TestPatchesAndXFiles(t *testing.T) {
	read := func(xFiles bool, p Patches) (b Block) {
		options := sized(demo.Size, demo.Size)
		options.XFiles, options.Patches = xFiles, map[uo.Facet]Patches{0: p}
		files, err := OpenFS(patchedDemo(t), options)
		require.NoError(t, err)
		require.NoError(t, files.ReadBlock(0, 0, 0, &b))
		return b
	}
	assert.EqualValues(t, 2, read(false, Patches{}).Land[0][0].Z)
	assert.EqualValues(t, 13, read(true, Patches{}).Land[0][0].Z)
	first, all := read(true, Patches{1, 1}), read(false, Patches{99, 99})
	assert.EqualValues(t, 11, first.Land[0][0].Z)
	assert.Equal(t, []Static{{Z: 40, Graphic: 0x63, Shape: Shape{Flags: 0x50, Height: 20, Weight: first.Statics[0].Weight}}}, first.Statics)
	assert.EqualValues(t, 12, all.Land[0][0].Z)
	assert.Empty(t, all.Statics)
}

func TestAWalkerReadsTheFilesThatTheShardAsksFor(t *testing.T) {
	for name, c := range map[string]struct {
		packet runtime.Packet
		server uo.ServerFamily
		z      int8
	}{
		"patches":          {&uo.MapPatches{Facets: []uo.FacetPatches{{LandBlocks: 1}}}, uo.ServerFamilyRunuo, 11},
		"Sphere's patches": {&uo.MapPatches{Facets: []uo.FacetPatches{{LandBlocks: 2}}}, uo.ServerFamilySphere, 12},
		"x files":          {&uo.CharacterList{Flags: uo.CharacterListFlagsNewFeluccaAreas}, uo.ServerFamilyRunuo, 13},
	} {
		t.Run(name, func(t *testing.T) {
			files := openFilesOf(t, patchedDemo(t))
			g := newGameWith(t, files, files, shardtest.Config{Start: Point{X: 1, Z: 2}, Family: c.server})
			g.do(func(w *shardtest.World) { w.Send(c.packet) })
			player := g.client.State().Player
			var b Block
			require.NoError(t, g.terrainFor(&player).source.ReadBlock(0, 0, 0, &b))
			assert.Equal(t, c.z, b.Land[0][0].Z)
			assert.ErrorContains(t, g.OpenIndex(filepath.Join(t.TempDir(), "absent")), map[int8]string{11: "--patches 1,0", 12: "--patches 2,0", 13: "--x-files"}[c.z])
			require.NoError(t, g.move(to(3, 0)))
		})
	}
}

func TestWhichMapFileIsTaken(t *testing.T) {
	const mul, uop = "map0.mul", "map0LegacyMUL.uop"
	for _, c := range []struct {
		format           Format
		add, remove      string
		want, passedOver string
	}{
		{want: mul, passedOver: uop},
		{add: "MainMisc.uop", want: uop, passedOver: mul},
		{remove: mul, want: uop},
		{add: "MainMisc.uop", remove: uop, want: mul},
		{format: MUL, add: "MainMisc.uop", want: mul, passedOver: uop},
		{format: UOP, want: uop, passedOver: mul},
	} {
		fsys, options := mapfiletest.Demo(t), sized(demo.Size, demo.Size)
		fsys[cmp.Or(c.add, "map1.mul")], options.Format = &fstest.MapFile{}, c.format
		delete(fsys, c.remove)
		if c.passedOver != "" {
			fsys[c.passedOver].Data = nil
		}
		files, err := OpenFS(fsys, options)
		require.NoError(t, err)
		for facet := range uo.Facet(2) {
			name, passedOver := files.LandFile(facet)
			assert.Equal(t, [2]string{c.want, c.passedOver}, [2]string{name, passedOver})
			assert.NoError(t, files.ReadBlock(facet, 0, 0, new(Block)))
		}
	}
}
