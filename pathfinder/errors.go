package pathfinder

import (
	"errors"
	"fmt"
)

// Why a search fails. A map that cannot be read gives its own error instead: a [*FileError] from [Files].
var (
	ErrOutsideMap = errors.New("outside the map")                  // the start or the goal
	ErrNoRoute    = errors.New("no route")                         // the goal cannot be reached, whatever MaxNodes is
	ErrNodeLimit  = errors.New("search gave up at the node limit") // a higher MaxNodes may find a route
)

// Why a move fails, beside the errors of a search, [runtime.ErrDisconnected] and the context's error.
var (
	ErrTooFar     = errors.New("the goal is further than MaxDistance")
	ErrLowStamina = errors.New("too little stamina") // below Settings.CheckStamina
	ErrParalyzed  = errors.New("paralyzed")          // at the start or on the way
	ErrTimeout    = errors.New("timed out")          // by Move.Timeout
	ErrMaxSteps   = errors.New("MaxSteps reached")
	ErrStuck      = errors.New("stuck")                                // with Move.StopOnStuck
	ErrBlocked    = errors.New("blocked: planning again did not help") // eight times from one place
	ErrLockedDoor = errors.New("a door does not open")                 // in three tries, and there is no way round
	ErrNoAnswer   = errors.New("the shard does not answer steps")      // for 30 seconds
	ErrReplaced   = errors.New("replaced by another move")             // a caller's or the shard's
	ErrStopped    = errors.New("stopped")                              // by Stop, Close or OnMove
)

// A MoveError says where a move ended and why. Every error of a [Walker]'s moves is one.
type MoveError struct {
	Goal Goal  // as the move gave it
	At   Point // the last position that the shard confirmed
	Err  error // the cause
}

// Error returns the goal, the place and the cause.
func (e *MoveError) Error() string {
	return fmt.Sprintf("move to %d,%d ended at %v: %v", e.Goal.X, e.Goal.Y, e.At, e.Err)
}

// Unwrap returns the cause.
func (e *MoveError) Unwrap() error { return e.Err }

// ErrMapSize means that a map file is larger or smaller than its facet should be.
// [FileOptions] can give another size.
var ErrMapSize = errors.New("the map's size does not match")

// A FileError reports a missing or damaged game file.
type FileError struct {
	Path string // with the directory, if the files came from [OpenDir]
	Err  error  // [io/fs.ErrNotExist] if it is missing
}

// Error returns the path and the cause.
func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }

var (
	errNowhereToStand = fmt.Errorf("%w: there is nowhere to stand at the goal", ErrNoRoute)
	errMapChanged     = errors.New("the map changed during the search")
)
