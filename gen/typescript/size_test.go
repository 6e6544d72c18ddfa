package typescript_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/gentest/tstest"
	"github.com/pktgen/pktgen/gen/typescript"
)

func TestTheTutorialsBundlesAreSmall(t *testing.T) {
	t.Parallel()
	tools := tstest.Need(t)
	schema, err := tstest.TutorialSchema("../../docs/tutorial.md")
	require.NoError(t, err)
	files, err := typescript.Generate(schema, gen.Options{})
	require.NoError(t, err)
	project := tools.Compile(t, files...)
	bundle := func(exports string) tstest.Bundle {
		bundle, err := project.Bundle("export " + exports + ` from "./game.ts";`)
		require.NoError(t, err)
		return bundle
	}

	whole := bundle("*")
	assert.Less(t, whole.GzippedSize(), 3800, "the target of 3 KB is missed; this keeps the gap from growing")
	assert.Less(t, bundle("{ encode, decodeServer, PacketError }").GzippedSize(), 3000, "all that a page on a WebSocket needs")
	unneeded := []string{".setUint", "TextEncoder", "a whole ", "maxPacketSize"} // of encoders and the reader
	for _, word := range unneeded {
		require.Contains(t, string(whole), word)
	}
	for _, p := range schema.Packets {
		decoder := bundle("{ decode" + p.Name + " }")
		assert.Less(t, decoder.GzippedSize(), 2000, p.Name)
		for _, word := range unneeded {
			assert.NotContains(t, string(decoder), word, p.Name)
		}
		for _, other := range schema.Packets {
			if other == p {
				assert.Contains(t, string(decoder), `"`+p.Name+`"`)
			} else {
				assert.NotContains(t, string(decoder), other.Name, p.Name)
			}
		}
	}
}
