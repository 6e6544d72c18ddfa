package wireshark_test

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
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/project/source"
	"github.com/pktgen/pktgen/internal/testkit/tsharktest"
)

const client, server = model.FromClient, model.FromServer

// requireVariable, set to 1, makes a missing program a failure.
const requireVariable = "PKTGEN_REQUIRE_WIRESHARK"

// need skips a test if a program is missing. Debian's package has the program's name.
func need(t *testing.T, program string) {
	if testing.Short() {
		t.Skip("starts " + program)
	}
	if _, err := exec.LookPath(program); err != nil {
		require.NotEqual(t, "1", os.Getenv(requireVariable), err)
		t.Skipf("install %s", program)
	}
}

func builtIn(t *testing.T, name string) *model.Schema {
	var diags diag.List
	s := source.Load(name, diag.Pos{}, &diags)
	require.NoError(t, diags.Err())
	return s
}

func checked(t *testing.T, text string) *model.Schema {
	var diags diag.List
	s := check.Options{Import: source.Importer(source.ReadImport)}.Schema("test.yaml", []byte(text), &diags)
	require.NoError(t, diags.Err())
	return s
}

func save(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, content, 0o666))
	return path
}

// script writes a dissector, and returns its path.
func script(t *testing.T, s *model.Schema, options gen.Options) string {
	files, err := wireshark.Generate(s, options)
	require.NoError(t, err)
	require.Len(t, files, 1)
	return save(t, files[0].Name, files[0].Content)
}

// tshark reads a file, with no settings of the user's and no look-ups of names.
func tshark(t *testing.T, capture string, args ...string) string {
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

// fields holds the values that were shown for each filter.
type fields map[string][]string

func (f fields) merge(other fields) {
	for filter, values := range other {
		f[filter] = append(f[filter], values...)
	}
}

// frames returns the fields of each frame. It reads tokens, because tshark repeats keys.
func frames(t *testing.T, capture string, args ...string) (all []fields) {
	tokens := json.NewDecoder(strings.NewReader(tshark(t, capture, append(args, "-T", "json")...)))
	for key, isKey := "", true; ; {
		token, err := tokens.Token()
		if err != nil {
			require.EqualError(t, err, "EOF")
			return all
		}
		text, isText := token.(string)
		switch {
		case isText && isKey && text == "_source":
			all, key = append(all, fields{}), text
		case isText && isKey:
			key = text
		case len(all) > 0 && !isKey:
			all[len(all)-1][key] = append(all[len(all)-1][key], text)
		}
		isKey = !isText || !isKey
	}
}
