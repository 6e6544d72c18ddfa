package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/syntax"
)

// snapshot is a repository at a commit. Its paths start at the top, and its files are named REF:PATH.
type snapshot struct {
	top         gitDir
	ref, commit string
	mount       string // the path of a submodule from the outermost top, for messages
	stored      bool   // top is the store of a submodule that has no folder now
}

func (s *snapshot) git(args ...string) (string, error) {
	if s.stored { // its settings still name the folder that is gone
		args = append([]string{"--git-dir=.", "--work-tree=."}, args...)
	}
	return s.top.run(args...)
}

var (
	errNotInCommit = errors.New("the commit has no such file")
	errOutside     = errors.New("out of the repository")
)

// The modes of git's trees.
const (
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// entry is a file of a commit, or the last thing on the way to one.
type entry struct {
	mode, object string
	size         int
	at, rest     string // its path, and what is left of the file's
}

func (s *snapshot) find(file string) (entry, error) {
	if !filepath.IsLocal(file) {
		return entry{}, errOutside
	}
	for at := file; at != "."; at = path.Dir(at) {
		line, err := s.git("ls-tree", "--full-tree", "--long", s.commit, "--", at)
		if err != nil {
			return entry{}, err
		}
		if fields := strings.Fields(line); len(fields) >= 4 { // mode, type, object, size, path
			size, _ := strconv.Atoi(fields[3]) // a folder has none
			return entry{fields[0], fields[2], size, at, strings.TrimPrefix(file[len(at):], "/")}, nil
		}
	}
	return entry{}, errNotInCommit
}

// maxLinks ends a circle of symbolic links.
const maxLinks = 8

// read goes through the links and submodules on the way to a file.
func (s *snapshot) read(file string, links int) ([]byte, error) {
	e, err := s.find(file)
	switch {
	case err != nil:
		return nil, err
	case e.size > syntax.MaxFileSize:
		return nil, fmt.Errorf("it had %d bytes, and a schema has at most %d", e.size, syntax.MaxFileSize)
	case e.mode == modeLink:
		return s.follow(e, links)
	case e.mode == modeSubmodule && e.rest != "":
		inner, err := s.submodule(e)
		if err != nil {
			return nil, err
		}
		return inner.read(e.rest, links)
	case e.rest != "":
		return nil, errNotInCommit
	case !strings.HasPrefix(e.mode, "100"):
		return nil, errors.New("it was a folder")
	}
	text, err := s.git("cat-file", "blob", e.object)
	return []byte(text), err
}

func (s *snapshot) follow(link entry, links int) ([]byte, error) {
	target, err := s.git("cat-file", "blob", link.object)
	file := path.Join(path.Dir(link.at), target, link.rest)
	switch {
	case err != nil:
		return nil, err
	case links == 0:
		return nil, errors.New("its links went round in a circle")
	case path.IsAbs(target) || !filepath.IsLocal(file):
		return nil, fmt.Errorf("%s was a link %w", link.at, errOutside)
	}
	return s.read(file, links-1)
}

// submodule returns a submodule at the commit that this one records for it.
func (s *snapshot) submodule(e entry) (*snapshot, error) {
	inner := &snapshot{top: gitDir(filepath.Join(string(s.top), e.at)), ref: s.ref, commit: e.object, mount: path.Join(s.mount, e.at)}
	problem := fmt.Sprintf("is not fetched; run \"git fetch origin %s\" in the submodule (with actions/checkout, set fetch-depth: 0)", e.object)
	if _, err := os.Stat(filepath.Join(string(inner.top), ".git")); err != nil {
		inner.top, inner.stored = s.storeOf(e.at), true
		problem = "is not here, since the submodule is not checked out; run \"git submodule update --init --recursive\" at a commit that has it"
	}
	if inner.top != "" {
		if _, err := inner.git("cat-file", "-e", e.object+"^{commit}"); err == nil {
			return inner, nil
		}
	}
	return nil, fmt.Errorf("the submodule %s was at the commit %.12s, which %s", inner.mount, e.object, problem)
}

// storeOf returns where git keeps a submodule, also after its folder has moved or gone, or "".
func (s *snapshot) storeOf(folder string) gitDir {
	settings, _ := s.git("config", "-z", "--blob", s.commit+":.gitmodules", "--list") // without the file there is no store
	for setting := range strings.SplitSeq(settings, "\x00") {
		if key, ok := strings.CutSuffix(setting, ".path\n"+folder); ok {
			own, _ := s.git("rev-parse", "--absolute-git-dir")
			return gitDir(filepath.Join(strings.TrimSuffix(own, "\n"), "modules", strings.TrimPrefix(key, "submodule.")))
		}
	}
	return ""
}

// readMoved reads a file under its path or its former one, and returns that path.
func (s *snapshot) readMoved(file string) (was string, data []byte, err error) {
	data, err = s.read(file, maxLinks)
	if errors.Is(err, errNotInCommit) {
		if file, err = s.formerPath(file); err == nil {
			data, err = s.read(file, maxLinks)
		}
	}
	return file, data, err
}

// formerPath returns the path that git says a file was renamed from, so that moving a schema hides no change.
func (s *snapshot) formerPath(file string) (string, error) {
	if e, _ := s.find(file); e.mode == modeSubmodule { // read has reported any error
		inner, err := s.submodule(e)
		if err != nil {
			return "", err
		}
		was, err := inner.formerPath(e.rest)
		return path.Join(e.at, was), err
	}
	out, err := s.git("diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", s.commit, "--")
	if err != nil {
		return "", err
	}
	for rename := range slices.Chunk(strings.Split(out, "\x00"), 3) { // status, from, to
		if len(rename) == 3 && strings.HasPrefix(file+"/", rename[2]+"/") { // a submodule moves as a whole
			return rename[1] + file[len(rename[2]):], nil
		}
	}
	return "", errNotInCommit
}

// importFile finds an import as it was. One that is built in or lies outside the repository has only its present text.
func (s *snapshot) importFile(importer, arg string) (string, []byte, error) {
	present := source.Importer(source.ReadImport)
	from, isPast := strings.CutPrefix(importer, s.ref+":")
	if !isPast || !source.IsPath(arg) {
		return present(importer, arg)
	}
	file := filepath.Clean(source.Beside(from, arg))
	if !filepath.IsLocal(file) {
		return present(filepath.Join(string(s.top), from), arg)
	}
	file = filepath.ToSlash(file)
	data, err := s.read(file, maxLinks)
	if err != nil {
		return "", nil, fmt.Errorf("cannot read %s at %s: %w", file, s.ref, err)
	}
	return s.ref + ":" + file, data, nil
}
