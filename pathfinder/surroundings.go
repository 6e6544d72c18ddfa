package pathfinder

import (
	"image"
	"maps"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/runtime"
)

// viewMargin allows for things at the edge of the view, which arrive just after the step that reveals them.
const viewMargin = 2

// surroundings are what a trip knows beyond the map.
type surroundings struct {
	banned []image.Rectangle // as at the start
	locked []Point           // doors that did not open

	// What has gone out of view is remembered, or a walker could shuttle for ever between two blocked ways.
	facet   uo.Facet
	items   map[uint32]runtime.Item
	mobiles map[uint32]runtime.Mobile
	houses  map[uint32]knownHouse

	sizeDue time.Time // until when to wait for the size of the facet

	// A shard can have rules and obstacles that it does not show, which only denials reveal.
	// What is learnt from them is a guess, and is dropped for good if it leaves no route.
	denials      map[grid.Edge]int
	denied       []grid.Edge
	cannotShove  bool
	lessonsWrong bool
}

func newSurroundings() surroundings {
	return surroundings{
		items: map[uint32]runtime.Item{}, mobiles: map[uint32]runtime.Mobile{}, houses: map[uint32]knownHouse{},
		denials: map[grid.Edge]int{},
	}
}

// learn draws a lesson from a step that a mobile blocked, or that has been denied twice.
func (s *surroundings) learn(denied runtime.Step) {
	if s.lessonsWrong {
		return
	}
	if _, met := s.mobileInTheWay(denied.From, endOf(denied)); met && !s.cannotShove {
		s.cannotShove = true
		return
	}
	e := grid.Edge{From: denied.From, Direction: denied.Direction}
	s.denials[e]++
	if s.denials[e] == 2 {
		s.denied = append(s.denied, e)
	}
}

// unlearn reports whether there were lessons to drop.
func (s *surroundings) unlearn() bool {
	if !s.cannotShove && len(s.denied) == 0 {
		return false
	}
	s.denied, s.cannotShove, s.lessonsWrong = nil, false, true
	return true
}

// look takes in the items and mobiles in view.
func (t *trip) look(state *runtime.State) {
	p, client := &state.Player, t.walker.client
	if p.Facet != t.facet {
		banned := t.banned
		t.surroundings = newSurroundings()
		t.facet, t.banned = p.Facet, banned
	}
	inView := func(at Point) bool { return at.Distance(p.Position) <= state.ViewRange-viewMargin }
	maps.DeleteFunc(t.items, func(_ uint32, item runtime.Item) bool { return inView(item.Position) })
	for _, item := range client.Items() {
		t.items[item.Serial] = item
	}
	maps.DeleteFunc(t.mobiles, func(_ uint32, m runtime.Mobile) bool { return inView(m.Position) })
	for _, m := range client.Mobiles() {
		t.mobiles[m.Serial] = m
	}
}

// rules returns the rules for the world as it was last seen.
func (t *trip) rules(state *runtime.State) grid.Rules {
	p := &state.Player
	rules := t.settings.choice(state).internal()
	rules.Family = t.family.internal()
	rules.PassDoors = t.OpenDoors.over(t.settings.OpenDoor) && state.Allowed.OpenDoors
	rules.Items, rules.Designs = bySerial(t.items), map[uint32][]Static{}
	for serial, h := range t.houses {
		rules.Designs[serial] = h.parts
	}
	rules.Banned, rules.Locked = t.banned, t.locked
	rules.Denied, rules.Pads = t.denied, t.padBans()
	tired := p.Stamina < p.MaxStamina && !state.Allowed.IgnoreStamina
	if !p.IgnoresMobiles && (t.AvoidMobiles.over(!t.settings.ThroughNPC) || tired || t.cannotShove) {
		rules.Mobiles = bySerial(t.mobiles)
	}
	return rules
}

// bySerial gives objects a steady order, on which the outcome of a step can depend.
func bySerial[T any](objects map[uint32]T) []T {
	sorted := make([]T, 0, len(objects))
	for _, serial := range slices.Sorted(maps.Keys(objects)) {
		sorted = append(sorted, objects[serial])
	}
	return sorted
}
