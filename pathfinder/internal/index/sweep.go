package index

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

var unreachedCosts = slices.Repeat([]uint32{unreached}, squareTiles+2*padding)

// reset prepares a sweep, which starts from the spots given to seed.
func (s *square) reset() {
	for rest := s.padded; len(rest) > 0; {
		rest = rest[copy(rest, unreachedCosts):]
	}
	for i := range s.buckets {
		s.buckets[i] = s.buckets[i][:0]
	}
	s.queued = 0
}

func (s *square) seed(i int32) {
	s.open(i, i, 0)
	s.headings[i] = 0xFF
}

func (s *square) open(i, parent int32, cost uint32) {
	s.costs[i], s.parents[i] = cost, parent
	s.buckets[cost%16] = append(s.buckets[cost%16], i)
	s.queued++
}

// take empties the bucket of a cost. Some of its spots may have been reached more cheaply since.
func (s *square) take(cost uint32) []int32 {
	bucket := s.buckets[cost%16]
	s.buckets[cost%16], s.queued = bucket[:0], s.queued-len(bucket)
	return bucket
}

// dearer returns the directions in which a spot's neighbours on its level cost more than a step
// and the given cost. It has no branches, because no processor could predict them.
func (s *square) dearer(i int32, cost uint32) grid.Directions {
	c, straight, diagonal := (*[2*padding + 1]uint32)(s.padded[i:]), cost+straightCost, cost+diagonalCost
	const above, here, below = padding - span, padding, padding + span
	return grid.Directions((straight-c[above])>>31 | (diagonal-c[above+1])>>31<<1 |
		(straight-c[here+1])>>31<<2 | (diagonal-c[below+1])>>31<<3 |
		(straight-c[below])>>31<<4 | (diagonal-c[below-1])>>31<<5 |
		(straight-c[here-1])>>31<<6 | (diagonal-c[above-1])>>31<<7)
}

func firstOf(set grid.Directions) uo.Direction {
	return uo.Direction(bits.TrailingZeros8(uint8(set))) & 7
}

// everywhere is the target of a sweep that has none.
const everywhere = -1

// sweep is Dijkstra's search, up to a target.
func (s *square) sweep(target int32) {
	for cost := uint32(0); s.queued > 0; cost++ {
		for _, i := range s.take(cost) {
			if s.costs[i] != cost {
				continue
			}
			if i == target {
				return
			}
			for steps := s.steps[i] & (s.dearer(i, cost) | s.shifts[i]); steps != 0; steps &= steps - 1 {
				d := firstOf(steps)
				if to, through := s.after(i, d), cost+stepCost(d); through < s.costs[to] {
					s.open(to, i, through)
				}
			}
		}
	}
}

// sweepWithTurns follows only the cheapest ways to each spot, so it may find a way that has a turn too many.
func (s *square) sweepWithTurns() {
	for cost := uint32(0); s.queued > 0; cost++ {
		for _, i := range s.take(cost) {
			if s.costs[i] != cost {
				continue
			}
			ahead := s.headings[i]
			for steps := s.steps[i] & (s.dearer(i, cost+turnCost-1) | ahead | s.shifts[i]); steps != 0; steps &= steps - 1 {
				d := firstOf(steps)
				switch to, through := s.after(i, d), cost+stepCost(d)+turnCost*uint32(^ahead>>d&1); {
				case through < s.costs[to]:
					s.open(to, i, through)
					s.headings[to] = 1 << d
				case through == s.costs[to]:
					s.headings[to] |= 1 << d
				}
			}
		}
	}
}

// sweepFrom finds the cost from one spot to every other.
func (s *square) sweepFrom(i int32, m metric) {
	s.reset()
	s.seed(i)
	if m == withTurns {
		s.sweepWithTurns()
	} else {
		s.sweep(everywhere)
	}
}

// sweepBack finds the cost of the steps from every spot to the nearest seed.
func (s *square) sweepBack() {
	for cost := uint32(0); s.queued > 0; cost++ {
		for _, i := range s.take(cost) {
			if s.costs[i] != cost {
				continue
			}
			tile := i % squareTiles
			for sameTile := tile; int(sameTile) < len(s.costs); sameTile += squareTiles {
				for ways := inward[tile] & s.dearer(sameTile, cost); ways != 0; ways &= ways - 1 {
					back := firstOf(ways)
					if from, d := sameTile+squareOffsets[back], (back+4)&7; s.steps[from].Has(d) && s.after(from, d) == i {
						s.open(from, i, cost+stepCost(d))
					}
				}
			}
		}
	}
}

// bend returns the last tile to which the way from a sweep's seed to a spot makes no detour.
// It is straightOn if that is the spot itself, or lies outside the square's own chunk.
func (s *square) bend(seed, spot int32) uint8 {
	x, y := int(seed%span), int(seed%squareTiles/span)
	i := spot
	for s.costs[i] != octile(int(i%span)-x, int(i%squareTiles/span)-y) {
		i = s.parents[i]
	}
	x, y = int(i%span), int(i%squareTiles/span)
	if i == spot || x == side || y == side {
		return straightOn
	}
	return grid.TileIndex(x, y)
}
