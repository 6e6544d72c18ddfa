package shard

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

func schemaAt(t *testing.T, path string) *model.Schema {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var diags diag.List
	s := check.Schema(path, text, &diags)
	require.NoError(t, diags.Err())
	return s
}

func TestShardRoutes(t *testing.T) {
	awkward := schemaAt(t, "../../testdata/shard/awkward.yaml")
	for _, c := range []struct {
		schema  *model.Schema
		target  codec.Target
		packets []string
		want    string
	}{
		{schemaAt(t, "../../../../schema/orion.yaml"), codec.RunUO, nil, "BF[FACE] FC[] without []"},
		{schemaAt(t, "../../../../schema/uo.yaml"), codec.RunUO, []string{"Ping", "Drop", "ScreenSize"}, "08[] 73[] BF[5] without []"},
		{schemaAt(t, "../../../../schema/uo.yaml"), codec.ModernUO, []string{"RemoteAdmin", "TimeSyncRequest"}, "F1[] without [TimeSyncRequest]"},
		{awkward, codec.RunUO, nil, "without [Timer Other Register Header]"},
		{awkward, codec.ModernUO, nil, "03[] without [Timer Other Header]"},
	} {
		output, err := codec.New(c.schema, gen.Options{Packets: c.packets}, c.target)
		require.NoError(t, err)
		routes, unrouted := (&shard{output}).routes()
		var got string
		for _, r := range routes {
			got += fmt.Sprintf("%02X%X ", r.id, r.subcommands)
		}
		assert.Equal(t, c.want, got+fmt.Sprint("without ", model.Names(unrouted)))
	}
}

func TestOnlyTheClientsVersionTakesAReceiverInUO(t *testing.T) {
	s := schemaAt(t, "../../../../schema/uo.yaml")
	output, err := codec.New(s, gen.Options{}, codec.RunUO)
	require.NoError(t, err)
	for name, want := range map[string]bool{
		"SupportedFeatures": true, "ContainerContents": true,
		"Ping": false, "CorpseEquipment": false, "ContextMenu": false, "UnknownExtended": false,
	} {
		assert.Equal(t, want, (&shard{output}).needsReceiver(s.Packet(name)), name)
	}
}
