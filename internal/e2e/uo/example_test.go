package uo

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/source"
)

func TestTheExampleScriptAnswers(t *testing.T) {
	mono := cstest.Mono(t)
	var diags diag.List
	s := source.Load(filepath.Join(root, "examples/shard/appraisal.yaml"), diag.Pos{}, &diags)
	require.NotNil(t, s)
	files, err := csharp.RunUO(s, gen.Options{})
	require.NoError(t, err)
	for _, path := range []string{
		"examples/shard/runuo/Appraiser.cs", "internal/e2e/uo/testdata/Chests.cs",
		"gen/csharp/testdata/shard/runuo/StandIn.cs", "gen/csharp/testdata/shard/runuo/Shard.cs",
	} {
		text, err := os.ReadFile(filepath.Join(root, path))
		require.NoError(t, err)
		text = bytes.Replace(text, []byte("public class Mobile"), []byte("public partial class Mobile"), 1)
		files = append(files, gen.File{Name: filepath.Base(path), Content: text})
	}
	output := mono.Compile(t, cstest.Build{Files: files, LangVersion: "5"}).Run(t, nil)
	assert.Equal(t, `sent: BF-00-0A-70-01-40-00-00-01-02
sent: BF-00-12-70-01-40-00-00-01-00-00-00-00-04-00-00-00-FA
sent: BF-00-0A-70-01-40-00-00-02-02
sent: BF-00-0A-70-01-40-00-00-03-01
`, strings.ReplaceAll(output, "\r", ""))
}
