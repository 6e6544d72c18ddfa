package index

import (
	"context"
	"math"
	"math/bits"
	"slices"
)

// Two places are at least as far apart as their distances from a landmark differ. Unlike the straight
// line, that bound knows of seas and mountains, so a search keeps close to the best route. Distances
// are taken as if every edge went both ways, which lets one table bound both directions.

const (
	landmarkCount = 12 // on each island
	leastUnit     = 3  // with it, the distances of neighbouring portals differ by less than a byte
)

type landmarks struct {
	unit      uint32                  // of the distances, so that the greatest fits
	distances [][landmarkCount]uint16 // by portal
}

// findLandmarks takes as each next landmark the portal that is furthest from both the nearest and the
// remotest of those before. That keeps them to the rim, where they serve long routes best.
func findLandmarks(ctx context.Context, m metric, edges, reverse *table[edge], advance func()) (landmarks, error) {
	n := len(edges.starts) - 1
	costs, islands := make([]uint32, n), make([]uint32, n)
	var open heap
	spread := func(from, island uint32) {
		costs[from] = 0
		for open.push(0, from); len(open) > 0; {
			cost, portal := open.pop()
			if cost != costs[portal] {
				continue
			}
			islands[portal] = island
			for _, list := range [...][]edge{edges.list(portal), reverse.list(portal)} {
				for _, e := range list {
					if through := cost + e.cost(m); through < costs[e.to()] {
						costs[e.to()] = through
						open.push(through, e.to())
					}
				}
			}
		}
	}
	forget := func() {
		for i := range costs {
			costs[i] = unreached
		}
	}

	forget()
	var furthest []uint32 // by island
	var radius uint32
	for portal := range uint32(n) {
		if costs[portal] == unreached {
			spread(portal, uint32(len(furthest)))
			furthest = append(furthest, portal)
		}
		radius = max(radius, costs[portal])
	}
	l := landmarks{unit: max(radius/(math.MaxUint16/2)+1, leastUnit), distances: make([][landmarkCount]uint16, n)}
	nearest, remotest := slices.Clone(costs), make([]uint32, n)
	merit := func(portal uint32) uint32 { return nearest[portal] + remotest[portal] }
	for k := range landmarkCount {
		if ctx.Err() != nil {
			return l, context.Cause(ctx)
		}
		for portal, island := range islands {
			if merit(uint32(portal)) > merit(furthest[island]) {
				furthest[island] = uint32(portal)
			}
		}
		forget()
		for island, portal := range furthest {
			spread(portal, uint32(island))
		}
		for portal, cost := range costs {
			l.distances[portal][k] = uint16(cost / l.unit)
			remotest[portal] = max(remotest[portal], cost)
			if k == 0 || cost < nearest[portal] {
				nearest[portal] = cost
			}
		}
		advance()
	}
	return l, nil
}

// A bearing is where a goal lies among the landmarks.
type bearing struct {
	*landmarks
	low, high [landmarkCount]int32
}

func (b *bearing) reset(l *landmarks) {
	b.landmarks = l
	for k := range landmarkCount {
		b.low[k], b.high[k] = math.MaxInt32/2, math.MinInt32/2
	}
}

// add takes in a portal from which the goal is reached at a cost.
func (b *bearing) add(portal, cost uint32) {
	for k, distance := range b.distances[portal] {
		rest := int32(cost / b.unit)
		b.low[k], b.high[k] = min(b.low[k], int32(distance)+rest), max(b.high[k], int32(distance)-rest)
	}
}

// bound returns about the least that the way from a portal to the goal can cost.
func (b *bearing) bound(portal uint32) uint32 {
	var most int32
	for k, distance := range &b.distances[portal] {
		most = max(most, b.low[k]-int32(distance), int32(distance)-b.high[k])
	}
	return uint32(most) * b.unit
}

// A heap yields numbers in order of their keys. It is written out because container/heap would
// allocate for every item.
type heap []uint64

func (h *heap) push(key, number uint32) {
	item, items := uint64(key)<<32|uint64(number), append(*h, 0)
	i := len(items) - 1
	for ; i > 0 && items[(i-1)/2] > item; i = (i - 1) / 2 {
		items[i] = items[(i-1)/2]
	}
	items[i], *h = item, items
}

func (h *heap) pop() (key, number uint32) {
	items, n := *h, len(*h)-1
	top, item, i := items[0], items[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		// The last item is still in place, so there is always a second child to read.
		_, less := bits.Sub64(items[child+1], items[child], 0)
		child += int(less)
		if item <= items[child] {
			break
		}
		items[i] = items[child]
	}
	items[i], *h = item, items[:n]
	return uint32(top >> 32), uint32(top)
}
