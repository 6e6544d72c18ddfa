package wireshark_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/source"
)

const client, server = model.FromClient, model.FromServer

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
