package tstest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

// BackEnd is typescript.Generate, which this package cannot import because the tests of that one import it.
type BackEnd func(*model.Schema, gen.Options) ([]gen.File, error)

// RunSuite generates the schemas at some paths, and runs a file of node:test tests that imports each as "./PROTOCOL.ts".
func RunSuite(t testing.TB, generate BackEnd, suite string, schemas ...string) {
	t.Helper()
	tools, files := Need(t), []gen.File{Read(t, suite)}
	for _, path := range schemas {
		output, err := generate(Schema(t, path), gen.Options{})
		require.NoError(t, err, path)
		files = append(files, output...)
	}
	require.NoError(t, tools.Compile(t, files...).Test(t, files[0].Name))
}

var somePassed = regexp.MustCompile(`(?m)^# pass [1-9]`)

// Test runs a file of node:test tests. It is an error if one fails, or if there is none.
func (p Project) Test(t testing.TB, name string) error {
	report, err := p.TryRun(t, name)
	if err == nil && !somePassed.MatchString(report) {
		return fmt.Errorf("%s ran no test\n%s", name, report)
	}
	return err
}

// Read returns a file under its name without a folder.
func Read(t testing.TB, path string) gen.File {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return gen.File{Name: filepath.Base(path), Content: content}
}

// Schema loads a schema from a path, or a built-in one by its name.
func Schema(t testing.TB, path string) *model.Schema {
	t.Helper()
	var diags diag.List
	s := source.Load(path, diag.Pos{}, &diags)
	require.NoError(t, diags.Err())
	return s
}
