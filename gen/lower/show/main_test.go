package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

func TestItShowsAPacketAndWhatItCalls(t *testing.T) {
	plain, err := show("", "orion", "AddDisplayTimer")
	require.NoError(t, err)
	assert.Contains(t, plain, "\ndecode ColorStage")

	inlined, err := show("go", "orion", "AddDisplayTimer")
	require.NoError(t, err)
	assert.Contains(t, inlined, "stride 9")
	assert.NotContains(t, inlined, "decode ColorStage")

	search, err := show("", "orion", "")
	require.NoError(t, err)
	assert.Contains(t, search, "Found AddDisplayTimer")
}

func TestItSaysWhatIsWrong(t *testing.T) {
	for want, args := range map[string][3]string{
		"usage":                {"rust", "orion", ""},
		"has no packet Nope":   {"", "orion", "Nope"},
		"only a binary schema": {"", "deathroom", ""},
		"missing.yaml":         {"", "missing.yaml", ""},
	} {
		_, err := show(args[0], args[1], args[2])
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryPacketHasAText(t *testing.T) {
	schemas := []*model.Schema{source.Load("uo", diag.Pos{}, new(diag.List))}
	for _, seed := range schematest.Seeds(10) {
		schemas = append(schemas, schematest.New(t, model.Binary, seed).Schema)
	}
	for _, s := range schemas {
		assert.Contains(t, dispatch(s, model.FromServer), "\n")
		for _, lowering := range targets {
			lowered := lowering(s)
			for _, p := range s.Packets {
				assert.Contains(t, functions(lowered, s, p), "\nencode "+p.Name+"\n")
			}
		}
	}
}
