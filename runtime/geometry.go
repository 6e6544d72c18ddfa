package runtime

import "fmt"

// A Point is a place in the world. X grows east and Y south.
type Point struct {
	X, Y int
	Z    int8
}

// String returns the point as "x,y,z".
func (p Point) String() string { return fmt.Sprintf("%d,%d,%d", p.X, p.Y, p.Z) }

var offsets = [8]struct{ x, y int }{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}

// Next returns the neighbouring tile in direction d, at the same height.
func (p Point) Next(d Direction) Point {
	return Point{p.X + offsets[d&7].x, p.Y + offsets[d&7].y, p.Z}
}

// Distance returns the greater of the distances in X and in Y, which is how the game measures range.
func (p Point) Distance(q Point) int {
	return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y)
}

// A Direction is one of eight, clockwise from north (0).
type Direction uint8

// A Facet is one of the game's maps.
type Facet uint8

// A Serial identifies an item or a mobile.
type Serial uint32

// An Item is an object on the ground.
type Item struct {
	Serial   Serial
	Graphic  uint16 // for a multi, its number in the multi files
	Hue      uint16
	Position Point
	Multi    bool // a house or a boat
	Movable  bool // the shard says that it can be lifted whatever it weighs
}

// A Mobile is a character or a creature.
type Mobile struct {
	Serial         Serial
	Body           uint16
	Position       Point
	Facing         Direction
	Dead           bool
	IgnoresMobiles bool // it walks through others, and they through it
}
