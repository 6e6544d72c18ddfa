// Package house reads the design of a custom house.
package house

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// The forms of a plane's tiles. Each starts with a graphic.
const (
	withXYZ = 0
	withXY  = 1
	inGrid  = 2 // column by column, without coordinates
)

const (
	firstFloor   = 7
	storeyHeight = 20
	storeys      = 4 // planes 1 to 4 are their floors, and planes 5 to 8 their walls

	maxPlaneSize = 1 << 12 // its length has 12 bits
)

// Parts returns a design's tiles, placed relative to the centre of the house like the parts of its foundation.
// They have no shapes yet.
func Parts(design *uo.HouseDesign, foundation []world.Static) ([]world.Static, error) {
	bounds := image.Rect(0, 0, 1, 1)
	for _, part := range foundation {
		bounds = bounds.Union(image.Rect(part.X, part.Y, part.X+1, part.Y+1))
	}
	var parts []world.Static
	for i, plane := range design.Planes {
		if len(plane.Packed) == 0 {
			continue
		}
		tiles, err := inflate(plane.Packed)
		if err == nil {
			parts, err = appendPlane(parts, &plane, tiles, bounds)
		}
		if err != nil {
			return nil, fmt.Errorf("plane %d of the design of house 0x%08X: %w", i, design.Serial, err)
		}
	}
	return parts, nil
}

func inflate(packed []byte) ([]byte, error) {
	r, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	tiles, err := io.ReadAll(io.LimitReader(r, maxPlaneSize+1))
	if len(tiles) > maxPlaneSize {
		return nil, fmt.Errorf("it inflates to more than %d bytes", maxPlaneSize)
	}
	return tiles, err
}

func appendPlane(parts []world.Static, plane *uo.HousePlane, tiles []byte, bounds image.Rectangle) ([]world.Static, error) {
	var z int8
	corner, rows := bounds.Min, bounds.Dy()
	switch index := int(plane.Index); {
	case index == 0:
		rows++ // for the front steps
	case index <= storeys:
		corner, rows = corner.Add(image.Pt(1, 1)), rows-1 // floors lie inside the north and west walls
		fallthrough
	default:
		z = int8(firstFloor + (index-1)%storeys*storeyHeight)
	}
	size, known := map[uint8]int{withXYZ: 5, withXY: 4, inGrid: 2}[plane.Mode]
	switch {
	case !known:
		return nil, fmt.Errorf("unknown mode %d", plane.Mode)
	case plane.Mode == inGrid && min(bounds.Dx(), bounds.Dy()) == 1:
		return nil, errors.New("the multi files do not have its foundation")
	}
	for i := range len(tiles) / size {
		b := tiles[i*size:]
		part := world.Static{Graphic: binary.BigEndian.Uint16(b), Z: z}
		if plane.Mode == inGrid {
			part.X, part.Y = corner.X+i/rows, corner.Y+i%rows
		} else {
			part.X, part.Y = int(int8(b[2])), int(int8(b[3]))
		}
		if plane.Mode == withXYZ {
			part.Z = int8(b[4])
		}
		if part.Graphic != 0 {
			parts = append(parts, part)
		}
	}
	return parts, nil
}
