package index

import (
	"image"

	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// The sweeps at its two ends are a third of a short search. Where plain lines lead to all the gates
// of a square, those give the same costs in a tenth of the time.

// directGates lists the gates of a square, without their spots, if isDirect holds for each.
func (o *outline) directGates(at image.Point, isDirect func(gate place) bool) bool {
	if o.metric != stepsOnly || o.overlaid && o.stale[o.number(at)] {
		return false
	}
	o.gates = o.gates[:0]
	for _, offset := range squareChunks {
		chunk := at.Add(offset)
		if !o.has(chunk) {
			continue
		}
		for i, p := range o.portals.list(o.number(chunk)) {
			if !p.isIn(at) {
				continue
			}
			if !isDirect(p) {
				return false
			}
			o.gates = append(o.gates, gate{portal: o.portals.starts[o.number(chunk)] + uint32(i)})
		}
	}
	return true
}

// followDirect reports whether it could follow all the edges of a node in one of its squares.
func (o *outline) followDirect(node uint32, p place, q quarter) bool {
	if !o.directGates(p.square(q), func(gate place) bool { return o.isDirect(p, gate) }) {
		return false
	}
	for _, g := range o.gates {
		o.follow(node, g.portal, q, p.distance(o.place(g.portal)), straightOn)
	}
	return true
}

// findDirectExits reports whether it could find all the exits of a square. It tries only for a goal of one place.
func (o *outline) findDirectExits(at image.Point) (done bool, err error) {
	goal := place{x: uint16(o.goalArea.Min.X), y: uint16(o.goalArea.Min.Y)}
	c, err := o.chunk(goal.square(0))
	if err != nil || o.goalArea.Size() != image.Pt(1, 1) || len(c.Layers) > 1 {
		return false, err
	}
	goal.z = c.Layers[0].Cells[goal.tile()].Z
	if goal.z == grid.Nowhere || !o.goal.Contains(goal.point()) {
		return false, nil
	}
	for _, start := range o.starts {
		if o.place(start).isIn(at) {
			return false, nil
		}
	}
	if !o.directGates(at, func(gate place) bool { return o.isDirect(gate, goal) }) {
		return false, nil
	}
	end := o.addLive(goal)
	for _, g := range o.gates {
		p := o.place(g.portal)
		o.exits = append(o.exits, exit{g.portal, end, p.distance(goal), p.quarterOf(at)})
	}
	return true, nil
}
