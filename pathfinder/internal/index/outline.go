package index

import (
	"cmp"
	"image"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
)

// estimateWeights are in 256ths, by metric. Many ways across open ground cost the same, and an estimate
// that is a little too high follows one of them in place of trying all.
var estimateWeights = [metrics]uint64{259, 268}

// An exit is the way from a node to the goal within a square.
type exit struct {
	from, to uint32
	cost     uint32
	quarter  quarter
}

// An outline is an A* search of the portals. It keeps its memory between uses.
type outline struct {
	trail
	goal     search.Goal
	goalArea image.Rectangle
	metric   metric

	exits    []exit
	exitArea image.Rectangle // covers the places of their nodes
	bearing  bearing
	guided   bool // the bearing holds
	climb    climb
	from, to []uint32 // regions
	starts   []uint32

	visits   visits
	open     heap
	expanded int
}

// begin returns ErrNoRoute if the regions show that there is none.
func (o *outline) begin(from grid.Point, goal search.Goal, m metric) error {
	o.goal, o.goalArea, o.metric = goal, goal.Area().Intersect(o.survey.Bounds), m
	o.open, o.exits, o.starts, o.guided, o.expanded = o.open[:0], o.exits[:0], o.starts[:0], false, 0
	o.visits.reset()
	if err := o.findStarts(from); err != nil {
		return err
	}
	if err := o.findExits(); err != nil {
		return err
	}
	// The starts are expanded first, to learn which regions they lead into.
	for range o.starts {
		if _, start := o.open.pop(); o.isGoal(start) {
			o.open = append(o.open[:0], uint64(start))
			return nil
		}
	}
	for _, start := range o.starts {
		if err := o.expand(start); err != nil {
			return err
		}
	}
	return o.takeBearing()
}

