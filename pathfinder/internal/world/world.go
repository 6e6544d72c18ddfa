// Package world defines what a map is made of. Package pathfinder publishes these types under the same names.
package world

import (
	"errors"
	"math"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
)

// A Point is a place in the world. X grows east and Y south.
type Point = runtime.Point

// BlockSize is the width and the height of a [Block], in tiles.
const BlockSize = 8

// MaxSize follows from the protocol, which carries coordinates in 16 bits.
const MaxSize = 1 << 16

// A Map supplies the unchanging part of the world. Its methods may be called from several goroutines at once.
type Map interface {
	// Size returns the width and the height of a facet in tiles, each from 1 to 65,536.
	Size(facet uo.Facet) (width, height int, err error)
	// ReadBlock fills dst, which arrives empty, with the block whose north-west tile is
	// (column*BlockSize, row*BlockSize). It must not keep dst.
	ReadBlock(facet uo.Facet, column, row int, dst *Block) error
}

// A Catalog describes what a shard can put on the ground. A [Map] that is also a Catalog lets
// items and multis block and carry a walker; with any other Map they have no effect.
type Catalog interface {
	// Item returns the shape of an item, or the zero Shape for an unknown graphic.
	Item(graphic uint16) Shape
	// Multi returns the visible parts of a house or a boat, placed relative to its centre.
	// The caller does not modify them.
	Multi(id uint16) ([]Static, error)
}

// A Block is a square of the map. The zero Block is level, open ground.
type Block struct {
	Land    [BlockSize][BlockSize]Land // indexed by y, then x
	Statics []Static                   // with X and Y relative to the block
}

// Land is the ground of one tile.
type Land struct {
	Graphic  uint16 // 0x0002, 0x01AE to 0x01B5 and 0x01DB are holes
	Z        int8   // the height of the north-west corner
	Textured bool   // it slopes to its neighbours' corners; other land is level
	Flags    TileFlags
}

// A Static is a fixed object: a wall, a floor, a tree.
type Static struct {
	X, Y    int
	Z       int8
	Graphic uint16
	Shape
}

// A Shape is what tiledata.mul says about an object's graphic.
type Shape struct {
	Flags  TileFlags
	Height uint8 // in units of Z; a walker is 16 high
	Weight uint8 // ghosts pass items of up to 90
}

// TileFlags are the flag bits of tiledata.mul.
type TileFlags uint64

// The flags that bear on walking.
const (
	Background   TileFlags = 0x1        // sorts below other objects at its height
	Impassable   TileFlags = 0x40       // blocks the way
	Wet          TileFlags = 0x80       // carries a sea horse
	Surface      TileFlags = 0x200      // can be stood on
	Bridge       TileFlags = 0x400      // a ramp or stair, stood on at half its height
	Internal     TileFlags = 0x10000    // as an item, it stays solid for ghosts and door openers
	NoDiagonal   TileFlags = 0x2000000  // despite its name: a flying gargoyle hovers over it
	Door         TileFlags = 0x20000000 // as an item, it can be opened
	MultiMovable TileFlags = 1 << 40    // sorts above other objects at its height
)

// ErrOutsideMap means that a place is not on its facet.
var ErrOutsideMap = errors.New("outside the map")

// ClampZ returns the height nearest to z that the game can hold.
func ClampZ(z int) int8 { return int8(min(max(z, math.MinInt8), math.MaxInt8)) }
