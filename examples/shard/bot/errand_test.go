package main

import (
	"context"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/examples/shard/appraisal"
	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder"
	"github.com/pktgen/pktgen/pathfinder/demo"
	"github.com/pktgen/pktgen/runtime"
	"github.com/pktgen/pktgen/runtime/shardtest"
)

// serveChest does what a shard with Appraiser.cs does.
func serveChest(w *shardtest.World, chest *shardtest.Object) {
	w.Put(chest)
	w.OnPacket = func(p uo.Packet) {
		if chest.At.Distance(w.Position) > 2 {
			return
		}
		switch p := p.(type) {
		case *uo.DoubleClick:
			w.Send(&uo.OpenContainer{Serial: p.Serial}, &uo.ContainerContents{Items: []uo.ContainedItem{
				{Serial: 0x40000100, Graphic: 0x0EED, Amount: 250, Container: p.Serial},
				{Serial: 0x40000101, Graphic: 0x0F52, Container: p.Serial},
			}})
		case *uo.UnknownExtended:
			var request appraisal.Request
			if frame, err := p.MarshalBinary(); err == nil && request.UnmarshalBinary(frame) == nil {
				w.Send(&appraisal.Answer{Container: request.Container, Items: 2, Gold: 250})
			}
		}
	}
}

func TestErrand(t *testing.T) {
	shard, err := shardtest.Start(shardtest.Config{Start: runtime.Point{X: 101, Y: 133}})
	require.NoError(t, err)
	defer func() { assert.NoError(t, shard.Close()) }()
	shard.Do(func(w *shardtest.World) {
		serveChest(w, &shardtest.Object{At: runtime.Point{X: 105, Y: 133}, Graphic: woodenChests[0]})
	})

	files, err := pathfinder.OpenFS(demo.FS(), pathfinder.FileOptions{Sizes: map[uo.Facet]image.Point{uo.FacetFelucca: {demo.Size, demo.Size}}})
	require.NoError(t, err)
	defer files.Close()
	client := runtime.NewClient(shard.ClientConfig())
	defer client.Close()
	walker := pathfinder.NewWalker(client, pathfinder.NewTerrain(files, 0))
	defer walker.Close()
	require.NoError(t, client.Login(t.Context()))

	var out strings.Builder
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, errand(ctx, client, walker, &out))
	assert.Equal(t, `at 104,133,0, beside the chest at 105,133,0
  250 of graphic 0x0EED
    1 of graphic 0x0F52
the shard counts 2 items and 250 gold
`, out.String())
}
