package frozen_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
)

const tree = "../../.."

// programs is the folder of the commands, which are built once.
var programs string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "frozen")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	programs = dir
	m.Run()
}

var buildPrograms = sync.OnceValue(func() error {
	// The test cache knows only of files that this process looks at, and not of those that the go tool reads.
	err := filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != tree && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		return err
	})
	if err != nil {
		return err
	}
	cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", programs+string(filepath.Separator), "./cmd/pktgen", "./cmd/uowalk")
	cmd.Dir = tree
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

// program returns the path of pktgen or uowalk.
func program(t *testing.T, name string) string {
	if testing.Short() {
		t.Skip("building the programs is slow")
	}
	require.NoError(t, buildPrograms())
	return filepath.Join(programs, name)
}

// project is a user's folder.
type project struct{ dir string }

// generated copies a project out of testdata, and generates its code.
func generated(t *testing.T, name string) project {
	p := project{t.TempDir()}
	require.NoError(t, os.CopyFS(p.dir, os.DirFS(filepath.Join("testdata", name))))
	require.NoError(t, os.WriteFile(filepath.Join(p.dir, "go.mod"), []byte("module frozen\n\ngo 1.24\n"), 0o644))
	p.run(t, "", program(t, "pktgen"), "generate")
	return p
}

func (p project) command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "GOWORK=off")
	return cmd
}

func (p project) run(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := p.command(t, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s %s\n%s", program, args, &stderr)
	return string(output)
}

// sources reads the project's files that match the patterns.
func (p project) sources(t *testing.T, patterns ...string) (files []gen.File) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(p.dir), pattern)
		require.NotEmpty(t, names, pattern)
		for _, name := range names {
			files = append(files, gen.File{Name: filepath.Base(name), Content: []byte(read(t, p.dir, name))})
		}
	}
	return files
}

// stored returns the paths of the files in testdata that match the pattern.
func stored(t *testing.T, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	require.NotEmpty(t, paths, pattern)
	return paths
}

func read(t *testing.T, path ...string) string {
	content, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(content), "\r", "")
}

func lines(text string) []string {
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r", "")), "\n")
}
