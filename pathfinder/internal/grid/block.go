package grid

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// traits are the facts about land or an object that the step rules read.
type traits uint8

const (
	isImpassable traits = 1 << iota
	isWet
	isHover
	isSurface  // objects only
	isBridge   // objects only
	isGhostly  // a static that ghosts pass
	isPassable // an item that this walker passes
	isMobile

	isTextured = isSurface // land only
	isHole     = isBridge  // land only
)

func traitIf(condition bool, t traits) traits {
	if condition {
		return t
	}
	return 0
}

func commonTraits(f world.TileFlags) traits {
	return traitIf(f&world.Impassable != 0, isImpassable) | traitIf(f&world.Wet != 0, isWet) | traitIf(f&world.NoDiagonal != 0, isHover)
}

// ground is the packed form of [Land].
type ground struct {
	z      int8
	traits traits
}

func packLand(l world.Land) ground {
	hole := l.Graphic == 0x0002 || l.Graphic == 0x01DB || l.Graphic >= 0x01AE && l.Graphic <= 0x01B5
	return ground{l.Z, commonTraits(l.Flags) | traitIf(l.Textured, isTextured) | traitIf(hole, isHole)}
}

// An object is the packed form of a static, an item, a part of a multi or a mobile.
type object struct {
	z      int8
	height uint8
	traits traits
	lift   int8 // added to z to give its place in the tile's order
}

func packObject(graphic uint16, z int8, shape world.Shape) object {
	o := object{z: z, height: shape.Height, traits: commonTraits(shape.Flags)}
	o.traits |= traitIf(shape.Flags&world.Surface != 0, isSurface) | traitIf(shape.Flags&world.Bridge != 0, isBridge)
	switch graphic {
	case 0x0692, 0x06F5, 0x06F6, 0x0846, 0x0873:
		o.traits |= isGhostly
	}
	if shape.Flags&world.Background != 0 {
		o.lift--
	}
	if shape.Height != 0 {
		o.lift++
	}
	if shape.Flags&world.MultiMovable != 0 {
		o.lift++
	}
	return o
}

// matters is false for decoration, which no mode can stand on or bump into.
func (o object) matters() bool { return o.traits&^(isGhostly|isPassable) != 0 }

// A block is the packed, immutable form of a [Block].
type block struct {
	land     [world.BlockSize * world.BlockSize]ground
	occupied uint64 // a bit for each tile that has statics
	statics  []blockStatic
}

type blockStatic struct {
	tile uint8
	object
}

func packBlock(source *world.Block) (*block, error) {
	b := &block{statics: make([]blockStatic, 0, len(source.Statics))}
	for i := range b.land {
		b.land[i] = packLand(source.Land[i/world.BlockSize][i%world.BlockSize])
	}
	for _, s := range source.Statics {
		if uint(s.X) >= world.BlockSize || uint(s.Y) >= world.BlockSize {
			return nil, fmt.Errorf("a static lies at %d,%d, outside the block", s.X, s.Y)
		}
		if o := packObject(s.Graphic, s.Z, s.Shape); o.matters() {
			tile := uint8(s.Y*world.BlockSize + s.X)
			b.statics = append(b.statics, blockStatic{tile, o})
			b.occupied |= 1 << tile
		}
	}
	slices.SortStableFunc(b.statics, func(a, b blockStatic) int { return cmp.Compare(a.tile, b.tile) })
	return b, nil
}

// staticsAt returns a tile's statics in file order.
func (b *block) staticsAt(tile uint8) []blockStatic {
	if b.occupied&(1<<tile) == 0 {
		return nil
	}
	first, _ := slices.BinarySearchFunc(b.statics, tile, func(s blockStatic, tile uint8) int { return int(s.tile) - int(tile) })
	end := first
	for end < len(b.statics) && b.statics[end].tile == tile {
		end++
	}
	return b.statics[first:end]
}

func (b *block) size() int {
	const blockBytes, staticBytes = 160, 5
	return blockBytes + allocated(cap(b.statics)*staticBytes)
}
