package frozen_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var record = flag.String("record", "", "record the checkout as the release of this `name`")

// released returns what each release has in the file of this name, by path.
// With -record it adds today's, unless an earlier release has the same.
func released(t *testing.T, name, today string) map[string]string {
	paths, _ := filepath.Glob(filepath.Join("testdata", "releases", "*", name))
	files := map[string]string{}
	for _, path := range paths {
		files[path] = read(t, path)
	}
	path := filepath.Join("testdata", "releases", *record, name)
	if _, has := files[path]; *record != "" && !has && !slices.Contains(slices.Collect(maps.Values(files)), today) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(today), 0o644))
		files[path] = today
	}
	require.NotEmpty(t, files, "no release has %s", name)
	return files
}

// listing is an API, with one fact on each line.
type listing []string

// without returns the lines that other lacks.
func (l listing) without(other listing) listing {
	other = slices.Sorted(slices.Values(other))
	return slices.DeleteFunc(slices.Clone(l), func(line string) bool {
		_, found := slices.BinarySearch(other, line)
		return found
	})
}

func (l listing) String() string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(l))), "\n") + "\n"
}

// keepsAll checks that nothing of a release is gone or changed.
func keepsAll(t *testing.T, name string, today listing) {
	for path, text := range released(t, name, today.String()) {
		if lost := listing(lines(text)).without(today); len(lost) > 0 {
			t.Errorf("%s has these, which are now gone or changed:\n%s", path, lost)
		}
	}
}

// addsNothing also checks that nothing is new, since a user's code shares the package or the class.
func addsNothing(t *testing.T, name string, today listing) {
	keepsAll(t, name, today)
	for path, text := range released(t, name, today.String()) {
		if added := today.without(lines(text)); len(added) > 0 {
			t.Errorf("%s lacks these, which could clash with a user's own names:\n%s", path, added)
		}
	}
}

func TestReleasedGo(t *testing.T) {
	t.Parallel()
	program(t, "pktgen") // so that the test cache knows the tree
	keepsAll(t, "go/module.txt", exportedGo(t, project{*tree}, "./runtime/...", "./pathfinder/...", "./schema/...", "./generated/go/..."))

	format1 := generated(t, "format1")
	addsNothing(t, "go/format1.txt", exportedGo(t, format1, "./vault", "./game"))
	keepsAll(t, "go/format1-orion.txt", exportedGo(t, format1, "./orion")) // a built-in schema may grow
	addsNothing(t, "go/awkward.txt", exportedGo(t, generated(t, "awkward"), "./words", "./terms"))
}

func TestReleasedCSharp(t *testing.T) {
	t.Parallel()
	format1, awkward := generated(t, "format1"), generated(t, "awkward")
	for _, target := range []string{"runuo", "modernuo", "messagepack"} {
		t.Run(target, func(t *testing.T) {
			output := compile(t, target,
				project{"testdata"}.sources(t, "Listing.cs"),
				project{*tree}.sources(t, "generated/"+target+"/*/*.cs"),
				format1.sources(t, target+"/*.cs"),
				awkward.sources(t, target+"/*.cs"),
			).Run(t, nil)
			var builtIn, frozen listing
			for _, line := range lines(output) {
				owner, _, _ := strings.Cut(line, " ")
				switch {
				case hasAnyPrefix(owner, "Pktgen.Vault", "Pktgen.IVault", "Pktgen.Words", "Pktgen.IWords", "Game.", "Terms."):
					frozen = append(frozen, line)
				case hasAnyPrefix(owner, "Pktgen.", "Custom.Net.", "DeathRoom."):
					builtIn = append(builtIn, line)
				}
			}
			keepsAll(t, "csharp/"+target+"-built-in.txt", builtIn)
			addsNothing(t, "csharp/"+target+"-frozen.txt", frozen)
		})
	}
}

func TestReleasedAdditions(t *testing.T) {
	t.Parallel()
	p := generated(t, "additions")
	addsNothing(t, "go/additions.txt", exportedGo(t, p, "./relay", "./beacon", "./spells", "./packed"))
	for target := range compilers {
		t.Run(target, func(t *testing.T) {
			output := compile(t, target, project{"testdata"}.sources(t, "Listing.cs"), p.sources(t, target+"/*.cs")).Run(t, nil)
			addsNothing(t, "csharp/"+target+"-additions.txt", slices.DeleteFunc(lines(output), func(line string) bool {
				return !hasAnyPrefix(line, "Pktgen.", "Spells.", "Packed.")
			}))
		})
	}
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func TestAListingSeesThroughAliases(t *testing.T) {
	list := func(files map[string]string) listing {
		p := project{t.TempDir()}
		files["go.mod"] = "module m\n\ngo 1.24\n"
		for name, text := range files {
			require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o644))
		}
		return exportedGo(t, p, "./...")
	}
	const point = "type Point struct{ X int }\nfunc (Point) Next(n byte) *Point { return nil }\n"
	before := list(map[string]string{"a/a.go": "package a\n" + point + "type Map interface{ At(Point) }"})
	moved := list(map[string]string{
		"a/a.go":               "package a\nimport \"m/a/internal/grid\"\ntype Point = grid.Spot\ntype Map interface{ At(p grid.Spot) }\nconst New = 1",
		"a/internal/grid/g.go": "package grid\n" + strings.ReplaceAll(point, "Point", "Spot"),
	})
	assert.Empty(t, before.without(moved))
	assert.Equal(t, listing{"a.New const untyped int = 1"}, moved.without(before))

	changed := list(map[string]string{"a/a.go": "package a\ntype Point struct{ X int8; y []int }\ntype Map interface{ At(Point); Size() }"})
	assert.ElementsMatch(t, listing{
		"a.Map type interface{At(a.Point)}",
		"a.Point comparable",
		"a.Point.Next method (uint8) (*a.Point)",
		"a.Point.X field int",
	}, before.without(changed))
}
