// Package search finds the cheapest route over the chunks of a grid.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
)

const (
	sliceNodes = 32
	sliceTime  = time.Millisecond
)

// Why a search fails.
var (
	ErrNoRoute    = errors.New("no route")
	ErrNodeLimit  = errors.New("search gave up at the node limit: raise MaxNodes, or use an index")
	ErrUnfinished = errors.New("the search has not finished")
	ErrCutOff     = fmt.Errorf("%w: the goal is cut off from the start", ErrNoRoute)

	ErrNowhereToStand = fmt.Errorf("%w: there is nowhere to stand at the goal", ErrNoRoute)
	errMapChanged     = errors.New("the map changed during the search")
)

// A Search is an A* search that runs in short slices, so that it can share a goroutine with other
// work. It keeps its memory, and allocates nothing once it and the terrain's cache are warm.
// The zero value is ready for Begin. It must not be copied, or used by two goroutines at once.
type Search struct {
	pageTable
	open  queue
	flood flood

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
func (s *Search) Begin(t *grid.Terrain, q Query) {
	s.expanded, s.cost, s.path = 0, 0, s.path[:0]
	s.err = s.begin(t, &q)
	s.running = s.err == nil && len(s.path) == 0
}

func (s *Search) begin(t *grid.Terrain, q *Query) error {
	s.goal, s.goalArea = q.Goal, q.Goal.Area()
	if q.HasFacing && q.Facing > 7 {
		return fmt.Errorf("unknown direction %d", q.Facing)
	}
	if err := s.survey.Reset(t, q.Rules); err != nil {
		return err
	}
	if err := s.survey.CheckInside("start", q.From); err != nil {
		return err
	}
	outside := s.survey.CheckInside("goal", Point{X: q.Goal.X, Y: q.Goal.Y})
	if !s.goalArea.Overlaps(s.survey.Bounds) {
		return outside
	}
	if q.Family != grid.ClientRules && q.Goal.HasZ && outside == nil {
		if err := s.acceptServerZ(); err != nil {
			return err
		}
	}
	if s.goal.Contains(q.From) {
		s.path = append(s.path, q.From)
		return nil
	}
	s.weight = uint64(clamp(cmp.Or(q.HeuristicMult, exactWeight), 1, maxWeight))
	s.turn = uint32(clamp(q.TurnCost, 0, maxTurnCost))
	s.freeTurn, s.prune = !q.HasFacing, s.turn == 0 && s.weight <= exactWeight
	s.maxNodes = q.MaxNodes
	if s.maxNodes <= 0 {
		s.maxNodes = math.MaxInt
	}

	s.resetPages()
	s.flood.reset()
	if err := s.checkGoal(); err != nil {
		return err
	}
	p, err := s.startPage(q.From)
	if err != nil {
		return err
	}
	s.start = arrival{page: p.number, place: uint32(grid.TileIndex(q.From.X, q.From.Y)) | uint32(q.Facing&7)<<8 | looseLevel<<16}
	p.costs[s.start.tile()] = 0
	estimate := s.estimate(q.From.X, q.From.Y)
	s.open.reset(estimate)
	s.open.pushRing(estimate, s.start)
	return nil
}

// acceptServerZ widens a goal just enough to hold the storey that a server means by its height.
func (s *Search) acceptServerZ() error {
	heights, err := s.survey.Heights(s.goal.X, s.goal.Y)
	s.goal.AccuracyZ = max(s.goal.AccuracyZ, grid.Gap(grid.SameStorey(heights, s.goal.Z), s.goal.Z))
	return err
}

// Running reports whether Advance has more to do.
func (s *Search) Running() bool { return s.running }

// Survey returns the rules of the search in progress.
func (s *Search) Survey() *grid.Survey { return &s.survey }

// Goal returns the goal of the latest search, which may accept more heights than its query's.
func (s *Search) Goal() Goal { return s.goal }

// checkGoal refuses a goal inside a wall or in the sea, which a search would only learn by
// covering the whole continent.
func (s *Search) checkGoal() error {
	area := s.goalArea.Intersect(s.survey.Bounds)
	for row := area.Min.Y / grid.ChunkSize; row*grid.ChunkSize < area.Max.Y; row++ {
		for column := area.Min.X / grid.ChunkSize; column*grid.ChunkSize < area.Max.X; column++ {
			c, err := s.chunk(column, row)
			if err != nil {
				return err
			}
			if offers(c, area.Intersect(grid.ChunkArea(column, row)), s.goal) {
				return nil
			}
		}
	}
	return ErrNowhereToStand
}

// offers reports whether a part of a chunk has a place to stand at a height that suits the goal.
func offers(c *grid.Chunk, part image.Rectangle, goal Goal) bool {
	for i := range c.Layers {
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				if z := c.Layers[i].Cells[grid.TileIndex(x, y)].Z; z != grid.Nowhere && goal.acceptsZ(z) {
					return true
				}
			}
		}
	}
	return false
}

