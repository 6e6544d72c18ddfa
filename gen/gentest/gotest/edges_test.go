package gotest_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/gentest/gotest"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

func TestChangesAtTheirEdges(t *testing.T) {
	gotest.SkipIfShort(t)
	t.Parallel()
	text, err := os.ReadFile("testdata/changes.yaml")
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema("changes.yaml", text, &diags)
	require.NoError(t, diags.Err())
	gotest.CompileAndCompare(t, gotest.Source{Schema: s, Text: text, Alone: []string{"Ships"}})
}
