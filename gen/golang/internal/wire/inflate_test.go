package wire

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// deflated returns streams with every kind of block, codes of every width, and matches from near and far.
func deflated(t testing.TB, sizes ...int) (streams [][]byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range sizes {
		skewed, words := make([]byte, size), []byte{}
		for i := range skewed {
			skewed[i] = byte(random.ExpFloat64() * 12)
		}
		for len(words) < size {
			words = fmt.Appendf(words, "{ text %d }%s", random.IntN(size), make([]byte, random.IntN(2)*random.IntN(300)))
		}
		for _, plain := range [][]byte{skewed, words[:size]} {
			for _, level := range []int{flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed, flate.BestCompression} {
				var stream bytes.Buffer
				w, err := flate.NewWriter(&stream, level)
				require.NoError(t, err)
				_, _ = w.Write(plain[:size/2])
				require.NoError(t, w.Flush())
				_, _ = w.Write(plain[size/2:])
				require.NoError(t, w.Close())
				streams = append(streams, stream.Bytes())
			}
		}
	}
	return streams
}

// agreesWithFlate compares the two readers on any bytes, and reports whether those start with a stream.
func agreesWithFlate(t *testing.T, r *deflateReader, in []byte) bool {
	t.Helper()
	const most = 1 << 17
	source := bytes.NewReader(in)
	want, err := io.ReadAll(io.LimitReader(flate.NewReader(source), most))
	if err != nil || len(want) == most {
		_, _, result := r.expand(make([]byte, min(len(want)+600, most-1)), in)
		require.NotEqual(t, inflatedWell, result, "%X: flate says %v", in, err)
		return false
	}
	out := make([]byte, len(want))
	size, used, result := r.expand(out, in)
	require.Equal(t, inflatedWell, result, "%X", in)
	require.True(t, bytes.Equal(want, out[:size]), "%X", in)
	require.Equal(t, len(in)-source.Len(), used, "%X", in)
	if size > 0 {
		_, _, result = r.expand(out[:size-1], in)
		require.Equal(t, inflatedTooMuch, result, "%X", in)
	}
	return true
}

func TestInflateReadsWhatFlateWrites(t *testing.T) {
	var r deflateReader
	out := make([]byte, 100_000)
	for _, stream := range deflated(t, 0, 1, 20, 700, len(out)) {
		assert.True(t, agreesWithFlate(t, &r, stream))
		assert.Zero(t, testing.AllocsPerRun(1, func() { r.expand(out, stream) }))
	}
}

func TestInflateRefusesWhatFlateRefuses(t *testing.T) {
	var r deflateReader
	for _, stream := range deflated(t, 20, 400) {
		for n := range stream {
			assert.False(t, agreesWithFlate(t, &r, stream[:n]))
		}
		for bit := range 8 * min(len(stream), 100) {
			changed := bytes.Clone(stream)
			changed[bit/8] ^= 1 << (bit % 8)
			agreesWithFlate(t, &r, changed)
		}
	}
}

func FuzzInflate(f *testing.F) {
	for _, stream := range deflated(f, 20, 400) {
		f.Add(stream)
	}
	f.Fuzz(func(t *testing.T, in []byte) { agreesWithFlate(t, new(deflateReader), in) })
}