// Advance runs one slice: at most 32 expansions, and about 1 ms. It reports whether the search is over.
func (s *Search) Advance() (done bool) {
	if !s.running {
		return true
	}
	s.firstLoad, s.outOfTime = time.Time{}, false
	if s.expanded >= s.flood.due {
		if err := s.advanceFlood(); err != nil {
			return s.finish(err)
		}
		return false
	}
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
		m, c, ahead := &p.marks[tile], &p.Cells[tile], grid.Directions(1)<<d
		steps, origin := s.survey.Corners[c.Moves], uint32(p.level)<<16
		switch {
		case m.closed == 0:
			m.cheapest, origin = d, origin|parentIsCheapest
			if s.prune && c.Even && a.parentLevel() == p.level {
				steps &= worthTrying[c.Moves][d]
			} else {
				steps &= p.dearer(tile, a.cost) | c.Shifts | ahead
			}
		case s.turn > 0 && m.closed&ahead == 0 && a.cost < p.costs[tile]+s.turn:
			steps &= ahead
		default:
			continue
		}
		m.closed |= ahead
		m.ofCheapest |= grid.Directions(a.place/parentIsCheapest) << d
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
func (s *Search) expand(p *page, a arrival, steps grid.Directions, origin uint32) (err error) {
	for tile := a.tile(); steps != 0; steps &= steps - 1 {
		d := uo.Direction(bits.TrailingZeros8(uint8(steps))) & 7
		to := &hops[tile][d]
		next := p.around[to.page&15]
		if next == unlinked || p.Cells[tile].Shifts.Has(d) {
			next, err = s.cross(p, tile, d)
			if err != nil {
				return err
			}
			if next == nil {
				continue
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
		estimate := cost + s.estimate(next.x+int(to.tile%grid.ChunkSize), next.y+int(to.tile/grid.ChunkSize))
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
		return Route{Expanded: s.expanded}, ErrUnfinished
	}
	return Route{Path: s.path, Cost: s.cost, Expanded: s.expanded}, nil
}

// cross returns the page in which a move ends when that is another layer, or a page not yet linked.
// It is nil outside the corridor.
func (s *Search) cross(p *page, tile uint8, d uo.Direction) (next *page, err error) {
	to := p.point(tile).Next(d)
	if s.corridor != nil && !s.corridor.enters(s.chunkNumber(to.X, to.Y)) {
		return nil, nil
	}
	if p.Cells[tile].Shifts.Has(d) {
		return s.page(to.X, to.Y, p.Landings[tile][d])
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
		if m.shifted.Has(d) {
			level = p.parents[tile][d]
		}
		before := at.Next(d + 4)
		p, tile = s.find(before.X, before.Y, level), grid.TileIndex(before.X, before.Y)
		if m.ofCheapest.Has(d) {
			d = p.marks[tile].cheapest
		}
	}
	s.path = append(s.path, p.point(tile))
	slices.Reverse(s.path)
}
