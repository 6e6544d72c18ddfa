package binarytest

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneBudgetForAllOfAPacket(t *testing.T) {
	chunk := Chunk{Names: make([]string, 20_000)} // 340 KB in memory, and under 100 bytes on the wire
	fits := encode(t, &Chunks{Chunks: slices.Repeat([]Chunk{chunk}, 3)})
	var d Decoder
	for range 3 {
		_, err := d.DecodeClient(fits)
		require.NoError(t, err, "each packet has a budget of its own")
	}

	for path, p := range map[string]ClientPacket{
		"chunks[3].names": &Chunks{Chunks: slices.Repeat([]Chunk{chunk}, 40)},
		"data":            &Blob{Data: make([]byte, 1<<20+1)},
		"names":           &Names{Names: make([]string, 1<<16+1)},
		"note":            &Names{Note: strings.Repeat("a", 1<<20)},
	} {
		b := encode(t, p)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := DecodeClient(b)
		runtime.ReadMemStats(&after)
		var fault *PacketError
		require.ErrorAs(t, err, &fault, path)
		assert.Equal(t, []any{ErrBadValue, path}, []any{fault.Kind, fault.Path})
		assert.Contains(t, fault.Detail, "maxMemory of 1048576 bytes")
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(3<<20), path)

		_, warmErr := d.DecodeClient(b)
		assert.Equal(t, err, warmErr)
	}
}

func TestValueThatHoldsItself(t *testing.T) {
	loop := make([]Node, 50)
	for i := range loop {
		loop[i].Children = loop
	}
	_, err := (&Tree{Root: loop[0]}).MarshalBinary()
	require.ErrorIs(t, err, ErrBadValue)
	assert.ErrorContains(t, err, "root"+strings.Repeat(".children[0]", 8)+": bad value: it is nested deeper than the maxDepth of 8")
}

// The varints around the data get their second and third bytes at different lengths.
func TestVarintsThatGrowInsideEachOther(t *testing.T) {
	for _, around := range []int{128, 16384} {
		for n := around - 12; n <= around; n++ {
			p := &Nest{Data: slices.Repeat([]byte{0x81}, n)}
			b := encode(t, p)
			assert.Len(t, b, p.EncodedSize())
			got, err := DecodeClient(b)
			require.NoError(t, err, n)
			assert.Equal(t, p, got)
		}
	}
}
