package pathfinder

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/pktgen/pktgen/pathfinder/internal/index"
	"github.com/pktgen/pktgen/pathfinder/internal/world"
)

// ErrBadIndex means that a file is not an index, is damaged, or was built for another map or other rules.
// The error's text ends with the flags and settings that make it usable, or else the command that builds the right one.
var ErrBadIndex = errors.New("unusable index")

// An Index lets a [Terrain] plan a route of any length in milliseconds, and refuse an unreachable goal
// as quickly. It serves the queries that have the Facet, Mode, Family and corner settings that it was
// built for, and one of the client's rules also serves a [Walker] with [AutoFamily]. Items, mobiles and bans
// are no part of it, and count as ever.
//
// Its routes cost a few per cent more than the cheapest; [Query] can ask for the Exact search.
//
// It knows storeys and one-way drops, and finds a route whenever there is one. A short route with no
// turn cost may be a few steps longer than the cheapest.
type Index struct{ index *index.Index }

// BuildIndex indexes a facet on all cores, which takes some tens of seconds of processor time for a
// large one. From then on the terrain plans on it. Progress may be nil; calls of it do not overlap.
func (t *Terrain) BuildIndex(ctx context.Context, rules Rules, progress func(done, total int)) (*Index, error) {
	subject, err := t.subject(rules)
	if err != nil {
		return nil, err
	}
	x, err := index.Build(ctx, t.source, subject, progress)
	if err != nil {
		return nil, err
	}
	return t.adopt(x), nil
}

// Save writes the index to a file. Whatever happens, the file is either the new index or what it was before.
func (x *Index) Save(path string) error {
	if err := replaceFile(path, x.index.Encode()); err != nil {
		return &FileError{Path: path, Err: err}
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errNotRegular
	}
	file, err := os.OpenFile(fmt.Sprintf("%s.%08x.tmp", path, rand.Uint32()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

var errNotRegular = errors.New("not a regular file")

// OpenIndex reads an index, and checks that it was built for this map and these rules. From then on
// the terrain plans on it. A terrain can have an index for each set of rules.
//
// A fault of the file is a [*FileError], which wraps [ErrBadIndex] if the file could be read.
// The check of the map is quick for [Files]; of any other [Map] it reads every block.
func (t *Terrain) OpenIndex(path string, rules Rules) (*Index, error) {
	return t.openIndex(path, choice{Rules: rules})
}

func (t *Terrain) openIndex(path string, use choice) (*Index, error) {
	want, err := t.subject(use.options()[0])
	if err != nil {
		return nil, err
	}
	content, err := readIndexFile(path)
	if err != nil {
		return nil, &FileError{Path: path, Err: fmt.Errorf("%w; build it with: %s", err, t.indexCommand(path, want))}
	}
	x, err := index.Decode(content)
	if err != nil {
		return nil, &FileError{Path: path, Err: fmt.Errorf("%w: %w; rebuild it with: %s", ErrBadIndex, err, t.indexCommand(path, want))}
	}
	if err := compareSubjects(x.Subject, want, use); err != nil {
		return nil, &FileError{Path: path, Err: fmt.Errorf("%w: %w", ErrBadIndex, t.advise(err, x.Subject, use, t.indexCommand(path, want)))}
	}
	return t.adopt(x), nil
}

func readIndexFile(path string) ([]byte, error) {
	// Opening a named pipe would block, so look first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	content, err := os.ReadFile(path)
	return content, errors.Unwrap(err)
}

func (t *Terrain) subject(rules Rules) (index.Subject, error) {
	r := rules.internal()
	if err := r.Check(); err != nil {
		return index.Subject{}, err
	}
	width, height, err := t.grid.Size(rules.Facet)
	if err != nil {
		return index.Subject{}, err
	}
	s := index.Subject{Profile: rules.profile(), Width: uint32(width), Height: uint32(height)}
	if files, ok := t.source.(*Files); ok {
		s.Fingerprint, err = files.files.Fingerprint(rules.Facet)
	} else {
		s.Fingerprint, err = world.FingerprintOf(t.source, rules.Facet, width, height)
	}
	return s, err
}

func compareSubjects(built, want index.Subject, use choice) error {
	switch {
	case !use.accepts(built.Profile):
		return fmt.Errorf("it was built for %s, not for %s", describe(built.Profile), describe(want.Profile))
	case built.Width != want.Width || built.Height != want.Height:
		return fmt.Errorf("it was built for %dx%d tiles, not for %dx%d", built.Width, built.Height, want.Width, want.Height)
	case built.Fingerprint != want.Fingerprint:
		return errors.New("the map is not the one that it was built for")
	}
	return nil
}

func describe(p index.Profile) string {
	text := fmt.Sprintf("facet %d in %v mode with %v rules", p.Facet, Mode(p.Mode), familyOf(p.Family))
	if p.ThroughCorner {
		text += ", through corners"
	}
	if p.BetweenTwoCorners {
		text += ", between two corners"
	}
	return text
}

func (t *Terrain) adopt(x *index.Index) *Index {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.indexes[x.Profile] = x
	return &Index{x}
}

// indexFor returns the index that serves some rules, or nil.
func (t *Terrain) indexFor(rules Rules) *index.Index {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.indexes[rules.profile()]
}
