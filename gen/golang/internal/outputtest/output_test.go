// Package outputtest runs tests that are written by hand against generated Go. Each folder of testdata
// has a schema and its tests, and the go command gets the generated files as an overlay of that folder.
package outputtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/gen/golang"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

func TestGeneratedPackages(t *testing.T) {
	gotest.SkipIfShort(t)
	folders, err := os.ReadDir("testdata")
	require.NoError(t, err)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			t.Parallel()
			dir, err := filepath.Abs(filepath.Join("testdata", folder.Name()))
			require.NoError(t, err)
			_, err = os.ReadDir(dir) // so that go test does not answer from its cache after a test there has changed
			require.NoError(t, err)

			args := []string{"test", "-count=1", "-vet=all", "-overlay", generateOverlay(t, dir)}
			if gotest.RaceDetector {
				args = append(args, "-race")
			}
			command := exec.CommandContext(t.Context(), "go", args...)
			command.Dir = dir
			output, err := command.CombinedOutput()
			require.NoError(t, err, "%s", output)
		})
	}
}

// generateOverlay generates the schema in dir with every extra, and returns the file that lays the output over dir.
func generateOverlay(t *testing.T, dir string) string {
	path := filepath.Join(dir, "schema.yaml")
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema(path, text, &diags)
	require.NoError(t, diags.Err())
	files, err := golang.Generate(s, gen.Options{With: gen.Extras{Stream: true, Values: true, JSON: true}})
	require.NoError(t, err)

	scratch, replaced := t.TempDir(), map[string]string{}
	for _, file := range files {
		written := filepath.Join(scratch, file.Name)
		require.NoError(t, os.WriteFile(written, file.Content, 0o600))
		replaced[filepath.Join(dir, file.Name)] = written
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replaced})
	require.NoError(t, err)
	path = filepath.Join(scratch, "overlay.json")
	require.NoError(t, os.WriteFile(path, overlay, 0o600))
	return path
}
