package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/project/config"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/source"
)

// history finds a project's schemas as they were at a ref.
type history struct {
	ref  string
	home gitDir // the repository whose ref it is, also for the files of its submodules; "" outside any
	warn func(message string)
}

func newHistory(ref string, warn func(string)) *history {
	top, _ := gitDir(".").ask("--show-toplevel") // a file may have a repository all the same
	return &history{ref, gitDir(top), warn}
}

// open returns the commit that holds a file's past, and the file's path in it.
func (h *history) open(file string) (*snapshot, string, error) {
	top, path, err := locate(file, h.home)
	if err != nil {
		return nil, "", err
	}
	commit, err := top.resolve(h.ref)
	return &snapshot{top: top, ref: h.ref, commit: commit}, path, err
}

func (h *history) readError(file string, err error) error {
	return fmt.Errorf("cannot read %s at %s: %w", file, h.ref, err)
}

// file returns the past of a present file, or nil if it has none.
func (h *history) file(file string) *revision {
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return &revision{path: file, err: source.ReadError(file, err)}
	}
	// A link may have led elsewhere. If it has no past of its own, what it leads to may.
	for _, present := range slices.Compact([]string{filepath.Clean(file), target}) {
		var past *snapshot
		var path string
		var data []byte
		if past, path, err = h.open(present); err != nil {
			continue
		}
		if path, data, err = past.readMoved(path); err == nil {
			return &revision{path: file, name: h.ref + ":" + path, data: data, imports: past.importFile}
		}
	}
	if errors.Is(err, errNotInCommit) {
		return nil
	}
	return &revision{path: file, err: h.readError(file, err)}
}

// project returns the schemas that a config named at the ref. From now on, the ref is that of the config's repository.
func (h *history) project(file string, diags *diag.List) (olds []*revision) {
	past, path, err := h.open(file)
	var data []byte
	if err == nil {
		h.home = past.top
		path, data, err = past.readMoved(path)
	}
	if err != nil {
		if !errors.Is(err, errNotInCommit) {
			diags.Errorf(diag.Pos{}, "%v", h.readError(file, err))
		}
		return nil
	}
	for _, arg := range config.SchemaArguments(h.ref+":"+path, data, diags) {
		var old *revision
		if source.IsPath(arg) {
			old = h.named(past, source.Beside(path, arg), source.Beside(file, arg))
		} else {
			old = presentRevision(arg)
		}
		if old != nil && !slices.ContainsFunc(olds, func(v *revision) bool { return v.path == old.path }) {
			olds = append(olds, old)
		}
	}
	return olds
}

// named returns a schema of the old config, given its path in the commit and the one that it would have today.
func (h *history) named(past *snapshot, path, file string) *revision {
	path = filepath.ToSlash(filepath.Clean(path))
	data, err := past.read(path, maxLinks)
	switch {
	case err == nil:
		return &revision{path: file, name: h.ref + ":" + path, data: data, imports: past.importFile}
	case !errors.Is(err, errNotInCommit) && !errors.Is(err, errOutside):
		return &revision{path: file, err: h.readError(file, err)}
	}
	if _, err := os.Stat(file); err != nil {
		return &revision{path: file, name: file} // all that is known of it is that it is gone
	}
	old := h.file(file) // another repository may hold it
	if old == nil {
		h.warn(fmt.Sprintf("the config at %s names %s, which git does not have at that commit, so it counts as new", h.ref, file))
	}
	return old
}