// findStarts opens the start, or where its steps lead if it is not on the grid.
func (o *outline) findStarts(from grid.Point) error {
	if ok, err := o.addStart(from, 0); ok || err != nil {
		return err
	}
	for d := range uo.Direction(8) {
		step, ok, err := o.survey.CanWalk(from, d)
		if ok && step.Direction == d {
			_, err = o.addStart(step.To, stepCost(d))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *outline) addStart(at grid.Point, cost uint32) (ok bool, err error) {
	p, ok, err := o.locate(at)
	if ok {
		node := o.addLive(p)
		o.starts = append(o.starts, node)
		v := o.reach(node, cost, 0)
		v.parent, v.heading = node, anyHeading
	}
	return ok, err
}

func (o *outline) findExits() error {
	squares := image.Rectangle{o.goalArea.Min.Div(side), o.goalArea.Max.Add(image.Pt(side-1, side-1)).Div(side)}
	o.exitArea = image.Rectangle{squares.Min.Mul(side), squares.Max.Mul(side).Add(image.Pt(1, 1))}
	for row := squares.Min.Y; row < squares.Max.Y; row++ {
		for column := squares.Min.X; column < squares.Max.X; column++ {
			if err := o.findExitsIn(image.Pt(column, row)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *outline) findExitsIn(at image.Point) error {
	if done, err := o.findDirectExits(at); done || err != nil {
		return err
	}
	if err := o.load(at); err != nil {
		return err
	}
	s := &o.square
	s.reset()
	part := o.goalArea.Sub(s.origin).Intersect(image.Rect(0, 0, span, span))
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			for i := int32(y*span + x); int(i) < len(s.costs); i += squareTiles {
				if p, _ := s.place(i); p.z != grid.Nowhere && o.goal.Contains(p.point()) {
					s.seed(i)
				}
			}
		}
	}
	s.sweepBack()
	for _, start := range o.starts {
		if spot, ok := s.spot(o.place(start)); ok {
			o.gates = append(o.gates, gate{start, spot})
		}
	}
	for _, g := range o.gates {
		if cost := s.costs[g.spot]; cost != unreached {
			end := g.spot
			for s.parents[end] != end {
				end = s.parents[end]
			}
			p, _ := s.place(end)
			o.exits = append(o.exits, exit{g.portal, o.addLive(p), cost, o.place(g.portal).quarterOf(at)})
		}
	}
	return nil
}

// takeBearing turns to the landmarks, if the bare map has a route, and estimates the open nodes anew.
func (o *outline) takeBearing() error {
	o.from, o.to = o.from[:0], o.to[:0]
	o.bearing.reset(&o.landmarks[o.metric])
	direct := false
	for _, e := range o.exits {
		direct = direct || slices.Contains(o.starts, e.from)
		if portal, ok := o.twin(e.from); ok {
			o.bearing.add(portal, e.cost)
			o.to = append(o.to, o.regions.of[portal])
		}
	}
	for _, item := range o.open {
		if portal, ok := o.twin(uint32(item)); ok {
			o.from = append(o.from, o.regions.of[portal])
		}
	}
	o.guided = o.climb.connects(&o.regions, o.from, o.to)
	// An item can be a bridge, so the regions are the last word only on a bare map.
	if len(o.exits) == 0 || !o.guided && !direct && !o.overlaid {
		return search.ErrCutOff
	}
	for i, item := range o.open {
		v := o.visits.at(uint32(item))
		v.estimate = o.estimate(uint32(item), 0)
		o.open[i] = uint64(v.cost+v.estimate)<<32 | uint64(uint32(item))
	}
	slices.Sort(o.open)
	return nil
}

func (o *outline) isGoal(node uint32) bool {
	p := o.place(node)
	return image.Pt(int(p.x), int(p.y)).In(o.goalArea) && o.goal.Contains(p.point())
}

// next closes the best open node, and expands it unless it is in the goal.
func (o *outline) next() (node uint32, found bool, err error) {
	for len(o.open) > 0 {
		_, node := o.open.pop()
		switch {
		case o.visits.at(node).closed:
		case o.isGoal(node):
			return node, true, nil
		default:
			return node, false, o.expand(node)
		}
	}
	return 0, false, search.ErrNoRoute
}

func (o *outline) expand(node uint32) (err error) {
	o.expanded++
	here := o.visits.at(node)
	here.closed = true
	p := o.place(node)
	if image.Pt(int(p.x), int(p.y)).In(o.exitArea) {
		for _, e := range o.exits {
			if e.from == node {
				o.follow(node, e.to, e.quarter, e.cost, straightOn)
			}
		}
	}

	var swept [4]bool
	if o.overlaid || node >= o.stored() {
		swept, err = o.followLive(node, p)
	}
	if err != nil || node >= o.stored() {
		return err
	}
	for _, e := range o.edges.list(node) {
		known := o.visits.at(e.to())
		if !swept[e.quarter()] && (known.search != o.visits.search || !known.closed && known.cost > here.cost+e.cost(o.metric)) {
			o.follow(node, e.to(), e.quarter(), e.cost(o.metric), e.bend)
		}
	}
	return nil
}

// followLive works out the edges of a node in those of its squares for which none are stored, or they do not hold.
func (o *outline) followLive(node uint32, p place) (swept [4]bool, err error) {
	for q := range quarter(4) {
		swept[q] = q&^p.quarters() == 0 && (node >= o.stored() || o.stale[o.number(p.square(q))])
		if !swept[q] {
			continue
		}
		if o.followDirect(node, p, q) {
			continue
		}
		if err := o.sweepFrom(p, q, o.metric); err != nil {
			return swept, err
		}
		for _, g := range o.gates {
			if cost := o.square.costs[g.spot]; cost != unreached {
				o.follow(node, g.portal, q, cost, straightOn)
			}
		}
	}
	return swept, nil
}

const anyHeading = 0xFF

// follow tries an edge. The cost of an edge leaves out any turn at its ends, so this guesses at one.
func (o *outline) follow(from, to uint32, q quarter, cost uint32, bend uint8) {
	parent := o.visits.at(from)
	total, way := parent.cost+cost, uint8(0)
	if o.metric == withTurns {
		way = heading(o.place(from), o.place(to))
		if way != parent.heading && parent.heading != anyHeading {
			total += turnCost
		}
	}
	if v := o.reach(to, total, parent.estimate-min(cost, parent.estimate)); v != nil {
		v.parent, v.quarter, v.heading, v.bend = from, q, way, bend
	}
}

// heading numbers the direction that is nearest to that from one place to another.
func heading(from, to place) uint8 {
	dx, dy := int(to.x)-int(from.x), int(to.y)-int(from.y)
	sign := func(along, across int) int {
		if 2*max(along, -along) < max(across, -across) {
			return 1
		}
		return 1 + cmp.Compare(along, 0)
	}
	return uint8(3*sign(dx, dy) + sign(dy, dx))
}

// reach opens a node, and returns its visit for the caller to say how it came there. That is nil if the
// node is known to cost no more. Implied is the estimate that follows from the parent's.
func (o *outline) reach(node, cost, implied uint32) *visit {
	v := o.visits.at(node)
	switch {
	case v.search != o.visits.search:
		v.search, v.estimate, v.closed = o.visits.search, o.estimate(node, implied), false
	case v.closed || v.cost <= cost:
		return nil
	}
	v.cost = cost
	o.open.push(cost+v.estimate, node)
	return v
}

// estimate falls back on what is implied, for a live place of which the landmarks know nothing.
func (o *outline) estimate(node, implied uint32) uint32 {
	p, area := o.place(node), o.goalArea
	x, y := int(p.x), int(p.y)
	least := octile(max(area.Min.X-x, x+1-area.Max.X, 0), max(area.Min.Y-y, y+1-area.Max.Y, 0))
	if o.guided {
		portal, ok := o.twin(node)
		if !ok {
			return max(least, implied)
		}
		least = max(least, o.bearing.bound(portal))
	}
	return uint32(uint64(least) * estimateWeights[o.metric] / 256)
}
