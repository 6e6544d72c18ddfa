package pathfinder

import (
	"errors"
	"fmt"
)

// Why a search fails. A map that cannot be read gives its own error instead: a [*FileError] from [Files].
var (
	ErrOutsideMap = errors.New("outside the map")
	ErrNoRoute    = errors.New("no route")
	ErrNodeLimit  = errors.New("search gave up at the node limit")
)

// ErrUnknownSize means that a map file is not as large as its facet should be.
// [FileOptions] can give another size.
var ErrUnknownSize = errors.New("the map's size does not match")

// A FileError reports a missing or damaged game file.
type FileError struct {
	Path string
	Err  error // [io/fs.ErrNotExist] if it is missing
}

// Error returns the path and the cause.
func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }

var (
	errNowhereToStand = fmt.Errorf("%w: there is nowhere to stand at the goal", ErrNoRoute)
	errMapChanged     = errors.New("the map changed during the search")
)
