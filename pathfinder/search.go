package pathfinder

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	sliceNodes = 32
	sliceTime  = time.Millisecond
)

var errUnfinished = errors.New("the search has not finished")

// A Search is an A* search that runs in short slices, so that it can share a goroutine with other
// work. It keeps its memory, and allocates nothing once it and the terrain's cache are warm.
// The zero value is ready for Begin. It must not be copied, or used by two goroutines at once.
//
// [Terrain.FindRoute] runs a search to its end.
type Search struct {
	pageTable
	open queue

	goal     Goal
	weight   uint64
	turn     uint32
	maxNodes int
	start    arrival
	freeTurn bool // the first step costs no turn
	prune    bool // worthTrying applies

	running  bool
	expanded int
	cost     int
	path     []Point
	err      error
}

// Begin drops any search in progress and prepares a new one. It keeps none of q's slices.
// If q is invalid, the search ends at once and Result has the error.
func (s *Search) Begin(t *Terrain, q Query) {
	s.expanded, s.cost, s.path = 0, 0, s.path[:0]
	s.err = s.begin(t, &q)
	s.running = s.err == nil && len(s.path) == 0
}

func (s *Search) begin(t *Terrain, q *Query) error {
	if q.HasFacing && q.Facing > 7 {
		return fmt.Errorf("unknown direction %d", q.Facing)
	}
	if err := s.survey.reset(t, q.Rules); err != nil {
		return err
	}
	if err := s.survey.checkInside("start", q.From); err != nil {
		return err
	}
	if err := s.survey.checkInside("goal", Point{X: q.Goal.X, Y: q.Goal.Y}); err != nil {
		return err
	}
	if q.Goal.Contains(q.From) {
		s.path = append(s.path, q.From)
		return nil
	}
	s.goal, s.goalArea = q.Goal, q.Goal.area()
	s.weight = uint64(clamp(cmp.Or(q.HeuristicMult, exactWeight), 1, maxWeight))
	s.turn = uint32(clamp(q.TurnCost, 0, maxTurnCost))
	s.freeTurn, s.prune = !q.HasFacing, s.turn == 0 && s.weight <= exactWeight
	if s.maxNodes = q.MaxNodes; s.maxNodes <= 0 {
		s.maxNodes = math.MaxInt
	}

	s.resetPages()
	if err := s.checkGoal(); err != nil {
		return err
	}
	p, err := s.startPage(q.From)
	if err != nil {
		return err
	}
	s.start = arrival{page: p.number, place: uint32(tileIndex(q.From.X, q.From.Y)) | uint32(q.Facing&7)<<8 | looseLevel<<16}
	p.costs[s.start.tile()] = 0
	estimate := s.estimate(q.From.X, q.From.Y)
	s.open.reset(estimate)
	s.open.pushRing(estimate, s.start)
	return nil
}

// checkGoal refuses a goal inside a wall or in the sea, which a search would only learn by
// covering the whole continent.
func (s *Search) checkGoal() error {
	area := s.goalArea.Intersect(s.survey.bounds)
	for row := area.Min.Y / chunkSize; row*chunkSize < area.Max.Y; row++ {
		for column := area.Min.X / chunkSize; column*chunkSize < area.Max.X; column++ {
			c, err := s.chunk(column, row)
			if err != nil {
				return err
			}
			if c.offers(area.Intersect(chunkArea(column, row)), s.goal) {
				return nil
			}
		}
	}
	return errNowhereToStand
}

// Advance runs one slice: at most 32 expansions, and about 1 ms. It reports whether the search is over.
func (s *Search) Advance() (done bool) {
	if !s.running {
		return true
	}
	s.firstLoad, s.outOfTime = time.Time{}, false
	for end := s.expanded + sliceNodes; s.expanded < end && !s.outOfTime; {
		if (len(*s.open.current()) == 0 || len(s.open.heap) > 0) && !s.open.settle() {
			return s.finish(ErrNoRoute)
		}
		bucket := s.open.current()
		last := len(*bucket) - 1
		a := (*bucket)[last]
		*bucket = (*bucket)[:last]

		// When turns cost, a node is a cell and a direction. But the cheapest arrival at a cell can turn
		// any way for one turn cost. So another matters only if it costs less than a turn more, and then
		// only for going straight on. That leaves one or two nodes a cell, in place of eight.
		p, tile, d := s.pages[a.page], a.tile(), a.direction()
		m, c, ahead := &p.marks[tile], &p.cells[tile], directionSet(1)<<d
		steps, origin := s.survey.corners[c.moves], uint32(p.level)<<16
		switch {
		case m.closed == 0:
			m.best, origin = d, origin|fromBest
			if s.prune && c.even && a.parentLevel() == p.level {
				steps &= worthTrying[c.moves][d]
			} else {
				steps &= p.dearer(tile, a.cost) | c.shifts | ahead
			}
		case s.turn > 0 && m.closed&ahead == 0 && a.cost < p.costs[tile]+s.turn:
			steps &= ahead
		default:
			continue
		}
		m.closed |= ahead
		m.fromBest |= directionSet(a.place/fromBest) << d
		if a.parentLevel() != p.level {
			p.noteShift(a)
		}

		if p.nearGoal && s.goal.Contains(p.point(tile)) {
			s.trace(a)
			return s.finish(nil)
		}
		if s.expanded == s.maxNodes || a.cost > unreached-2*maxTurnCost {
			return s.finish(ErrNodeLimit)
		}
		if err := s.expand(p, a, steps, origin); err != nil {
			return s.finish(err)
		}
		s.expanded++
	}
	return false
}

