package search

import (
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// Where heights make no difference and turns are free, most steps from a node lead to tiles that its
// parent reaches as cheaply without it. Leaving those out means that a tile is queued about once.
//
// A step is left out if a way round is cheaper, or if the step is diagonal and a way round costs the
// same and ends with a straight step. So a cheapest route loses only diagonal steps, each in favour
// of a straight step that is never left out, and the least cost to every tile stays as it was.

// worthTrying gives the steps to try from a node, by its free neighbours and the direction in which it was reached.
var worthTrying = func() (table [256][8]grid.Directions) {
	for free := range table {
		for d := range uo.Direction(8) {
			table[free][d] = ^redundantSteps(grid.Directions(free), d)
		}
	}
	return table
}()

func stepCost(d uo.Direction) uint32 {
	return straightCost + uint32(d&1)*(diagonalCost-straightCost)
}

// redundantSteps tries each way round a node of one or two steps among its eight neighbours.
func redundantSteps(free grid.Directions, arrived uo.Direction) (redundant grid.Directions) {
	parent := (arrived + 4) & 7
	if !free.Has(parent) {
		return 0
	}
	// between returns the cost of a step from one neighbour to another that cuts no corner.
	between := func(from, to uo.Direction) uint32 {
		apart := min((to-from)&7, (from-to)&7)
		corner := (from + 1) & 7
		if (from-to)&7 == 2 {
			corner = (from - 1) & 7
		}
		switch {
		case free.Has(to) && apart == 1:
			return straightCost
		case free.Has(to) && apart == 2 && from&1 == 0 && free.Has(corner):
			return diagonalCost
		}
		return maxEstimate
	}
	redundant = 1 << parent
	for to := range uo.Direction(8) {
		through := stepCost(arrived) + stepCost(to)
		if between(parent, to) < through {
			redundant |= 1 << to
		}
		for via := range uo.Direction(8) {
			last := between(via, to)
			round := between(parent, via) + last
			if round < through || round == through && to&1 != 0 && last == straightCost {
				redundant |= 1 << to
			}
		}
	}
	return redundant
}
