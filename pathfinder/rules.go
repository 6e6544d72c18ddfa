package pathfinder

import (
	"fmt"
	"image"

	"github.com/pktgen/pktgen/generated/go/uo"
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
	Facet uo.Facet
	Mode  Mode

	GameMaster        bool // in Dead mode, also pass heavy items that are movable
	PassDoors         bool // count on opening the doors among Items
	ThroughCorner     bool // allow a diagonal step with one side blocked
	BetweenTwoCorners bool // allow a diagonal step with both sides blocked

	Items   []runtime.Item    // on the ground, multis included
	Mobiles []runtime.Mobile  // to walk around
	Banned  []image.Rectangle // tiles never to enter, at any height

	denied []edge // single steps that a shard has refused
}

// An edge is a step from a place.
type edge struct {
	from      Point
	direction uo.Direction
}

// A directionSet has bit d set for each direction d in it.
type directionSet uint8

func (s directionSet) has(d uo.Direction) bool { return s&(1<<(d&7)) != 0 }

// A cornerRule maps the single moves that succeed from a place to the steps that may be taken.
type cornerRule [256]directionSet

// cornerRules is indexed by ThroughCorner, plus 2 for BetweenTwoCorners.
var cornerRules = func() (rules [4]cornerRule) {
	for i := range rules {
		for m := range rules[i] {
			moves := directionSet(m)
			steps := moves
			for d := uo.Direction(1); d < 8; d += 2 {
				left, right := moves.has(d-1), moves.has(d+1)
				if left != right && i&1 == 0 || !left && !right && i&2 == 0 {
					steps &^= 1 << d
				}
			}
			rules[i][m] = steps
		}
	}
	return rules
}()

func (r *Rules) cornerRule() *cornerRule {
	i := 0
	if r.ThroughCorner {
		i++
	}
	if r.BetweenTwoCorners {
		i += 2
	}
	return &cornerRules[i]
}
