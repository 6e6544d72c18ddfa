// Package mapfiletest makes game files for tests.
package mapfiletest

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/pathfinder/demo"
)

// Demo returns a copy of the demo world that a test may change.
func Demo(t testing.TB) fstest.MapFS {
	files := fstest.MapFS{}
	entries, err := fs.ReadDir(demo.FS(), ".")
	require.NoError(t, err)
	for _, entry := range entries {
		data, err := fs.ReadFile(demo.FS(), entry.Name())
		require.NoError(t, err)
		files[entry.Name()] = &fstest.MapFile{Data: data}
	}
	return files
}

// NarrowTileData converts tiledata.mul to the layout of clients before 7.0.9.
func NarrowTileData(wide []byte) (narrow []byte) {
	for group := 0; len(wide) > 0; group++ {
		size := 41
		if group < 512 {
			size = 30
		}
		narrow, wide = append(narrow, wide[:4]...), wide[4:]
		for range 32 {
			narrow, wide = append(append(narrow, wide[:4]...), wide[8:size]...), wide[size:]
		}
	}
	return narrow
}
