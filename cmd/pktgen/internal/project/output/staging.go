package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pktgen/pktgen/gen"
)

// A temporary file starts with a dot and has an extension of its own, so that no compiler picks it up.
var temporaryName = regexp.MustCompile(`^\.pktgen-[A-Z2-7]{26}-(.+)\.tmp$`)

// RemoveLeftovers clears up after a run that was killed while it wrote or removed the set's files.
func (s Set) RemoveLeftovers() {
	entries, _ := os.ReadDir(s.Dir) // Plan reports a folder that cannot be read
	for _, entry := range entries {
		match, path := temporaryName.FindStringSubmatch(entry.Name()), filepath.Join(s.Dir, entry.Name())
		if match == nil {
			continue
		}
		_, notOwn := s.readOwn(path, 0)
		if notOwn == nil || slices.ContainsFunc(s.Files, func(file gen.File) bool { return file.Name == match[1] }) {
			os.Remove(path)
		}
	}
}

// step is the one rename that carries out a change.
type step struct {
	verb, path string
	from, to   string
	old        string // where the file that was at path is kept, if there was one
}

// staging is what has been made and is not in place.
type staging struct {
	files []string
	dirs  madeDirs
}

func (s *staging) prepare(change Change) (step, error) {
	path := change.Path
	if change.Action == Remove {
		aside := s.temporary(path)
		return step{"remove", path, path, aside, aside}, nil
	}
	if err := s.dirs.make(filepath.Dir(path)); err != nil {
		return step{}, err
	}
	next := step{verb: "replace", path: path, from: s.temporary(path), to: path}
	err := writeLike(path, next.from, change.content)
	if err == nil && change.Action == Update {
		next.old = s.temporary(path)
		err = backUp(path, next.old)
	}
	if err != nil {
		return step{}, fault("write", path, err)
	}
	return next, nil
}

func (s *staging) temporary(path string) string {
	dir, name := filepath.Split(path)
	temporary := filepath.Join(dir, ".pktgen-"+rand.Text()[:26]+"-"+name+".tmp")
	s.files = append(s.files, temporary)
	return temporary
}

// writeLike makes a new file with the mode of another, if that exists.
func writeLike(model, path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old, err := os.Stat(model); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	_, err = file.Write(content)
	if err == nil {
		err = file.Sync() // a full disk may show only here
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// backUp copies a file only where the file system has no links.
func backUp(path, backup string) error {
	if os.Link(path, backup) == nil {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return writeLike(path, backup, content)
}

func (s *staging) discard() {
	for _, file := range s.files {
		os.Remove(file)
	}
	s.dirs.removeEmpty()
}

// madeDirs are the folders that this run has made, outermost first.
type madeDirs []string

func (m *madeDirs) make(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil // if it is unusable, writing the file says why
	}
	if err := m.make(filepath.Dir(dir)); err != nil {
		return err
	}
	switch err := os.Mkdir(dir, 0o777); {
	case err == nil:
		*m = append(*m, dir)
	case !errors.Is(err, fs.ErrExist):
		return fault("create the folder", dir, err)
	}
	return nil
}

func (m *madeDirs) removeEmpty() {
	for _, dir := range slices.Backward(*m) {
		os.Remove(dir)
	}
}
