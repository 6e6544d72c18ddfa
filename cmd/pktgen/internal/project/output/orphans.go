package output

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/pktgen/pktgen/gen"
)

// Orphan is a generated file that no output accounts for.
type Orphan struct {
	Path             string
	Protocol, Target string
}

// sourceExtensions are those of generated files. With another, a file is someone's copy, such as packets.go.orig.
var sourceExtensions = []string{".go", ".cs", ".md", ".lua"}

// Orphans returns the files in the sets' folders that bear the marker of no set there. It passes over Shared folders.
func Orphans(sets []Set) []Orphan {
	byFolder := map[string][]Set{}
	for _, set := range sets {
		dir := realPath(set.Dir)
		byFolder[dir] = append(byFolder[dir], set)
	}
	var orphans []Orphan
	for _, set := range sets {
		dir := realPath(set.Dir)
		if there := byFolder[dir]; there != nil && !slices.ContainsFunc(there, func(s Set) bool { return s.Shared }) {
			orphans = append(orphans, orphansIn(there)...)
		}
		delete(byFolder, dir)
	}
	return orphans
}

func orphansIn(sets []Set) []Orphan {
	var orphans []Orphan
	entries, _ := os.ReadDir(sets[0].Dir) // Plan reports a folder that cannot be read
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() || name[0] == '.' || !slices.Contains(sourceExtensions, filepath.Ext(name)) {
			continue
		}
		path := filepath.Join(sets[0].Dir, name)
		start, _ := readStart(path, maxHeader) // a file that cannot be read is not ours
		marker, protocol, target := gen.FindMarker(firstLine(start))
		if marker != "" && !slices.ContainsFunc(sets, func(s Set) bool { return s.Marker == marker }) {
			orphans = append(orphans, Orphan{path, protocol, target})
		}
	}
	return orphans
}
