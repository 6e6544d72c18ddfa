package pathfinder

import (
	"time"

	"github.com/pktgen/pktgen/runtime"
)

// Settings govern every move of a [Walker]. The first eight are the move* settings of the MoveXY
// scripting interface, under the same names. Start from [DefaultSettings].
type Settings struct {
	// CheckStamina is the least stamina with which to start or go on; 0 turns the check off.
	CheckStamina int
	// ExitOnDisconnect fails a move when the connection is lost. Otherwise the move waits for the
	// client to log in again, or to be closed.
	ExitOnDisconnect bool
	// OpenDoor plans through doors and opens them, if the shard allows it. If it does not, and that
	// leaves no route, the error says so. A door more than 15 above or below the walker is a wall.
	OpenDoor bool
	// ThroughCorner allows a diagonal step with one side blocked.
	ThroughCorner bool
	// BetweenTwoCorners allows a diagonal step with both sides blocked.
	BetweenTwoCorners bool
	// ThroughNPC tries to push past mobiles. Otherwise they are obstacles.
	// True stands for any positive value of the original's number.
	ThroughNPC bool
	// HeuristicMult weights the estimate of the remaining cost, in per cent; at least 1. See [Query].
	HeuristicMult int
	// TurnCost is added for each change of direction, where a straight step costs 10; limited to 0 to 100,000.
	TurnCost int

	// MaxNodes is how many nodes a search may expand before the move fails with [ErrNodeLimit];
	// 0 means any number. The default is 1,000,000; the original client has 10,000.
	MaxNodes int
	// FastRotation shortens the pause after a turn, if the shard allows it.
	FastRotation bool
	// Family names the kind of server, so that no step is planned which it would deny.
	// The default is that of the shard; see [Walker.Family].
	Family Family
	// Exact leaves the terrain's [Index] aside.
	Exact bool
	// Patience is how long to wait at one place for a paralysis to end, or for a block to clear that
	// has no way round, such as a mobile in a doorway.
	Patience time.Duration
}

// DefaultSettings returns the settings of a new [Walker].
func DefaultSettings() Settings {
	return Settings{
		CheckStamina:     1,
		ExitOnDisconnect: true,
		ThroughNPC:       true,
		HeuristicMult:    93,
		TurnCost:         14,
		MaxNodes:         1_000_000,
	}
}

// choice returns what follows from the settings, the player's own state and the shard.
func (s *Settings) choice(state *runtime.State) choice {
	rules := playerRules(&state.Player)
	rules.Family, rules.ThroughCorner, rules.BetweenTwoCorners = s.Family, s.ThroughCorner, s.BetweenTwoCorners
	return choice{Rules: rules, onShard: true, shard: familyOfServer(state.Server)}
}
