package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// gitDir runs git in a folder, which need not be in the current repository.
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

// ask returns the one line that rev-parse answers with.
func (dir gitDir) ask(args ...string) (string, error) {
	out, err := dir.run(append([]string{"rev-parse"}, args...)...)
	return strings.TrimSuffix(out, "\n"), err
}

// locate returns the top of the repository whose refs are meant for a file, and the file's path there.
// That is home if the file is in it or in a submodule of it, however deep, and otherwise the outermost that holds it.
func locate(file string, home gitDir) (top gitDir, path string, err error) {
	dir := gitDir(filepath.Dir(file))
	own, err := dir.ask("--show-toplevel")
	if err != nil {
		return "", "", err
	}
	prefix, err := dir.ask("--show-prefix")
	top = gitDir(own)
	for outer := own; outer != "" && err == nil && top != home; outer, err = top.ask("--show-superproject-working-tree") {
		top = gitDir(outer)
	}
	if err == nil {
		path, err = filepath.Rel(string(top), filepath.Join(own, prefix, filepath.Base(file)))
	}
	return top, filepath.ToSlash(path), err
}

func (dir gitDir) resolve(ref string) (string, error) {
	if !strings.HasPrefix(ref, "-") { // git would take it for an option
		if commit, err := dir.ask("--verify", "--quiet", ref+"^{commit}"); err == nil && !strings.HasPrefix(commit, "^") {
			return commit, nil
		}
	}
	if shallow, _ := dir.ask("--is-shallow-repository"); shallow == "true" {
		return "", errors.New("this shallow clone has no such commit; fetch it first (with actions/checkout, set fetch-depth: 0)")
	}
	return "", errors.New("git knows no such branch, tag or commit")
}
