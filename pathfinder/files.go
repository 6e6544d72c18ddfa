package pathfinder

import (
	"fmt"
	"image"
	"io/fs"
	"maps"
	"os"
	"sync"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// FileOptions describe game files that differ from the retail ones.
type FileOptions struct {
	// Sizes gives the width (X) and the height (Y) of facets in tiles, each a multiple of
	// [BlockSize]. The files do not store them, so other facets have their retail size.
	Sizes map[uo.Facet]image.Point
}

// Files is the [Map] and the [Catalog] of a game installation. It opens a facet's files when they
// are first needed and reads them a block at a time. It is safe for concurrent use.
type Files struct {
	folder *folder
	sizes  map[uo.Facet]image.Point
	tiles  *tileData
	multis func() (multiReader, error)

	mu     sync.Mutex
	facets map[uo.Facet]func() (*facetFiles, error)
	parts  map[uint16][]Static
}

// OpenDir opens the game files in a directory. Their names may be in any letter case.
func OpenDir(dir string, options FileOptions) (*Files, error) {
	if dir == "" {
		dir = "."
	}
	return openFiles(os.DirFS(dir), dir, options)
}

// OpenFS opens the game files at the root of fsys. A file that is not an [io.ReaderAt], such as one
// in a zip archive, is read into memory.
func OpenFS(fsys fs.FS, options FileOptions) (*Files, error) {
	return openFiles(fsys, "", options)
}

func openFiles(fsys fs.FS, path string, options FileOptions) (*Files, error) {
	for facet, size := range options.Sizes {
		if min(size.X, size.Y) <= 0 || max(size.X, size.Y) > maxMapSize || size.X%BlockSize != 0 || size.Y%BlockSize != 0 {
			return nil, fmt.Errorf("size %dx%d of facet %d: each side must be a multiple of %d, from %[4]d to %d",
				size.X, size.Y, facet, BlockSize, maxMapSize)
		}
	}
	dir, err := openFolder(fsys, path)
	if err != nil {
		return nil, err
	}
	tiles, err := readTileData(dir)
	if err != nil {
		dir.close()
		return nil, err
	}
	return newFiles(dir, tiles, options), nil
}

func newFiles(dir *folder, tiles *tileData, options FileOptions) *Files {
	return &Files{
		folder: dir,
		sizes:  maps.Clone(options.Sizes),
		tiles:  tiles,
		multis: sync.OnceValues(func() (multiReader, error) { return openMultis(dir, tiles) }),
		facets: map[uo.Facet]func() (*facetFiles, error){},
		parts:  map[uint16][]Static{},
	}
}

// Close closes the files.
func (f *Files) Close() error { return f.folder.close() }

func (f *Files) facet(facet uo.Facet) (*facetFiles, error) {
	f.mu.Lock()
	open := f.facets[facet]
	if open == nil {
		open = sync.OnceValues(func() (*facetFiles, error) { return openFacet(f.folder, facet, f.sizes) })
		f.facets[facet] = open
	}
	f.mu.Unlock()
	return open()
}

// Size implements [Map].
func (f *Files) Size(facet uo.Facet) (width, height int, err error) {
	files, err := f.facet(facet)
	if err != nil {
		return 0, 0, err
	}
	return files.columns * BlockSize, files.rows * BlockSize, nil
}

// ReadBlock implements [Map].
func (f *Files) ReadBlock(facet uo.Facet, column, row int, dst *Block) error {
	files, err := f.facet(facet)
	if err != nil {
		return err
	}
	if column < 0 || column >= files.columns || row < 0 || row >= files.rows {
		return fmt.Errorf("block %d,%d is %w", column, row, ErrOutsideMap)
	}
	number := int64(column)*int64(files.rows) + int64(row)
	if err := files.readLand(number, f.tiles, dst); err != nil {
		return err
	}
	return files.readStatics(number, f.tiles, dst)
}

// Item implements [Catalog].
func (f *Files) Item(graphic uint16) Shape { return f.tiles.shape(graphic) }

// Multi implements [Catalog]. A multi that the files do not list has no parts.
func (f *Files) Multi(id uint16) ([]Static, error) {
	f.mu.Lock()
	parts, ok := f.parts[id]
	f.mu.Unlock()
	if ok {
		return parts, nil
	}
	read, err := f.multis()
	if err != nil {
		return nil, err
	}
	if parts, err = read(id); err != nil {
		return nil, err
	}
	f.mu.Lock()
	f.parts[id] = parts
	f.mu.Unlock()
	return parts, nil
}
