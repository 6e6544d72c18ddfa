package pathfinder

import (
	"context"
	"slices"
	"sync"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/index"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile"
	"github.com/pktgen/pktgen/runtime"
)

// DefaultCacheLimit is the most memory, in bytes, that a [Terrain] keeps unless it is given another limit.
const DefaultCacheLimit = 256 << 20

// A Terrain applies the step rules to a [Map]. It loads blocks on demand, and caches them and the
// moves that they allow. Any number of searches and walkers can share one, from any goroutine.
type Terrain struct {
	source            Map
	cacheLimit        int
	grid              *grid.Terrain
	searches, surveys sync.Pool

	mu       sync.Mutex
	indexes  map[index.Profile]*index.Index
	editions map[facetEdition]*Terrain // of the same files, as shards have asked for them
}

// NewTerrain returns the terrain of a map, which must not change afterwards. Its cache stays within
// cacheLimit bytes, or [DefaultCacheLimit] if that is not positive.
func NewTerrain(m Map, cacheLimit int) *Terrain {
	if cacheLimit <= 0 {
		cacheLimit = DefaultCacheLimit
	}
	t := &Terrain{
		source: m, grid: grid.NewTerrain(m, cacheLimit), cacheLimit: cacheLimit,
		indexes: map[index.Profile]*index.Index{}, editions: map[facetEdition]*Terrain{},
	}
	t.surveys.New = func() any { return new(grid.Survey) }
	t.searches.New = func() any { return new(Search) }
	return t
}

// CacheSize returns how many bytes the cache holds.
func (t *Terrain) CacheSize() int { return t.grid.CacheSize() }

// FindRoute runs a whole search. If it fails, the Route still tells how many nodes were expanded.
func (t *Terrain) FindRoute(ctx context.Context, q Query) (Route, error) {
	s := t.searches.Get().(*Search)
	defer t.searches.Put(s)
	s.Begin(t, q)
	for !s.Advance() {
		if ctx.Err() != nil {
			route, _ := s.Result()
			return route, context.Cause(ctx)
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
	s := t.surveys.Get().(*grid.Survey)
	defer t.surveys.Put(s)
	if err := s.Reset(t.grid, rules.internal()); err != nil {
		return Landing{}, false, err
	}
	step, ok, err := s.CanWalk(from, d)
	return Landing(step), ok, err
}

// Heights returns the heights at which a walker could stand on a tile, lowest first.
func (t *Terrain) Heights(rules Rules, x, y int) ([]int8, error) {
	s := t.surveys.Get().(*grid.Survey)
	defer t.surveys.Put(s)
	if err := s.Reset(t.grid, rules.internal()); err != nil {
		return nil, err
	}
	return s.Heights(x, y)
}

type facetEdition struct {
	facet uo.Facet
	mapfile.Edition
}

// forShard returns the terrain of a facet as a shard has it: with the patches and the x files that it asks
// for, and of the size that it gives.
func (t *Terrain) forShard(facet uo.Facet, shard runtime.Maps) *Terrain {
	files, ok := t.source.(*Files)
	if !ok {
		return t
	}
	e := files.files.Edition(facet)
	e.XFiles = e.XFiles || shard.XFiles
	if int(facet) < len(shard.Patches) {
		p := shard.Patches[facet]
		e.LandPatches, e.StaticPatches = int(p.LandBlocks), int(p.StaticBlocks)
	}
	// The size is judged by the files that are read, and x files may be larger than the plain ones.
	e.ShardSize = t.edition(facet, e).source.(*Files).files.ShardSize(facet, shard.Sizes)
	return t.edition(facet, e)
}

// edition returns the terrain of another edition of a facet. The source must be [Files].
func (t *Terrain) edition(facet uo.Facet, e mapfile.Edition) *Terrain {
	files := t.source.(*Files)
	key := facetEdition{facet, files.files.Available(facet, e)}
	if key.Edition == files.files.Edition(facet) {
		return t
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.editions[key] == nil {
		t.editions[key] = NewTerrain(&Files{files.files.With(facet, key.Edition), files.dir, files.options}, t.cacheLimit)
	}
	return t.editions[key]
}
