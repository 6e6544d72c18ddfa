package grid

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// randomChunk has heights that need any number of bits, and cells both sparse and dense.
func randomChunk(r *rand.Rand) *Chunk {
	c := new(Chunk)
	for level := range 1 + r.IntN(3) {
		c.addLayer()
		spread, density := 1+r.IntN(1<<r.IntN(9))*254/255, r.IntN(101)
		for tile := range ChunkTiles {
			if r.IntN(100) >= density {
				continue
			}
			var landings [8]uint8
			for d := range landings {
				landings[d] = uint8(level + r.IntN(40)/39)
			}
			cell := Cell{Z: int8(127 - r.IntN(spread)), Moves: Directions(r.Uint32() | -uint32(r.IntN(2))), Even: r.IntN(2) == 0}
			c.Layers[level].set(uint8(tile), uint8(level), cell, landings)
		}
	}
	return c
}

func TestAPackedChunkIsTheSame(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		want, got := randomChunk(r), new(Chunk)
		packed := AppendPacked(nil, want)
		require.NoError(t, got.unpack(packed))
		require.Len(t, got.Layers, len(want.Layers))
		for i := range want.Layers {
			require.Equal(t, want.Layers[i].Cells, got.Layers[i].Cells)
			for tile, cell := range want.Layers[i].Cells {
				for d := range cell.Shifts.All {
					require.Equal(t, want.Layers[i].Landings[tile][d], got.Layers[i].Landings[tile][d])
				}
			}
		}
		if len(packed) > 0 {
			require.ErrorIs(t, new(Chunk).unpack(packed[:len(packed)-1]), ErrBadChunk)
		}
	}
}
