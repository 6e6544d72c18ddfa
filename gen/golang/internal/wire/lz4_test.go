package wire

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/pierrec/lz4/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lz4Samples returns data with literals and matches of the lengths and distances at which the format changes.
func lz4Samples() (samples [][]byte) {
	random := rand.NewChaCha8([32]byte{1})
	noise := func(n int) []byte {
		b := make([]byte, n)
		_, _ = random.Read(b)
		return b
	}
	for n := range 40 {
		samples = append(samples, noise(n), make([]byte, n), bytes.Repeat([]byte("abc"), n))
	}
	for _, literals := range []int{14, 15, 16, 269, 270, 271, 525} {
		for _, match := range []int{4, 18, 19, 20, 273, 274, 275} {
			start := noise(literals)
			samples = append(samples, bytes.Join([][]byte{start, bytes.Repeat(start, 70)[:match], noise(literals)}, nil))
		}
	}
	for _, distance := range []int{lz4MaxDistance, lz4MaxDistance + 1} {
		far := noise(100)
		samples = append(samples, bytes.Join([][]byte{far, make([]byte, distance-100), far, noise(20)}, nil))
	}
	return append(samples, noise(100_000), make([]byte, 1<<20))
}

// checkLZ4 has each side read the other's block.
func checkLZ4(t *testing.T, data []byte, table *lz4Table) {
	ours, out := appendLZ4([]byte("kept"), data, table)[4:], make([]byte, len(data))
	require.LessOrEqual(t, len(ours), lz4.CompressBlockBound(len(data)))
	require.True(t, inflateLZ4(out, ours) && bytes.Equal(out, data), "our own block")
	if len(data) > lz4LastLiterals {
		require.True(t, bytes.HasSuffix(ours, data[len(data)-lz4LastLiterals:]), "a block must end in literals")
	}
	if len(data) > 0 {
		clear(out)
		n, err := lz4.UncompressBlock(ours, out)
		require.NoError(t, err)
		require.True(t, bytes.Equal(out[:n], data), "they read other bytes")
	}

	theirs := make([]byte, lz4.CompressBlockBound(len(data)))
	n, err := lz4.CompressBlock(data, theirs, nil)
	require.NoError(t, err)
	clear(out)
	require.True(t, inflateLZ4(out, theirs[:n]) && bytes.Equal(out, data), "their block")
}

func TestLZ4AgreesWithPierrec(t *testing.T) {
	var table lz4Table
	for _, data := range lz4Samples() {
		checkLZ4(t, data, &table)
	}
	assert.Less(t, len(appendLZ4(nil, bytes.Repeat([]byte("player "), 1000), &table)), 60)
}

func TestLZ4RefusesDamage(t *testing.T) {
	require.True(t, inflateLZ4(make([]byte, 6), packedHex(t, "10 61 0100 10 62")))
	for why, block := range map[string]string{
		"no distance":            "10 61 0000 10 62",
		"before the start":       "10 61 0200 10 62",
		"half a distance":        "10 61 01",
		"a missing match":        "61 616161616161",
		"too little output":      "10 61 0100 00",
		"too many literals":      "10 61 0100 20 6262",
		"too long a match":       "12 61 0100 00",
		"literals past the end":  "60 6161",
		"a length that is cut":   "1f 61 0100 ff",
		"a length with no limit": "f0 ffffffffffff",
		"nothing":                "",
	} {
		assert.False(t, inflateLZ4(make([]byte, 6), packedHex(t, block)), why)
	}
}

// FuzzLZ4 takes its input both as data and as a block.
func FuzzLZ4(f *testing.F) {
	var table lz4Table
	for _, data := range lz4Samples() {
		if len(data) < 600 && len(data)%7 == 0 {
			f.Add(data)
			f.Add(appendLZ4(nil, data, &table))
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		checkLZ4(t, input, &table)
		theirs := make([]byte, lz4MaxRatio*len(input))
		n, err := lz4.UncompressBlock(input, theirs)
		if err != nil {
			for size := range 64 {
				require.False(t, inflateLZ4(make([]byte, size), input), "we read %d bytes from what they refuse", size)
			}
			return
		}
		ours := make([]byte, n+1)
		require.False(t, inflateLZ4(ours, input), "the block does not fill its output")
		require.True(t, inflateLZ4(ours[:n], input), "we refuse what they read")
		require.Equal(t, theirs[:n], ours[:n])
	})
}
