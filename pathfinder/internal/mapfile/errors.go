package mapfile

import "errors"

// ErrMapSize means that a map file is larger or smaller than its facet should be.
var ErrMapSize = errors.New("the map's size does not match")

// A FileError reports a missing or damaged game file.
type FileError struct {
	Path string // with the directory, if it is known
	Err  error  // [io/fs.ErrNotExist] if it is missing
}

// Error returns the path and the cause.
func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }
