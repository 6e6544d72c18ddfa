// Package mapfile reads the land, statics, tile data and multis of a game installation.
package mapfile

import (
	"fmt"
	"image"
	"io/fs"
	"sync"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// Options are described at pathfinder.FileOptions. Their maps must not change.
type Options struct {
	Sizes    map[uo.Facet]image.Point
	Format   Format
	Editions map[uo.Facet]Edition
}

// Files is the [world.Map] and the [world.Catalog] of a game installation. It opens a facet's files when they
// are first needed and reads them a block at a time. It is safe for concurrent use.
type Files struct {
	folder  *folder
	options Options
	tiles   *tileData
	multis  func() (multiReader, error)

	mu     sync.Mutex
	facets map[uo.Facet]func() (*facetFiles, error)
	parts  map[uint16][]world.Static
}

// Open opens the game files at the root of fsys. Errors give their names under path.
func Open(fsys fs.FS, path string, options Options) (*Files, error) {
	if options.Format > UOP {
		return nil, fmt.Errorf("unknown format %d", options.Format)
	}
	for facet, size := range options.Sizes {
		if !validSize(size) {
			return nil, fmt.Errorf("size %dx%d of facet %d: each side must be a multiple of %d, from %[4]d to %d",
				size.X, size.Y, facet, world.BlockSize, world.MaxSize)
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

func newFiles(dir *folder, tiles *tileData, options Options) *Files {
	return &Files{
		folder:  dir,
		options: options,
		tiles:   tiles,
		multis:  sync.OnceValues(func() (multiReader, error) { return openMultis(dir, tiles, options.Format) }),
		facets:  map[uo.Facet]func() (*facetFiles, error){},
		parts:   map[uint16][]world.Static{},
	}
}

// Close closes the files.
func (f *Files) Close() error { return f.folder.close() }

func (f *Files) facet(facet uo.Facet) (*facetFiles, error) {
	f.mu.Lock()
	open := f.facets[facet]
	if open == nil {
		open = sync.OnceValues(func() (*facetFiles, error) { return openFacet(f.folder, facet, &f.options, f.Edition(facet)) })
		f.facets[facet] = open
	}
	f.mu.Unlock()
	return open()
}

// Size implements [world.Map].
func (f *Files) Size(facet uo.Facet) (width, height int, err error) {
	files, err := f.facet(facet)
	if err != nil {
		return 0, 0, err
	}
	return files.columns * world.BlockSize, files.rows * world.BlockSize, nil
}

// ReadBlock implements [world.Map].
func (f *Files) ReadBlock(facet uo.Facet, column, row int, dst *world.Block) error {
	files, err := f.facet(facet)
	if err != nil {
		return err
	}
	if column < 0 || column >= files.columns || row < 0 || row >= files.rows {
		return fmt.Errorf("block %d,%d is %w", column, row, world.ErrOutsideMap)
	}
	number := int64(column)*int64(files.rows) + int64(row)
	if err := files.readLand(number, f.tiles, dst); err != nil {
		return err
	}
	return files.readStatics(number, f.tiles, dst)
}

// Item implements [world.Catalog].
func (f *Files) Item(graphic uint16) world.Shape { return f.tiles.shape(graphic) }

// Multi implements [world.Catalog]. A multi that the files do not list has no parts.
func (f *Files) Multi(id uint16) ([]world.Static, error) {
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
	parts, err = read(id)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	f.parts[id] = parts
	f.mu.Unlock()
	return parts, nil
}
