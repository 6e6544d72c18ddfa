package gotest_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

func TestBitsAndChangesAtTheirEdges(t *testing.T) {
	compareFiles(t, "testdata/bits.yaml", "testdata/changes.yaml")
}

func TestFormulasAndUnionsAtTheirEdges(t *testing.T) {
	compareFiles(t, "../../../internal/interp/testdata/formulas.yaml", "../../../internal/sample/testdata/formulas.yaml")
}

func compareFiles(t *testing.T, paths ...string) {
	gotest.SkipIfShort(t)
	t.Parallel()
	var sources []gotest.Source
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		var diags diag.List
		sources = append(sources, gotest.Source{Schema: check.Schema(path, text, &diags), Text: text})
		require.NoError(t, diags.Err())
	}
	gotest.CompileAndCompare(t, sources...)
}
