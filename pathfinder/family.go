package pathfinder

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/grid"
	"github.com/pktgen/pktgen/pathfinder/internal/index"
)

// A Family is a kind of server. Each denies some steps that the game client allows, and gives heights
// of its own. With a server's family, only steps that both allow are planned, a player cuts no corner,
// and the Z of a start or a goal may be the server's.
// A server's heights may differ from the client's by a few, so such a Z stands for the nearest storey.
type Family uint8

// The families.
const (
	AutoFamily  Family = iota // no choice: see [Walker.Family]; offline, the client's rules
	RunUO                     // and ServUO and ModernUO: spell fields block on Felucca
	Sphere                    // swamps and steep slopes block, and so do spell fields
	ClientRules               // no server in particular
)

var familyNames = [...]string{"auto", "runuo", "sphere", "client"}

// String returns the family's name in lower case.
func (f Family) String() string {
	if int(f) >= len(familyNames) {
		return fmt.Sprintf("Family(%d)", f)
	}
	return familyNames[f]
}

func (f Family) internal() grid.Family {
	if f == AutoFamily || f == ClientRules {
		return grid.ClientRules
	}
	return grid.Family(f)
}

func familyOf(f grid.Family) Family {
	if f == grid.ClientRules {
		return ClientRules
	}
	return Family(f)
}

func familyOfServer(server uo.ServerFamily) Family {
	switch server {
	case uo.ServerFamilyRunuo:
		return RunUO
	case uo.ServerFamilySphere:
		return Sphere
	default:
		return ClientRules
	}
}

// A choice is the rules as a user has given them, and what a shard adds.
type choice struct {
	Rules
	onShard bool // which decides the facet, the mode, the patches and the x files
	shard   Family
}

// options returns the rules that suit the choice, each with a family, and the best first.
func (c choice) options() []Rules {
	client, shard := c.Rules, c.Rules
	client.Family, shard.Family = ClientRules, c.shard
	switch {
	case c.Family != AutoFamily:
		return []Rules{c.Rules}
	case !c.onShard || c.ThroughCorner || c.BetweenTwoCorners: // a server's family would overrule those
		return []Rules{client}
	}
	return []Rules{shard, client}
}

func (c choice) accepts(built index.Profile) bool {
	return slices.ContainsFunc(c.options(), func(r Rules) bool { return r.profile() == built })
}

// settle returns the family to plan by, and the index to plan on if there is one.
func (t *Terrain) settle(c choice, exact bool) (Family, *index.Index) {
	options := c.options()
	best := options[0].Family
	for _, rules := range options {
		switch x := t.indexFor(rules); {
		case x == nil || exact:
		case best == RunUO: // on the bare map, which is all that an index holds, its steps are the client's
			return best, x
		default:
			return rules.Family, x
		}
	}
	return best, nil
}
