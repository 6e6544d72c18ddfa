package index

import (
	"image"

	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
)

const (
	sliceNodes = 32
	sliceLegs  = 16
)

// With turns, the cheapest route keeps to long straight lanes, which an outline knows nothing of. So a last
// search covers the tiles within a margin of the trail. A short route can afford a wide one.
const (
	narrowMargin, wideMargin = 3, 20
	shortRoute               = 1000 // steps
)

type stage uint8

const (
	searching stage = iota // the grid, within a corridor if there is an index
	outlining
	trailing
	finished
)

// A Planner finds a route in short slices, with an index or without. It keeps its memory between uses.
type Planner struct {
	stage    stage
	search   search.Search
	outline  outline
	corridor search.Corridor

	from     grid.Point
	turnCost int
	maxNodes int

	route search.Route
	err   error
}

// Begin drops any search in progress. The index may be nil; otherwise it must have the query's profile.
func (p *Planner) Begin(t *grid.Terrain, q search.Query, x *Index) {
	p.stage, p.outline.expanded, p.route, p.err = searching, 0, search.Route{Path: p.route.Path[:0]}, nil
	if x == nil {
		p.search.Begin(t, q)
		return
	}
	p.from, p.turnCost, p.maxNodes = q.From, q.TurnCost, q.MaxNodes
	q.Store, q.MaxNodes, q.HeuristicMult = x, 0, max(q.HeuristicMult, 100)
	p.search.Begin(t, q)
	if !p.search.Running() {
		return
	}
	m := stepsOnly
	if q.TurnCost >= turnCost {
		m = withTurns
	}
	p.stage = outlining
	p.outline.reset(x, p.search.Survey())
	p.check(p.outline.begin(q.From, p.search.Goal(), m))
}

func (p *Planner) check(err error) {
	if err != nil {
		p.stage, p.err = finished, err
	}
}

// Advance runs one slice, and reports whether the search is over.
func (p *Planner) Advance() (done bool) {
	switch p.stage {
	case searching:
		return p.search.Advance()
	case outlining:
		p.check(p.advanceOutline())
	case trailing:
		p.check(p.advanceTrail())
	case finished:
	}
	return p.stage == finished
}

func (p *Planner) advanceOutline() error {
	o := &p.outline
	for range sliceNodes {
		if p.maxNodes > 0 && o.expanded >= p.maxNodes {
			return search.ErrNodeLimit
		}
		live := len(o.live)
		node, found, err := o.next()
		if found {
			p.stage = trailing
			o.trail.begin(&o.visits, node)
		}
		// New live places mean that chunks have been built, which is slow.
		if found || err != nil || len(o.live) > live {
			return err
		}
	}
	return nil
}

func (p *Planner) advanceTrail() error {
	t := &p.outline.trail
	for i := 0; i < sliceLegs && len(t.ahead) > 0; i++ {
		if err := t.extend(); err != nil {
			return err
		}
	}
	switch {
	case len(t.ahead) > 0:
	case p.turnCost > 0:
		p.stage = searching
		p.search.Confine(p.corridorAround(t.path))
	default:
		p.stage = finished
		p.takeRoute(t.path)
	}
	return nil
}

func (p *Planner) corridorAround(path []place) *search.Corridor {
	p.corridor.Reset(p.search.Survey().Bounds)
	margin := narrowMargin
	if len(path) < shortRoute {
		margin = wideMargin
	}
	for _, at := range path {
		p.corridor.Add(grid.TileAt(at.point()).Inset(-margin))
	}
	return &p.corridor
}

// takeRoute ends the route where the path first enters the goal.
func (p *Planner) takeRoute(path []place) {
	if path[0].point() == p.from {
		path = path[1:]
	}
	points := resized(p.route.Path, 1+len(path))
	points[0] = p.from
	area, x, y, diagonals := p.outline.goalArea, p.from.X, p.from.Y, 0
	for i, next := range path {
		at := &points[i+1]
		at.X, at.Y, at.Z = int(next.x), int(next.y), next.z
		diagonals += (at.X ^ x) & (at.Y ^ y) & 1
		x, y = at.X, at.Y
		if image.Pt(x, y).In(area) && p.outline.goal.Contains(*at) {
			points = points[:i+2]
			break
		}
	}
	p.route.Path, p.route.Cost = points, 2*(straightCost*(len(points)-1)+(diagonalCost-straightCost)*diagonals)
}

// Goal is that of [search.Search.Goal].
func (p *Planner) Goal() search.Goal { return p.search.Goal() }

// Result is that of [search.Search.Result]. Its nodes are portals and cells together.
func (p *Planner) Result() (route search.Route, err error) {
	switch {
	case p.stage != finished:
		route, err = p.search.Result()
	case p.err != nil:
		err = p.err
	default:
		route = p.route
	}
	route.Expanded += p.outline.expanded
	return route, err
}
