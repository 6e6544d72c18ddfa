package grid

import (
	"sync"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A cacheKey packs a facet, a column and a row, and what is kept for them, into one word.
type cacheKey uint64

func blockKey(facet uo.Facet, column, row int) cacheKey {
	return cacheKey(facet)<<32 | cacheKey(column)<<16 | cacheKey(row)
}

func chunkKey(facet uo.Facet, mode Mode, family Family, column, row int) cacheKey {
	return cacheKey(family)<<48 | (cacheKey(mode)+1)<<40 | blockKey(facet, column, row)
}

// entryOverhead is what a cacheEntry and its share of the index take, in bytes, rounded up.
const entryOverhead = 128

// A cacheEntry holds a block or a chunk. Both are immutable, so a reader may keep one after its eviction.
type cacheEntry struct {
	key          cacheKey
	size         int
	block        *block
	chunk        *Chunk
	newer, older *cacheEntry
}

// A cache drops its least recently used entries to stay within a limit in bytes.
type cache struct {
	mu          sync.Mutex
	limit, size int
	entries     map[cacheKey]*cacheEntry
	ring        cacheEntry // ring.older is the newest entry, and ring.newer the oldest
}

func newCache(limit int) *cache {
	c := &cache{limit: limit, entries: map[cacheKey]*cacheEntry{}}
	c.ring.newer, c.ring.older = &c.ring, &c.ring
	return c
}

func (c *cache) get(key cacheKey) *cacheEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e != nil {
		e.unlink()
		c.link(e)
	}
	return e
}

func (c *cache) put(e *cacheEntry) {
	e.size += entryOverhead
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[e.key] != nil {
		return // another search loaded it meanwhile
	}
	c.entries[e.key] = e
	c.link(e)
	c.size += e.size
	for c.size > c.limit {
		oldest := c.ring.newer
		oldest.unlink()
		delete(c.entries, oldest.key)
		c.size -= oldest.size
	}
}

func (c *cache) link(e *cacheEntry) {
	e.newer, e.older = &c.ring, c.ring.older
	e.older.newer, c.ring.older = e, e
}

func (e *cacheEntry) unlink() { e.newer.older, e.older.newer = e.older, e.newer }

// allocated is an upper bound on what the allocator reserves for n bytes.
func allocated(n int) int { return n + n/4 + 16 }
