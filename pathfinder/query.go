package pathfinder

import (
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
)

// A Goal is the set of places at which a route may end. The zero accuracy means the exact tile.
// A goal off the map is fine if its accuracy reaches onto it.
type Goal struct {
	X, Y     int
	Accuracy int // how far X and Y may each be off; limited to 0 to 20

	HasZ      bool // without it, any height will do
	Z         int8
	AccuracyZ int // how far Z may be off; limited to 0 to 255
}

// Contains reports whether a walker at p has arrived.
func (g Goal) Contains(p Point) bool { return search.Goal(g).Contains(p) }

// A Query asks for the cheapest route. A straight step costs 10 and a diagonal one 14.
type Query struct {
	From Point // [Terrain.Heights] gives the Z if only the tile is known
	Goal Goal
	Rules

	HasFacing bool         // without it, the first step costs no turn
	Facing    uo.Direction // at the start

	// TurnCost is added for each change of direction; limited to 0 to 100,000.
	TurnCost int
	// HeuristicMult weights the estimate of the remaining cost, in per cent; 0 means 100.
	// A higher weight searches less. Above 100 the route may not be the cheapest.
	HeuristicMult int
	// MaxNodes is how many nodes may be expanded; 0 means any number.
	// On an [Index] it limits the search of the index, whose nodes are few and far between.
	MaxNodes int
	// Exact leaves the terrain's index aside.
	Exact bool
}

func (q Query) internal() search.Query {
	return search.Query{
		From: q.From, Goal: search.Goal(q.Goal), Rules: q.Rules.internal(), HasFacing: q.HasFacing, Facing: q.Facing,
		TurnCost: q.TurnCost, HeuristicMult: q.HeuristicMult, MaxNodes: q.MaxNodes,
	}
}

// A Route is the result of a search.
type Route struct {
	Path     []Point // from the start to the goal, both included
	Cost     int     // of its steps and turns
	Expanded int     // how many nodes the search expanded
}
