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

// Size is the width and the height of the world in tiles. It is facet 0, and facet 1 falls back to it.
const Size = 256

//go:embed world.zip
var archive string

// FS returns the world's files. They are not of retail size, so open them with:
//
//	pathfinder.OpenFS(demo.FS(), pathfinder.FileOptions{
//		Sizes: map[uo.Facet]image.Point{uo.FacetFelucca: {demo.Size, demo.Size}},
//	})
func FS() fs.FS {
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		panic("demo: the embedded archive is damaged: " + err.Error())
	}
	return files
}
