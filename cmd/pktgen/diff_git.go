package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/source"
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

// readAtCommit returns a file as it was at a commit, and a name for it. The name is empty if it was not there.
func readAtCommit(path, ref string) (name string, data []byte, err error) {
	target, err := filepath.EvalSymlinks(path) // git keeps a link, not what it points to
	if err != nil {
		return "", nil, source.ReadError(path, err)
	}
	name, data, err = gitDir(filepath.Dir(target)).read(filepath.Base(target), ref)
	if err != nil {
		return "", nil, fmt.Errorf("cannot read %s at %s: %w", path, ref, err)
	}
	return name, data, nil
}

func (dir gitDir) read(file, ref string) (name string, data []byte, err error) {
	prefix, err := dir.run("rev-parse", "--show-prefix")
	if err != nil {
		return "", nil, err
	}
	commit, err := dir.resolve(ref)
	if err != nil {
		return "", nil, err
	}
	path := strings.TrimSuffix(prefix, "\n") + file
	entry, err := dir.run("ls-tree", "--full-tree", "--long", commit, "--", path)
	if err == nil && entry == "" {
		if path, err = dir.formerPath(commit, path); path != "" {
			entry, err = dir.run("ls-tree", "--full-tree", "--long", commit, "--", path)
		}
	}
	if err != nil || entry == "" {
		return "", nil, err
	}
	fields := strings.Fields(entry) // mode, type, object, size, path
	if len(fields) < 4 || !strings.HasPrefix(fields[0], "100") {
		return "", nil, errors.New("it was a link or a folder")
	}
	if size, _ := strconv.Atoi(fields[3]); size > syntax.MaxFileSize {
		return "", nil, fmt.Errorf("it had %d bytes, and a schema has at most %d", size, syntax.MaxFileSize)
	}
	text, err := dir.run("cat-file", "blob", fields[2])
	return ref + ":" + path, []byte(text), err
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
func (dir gitDir) formerPath(commit, path string) (string, error) {
	out, err := dir.run("diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--")
	for rename := range slices.Chunk(strings.Split(out, "\x00"), 3) { // status, from, to
		if len(rename) == 3 && rename[2] == path {
			return rename[1], nil
		}
	}
	return "", err
}
