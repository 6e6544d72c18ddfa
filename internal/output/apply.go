package output

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pktgen/pktgen/gen"
)

// A temporary file starts with a dot and has an extension of its own, so that no compiler picks it up.
var temporaryName = regexp.MustCompile(`^\.pktgen-[A-Z2-7]{26}-(.+)\.tmp$`)

// Apply carries out a plan. It writes every new file under a temporary name before it replaces
// any, so a full disk, a read-only folder or a cancelled context leaves all as it was.
func Apply(ctx context.Context, changes []Change) error {
	var s staging
	defer s.discard()
	for _, change := range changes {
		if change.Action == Remove {
			continue
		}
		if err := errors.Join(s.add(change), context.Cause(ctx)); err != nil {
			return fmt.Errorf("%w; no file was changed", err)
		}
	}
	// Removals go first: where case is ignored, an old name may be a new file's too.
	for _, change := range changes {
		if change.Action == Remove {
			if err := os.Remove(change.Path); err != nil {
				return fault("remove", change.Path, err)
			}
		}
	}
	for ; len(s.files) > 0; s.files = s.files[1:] {
		if err := os.Rename(s.files[0].temporary, s.files[0].path); err != nil {
			return fault("replace", s.files[0].path, err)
		}
	}
	s.dirs = nil
	return nil
}

// RemoveLeftovers clears up after a run that was killed while it wrote the set's files.
func (s Set) RemoveLeftovers() {
	entries, _ := os.ReadDir(s.Dir) // Plan reports a folder that cannot be read
	for _, entry := range entries {
		match := temporaryName.FindStringSubmatch(entry.Name())
		if match != nil && slices.ContainsFunc(s.Files, func(file gen.File) bool { return file.Name == match[1] }) {
			os.Remove(filepath.Join(s.Dir, entry.Name()))
		}
	}
}

// staging is what has been made and is not yet in place.
type staging struct {
	files []stagedFile
	dirs  []string
}

type stagedFile struct{ temporary, path string }

func (s *staging) add(change Change) error {
	dir, name := filepath.Split(change.Path)
	if err := s.makeDir(filepath.Clean(dir)); err != nil {
		return err
	}
	temporary := filepath.Join(dir, ".pktgen-"+rand.Text()[:26]+"-"+name+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fault("write", change.Path, err)
	}
	s.files = append(s.files, stagedFile{temporary, change.Path})
	if old, err := os.Stat(change.Path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if _, err = file.Write(change.content); err == nil {
		err = file.Sync() // a full disk may show only here
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return fault("write", change.Path, err)
	}
	return nil
}

func (s *staging) makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil // if it is unusable, writing the file says why
	}
	if err := s.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	switch err := os.Mkdir(dir, 0o777); {
	case err == nil:
		s.dirs = append(s.dirs, dir)
	case !errors.Is(err, fs.ErrExist):
		return fault("create the folder", dir, err)
	}
	return nil
}

func (s *staging) discard() {
	for _, file := range s.files {
		os.Remove(file.temporary)
	}
	for _, dir := range slices.Backward(s.dirs) {
		os.Remove(dir) // only if it is empty
	}
}
