package mapfile

import (
	"image"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/pathfinder/internal/mapfile/mapfiletest"
)

func TestWhichSizeIsTaken(t *testing.T) {
	const malas, malasBlocks = 3, 320 * 256
	retail, zeros := image.Pt(2560, 2048), make([]byte, malasBlocks*landBlockSize)
	for name, c := range map[string]struct {
		blocks, records int
		shard, want     image.Point
		fault           string
		matters         bool // the shard's size makes an edition of its own
	}{
		"the shard's":               {blocks: 1024, records: 1024, shard: image.Pt(512, 128), want: image.Pt(512, 128), matters: true},
		"with a spare block":        {blocks: 1025, records: 1024, shard: image.Pt(256, 256), want: image.Pt(256, 256), matters: true},
		"with spare records":        {blocks: 1024, records: 2000, shard: image.Pt(256, 256), want: image.Pt(256, 256), matters: true},
		"one that nearly fits":      {blocks: 1024, records: 1024, shard: image.Pt(248, 264), fault: "the shard's 248x264 do not fit", matters: true},
		"one of part of a block":    {blocks: 1024, records: 1024, shard: image.Pt(260, 256), fault: "the shard's 260x256 do not fit", matters: true},
		"one of less than a block":  {blocks: 1024, records: 1024, shard: image.Pt(4, 4), fault: "the shard's 4x4 do not fit", matters: true},
		"the retail one from both":  {blocks: malasBlocks, records: malasBlocks, shard: retail, want: retail},
		"a wrong one, retail files": {blocks: malasBlocks, records: malasBlocks, shard: image.Pt(2552, 2048), want: retail},
		"two that fit": {
			blocks: malasBlocks, records: malasBlocks, shard: image.Pt(1280, 4096),
			fault: "both the retail 2560x2048 tiles and the shard's 1280x4096", matters: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			fsys := mapfiletest.Demo(t)
			fsys["map3.mul"], fsys["statics3.mul"] = &fstest.MapFile{Data: zeros[:c.blocks*landBlockSize]}, &fstest.MapFile{}
			fsys["staidx3.mul"] = &fstest.MapFile{Data: zeros[:c.records*indexRecordSize]}
			files, err := Open(fsys, "", Options{})
			require.NoError(t, err)
			assert.Equal(t, c.matters, files.ShardSize(malas, map[uo.Facet]image.Point{malas: c.shard}) == c.shard)

			width, height, err := files.With(malas, Edition{ShardSize: c.shard}).Size(malas)
			assert.Equal(t, c.want, image.Pt(width, height))
			if c.fault != "" {
				assert.ErrorIs(t, err, ErrMapSize)
				assert.ErrorContains(t, err, c.fault)
			}
		})
	}
}
