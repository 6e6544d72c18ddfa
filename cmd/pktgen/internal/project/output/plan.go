// Package output puts generated files on disk. It touches only files that bear their
// output's marker, and a file is at every moment either the old one or the new one.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
)

// Set is all the files of one output.
type Set struct {
	Dir    string
	Marker string // stands in the first line of each file
	Files  []gen.File
	Shared bool // other runs write to the folder too
}

// Action is what a file needs.
type Action uint8

// The actions.
const (
	Create Action = iota
	Update
	Remove
)

// Change is one file that is not as it should be.
type Change struct {
	Path    string
	Action  Action
	content []byte
}

// maxHeader is how much of a file is searched for a marker.
const maxHeader = 1024

// Plan compares the sets with the disk. It fails if a file is in the way, or if two sets would undo each other.
func Plan(sets []Set) ([]Change, error) {
	if err := checkOverlap(sets); err != nil {
		return nil, err
	}
	var changes []Change
	var errs []error
	for _, set := range sets {
		more, err := set.plan()
		changes, errs = append(changes, more...), append(errs, err)
	}
	return changes, errors.Join(errs...)
}

// PlanNew plans files, given by path, that the user then owns. It fails if one of them exists.
func PlanNew(files map[string][]byte) ([]Change, error) {
	var changes []Change
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s already exists; no file was changed", path)
		}
		changes = append(changes, Change{path, Create, files[path]})
	}
	return changes, nil
}

func checkOverlap(sets []Set) error {
	type claim struct{ dir, name string }
	claimed := map[claim]bool{}
	for _, set := range sets {
		dir := realPath(set.Dir)
		if claimed[claim{dir, set.Marker}] {
			return fmt.Errorf("two outputs of one protocol and target share the folder %s; give each its own", set.Dir)
		}
		claimed[claim{dir, set.Marker}] = true
		for _, file := range set.Files {
			if !filepath.IsLocal(file.Name) || file.Name[0] == '.' || strings.ContainsAny(file.Name, `/\:`) {
				return fmt.Errorf("%q cannot be the name of a file in %s", file.Name, set.Dir)
			}
			if !bytes.Contains(firstLine(file.Content), []byte(set.Marker)) {
				return fmt.Errorf("%s was generated without its marker; this is a bug in pktgen", file.Name)
			}
			// Windows and macOS ignore case.
			name := claim{dir, strings.ToLower(file.Name)}
			if claimed[name] {
				return fmt.Errorf("%s would be written twice; give each output its own folder", filepath.Join(set.Dir, file.Name))
			}
			claimed[name] = true
		}
	}
	return nil
}

// realPath resolves the links in as much of path as exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func (s Set) plan() ([]Change, error) {
	entries, err := os.ReadDir(s.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault("read the folder", s.Dir, err)
	}
	listed := make(map[string]bool, len(entries))
	for _, entry := range entries {
		listed[entry.Name()] = true
	}
	var changes []Change
	var errs []error
	wanted, extensions := map[string]bool{}, map[string]bool{}
	for _, file := range s.Files {
		wanted[file.Name], extensions[filepath.Ext(file.Name)] = true, true
		path := filepath.Join(s.Dir, file.Name)
		old, err := s.readOwn(path, len(file.Content))
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			errs = append(errs, err)
		case !listed[file.Name]: // or it is listed in another case, and is removed below
			changes = append(changes, Change{path, Create, file.Content})
		case !sameText(old, file.Content):
			changes = append(changes, Change{path, Update, file.Content})
		}
	}
	for _, entry := range entries {
		// With another extension it is someone's copy, such as packets.go.orig.
		if name := entry.Name(); !wanted[name] && extensions[filepath.Ext(name)] && name[0] != '.' {
			path := filepath.Join(s.Dir, name)
			if _, err := s.readOwn(path, 0); err == nil {
				changes = append(changes, Change{Path: path, Action: Remove})
			}
		}
	}
	return changes, errors.Join(errs...)
}

// readOwn returns enough of a file to compare it with size bytes. It fails unless the file is the set's own.
func (s Set) readOwn(path string, size int) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, fault("read", path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is in the way, and is not a plain file; move it or choose another folder", path)
	}
	content, err := readStart(path, 2*size+maxHeader)
	switch header := firstLine(content); {
	case err != nil:
		return nil, fault("read", path, err)
	case bytes.Contains(header, []byte(s.Marker)):
		return content, nil
	case bytes.Contains(header, []byte("generated by pktgen")):
		return nil, fmt.Errorf("%s belongs to another protocol or target; delete it or choose another folder", path)
	}
	return nil, fmt.Errorf("%s is in the way, and pktgen did not write it; move it or choose another folder", path)
}

func readStart(path string, size int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, int64(size)))
}

func firstLine(content []byte) []byte {
	line, _, _ := bytes.Cut(content[:min(len(content), maxHeader)], []byte("\n"))
	return line
}

// sameText overlooks what git and editors on Windows do to a file.
func sameText(onDisk, generated []byte) bool {
	normal := func(b []byte) []byte {
		return bytes.ReplaceAll(bytes.TrimPrefix(b, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	}
	return bytes.Equal(onDisk, generated) || bytes.Equal(normal(onDisk), normal(generated))
}

// fault names the user's file, and not the system call or the temporary file.
func fault(verb, path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
