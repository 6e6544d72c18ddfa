package install

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	root   = "../../.."
	module = "github.com/pktgen/pktgen"
)

// shell is a user's terminal: a folder and an environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

// newShell starts in an empty folder, with no way to fetch a module or a repository.
func newShell(t *testing.T) shell {
	return shell{t, t.TempDir(), append(os.Environ(),
		"GOPROXY=off", "GOSUMDB=off", "GOPRIVATE=", "GOWORK=off", "GOTOOLCHAIN=local",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
	)}
}

// newBuildShell builds as make dist does, so that clones in different folders share compiled packages.
func newBuildShell(t *testing.T) shell {
	return newShell(t).with("GOFLAGS=-trimpath -modcacherw", "CGO_ENABLED=0")
}

func (s shell) with(variables ...string) shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

func (s shell) in(dir string) shell {
	s.dir = dir
	return s
}

// withPrograms puts a folder first on PATH.
func (s shell) withPrograms(dir string) shell {
	return s.with("PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH"))
}

// withCachedModules serves the module cache as a proxy, for commands that look up versions.
func (s shell) withCachedModules() shell {
	cache := filepath.ToSlash(strings.TrimSpace(s.run("go", "env", "GOMODCACHE")))
	return s.with("GOPROXY=file:///" + strings.TrimPrefix(cache, "/") + "/cache/download")
}

func (s shell) try(program string, args ...string) (string, error) {
	cmd := exec.CommandContext(s.t.Context(), program, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s shell) run(program string, args ...string) string {
	s.t.Helper()
	out, err := s.try(program, args...)
	require.NoError(s.t, err, "%s %s\n%s", program, strings.Join(args, " "), out)
	return out
}

func (s shell) write(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.dir, name)
	require.NoError(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(s.t, os.WriteFile(path, []byte(text), 0o644))
}

func (s shell) read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, name))
	require.NoError(s.t, err)
	return string(text)
}

// slowClone skips the test unless the slow ones are wanted. It returns a new repository, tagged
// v1.2.3, that holds the working tree as it is now, less what .gitignore names.
func slowClone(t *testing.T) string {
	if os.Getenv("PKTGEN_TEST_INSTALL") != "1" {
		t.Skip("slow: set PKTGEN_TEST_INSTALL=1 to run it")
	}
	// Unlike download, tidy also fetches what the dependencies' own tests import, which a user's tidy asks for.
	shell{t, root, os.Environ()}.run("go", "mod", "tidy", "-diff")

	s := newShell(t)
	tree := os.DirFS(root)
	require.NoError(t, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == ".git" || path == "dist"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || path == ".git":
			return nil
		}
		text, err := fs.ReadFile(tree, path)
		s.write(path, string(text))
		return err
	}))
	s.run("git", "init", "--quiet", "--initial-branch=main")
	s.run("git", "add", "--all")
	s.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Test")
	s.run("git", "tag", "v1.2.3")
	s.run("git", "clean", "--force", "-d", "-X")
	return s.dir
}
