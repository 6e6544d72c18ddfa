package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
)

func TestTheCopiesAreASchema(t *testing.T) {
	text, err := os.ReadFile(root + "/schema/uo.yaml")
	require.NoError(t, err)
	doubled, err := multiply(string(text), 2)
	require.NoError(t, err)
	var diags diag.List
	one, two := check.Schema("uo.yaml", text, &diags), check.Schema("doubled.yaml", []byte(doubled), &diags)
	require.NoError(t, diags.Err())
	assert.Len(t, two.Packets, 2*len(one.Packets))
}
