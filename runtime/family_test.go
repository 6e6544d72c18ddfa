package runtime_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

func TestPacketsAreReadAsTheFamilySendsThem(t *testing.T) {
	sent := []runtime.Packet{
		&uo.CorpseEquipment{Corpse: 1, Items: []uo.CorpseItem{{Layer: uo.LayerOneHanded, Serial: 2}}},
		&uo.ClilocAffixMessage{Arguments: "hi"},
		&uo.MapPatches{Facets: []uo.FacetPatches{{StaticBlocks: 22, LandBlocks: 11}}},
	}
	for _, family := range []uo.ServerFamily{uo.ServerFamilyRunuo, uo.ServerFamilySphere, uo.ServerFamilyPol} {
		g := newGame(t, shardtest.Config{Family: family}, nil)
		require.NoError(t, g.client.Login(t.Context()))
		assert.Equal(t, family, g.client.State().Server)
		var heard []runtime.Packet
		cancel := runtime.Subscribe(g.client, func(p runtime.Packet) { heard = append(heard, p) })
		g.send(sent...)
		cancel()
		err := g.client.Send(t.Context(), &uo.TimeSyncRequest{})
		assert.Equal(t, family == uo.ServerFamilySphere, err == nil, "%v: %v", family, err)
		g.client.Close()
		require.NoError(t, g.client.Wait(t.Context()))
		assert.Subset(t, heard, sent, family)
	}
}

func TestSpheresKeyMayStartLikePOLs(t *testing.T) {
	shard := shardtest.Config{Family: uo.ServerFamilySphere, RelayKey: 0xFEFE31B8, Intercept: func(_ *runtime.Conn, p uo.Packet) bool {
		if login, ok := p.(*uo.AccountLogin); ok {
			login.Account = shardtest.Account
		}
		return false
	}}
	g := newGame(t, shard, func(c *runtime.Config) { c.Shard, c.Account = "Europa", "walker26790" })
	require.NoError(t, g.client.Login(t.Context()))
	assert.Equal(t, uo.ServerFamilySphere, g.client.State().Server)
}

func TestServUOsFormsAreReadBySize(t *testing.T) {
	g := newGame(t, shardtest.Config{Version: uo.PeerVersion{5, 0, 9, 1}}, nil)
	require.NoError(t, g.client.Login(t.Context()))
	const chest = 0x40000001
	g.send(&uo.WorldObjectOld{Serial: chest, X: 50, Y: 61})
	var heard []runtime.Packet
	runtime.Subscribe(g.client, func(p runtime.Packet) { heard = append(heard, p) })
	sendAs := func(codec uo.Codec, p uo.Packet, extra ...byte) {
		frame, err := codec.MarshalBinary(p)
		require.NoError(t, err)
		frame[2] += byte(len(extra))
		g.shard.Do(func(w *shardtest.World) { w.SendFrame(append(frame, extra...)...) })
		g.settle()
	}

	for i, client := range []uo.PeerVersion{{5, 0, 9, 1}, {6, 0, 1, 7}} {
		item := uo.ContainedItem{Serial: chest + 1 + uint32(i), Graphic: 0xEED, Amount: 7, Container: chest}
		sendAs(uo.Codec{Client: client}, &uo.ContainerContents{Items: []uo.ContainedItem{item}})
		got, ok := g.client.Item(item.Serial)
		assert.True(t, ok, client)
		assert.EqualValues(t, chest, got.Container, client)
	}

	flagged := &uo.ContextMenu{Format: 2, Entries: []uo.ContextMenuEntry{{Cliloc: 1, Flags: uo.ContextMenuFlagsColored}, {Cliloc: 2}}}
	colored := &uo.ContextMenu{Format: 2, Entries: []uo.ContextMenuEntry{{Cliloc: 1, Flags: uo.ContextMenuFlagsColored, Color: 0x7C00}, {Cliloc: 2}}}
	sendAs(uo.Codec{}, flagged)
	sendAs(uo.Codec{MenuColors: true}, colored)
	assert.Subset(t, heard, []runtime.Packet{flagged, colored})

	heard = nil
	sendAs(uo.Codec{}, flagged, 0)
	assert.IsType(t, &runtime.MalformedPacket{}, heard[0], "a size that is neither form's")
}
