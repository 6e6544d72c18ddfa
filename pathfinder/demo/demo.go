// Package demo holds a small made-up world in the game's file formats, for trying the pathfinder
// without game files. It has ramps, a maze, hills, two-storey houses, a cave, a river with three
// bridges and two islands.
package demo

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"strings"
)

// Size is the width and the height of facet 0, the only one, in tiles.
const Size = 256

//go:embed world.zip
var archive string

// FS returns the world's files.
func FS() fs.FS {
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		panic("demo: the embedded archive is damaged: " + err.Error())
	}
	return files
}
