package pathfinder

import (
	"image"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// storedIndex builds an index, and returns the path of its file.
func storedIndex(t *testing.T, m Map, rules Rules) string {
	path := filepath.Join(t.TempDir(), "x.index")
	x, err := NewTerrain(m, 0).BuildIndex(t.Context(), rules, nil)
	require.NoError(t, err)
	require.NoError(t, x.Save(path))
	return path
}

func adviceIn(t *testing.T, err error) string {
	require.ErrorIs(t, err, ErrBadIndex)
	_, advice, _ := strings.Cut(err.Error(), "; ")
	return advice
}

func TestTheRulesThatMakeAnIndexUsable(t *testing.T) {
	const rebuild = "rebuild it with: Terrain.BuildIndex and Index.Save"
	m := openField(20, 20)
	for _, c := range []struct {
		built, asked Rules
		want         string
	}{
		{Rules{Family: Sphere}, Rules{}, "use it with --family sphere (in Go: Rules.Family = Sphere)"},
		{Rules{}, Rules{Family: RunUO}, "use it with --family client (in Go: Rules.Family = ClientRules)"},
		{Rules{Facet: 1, Mode: SeaHorse}, Rules{}, "use it with --facet 1 and --mode seahorse (in Go: Rules.Facet = 1, Rules.Mode = SeaHorse)"},
		{Rules{BetweenTwoCorners: true}, Rules{}, "use it with --between-two-corners (in Go: Rules.BetweenTwoCorners = true)"},
		{
			Rules{Family: RunUO}, Rules{ThroughCorner: true},
			"use it with --family runuo and no --through-corner (in Go: Rules.Family = RunUO, Rules.ThroughCorner = false)",
		},
		{Rules{Family: RunUO, GameMaster: true, ThroughCorner: true}, Rules{}, rebuild},
	} {
		_, err := NewTerrain(m, 0).OpenIndex(storedIndex(t, m, c.built), c.asked)
		assert.Equal(t, c.want, adviceIn(t, err))
	}
	_, err := NewTerrain(newRubble(1), 0).OpenIndex(storedIndex(t, newRubble(2), Rules{Family: Sphere}), Rules{})
	assert.Equal(t, rebuild, adviceIn(t, err), "the family would not help on another map")
}

func TestAWalkerIsToldOnlyWhatItCanChange(t *testing.T) {
	g := field(t)
	stored := func(rules Rules) string { return storedIndex(t, g.terrain.source, rules) }
	assert.Equal(t, "use it with --family sphere (in Go: Settings.Family = Sphere)", adviceIn(t, g.OpenIndex(stored(Rules{Family: Sphere}))))
	assert.Contains(t, adviceIn(t, g.OpenIndex(stored(Rules{Facet: 1}))), "rebuild")
	assert.Contains(t, adviceIn(t, g.OpenIndex(stored(Rules{Mode: Dead, Family: Sphere}))), "rebuild")

	files := openFilesOf(t, patchedDemo(t))
	g = newGame(t, files, demoCoast)
	g.do(func(w *shardtest.World) { w.Send(&uo.MapPatches{Facets: []uo.FacetPatches{{LandBlocks: 1}}}) })
	assert.Contains(t, adviceIn(t, g.OpenIndex(storedIndex(t, files, Rules{}))), "rebuild it with: uowalk index --patches 1,0")
}

func TestTheFileOptionsThatMakeAnIndexUsable(t *testing.T) {
	skipIfShort(t)
	fsys := patchedDemo(t)
	fsys["map0.mul"].Data = slices.Concat([]byte{1, 2, 3, 4, 5}, fsys["map0.mul"].Data[5:]) // unlike the .uop
	open := func(change func(*FileOptions)) *Files {
		options := sized(demo.Size, demo.Size)
		change(&options)
		files, err := OpenFS(fsys, options)
		require.NoError(t, err)
		return files
	}
	plain := open(func(*FileOptions) {})
	plainIndex := storedIndex(t, plain, Rules{})
	for _, c := range []struct {
		change   func(*FileOptions)
		to, back string
	}{
		{func(o *FileOptions) { o.Sizes[0] = image.Pt(128, 512) }, "--size 128x512", "--size 256x256"},
		{func(o *FileOptions) { o.XFiles = true }, "--x-files", "no --x-files"},
		{func(o *FileOptions) { o.Patches = map[uo.Facet]Patches{0: {99, 99}} }, "--patches 2,2", "--patches 0,0"},
	} {
		other := open(c.change)
		_, err := NewTerrain(plain, 0).OpenIndex(storedIndex(t, other, Rules{}), Rules{})
		assert.Contains(t, adviceIn(t, err), "use it with "+c.to+" (in Go: FileOptions.")
		_, err = NewTerrain(other, 0).OpenIndex(plainIndex, Rules{})
		assert.Contains(t, adviceIn(t, err), "use it with "+c.back+" (in Go: FileOptions.")
	}
	_, err := NewTerrain(open(func(o *FileOptions) { o.Format = UOP }), 0).OpenIndex(plainIndex, Rules{})
	assert.ErrorContains(t, err, "it fits map0.mul, which --map-format mul reads")
}
