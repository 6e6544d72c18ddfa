package search

import (
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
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

// A Point is a place in the world.
type Point = world.Point

// A Goal is described at pathfinder.Goal.
type Goal struct {
	X, Y, Accuracy int
	HasZ           bool
	Z              int8
	AccuracyZ      int
}

// Contains reports whether a walker at p has arrived.
func (g Goal) Contains(p Point) bool {
	return image.Pt(p.X, p.Y).In(g.Area()) && g.acceptsZ(p.Z)
}

// Area returns the goal's tiles.
func (g Goal) Area() image.Rectangle {
	return grid.TileAt(Point{X: g.X, Y: g.Y}).Inset(-clamp(g.Accuracy, 0, maxAccuracy))
}

func (g Goal) acceptsZ(z int8) bool {
	return !g.HasZ || grid.Gap(z, g.Z) <= clamp(g.AccuracyZ, 0, maxAccuracyZ)
}

func clamp(v, least, most int) int { return min(max(v, least), most) }

// A Query is described at pathfinder.Query.
type Query struct {
	From Point
	Goal Goal
	grid.Rules

	HasFacing bool
	Facing    uo.Direction

	TurnCost, HeuristicMult, MaxNodes int
}

// A Route is described at pathfinder.Route.
type Route struct {
	Path           []Point
	Cost, Expanded int
}
