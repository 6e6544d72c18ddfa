package pathfinder

import (
	"fmt"
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/index"
	"github.com/pktgen/pktgen/runtime"
)

// A Mode is a way of moving, which decides what blocks and what carries a walker.
type Mode uint8

// The modes.
const (
	Normal   Mode = iota // on foot, or on any other mount
	Dead                 // a ghost or a game master: passes doors, light items and mobiles
	Flying               // a gargoyle in flight: also hovers over marked tiles
	SeaHorse             // on a sea horse: keeps to water
)

var modeNames = [...]string{"normal", "dead", "flying", "seahorse"}

// String returns the mode's name in lower case.
func (m Mode) String() string {
	if int(m) >= len(modeNames) {
		return fmt.Sprintf("Mode(%d)", m)
	}
	return modeNames[m]
}

// Rules hold everything but the map that decides whether a step is possible.
// The zero value is a living walker alone on facet 0.
type Rules struct {
	Facet  uo.Facet
	Mode   Mode
	Family Family

	GameMaster        bool // in Dead mode, also pass heavy items that are movable
	PassDoors         bool // count on opening the doors among Items
	ThroughCorner     bool // allow a diagonal step with one side blocked
	BetweenTwoCorners bool // allow a diagonal step with both sides blocked

	Items   []runtime.Item    // on the ground, multis included
	Mobiles []runtime.Mobile  // to walk around
	Banned  []image.Rectangle // tiles never to enter, at any height
}

func (r Rules) internal() grid.Rules {
	return grid.Rules{
		Facet: r.Facet, Mode: grid.Mode(r.Mode), Family: r.Family.internal(), GameMaster: r.GameMaster, PassDoors: r.PassDoors,
		ThroughCorner: r.ThroughCorner, BetweenTwoCorners: r.BetweenTwoCorners,
		Items: r.Items, Mobiles: r.Mobiles, Banned: r.Banned,
	}
}

func (r Rules) profile() index.Profile {
	rules := r.internal()
	return index.ProfileOf(&rules)
}
