package sample

import (
	"math"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// mayBeNil reports whether nil can be sent for a union, as it can in MessagePack.
func mayBeNil(t *model.Union) bool { return t.Tag == nil && t.From == nil }

// chooseCase returns the index of a union's case, or their number for nil.
func (b *builder) chooseCase(t *model.Union) int {
	open := b.openCases(t)
	var wanted []int
	for _, way := range open {
		g := goal{of: t, way: way}
		if b.covered != nil && b.covered.open(g) && !slices.Contains(b.reached, g) &&
			(!b.covered.reached[g] || way < len(t.Cases) && b.covered.wantsInside(t.StructOf(t.Cases[way]))) {
			wanted = append(wanted, way)
		}
	}
	var way int
	if len(wanted) > 0 {
		way = pick(b.random, wanted)
		b.covered.attempts[goal{of: t, way: way}]++
	} else {
		way = pick(b.random, b.thrifty(t, open))
	}
	if t.From != nil {
		way = b.steerTag(t, way, open)
	}
	b.reached = append(b.reached, goal{of: t, way: way})
	return way
}

// openCases returns the ways that a union may take here. Where a tree is large enough, those are the ones that end it soonest.
func (b *builder) openCases(t *model.Union) (open []int) {
	for way := range forms(t) {
		if way == len(t.Cases) || !b.endsTree(t.Cases[way].Struct) {
			open = append(open, way)
		}
	}
	if len(open) == 0 {
		return leastOf(len(t.Cases), func(way int) int { return b.heights().ofType(t.StructOf(t.Cases[way])) })
	}
	return open
}

// thrifty returns the shortest of some ways if bytes must be saved, and otherwise all.
func (b *builder) thrifty(t *model.Union, open []int) []int {
	if mayBeNil(t) || !b.saves() {
		return open
	}
	shortest := leastOf(len(open), func(i int) int { return b.leastSize(t.StructOf(t.Cases[open[i]]).Items()) })
	for i, at := range shortest {
		shortest[i] = open[at]
	}
	return shortest
}

// leastOf returns those of n indices that cost least.
func leastOf(n int, cost func(int) int) (cheapest []int) {
	least := math.MaxInt
	for i := range n {
		if own := cost(i); own < least {
			least, cheapest = own, []int{i}
		} else if own == least {
			cheapest = append(cheapest, i)
		}
	}
	return cheapest
}

// maxTagTries is how many other cases are aimed at when the tag of the chosen one is out of reach.
const maxTagTries = 4

// steerTag makes a union's formula give the tag of the case that is aimed at, or else of another. It returns that case.
func (b *builder) steerTag(t *model.Union, way int, open []int) int {
	reached := b.reachExactly(t.From, t.Cases[way].Tag)
	isCase := func(tag model.Num) bool { return t.ByTag(tag) != nil }
	for i := 0; !reached && i < maxTagTries; i++ {
		reached = b.reach(t.From, t.Cases[pick(b.random, open)].Tag, isCase)
	}
	if !reached {
		b.stuck = true
		return way
	}
	b.pinResult(t.From)
	return slices.Index(t.Cases, t.ByTag(b.env().Value(t.From)))
}
