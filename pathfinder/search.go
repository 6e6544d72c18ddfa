package pathfinder

import "github.com/pktgen/pktgen/pathfinder/internal/index"

// A Search is an A* search that runs in short slices, so that it can share a goroutine with other
// work. It keeps its memory, and allocates nothing once it and the terrain's cache are warm.
// The zero value is ready for Begin. It must not be copied, or used by two goroutines at once.
//
// [Terrain.FindRoute] runs a search to its end.
//
// Its memory is apart from the terrain's cache: about 13 bytes for each tile and storey of the area
// that it covers.
type Search struct{ planner index.Planner }

// Begin drops any search in progress and prepares a new one. It keeps none of q's slices.
// If q is invalid, the search ends at once and Result has the error.
func (s *Search) Begin(t *Terrain, q Query) {
	var x *index.Index
	if !q.Exact {
		x = t.indexFor(q.Rules)
	}
	s.planner.Begin(t.grid, q.internal(), x)
}

// Advance runs one slice: at most 32 expansions, and about 1 ms. It reports whether the search is over.
func (s *Search) Advance() (done bool) { return s.planner.Advance() }

// Result returns the route once Advance has reported true. Its Path lasts until the next Begin.
// If there is an error, the Route still tells how many nodes were expanded.
func (s *Search) Result() (Route, error) {
	route, err := s.planner.Result()
	return Route(route), err
}
