package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/project/source"
	"github.com/pktgen/pktgen/internal/syntax"
)

// gitDir runs git in the folder of a schema, which need not be in the current repository.
type gitDir string

func (dir gitDir) run(args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir = string(dir)
	// Git sets these for its hooks. From another folder they would hide the file, which would then pass as new.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not on the PATH")
	case errors.As(err, &exit) && len(exit.Stderr) > 0:
		return "", errors.New(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: "))
	}
	return string(out), err
}

// snapshot is a repository at a commit. Its paths start at the top, and its files are named REF:PATH.
type snapshot struct {
	top         gitDir
	ref, commit string
}

// readAtCommit returns a file as it was at a commit, a name for it, and the rest of that commit. The name is empty if it was not there.
func readAtCommit(file, ref string) (past *snapshot, name string, data []byte, err error) {
	target, err := filepath.EvalSymlinks(file) // git keeps a link, not what it points to
	if err != nil {
		return nil, "", nil, source.ReadError(file, err)
	}
	past, prefix, err := gitDir(filepath.Dir(target)).at(ref)
	if err == nil {
		name, data, err = past.readMoved(prefix + filepath.Base(target))
	}
	if err != nil {
		return nil, "", nil, fmt.Errorf("cannot read %s at %s: %w", file, ref, err)
	}
	return past, name, data, nil
}

// at also returns the folder's own path in the repository.
func (dir gitDir) at(ref string) (past *snapshot, prefix string, err error) {
	prefix, err = dir.run("rev-parse", "--show-prefix")
	if err != nil {
		return nil, "", err
	}
	prefix = strings.TrimSuffix(prefix, "\n")
	commit, err := dir.resolve(ref)
	top := filepath.Join(string(dir), strings.Repeat("../", strings.Count(prefix, "/")))
	return &snapshot{gitDir(top), ref, commit}, prefix, err
}

// readMoved reads a file under its path or its former one.
func (s *snapshot) readMoved(file string) (name string, data []byte, err error) {
	data, err = s.read(file, maxLinks)
	if errors.Is(err, errNotInCommit) {
		file, err = s.top.formerPath(s.commit, file)
		if file == "" {
			return "", nil, err
		}
		data, err = s.read(file, maxLinks)
	}
	return s.ref + ":" + file, data, err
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

var errNotInCommit = errors.New("the commit has no such file")

// maxLinks ends a circle of symbolic links.
const maxLinks = 8

// read goes through the links and submodules on the way to a file.
func (s *snapshot) read(file string, links int) ([]byte, error) {
	for at := file; at != "."; at = path.Dir(at) {
		entry, err := s.top.run("ls-tree", "--full-tree", "--long", s.commit, "--", at)
		if err != nil {
			return nil, err
		}
		fields := strings.Fields(entry) // mode, type, object, size, path
		if len(fields) < 4 {
			continue
		}
		mode, object, rest := fields[0], fields[2], strings.TrimPrefix(file[len(at):], "/")
		size, _ := strconv.Atoi(fields[3]) // a folder has none
		switch {
		case size > syntax.MaxFileSize:
			return nil, fmt.Errorf("it had %d bytes, and a schema has at most %d", size, syntax.MaxFileSize)
		case mode == "120000":
			return s.follow(at, object, rest, links)
		case mode == "160000" && rest != "":
			inner := snapshot{gitDir(filepath.Join(string(s.top), at)), s.ref, object}
			return inner.read(rest, links)
		case rest != "":
			return nil, errNotInCommit
		case !strings.HasPrefix(mode, "100"):
			return nil, errors.New("it was a folder")
		}
		text, err := s.top.run("cat-file", "blob", object)
		return []byte(text), err
	}
	return nil, errNotInCommit
}

func (s *snapshot) follow(link, object, rest string, links int) ([]byte, error) {
	target, err := s.top.run("cat-file", "blob", object)
	file := path.Join(path.Dir(link), target, rest)
	switch {
	case err != nil:
		return nil, err
	case links == 0:
		return nil, errors.New("its links went round in a circle")
	case path.IsAbs(target) || !filepath.IsLocal(file):
		return nil, fmt.Errorf("%s was a link out of the repository", link)
	}
	return s.read(file, links-1)
}

func (dir gitDir) resolve(ref string) (string, error) {
	if !strings.HasPrefix(ref, "-") { // git would take it for an option
		if commit, err := dir.run("rev-parse", "--verify", "--quiet", ref+"^{commit}"); err == nil && !strings.HasPrefix(commit, "^") {
			return strings.TrimSpace(commit), nil
		}
	}
	if shallow, _ := dir.run("rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return "", errors.New("this shallow clone has no such commit; fetch it first (with actions/checkout, set fetch-depth: 0)")
	}
	return "", errors.New("git knows no such branch, tag or commit")
}

// formerPath returns the path that git says a file was renamed from, or "", so that moving a schema hides no change.
func (dir gitDir) formerPath(commit, file string) (string, error) {
	out, err := dir.run("diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--")
	for rename := range slices.Chunk(strings.Split(out, "\x00"), 3) { // status, from, to
		if len(rename) == 3 && rename[2] == file {
			return rename[1], nil
		}
	}
	return "", err
}