// expand opens the nodes to which steps lead. Origin is what their arrivals say of their parent.
func (s *Search) expand(p *page, a arrival, steps directionSet, origin uint32) (err error) {
	for tile := a.tile(); steps != 0; steps &= steps - 1 {
		d := uo.Direction(bits.TrailingZeros8(uint8(steps))) & 7
		to := &hops[tile][d]
		next := p.around[to.page&15]
		if next == unlinked || p.cells[tile].shifts.has(d) {
			if next, err = s.cross(p, tile, d); err != nil {
				return err
			}
		}
		cost := a.cost + stepCost(d)
		if s.turn > 0 && d != a.direction() && (a.cost > 0 || !s.freeTurn) {
			cost += s.turn
		}
		known := next.costs[to.tile]
		if cost >= known+s.turn {
			continue
		}
		next.costs[to.tile] = min(cost, known)
		estimate := cost + s.estimate(next.x+int(to.tile%chunkSize), next.y+int(to.tile/chunkSize))
		child := arrival{next.number, cost, origin | uint32(d)<<8 | uint32(to.tile)}
		if s.open.fits(estimate) {
			s.open.pushRing(estimate, child)
		} else {
			s.open.pushHeap(heapItem{estimate, child})
		}
	}
	return nil
}

func (s *Search) finish(err error) (done bool) {
	s.running, s.err = false, err
	return true
}

// Result returns the route once Advance has reported true. Its Path lasts until the next Begin.
// If there is an error, the Route still tells how many nodes were expanded.
func (s *Search) Result() (Route, error) {
	switch {
	case s.err != nil:
		return Route{Expanded: s.expanded}, s.err
	case len(s.path) == 0:
		return Route{Expanded: s.expanded}, errUnfinished
	}
	return Route{Path: s.path, Cost: s.cost, Expanded: s.expanded}, nil
}

// cross returns the page in which a move ends when that is another layer, or a page not yet linked.
func (s *Search) cross(p *page, tile uint8, d uo.Direction) (next *page, err error) {
	to := p.point(tile).Next(d)
	if p.cells[tile].shifts.has(d) {
		return s.page(to.X, to.Y, p.landings[tile][d])
	}
	next, err = s.page(to.X, to.Y, p.level)
	p.around[hops[tile][d].page] = next
	return next, err
}

func (s *Search) estimate(x, y int) uint32 {
	dx := max(s.goalArea.Min.X-x, x+1-s.goalArea.Max.X, 0)
	dy := max(s.goalArea.Min.Y-y, y+1-s.goalArea.Max.Y, 0)
	distance := straightCost*max(dx, dy) + (diagonalCost-straightCost)*min(dx, dy)
	return uint32(min(uint64(distance)*s.weight/100, maxEstimate))
}

// trace follows the marks from the goal back to the start.
func (s *Search) trace(last arrival) {
	s.cost = int(last.cost)
	p, tile, d := s.pages[last.page], last.tile(), last.direction()
	for p.number != s.start.page || tile != s.start.tile() {
		at, m := p.point(tile), p.marks[tile]
		s.path = append(s.path, at)
		level := p.level
		if m.shifted.has(d) {
			level = p.parents[tile][d]
		}
		before := at.Next(d + 4)
		p, tile = s.find(before.X, before.Y, level), tileIndex(before.X, before.Y)
		if m.fromBest.has(d) {
			d = p.marks[tile].best
		}
	}
	s.path = append(s.path, p.point(tile))
	slices.Reverse(s.path)
}
