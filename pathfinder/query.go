package pathfinder

import (
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	straightCost = 10
	diagonalCost = 14

	// exactWeight is the highest weight that still finds the cheapest route.
	exactWeight = 100

	maxAccuracy  = 20
	maxAccuracyZ = 255
	maxTurnCost  = 100_000
	maxWeight    = 1 << 20
	maxEstimate  = 1 << 30
)

// A Goal is the set of places at which a route may end. The zero accuracy means the exact tile.
type Goal struct {
	X, Y     int
	Accuracy int // how far X and Y may each be off; limited to 0 to 20

	HasZ      bool // without it, any height will do
	Z         int8
	AccuracyZ int // how far Z may be off; limited to 0 to 255
}

// Contains reports whether a walker at p has arrived.
func (g Goal) Contains(p Point) bool {
	return image.Pt(p.X, p.Y).In(g.area()) && g.acceptsZ(p.Z)
}

func (g Goal) area() image.Rectangle {
	return tileAt(Point{X: g.X, Y: g.Y}).Inset(-clamp(g.Accuracy, 0, maxAccuracy))
}

func (g Goal) acceptsZ(z int8) bool {
	return !g.HasZ || gap(z, g.Z) <= clamp(g.AccuracyZ, 0, maxAccuracyZ)
}

func clamp(v, least, most int) int { return min(max(v, least), most) }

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
	MaxNodes int
}

// A Route is the result of a search.
type Route struct {
	Path     []Point // from the start to the goal, both included
	Cost     int     // of its steps and turns
	Expanded int     // how many nodes the search expanded
}

// directionTo returns the direction of a step between neighbouring tiles.
func directionTo(from, to Point) uo.Direction {
	return [3][3]uo.Direction{{7, 0, 1}, {6, 0, 2}, {5, 4, 3}}[to.Y-from.Y+1][to.X-from.X+1]
}
