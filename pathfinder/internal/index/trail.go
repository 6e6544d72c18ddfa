package index

import (
	"cmp"
	"image"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

// A waypoint is a place on an outline, with the square in which the way from the one before lies.
type waypoint struct {
	place
	square image.Point
	bend   uint8
}

// A trail turns an outline into steps. It keeps its memory between uses.
type trail struct {
	view
	ahead []waypoint // from the last to the next
	path  []place
}

func (t *trail) begin(visits *visits, last uint32) {
	t.ahead = t.ahead[:0]
	for v := visits.at(last); v.parent != last; last, v = v.parent, visits.at(v.parent) {
		t.ahead = append(t.ahead, waypoint{t.place(last), t.place(v.parent).square(v.quarter), v.bend})
	}
	t.path = append(t.path[:0], t.place(last))
}

// isDirect reports whether a line leads from one place to another, so that the way costs what it would on open ground.
func (t *trail) isDirect(from, to place) bool {
	t.path = append(t.path[:0], from)
	return t.reach(to)
}

// extend adds the steps to the next waypoint.
func (t *trail) extend() error {
	n := len(t.path)
	from, to := t.path[n-1], t.ahead[len(t.ahead)-1]
	t.ahead = t.ahead[:len(t.ahead)-1]
	// An outline goes by portals even where they are out of its way.
	if last := len(t.ahead) - 1; last >= 0 {
		next := t.ahead[last].place
		if from.distance(next) < from.distance(to.place)+to.distance(next) && t.reach(next) {
			t.ahead = t.ahead[:last]
			return nil
		}
	}
	if to.bend != straightOn {
		corner := to.square.Mul(side)
		t.line(place{x: uint16(corner.X) + uint16(to.bend%side), y: uint16(corner.Y) + uint16(to.bend/side)})
	}
	if t.reach(to.place) {
		return nil
	}
	t.path = t.path[:n]
	return t.search(from, to)
}

// search adds the steps of a way that is not as simple as one or two lines.
func (t *trail) search(from place, to waypoint) error {
	if err := t.load(to.square); err != nil {
		return err
	}
	s := &t.square
	first, hasFirst := s.spot(from)
	last, hasLast := s.spot(to.place)
	if !hasFirst || !hasLast {
		return errUnfit
	}
	s.reset()
	s.seed(first)
	s.sweep(last)
	if s.costs[last] == unreached {
		return errUnfit
	}
	n := len(t.path)
	for i := last; i != first; i = s.parents[i] {
		p, _ := s.place(i)
		t.path = append(t.path, p)
	}
	slices.Reverse(t.path[n:])
	return nil
}

// reach adds a line that ends at a place, or nothing.
func (t *trail) reach(to place) bool {
	n := len(t.path)
	t.line(to)
	if t.path[len(t.path)-1] == to {
		return true
	}
	t.path = t.path[:n]
	return false
}

// line adds a way to a tile that costs no more than it would on open ground, if a simple one exists.
// Such a way mixes one straight and one diagonal direction. It tries each of them as the first choice.
func (t *trail) line(to place) {
	from := t.path[len(t.path)-1]
	dx, dy := int(to.x)-int(from.x), int(to.y)-int(from.y)
	sx, sy := cmp.Compare(dx, 0), cmp.Compare(dy, 0)
	diagonal, straight := stretch{compass[sy+1][sx+1], min(dx*sx, dy*sy)}, stretch{compass[1][sx+1], dx*sx - dy*sy}
	if straight.steps < 0 {
		straight = stretch{compass[sy+1][1], -straight.steps}
	}
	if !t.mix(diagonal, straight) && diagonal.steps > 0 && straight.steps > 0 {
		t.mix(straight, diagonal)
	}
}

// compass gives a direction by the signs of its y and x, plus one.
var compass = [3][3]uo.Direction{{7, 0, 1}, {6, 0, 2}, {5, 4, 3}}

// A stretch is a number of steps in one direction.
type stretch struct {
	direction uo.Direction
	steps     int
}

// mix adds the steps of two stretches, from the first whenever it can, or else nothing.
func (t *trail) mix(first, second stretch) bool {
	n, corners := len(t.path), t.survey.Corners
	path := slices.Grow(t.path, first.steps+second.steps)[:n+first.steps+second.steps]
	x, y, level := path[n-1].x, path[n-1].y, path[n-1].level
	layer := t.layer(x, y, level)
	for i := n; i < len(path) && layer != nil; i++ {
		tile := uint8(y%side*side + x%side)
		cell, d := &layer.Cells[tile], first.direction&7
		switch steps := corners[cell.Moves]; {
		case first.steps > 0 && steps>>d&1 != 0:
			first.steps--
		case second.steps > 0 && steps.Has(second.direction):
			d, second.steps = second.direction&7, second.steps-1
		default:
			return false
		}
		toX, toY := x+uint16(moveX[d]), y+uint16(moveY[d])
		if (toX^x)|(toY^y) >= side || cell.Shifts != 0 {
			level = layer.Landing(tile, level, d)
			layer = t.layer(toX, toY, level)
			if layer == nil {
				break
			}
		}
		x, y = toX, toY
		next := &path[i]
		next.x, next.y, next.level, next.z = x, y, level, layer.Cells[uint8(y%side*side+x%side)].Z
	}
	if layer != nil {
		t.path = path
	}
	return layer != nil
}

// layer returns nil if a chunk cannot be read. The search of that square then says why.
func (t *trail) layer(x, y uint16, level uint8) *grid.Layer {
	c, err := t.chunk(image.Pt(int(x/side), int(y/side)))
	if err != nil || int(level) >= len(c.Layers) {
		return nil
	}
	return &c.Layers[level]
}
