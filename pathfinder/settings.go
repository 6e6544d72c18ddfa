package pathfinder

// Settings govern every move of a [Walker]. The first eight are the move* settings of the MoveXY
// scripting interface, under the same names. Start from [DefaultSettings].
type Settings struct {
	// CheckStamina is the least stamina with which to start or go on; 0 turns the check off.
	CheckStamina int
	// ExitOnDisconnect fails a move when the connection is lost. Otherwise the move waits for the
	// client to log in again, or to be closed.
	ExitOnDisconnect bool
	// OpenDoor plans through doors and opens them, if the shard allows it.
	OpenDoor bool
	// ThroughCorner allows a diagonal step with one side blocked.
	ThroughCorner bool
	// BetweenTwoCorners allows a diagonal step with both sides blocked.
	BetweenTwoCorners bool
	// ThroughNPC tries to push past mobiles. Otherwise they are obstacles.
	ThroughNPC bool
	// HeuristicMult weights the estimate of the remaining cost, in per cent; at least 1. See [Query].
	HeuristicMult int
	// TurnCost is added for each change of direction, where a straight step costs 10; limited to 0 to 100,000.
	TurnCost int

	// MaxNodes is how many nodes a search may expand before the move fails with [ErrNodeLimit];
	// 0 means any number. The default of 10,000 is too few for long routes.
	MaxNodes int
	// FastRotation shortens the pause after a turn, if the shard allows it.
	FastRotation bool
}

// DefaultSettings returns the settings of a new [Walker].
func DefaultSettings() Settings {
	return Settings{
		CheckStamina:     1,
		ExitOnDisconnect: true,
		ThroughNPC:       true,
		HeuristicMult:    93,
		TurnCost:         14,
		MaxNodes:         10_000,
	}
}
