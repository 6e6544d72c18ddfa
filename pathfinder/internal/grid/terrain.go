// Package grid applies the step rules to a map. A [Survey] tries single steps, and turns each square
// of the map into a [Chunk], the graph of its moves. A [Terrain] caches the chunks that surveys share.
package grid

import (
	"fmt"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// A Point is a place in the world.
type Point = world.Point

// A Terrain is a map, and a cache of what has been worked out from it. It is safe for concurrent use.
type Terrain struct {
	source  world.Map
	catalog world.Catalog // nil if source is not one
	cache   *cache
}

// NewTerrain returns a terrain whose cache stays within so many bytes.
func NewTerrain(m world.Map, cacheLimit int) *Terrain {
	t := &Terrain{source: m, cache: newCache(cacheLimit)}
	t.catalog, _ = m.(world.Catalog)
	return t
}

// CacheSize returns how many bytes the cache holds.
func (t *Terrain) CacheSize() int {
	t.cache.mu.Lock()
	defer t.cache.mu.Unlock()
	return t.cache.size
}

// Size returns a facet's width and height in tiles.
func (t *Terrain) Size(facet uo.Facet) (width, height int, err error) {
	width, height, err = t.source.Size(facet)
	if err == nil && (min(width, height) < 1 || max(width, height) > world.MaxSize) {
		err = fmt.Errorf("facet %d is %dx%d tiles: each side must be from 1 to %d", facet, width, height, world.MaxSize)
	}
	return width, height, err
}

// block returns a block from the cache, or reads it through scratch.
func (t *Terrain) block(facet uo.Facet, column, row int, scratch *world.Block) (*block, error) {
	key := blockKey(facet, column, row)
	if e := t.cache.get(key); e != nil {
		return e.block, nil
	}
	*scratch = world.Block{Statics: scratch.Statics[:0]}
	if err := t.source.ReadBlock(facet, column, row, scratch); err != nil {
		return nil, err
	}
	b, err := packBlock(scratch)
	if err != nil {
		return nil, fmt.Errorf("block %d,%d of facet %d: %w", column, row, facet, err)
	}
	t.cache.put(&cacheEntry{key: key, size: b.size(), block: b})
	return b, nil
}
