package index

import "slices"

// A region is a largest set of portals that can all reach each other. Drops lead from one to another.
// They are numbered so that a drop always leads to a higher number.
type regions struct {
	of    []uint32      // by portal
	above table[uint32] // by region: those with a drop into it
}

// findRegions is Kosaraju's algorithm.
func findRegions(edges, reverse *table[edge]) regions {
	r := regions{of: make([]uint32, len(edges.starts)-1), above: table[uint32]{starts: []uint32{0}}}
	for i := range r.of {
		r.of[i] = unreached
	}
	var stack, above []uint32
	for _, first := range slices.Backward(finishingOrder(edges)) {
		if r.of[first] != unreached {
			continue
		}
		region := uint32(len(r.above.starts) - 1)
		r.of[first], stack, above = region, append(stack, first), above[:0]
		for len(stack) > 0 {
			portal := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, e := range reverse.list(portal) {
				switch other := r.of[e.to()]; {
				case other == unreached:
					r.of[e.to()], stack = region, append(stack, e.to())
				case other != region:
					above = append(above, other)
				}
			}
		}
		slices.Sort(above)
		r.above.add(slices.Compact(above))
	}
	return r
}

// finishingOrder lists the portals as a depth-first search leaves them.
func finishingOrder(edges *table[edge]) []uint32 {
	n := len(edges.starts) - 1
	order, seen := make([]uint32, 0, n), make([]bool, n)
	next := slices.Clone(edges.starts) // each portal's first edge that has not been tried
	var stack []uint32
	for first := range uint32(n) {
		if !seen[first] {
			seen[first], stack = true, append(stack, first)
		}
		for len(stack) > 0 {
			portal := stack[len(stack)-1]
			if next[portal] == edges.starts[portal+1] {
				order, stack = append(order, portal), stack[:len(stack)-1]
				continue
			}
			if to := edges.items[next[portal]].to(); !seen[to] {
				seen[to], stack = true, append(stack, to)
			}
			next[portal]++
		}
	}
	return order
}

// A climb goes up the drops from the regions of a goal. It keeps its memory between uses.
type climb struct {
	seen    []bool
	visited []uint32
}

// connects reports whether a route leads from any of some regions to any of the others.
func (c *climb) connects(r *regions, from, to []uint32) (found bool) {
	if len(from) == 0 {
		return false
	}
	if n := len(r.above.starts); len(c.seen) < n {
		c.seen = make([]bool, n)
	}
	highest := slices.Min(from)
	visit := func(regions []uint32) {
		for _, region := range regions {
			if region >= highest && !c.seen[region] {
				c.seen[region], c.visited = true, append(c.visited, region)
			}
		}
	}
	visit(to)
	for i := 0; i < len(c.visited) && !found; i++ {
		found = slices.Contains(from, c.visited[i])
		if !found {
			visit(r.above.list(c.visited[i]))
		}
	}
	for _, region := range c.visited {
		c.seen[region] = false
	}
	c.visited = c.visited[:0]
	return found
}
