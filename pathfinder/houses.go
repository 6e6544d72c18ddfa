package pathfinder

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/house"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/runtime"
)

const (
	// designDelay is how long a plan waits for a design that has been asked for.
	designDelay = 2 * time.Second
	// designRange is how near a house must be for ServUO to send its design, though it shows it earlier.
	designRange = 18
	// houseHeight is that of the roof of the tallest custom house, above its ground.
	houseHeight = 87
	// nearHouse is how close a walker goes to a house that it has yet to see.
	nearHouse = 8
)

// A knownHouse is a custom house that has been in view.
type knownHouse struct {
	runtime.House
	asked time.Time // for the design of this revision
	parts []Static  // of the latest design, relative to the centre
	err   error     // from reading that
}

// lookAtHouses asks for the designs that are missing, and reads those that have come.
// It reports whether there is a new one, and whether one is on its way.
func (t *trip) lookAtHouses(player Point) (changed, awaited bool) {
	catalog, ok := t.walker.terrain.source.(Catalog)
	if !ok {
		return false, false
	}
	for serial, item := range t.items {
		if !item.Multi {
			continue
		}
		latest, custom := t.walker.client.House(serial)
		if !custom {
			continue
		}
		h := t.houses[serial]
		switch {
		case latest.Design == nil && item.Position.Distance(player) > designRange:
			h.asked = time.Time{}
		case latest.Design == nil && (h.asked.IsZero() || h.Revision != latest.Revision):
			h.asked = t.updated
			t.send(&uo.HouseDesignRequest{Serial: serial})
		case latest.Design != nil && latest.Design != h.Design:
			h.parts, h.err = designParts(latest.Design, item.Graphic, catalog)
			changed = true
		}
		h.House = latest
		t.houses[serial] = h
		awaited = awaited || h.Design == nil && !h.asked.IsZero() && t.updated.Sub(h.asked) < designDelay
	}
	return changed, awaited
}

func designParts(design *uo.HouseDesign, multi uint16, catalog Catalog) ([]Static, error) {
	foundation, err := catalog.Multi(multi)
	if err != nil {
		return nil, err
	}
	parts, err := house.Parts(design, foundation)
	for i := range parts {
		parts[i].Shape = catalog.Item(parts[i].Graphic)
	}
	return parts, err
}

// houseFault returns what is wrong with a design in view, which may be why there is no route.
func (t *trip) houseFault() error {
	for _, serial := range slices.Sorted(maps.Keys(t.houses)) {
		switch h := t.houses[serial]; {
		case h.err != nil:
			return h.err
		case h.Design == nil && !h.asked.IsZero():
			return fmt.Errorf("the shard has not sent the design of house 0x%08X", serial)
		}
	}
	return nil
}

// lacksDesign reports whether a house that may hold the goal has been seen, but not its design.
func (t *trip) lacksDesign() bool {
	for serial, h := range t.houses {
		if item, ok := t.items[serial]; ok && h.Design == nil && t.distanceToGoal(item.Position) <= designRange {
			return true
		}
	}
	return false
}

func (t *trip) distanceToGoal(from Point) int { return from.Distance(Point{X: t.Goal.X, Y: t.Goal.Y}) }

// goalInView reports whether going nearer would tell no more about the goal.
func (t *trip) goalInView(state *runtime.State) bool {
	distance := t.distanceToGoal(state.Player.Position)
	return distance <= nearHouse || distance <= state.ViewRange-viewMargin && !t.lacksDesign()
}

// mayBeInAHouse reports whether a search may have failed for want of a floor that is not in view yet.
func (t *trip) mayBeInAHouse(failure error, state *runtime.State) bool {
	switch {
	case t.goalInView(state):
		return false
	case t.lacksDesign():
		return true
	case !t.Goal.HasZ || !errors.Is(failure, search.ErrNowhereToStand):
		return false
	}
	heights, _ := t.terrain.Heights(playerRules(&state.Player), t.Goal.X, t.Goal.Y) // none, if it is off the map
	return slices.ContainsFunc(heights, func(ground int8) bool {
		return ground < t.Goal.Z && grid.Gap(ground, t.Goal.Z) <= houseHeight
	})
}
