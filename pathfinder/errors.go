package pathfinder

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/pathfinder/internal/mapfile"
	"github.com/pktgen/pktgen/pathfinder/internal/search"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
	"github.com/pktgen/pktgen/runtime"
)

// Why a search fails. A map that cannot be read gives its own error instead: a [*FileError] from [Files].
var (
	ErrOutsideMap = world.ErrOutsideMap // the start or the goal
	ErrNoRoute    = search.ErrNoRoute   // the goal cannot be reached, whatever MaxNodes is
	ErrNodeLimit  = search.ErrNodeLimit // a higher MaxNodes may find a route
)

// Why a move fails, beside the errors of a search, [runtime.ErrDisconnected] and the context's error.
var (
	ErrTooFar     = errors.New("the goal is further than MaxDistance")
	ErrLowStamina = errors.New("too little stamina") // below Settings.CheckStamina
	ErrParalyzed  = errors.New("paralyzed")          // at the start or on the way
	ErrTimeout    = errors.New("timed out")          // by Move.Timeout
	ErrMaxSteps   = errors.New("MaxSteps reached")
	ErrStuck      = errors.New("stuck")                                // with Move.StopOnStuck
	ErrBlocked    = errors.New("blocked: planning again did not help") // eight times from one place, 40 ms apart or more
	ErrLockedDoor = errors.New("a door does not open")                 // in three tries, and there is no way round
	ErrNoAnswer   = errors.New("the shard does not answer steps")      // for 30 seconds; a resync is asked for after 3
	ErrTeleported = errors.New("teleported")                           // with Move.StopOnTeleport, or by a teleporter that is the goal
	ErrReplaced   = errors.New("replaced by another move")             // a caller's or the shard's
	ErrStopped    = errors.New("stopped")                              // by Stop, Close or OnMove
)

// A MoveError says where a move ended and why. Every error of a [Walker]'s moves is one.
type MoveError struct {
	Goal Goal  // as the move gave it
	At   Point // the last position that the shard confirmed
	Err  error // the cause

	Blocker *runtime.Mobile // that stood in the way, if one did
}

// Error returns the goal, the place and the cause.
func (e *MoveError) Error() string {
	return fmt.Sprintf("move to %d,%d ended at %v: %v", e.Goal.X, e.Goal.Y, e.At, e.Err)
}

// Unwrap returns the cause.
func (e *MoveError) Unwrap() error { return e.Err }

// ErrMapSize means that a map file is larger or smaller than its facet should be, or that it fits both
// the retail size and another that the shard sends. [FileOptions] can give the size.
var ErrMapSize = mapfile.ErrMapSize

// A FileError reports a missing or damaged game file. Its Path includes the directory if the files
// came from [OpenDir], and its Err is [io/fs.ErrNotExist] if the file is missing.
type FileError = mapfile.FileError
