package index

import (
	"image"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// A run is a stretch of a line along which a walker can go both ways. Each run has a portal, and that
// is why the index loses no route: one that crosses a line can go along it to the portal and back,
// which lies in the squares on both sides. Further portals only make routes cheaper.

// maxReach is how far the end of a run may be from a portal.
const maxReach = 3

// appendPortals adds the portals on a chunk's north row and west column.
func appendPortals(portals []place, c *grid.Chunk, chunk image.Point) []place {
	first := len(portals)
	var buffer [side]place
	for _, d := range [...]uo.Direction{uo.DirectionEast, uo.DirectionSouth} {
		var taken [side][256 / 64]uint64 // a bit for each level
		for offset := range side {
			for level := range c.Layers {
				p := place{x: uint16(chunk.X * side), y: uint16(chunk.Y * side), level: uint8(level)}
				p.x, p.y = p.x+uint16(offset*int(moveX[d])), p.y+uint16(offset*int(moveY[d]))
				p.z = c.Layers[level].Cells[p.tile()].Z
				if p.z == grid.Nowhere || taken[offset][level/64]>>(level%64)&1 != 0 {
					continue
				}
				run := appendRun(buffer[:0], c, p, d, side-offset)
				for i, p := range run {
					taken[offset+i][p.level/64] |= 1 << (p.level % 64)
					if isPortal(offset+i, offset, offset+len(run)-1) && !slices.Contains(portals[first:], p) {
						portals = append(portals, p)
					}
				}
			}
		}
	}
	return portals
}

// appendRun follows a run from its first place, for at most so many.
func appendRun(run []place, c *grid.Chunk, p place, d uo.Direction, most int) []place {
	back := (d + 4) & 7
	for run = append(run, p); len(run) < most; run = append(run, p) {
		here := &c.Layers[p.level]
		next := p.next(d, here.Landing(p.tile(), p.level, d))
		if !here.Cells[p.tile()].Moves.Has(d) || int(next.level) >= len(c.Layers) {
			break
		}
		there := &c.Layers[next.level]
		if !there.Cells[next.tile()].Moves.Has(back) || there.Landing(next.tile(), next.level, back) != p.level {
			break
		}
		p = next
		p.z = there.Cells[p.tile()].Z
	}
	return run
}

// isPortal chooses among the offsets of a run. Portals at every corner and halfway between let a
// route cross open ground in all eight directions without a detour.
func isPortal(offset, first, last int) bool {
	const half = side / 2
	low, high := (first+half-1)/half*half, last/half*half // the first and the last of those in the run
	switch {
	case low > last:
		return offset == (first+last)/2
	case offset == first && low-first > maxReach:
		return true
	case offset == last && last-high > maxReach:
		return last < side-1 // the next corner is at hand
	}
	return offset%half == 0
}

var (
	moveX = [8]int16{0, 1, 1, 1, 0, -1, -1, -1}
	moveY = [8]int16{-1, -1, 0, 1, 1, 1, 0, -1}
)

// next returns a level of a neighbouring tile, without its height.
func (p place) next(d uo.Direction, level uint8) place {
	return place{x: p.x + uint16(moveX[d&7]), y: p.y + uint16(moveY[d&7]), level: level}
}
