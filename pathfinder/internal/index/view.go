package index

import (
	"fmt"
	"image"
	"slices"

	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// errUnfit means that a stored edge or portal is not on the grid, which the file's checksum all but rules out.
var errUnfit = fmt.Errorf("%w: it does not fit the map", errDamaged)

// A view is the index as one query sees it. Where items, mobiles or bans change a chunk, the stored
// portals and edges do not hold, and it works them out afresh.
type view struct {
	*Index
	survey *grid.Survey

	overlaid bool
	changed  []bool // by chunk
	stale    []bool // by square: it overlaps a changed chunk

	// Nodes are the stored portals, and after them the live places: the portals of changed chunks,
	// and the ends of the route.
	live        []place
	livePortals map[uint32][2]uint32 // by chunk, a range of live

	recent [recentSide * recentSide]recentChunk // of the bare map, so they last from one query to the next
	square square
	gates  []gate
}

const recentSide = 32

type recentChunk struct {
	at    image.Point
	chunk *grid.Chunk
}

func (v *view) reset(x *Index, survey *grid.Survey) {
	if x != v.Index {
		clear(v.recent[:])
	}
	v.Index, v.survey, v.overlaid, v.live = x, survey, false, v.live[:0]
	clear(v.livePortals)
	for area := range survey.Changes {
		if !v.overlaid {
			v.overlaid, v.changed, v.stale = true, zeroed(v.changed, x.columns*x.rows), zeroed(v.stale, x.columns*x.rows)
		}
		v.noteChange(area)
	}
}

func (v *view) noteChange(area image.Rectangle) {
	for row := area.Min.Y / side; row*side < area.Max.Y; row++ {
		for column := area.Min.X / side; column*side < area.Max.X; column++ {
			chunk := image.Pt(column, row)
			v.changed[v.number(chunk)] = true
			for _, offset := range squareChunks {
				if square := chunk.Sub(offset); v.has(square) {
					v.stale[v.number(square)] = true
				}
			}
		}
	}
}

func (v *view) stored() uint32 { return uint32(len(v.portals.items)) }

func (v *view) place(node uint32) place {
	if node < v.stored() {
		return v.portals.items[node]
	}
	return v.live[node-v.stored()]
}

func (v *view) addLive(p place) (node uint32) {
	v.live = append(v.live, p)
	return v.stored() + uint32(len(v.live)) - 1
}

// twin returns the stored portal at a node's place, if there is one.
func (v *view) twin(node uint32) (portal uint32, ok bool) {
	if node < v.stored() {
		return node, true
	}
	p := v.place(node)
	chunk := v.number(p.square(0))
	i := slices.IndexFunc(v.portals.list(chunk), func(other place) bool { return other.point() == p.point() })
	return v.portals.starts[chunk] + uint32(i), i >= 0
}

func (v *view) chunk(at image.Point) (*grid.Chunk, error) {
	if v.overlaid && v.changed[v.number(at)] {
		return v.survey.Chunk(at.X, at.Y)
	}
	r := &v.recent[uint(at.Y)%recentSide*recentSide+uint(at.X)%recentSide]
	if r.chunk == nil || r.at != at {
		c, err := v.survey.Chunk(at.X, at.Y)
		if err != nil {
			return nil, err
		}
		*r = recentChunk{at, c}
	}
	return r.chunk, nil
}

// locate returns the place of a point, if that is at one of its tile's levels.
func (v *view) locate(at grid.Point) (p place, ok bool, err error) {
	p = place{x: uint16(at.X), y: uint16(at.Y), z: at.Z}
	c, err := v.chunk(p.square(0))
	if err != nil {
		return p, false, err
	}
	for level := range c.Layers {
		if p.z != grid.Nowhere && c.Layers[level].Cells[p.tile()].Z == p.z {
			p.level = uint8(level)
			return p, true, nil
		}
	}
	return p, false, nil
}

// load makes a square ready for a sweep, and lists its gates.
func (v *view) load(at image.Point) error {
	var chunks [4]*grid.Chunk
	for i, offset := range squareChunks {
		if chunk := at.Add(offset); v.has(chunk) {
			c, err := v.chunk(chunk)
			if err != nil {
				return err
			}
			chunks[i] = c
		}
	}
	v.square.load(at, chunks, v.survey.Corners)
	v.gates = v.gates[:0]
	for i, c := range chunks {
		if c != nil {
			portals, first := v.portalsOf(at.Add(squareChunks[i]), c)
			v.gates = v.square.appendGates(v.gates, portals, first)
		}
	}
	return nil
}

// portalsOf returns a chunk's portals, and the node of the first.
func (v *view) portalsOf(at image.Point, c *grid.Chunk) (portals []place, first uint32) {
	n := v.number(at)
	if !v.overlaid || !v.changed[n] {
		return v.portals.list(n), v.portals.starts[n]
	}
	known, ok := v.livePortals[n]
	if !ok {
		known[0] = uint32(len(v.live))
		v.live = appendPortals(v.live, c, at)
		known[1] = uint32(len(v.live))
		if v.livePortals == nil {
			v.livePortals = map[uint32][2]uint32{}
		}
		v.livePortals[n] = known
	}
	return v.live[known[0]:known[1]], v.stored() + known[0]
}

// sweepFrom finds the ways from a place within one of its squares.
func (v *view) sweepFrom(p place, q quarter, m metric) error {
	if err := v.load(p.square(q)); err != nil {
		return err
	}
	spot, ok := v.square.spot(p)
	if !ok {
		return errUnfit
	}
	v.square.sweepFrom(spot, m)
	return nil
}
