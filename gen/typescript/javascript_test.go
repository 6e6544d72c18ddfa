package typescript_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
	"github.com/pktgen/pktgen/gen/typescript"
)

const javascript = "testdata/javascript/"

func TestWhatOnlyJavaScriptLetsThrough(t *testing.T) {
	t.Parallel()
	tstest.RunSuite(t, typescript.Generate, javascript+"javascript.test.ts", javascript+"loose.yaml", javascript+"awkward.yaml", javascript+"heavy.yaml")
}

func moduleOf(t *testing.T, schema string) string {
	files, err := typescript.Generate(tstest.Schema(t, schema), gen.Options{})
	require.NoError(t, err)
	require.Len(t, files, 1)
	return string(files[0].Content)
}

func TestDocsAreCommentsAndStayText(t *testing.T) {
	module := moduleOf(t, javascript+"awkward.yaml")
	assert.Contains(t, module, "/**\n * Ends a comment: *\\/ throw new Error(\"escaped\"); /*\n * \\@ts-expect-error")
	assert.NotRegexp(t, `[^\\]@(ts-|deprecated)|[\x{2028}\x{202e}]`, module)
}

func TestOnlyZlibNeedsAnImport(t *testing.T) {
	assert.NotRegexp(t, `\bimport\b|[:<] ?any\b`, moduleOf(t, javascript+"loose.yaml"))
	assert.Regexp(t, `(?m)^import \{ [\w, ]+ \} from "fflate";$`, moduleOf(t, javascript+"heavy.yaml"))
}

func TestMessagePackIsRefused(t *testing.T) {
	_, err := typescript.Generate(tstest.Schema(t, "deathroom"), gen.Options{})
	assert.EqualError(t, err, "target typescript needs a binary schema, and deathroom is MessagePack (`encoding: msgpack`): use target go or messagepack")
}

func TestQuickPathsHaveTheSameResults(t *testing.T) {
	t.Parallel()
	tstest.RunSuite(t, typescript.Generate, javascript+"quick.test.ts", javascript+"quick.yaml")
}
