package pathfinder

import (
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

// A Point is a place in the world. X grows east and Y south.
type Point = runtime.Point

// BlockSize is the width and the height of a [Block], in tiles.
const BlockSize = world.BlockSize

// A Map supplies the unchanging part of the world. [Files] is the Map of a game installation.
// Its methods may be called from several goroutines at once.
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

// A Block is a square of the map: its Land, indexed by y and then x, and its Statics, whose X and Y
// are relative to the block. The zero Block is level, open ground.
type Block = world.Block

// Land is the ground of one tile: its Graphic and Flags, the height Z of its north-west corner, and
// whether it is Textured, which makes it slope to its neighbours' corners.
type Land = world.Land

// A Static is a fixed object, such as a wall, a floor or a tree. It has an X, Y and Z, a Graphic and a [Shape].
type Static = world.Static

// A Shape is what tiledata.mul says about an object's graphic: its Flags, its Height in units of Z,
// of which a walker has 16, and its Weight.
type Shape = world.Shape

// TileFlags are the flag bits of tiledata.mul.
type TileFlags = world.TileFlags

// The flags that bear on walking.
const (
	Background   = world.Background   // sorts below other objects at its height
	Impassable   = world.Impassable   // blocks the way
	Wet          = world.Wet          // carries a sea horse
	Surface      = world.Surface      // can be stood on
	Bridge       = world.Bridge       // a ramp or stair, stood on at half its height
	Internal     = world.Internal     // as an item, it stays solid for ghosts and door openers
	NoDiagonal   = world.NoDiagonal   // despite its name: a flying gargoyle hovers over it
	Door         = world.Door         // as an item, it can be opened
	MultiMovable = world.MultiMovable // sorts above other objects at its height
)
