package runtime

import (
	"fmt"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A Point is a place in the world. X grows east and Y south.
type Point struct {
	X, Y int
	Z    int8
}

// String returns the point as "x,y,z".
func (p Point) String() string { return fmt.Sprintf("%d,%d,%d", p.X, p.Y, p.Z) }

var offsets = [8]struct{ x, y int }{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}

// Next returns the neighbouring tile in direction d, at the same height.
func (p Point) Next(d uo.Direction) Point {
	return Point{p.X + offsets[d&7].x, p.Y + offsets[d&7].y, p.Z}
}

// Distance returns the greater of the distances in X and in Y, which is how the game measures range.
func (p Point) Distance(q Point) int {
	return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y)
}

// pointAt makes a point from a packet's fields, some of which carry Z in 16 bits.
func pointAt[Z int8 | int16](x, y uint16, z Z) Point { return Point{int(x), int(y), int8(z)} }
