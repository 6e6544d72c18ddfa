package pathfinder

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// DefaultCacheLimit is the most memory, in bytes, that a [Terrain] keeps unless it is given another limit.
const DefaultCacheLimit = 256 << 20

// A Terrain applies the step rules to a [Map]. It loads blocks on demand, and caches them and the
// moves that they allow. Any number of searches and walkers can share one, from any goroutine.
type Terrain struct {
	source   Map
	catalog  Catalog // nil if source is not one
	cache    *cache
	searches sync.Pool
}

// NewTerrain returns the terrain of a map, which must not change afterwards. Its cache stays within
// cacheLimit bytes, or [DefaultCacheLimit] if that is not positive.
func NewTerrain(m Map, cacheLimit int) *Terrain {
	if cacheLimit <= 0 {
		cacheLimit = DefaultCacheLimit
	}
	t := &Terrain{source: m, cache: newCache(cacheLimit)}
	t.catalog, _ = m.(Catalog)
	t.searches.New = func() any { return new(Search) }
	return t
}

// CacheSize returns how many bytes the cache holds.
func (t *Terrain) CacheSize() int {
	t.cache.mu.Lock()
	defer t.cache.mu.Unlock()
	return t.cache.size
}

// FindRoute runs a whole search. If it fails, the Route still tells how many nodes were expanded.
func (t *Terrain) FindRoute(ctx context.Context, q Query) (Route, error) {
	s := t.searches.Get().(*Search)
	defer t.searches.Put(s)
	s.Begin(t, q)
	for !s.Advance() {
		if ctx.Err() != nil {
			return Route{Expanded: s.expanded}, context.Cause(ctx)
		}
	}
	route, err := s.Result()
	route.Path = slices.Clone(route.Path)
	return route, err
}

// A Landing is where one step leads.
type Landing struct {
	To        Point
	Direction uo.Direction // as taken: a blocked diagonal slides along the wall
}

// CanWalk reports whether a walker can step in a direction, and where it then stands. A step that
// slides is ok too, so compare the landing's Direction with d. A blocked step is not an error.
func (t *Terrain) CanWalk(rules Rules, from Point, d uo.Direction) (landing Landing, ok bool, err error) {
	s := t.searches.Get().(*Search)
	defer t.searches.Put(s)
	if err := s.survey.reset(t, rules); err != nil {
		return Landing{}, false, err
	}
	return s.survey.canWalk(from, d)
}

// Heights returns the heights at which a walker could stand on a tile, lowest first.
func (t *Terrain) Heights(rules Rules, x, y int) ([]int8, error) {
	s := t.searches.Get().(*Search)
	defer t.searches.Put(s)
	if err := s.survey.reset(t, rules); err != nil {
		return nil, err
	}
	if err := s.survey.checkInside("tile", Point{X: x, Y: y}); err != nil {
		return nil, err
	}
	if err := s.survey.load(tileAt(Point{X: x, Y: y})); err != nil {
		return nil, err
	}
	return slices.Sorted(slices.Values(s.survey.tile(x, y).levels)), nil
}

func (t *Terrain) size(facet uo.Facet) (width, height int, err error) {
	width, height, err = t.source.Size(facet)
	if err == nil && (min(width, height) < 1 || max(width, height) > maxMapSize) {
		err = fmt.Errorf("facet %d is %dx%d tiles: each side must be from 1 to %d", facet, width, height, maxMapSize)
	}
	return width, height, err
}

// block returns a block from the cache, or reads it through scratch.
func (t *Terrain) block(facet uo.Facet, column, row int, scratch *Block) (*block, error) {
	key := blockKey(facet, column, row)
	if e := t.cache.get(key); e != nil {
		return e.block, nil
	}
	*scratch = Block{Statics: scratch.Statics[:0]}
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
