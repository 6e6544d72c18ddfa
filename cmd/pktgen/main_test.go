package main

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pktgen": main})
}

// TestScripts runs the commands as a user does. Every script starts with testdata/game.yaml in its folder.
func TestScripts(t *testing.T) {
	game, err := os.ReadFile("testdata/game.yaml")
	require.NoError(t, err)
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	captures, err := filepath.Abs("../../testdata/captures")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", string(bytes.TrimSpace(goCache)))
			env.Setenv("GOPROXY", "off")
			env.Setenv("CAPTURES", captures)
			return os.WriteFile(filepath.Join(env.WorkDir, "game.yaml"), game, 0o666)
		},
		Condition: func(condition string) (bool, error) {
			switch condition {
			case "root":
				return os.Geteuid() == 0, nil
			case "race":
				info, _ := debug.ReadBuildInfo()
				return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
			}
			return false, errors.New("unknown condition")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCmd, "crlf": crlfCmd, "unhex": unhexCmd},
	})
}

// statusCmd is "status N PROGRAM ARGS...": exec, with an exact exit status.
func statusCmd(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// crlfCmd is "crlf PATTERN...": it converts files as git does on Windows.
func crlfCmd(ts *testscript.TestScript, _ bool, patterns []string) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(ts.MkAbs(pattern))
		if err != nil || len(paths) == 0 {
			ts.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			ts.Check(os.WriteFile(path, []byte(strings.ReplaceAll(ts.ReadFile(path), "\n", "\r\n")), 0o666))
		}
	}
}

// unhexCmd is "unhex FILE HEX...": it writes raw bytes.
func unhexCmd(ts *testscript.TestScript, _ bool, args []string) {
	data, err := hex.DecodeString(strings.Join(args[1:], ""))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o666))
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	var out strings.Builder
	status := run([]string{"generate", "--check", "--config", "../../pktgen.yaml"}, nil, &out, &out)
	assert.Zero(t, status, "%s\nRun this in the root: go run ./cmd/pktgen generate", &out)
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		assert.Contains(t, cmd.Example, cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(newRootCommand(&app{}))
}

// TestPipedExamplesRun runs each example of the form: echo 'INPUT' | pktgen ARGS.
func TestPipedExamplesRun(t *testing.T) {
	root, ran := newRootCommand(&app{}), 0
	for _, cmd := range append(root.Commands(), root) {
		for line := range strings.Lines(cmd.Example) {
			if input, args, ok := strings.Cut(strings.TrimPrefix(line, "  echo '"), "' | pktgen "); ok {
				var out strings.Builder
				assert.Zero(t, run(strings.Fields(args), strings.NewReader(input), &out, &out), "%s%s", line, &out)
				ran++
			}
		}
	}
	assert.NotZero(t, ran)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) {
	return 0, &os.PathError{Op: "write", Path: "/dev/stdout", Err: errors.New("no space left on device")}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) { return copy(p, e), nil }

func TestAFailedWriteEndsTheCommand(t *testing.T) {
	for args, input := range map[string]endless{
		"decode testdata/game.yaml --from server": "73 01\n",
		"encode testdata/game.yaml":               `{"packet": "Ping", "value": {}}` + "\n",
		"check testdata/game.yaml":                "",
		"--help":                                  "",
	} {
		var stderr strings.Builder
		assert.Equal(t, 1, run(strings.Fields(args), input, fullDisk{}, &stderr), args)
		assert.Equal(t, "pktgen: cannot write to standard output: no space left on device\n", stderr.String())
	}
}
