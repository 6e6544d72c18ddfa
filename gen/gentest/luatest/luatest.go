// Package luatest runs generated dissectors in tshark, and compares what they show with the interpreter.
package luatest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/wireshark"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/testkit/tsharktest"
)

// requireVariable, set to 1, makes a missing program a failure.
const requireVariable = "PKTGEN_REQUIRE_WIRESHARK"

// Need skips a test if a program is missing. Debian's package has the program's name.
func Need(t *testing.T, program string) {
	if testing.Short() {
		t.Skip("starts " + program)
	}
	if _, err := exec.LookPath(program); err != nil {
		require.NotEqual(t, "1", os.Getenv(requireVariable), err)
		t.Skipf("install %s", program)
	}
}

// Save writes a temporary file, and returns its path.
func Save(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, content, 0o666))
	return path
}

// Script writes a dissector, and returns its path.
func Script(t *testing.T, s *model.Schema, options gen.Options) string {
	files, err := wireshark.Generate(s, options)
	require.NoError(t, err)
	require.Len(t, files, 1)
	return Save(t, files[0].Name, files[0].Content)
}

// Tshark reads a file, with no settings of the user's and no look-ups of names.
func Tshark(t *testing.T, capture string, args ...string) string {
	home, err := tsharktest.NewHome()
	require.NoError(t, err)
	defer func() { require.NoError(t, home.Remove()) }()
	command, err := home.Command(capture, args...)
	require.NoError(t, err)
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	require.NoError(t, err, stderr.String())
	require.NotContains(t, stderr.String(), "Lua")
	if _, after, found := bytes.Cut(out, []byte("Lua Error")); found {
		t.Fatalf("Lua Error%.300s", after)
	}
	return string(out)
}

// Fields holds the values that were shown for each filter.
type Fields map[string][]string

func (f Fields) Merge(other Fields) {
	for filter, values := range other {
		f[filter] = append(f[filter], values...)
	}
}

// Frames returns the fields of each frame. It reads tokens, because tshark repeats keys.
func Frames(t *testing.T, capture string, args ...string) (all []Fields) {
	tokens := json.NewDecoder(strings.NewReader(Tshark(t, capture, append(args, "-T", "json")...)))
	for key, isKey := "", true; ; {
		token, err := tokens.Token()
		if err != nil {
			require.EqualError(t, err, "EOF")
			return all
		}
		text, isText := token.(string)
		switch {
		case isText && isKey && text == "_source":
			all, key = append(all, Fields{}), text
		case isText && isKey:
			key = text
		case len(all) > 0 && !isKey:
			all[len(all)-1][key] = append(all[len(all)-1][key], text)
		}
		isKey = !isText || !isKey
	}
}
