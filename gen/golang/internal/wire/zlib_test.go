package wire

import (
	"bytes"
	"compress/zlib"
	"io"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestZlibRoundTrip(t *testing.T) {
	for _, plain := range [][]byte{{}, []byte("a"), bytes.Repeat([]byte("{ page 0 }"), 9000), make([]byte, 8<<20)} {
		b := deflate(append([]byte("head"), plain...), 4)
		require.Equal(t, "head", string(b[:4]))

		standard, err := zlib.NewReader(bytes.NewReader(b[4:]))
		require.NoError(t, err)
		read, err := io.ReadAll(standard)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(plain, read))

		z := borrowInflater()
		inflated, fault := z.inflate(b[4:], len(plain))
		require.Nil(t, fault)
		assert.True(t, bytes.Equal(plain, inflated))
		z.release()
	}
}

func TestDamagedZlib(t *testing.T) {
	plain := []byte("a stream, a stream, a stream")
	stream := deflate(bytes.Clone(plain), 0)
	z := inflaters.New().(*inflater)
	refused := func(b []byte, size int, detail string) {
		t.Helper()
		_, err := z.inflate(b, size)
		require.NotNil(t, err, "%X", b)
		assert.ErrorIs(t, err, ErrBadValue)
		assert.Contains(t, err.Detail, detail)
	}
	refused([]byte("not zlib"), 1, "not a zlib stream")
	refused(stream, len(plain)-1, "does not inflate to")
	refused(stream, len(plain)+1, "does not inflate to")
	refused(append(slices.Clip(stream), 0), len(plain), "bytes follow")
	for n := range stream {
		refused(stream[:n], len(plain), "")
	}
	for i, detail := range map[int]string{0: "not a zlib stream", 1: "not a zlib stream", len(stream) - 1: "checksum"} {
		changed := bytes.Clone(stream)
		changed[i]++
		refused(changed, len(plain), detail)
	}
	refused(append([]byte{0x78, 0x20, 0, 0, 0, 1}, stream[2:]...), len(plain), "not a zlib stream") // an empty dictionary

	inflated, err := z.inflate(stream, len(plain))
	require.Nil(t, err)
	assert.Equal(t, plain, inflated, "faults leave nothing behind")
}

func TestInflateTakesNoMoreMemoryThanItMust(t *testing.T) {
	z := inflaters.New().(*inflater)
	_, err := z.inflate(deflate([]byte("a"), 0), 1<<20)
	assert.Contains(t, err.Detail, "cannot inflate to")
	assert.Zero(t, cap(z.plain))

	_, err = z.inflate(deflate(make([]byte, 8<<20), 0), 10)
	assert.Contains(t, err.Detail, "does not inflate to")
	assert.Less(t, cap(z.plain), 100)

	stream := deflate([]byte("a stream, a stream, a stream"), 0)
	assert.LessOrEqual(t, testing.AllocsPerRun(5, func() { _, _ = z.inflate(stream, 28) }), 1.0, "the library makes a new checksum")
}

func TestInflaterLetsGoOfItsInput(t *testing.T) {
	z := inflaters.New().(*inflater)
	for _, size := range []int{1, 2} { // the right one, and a wrong one
		stream := append(make([]byte, 0, 64), deflate([]byte("a"), 0)...)
		input := weak.Make(&stream[0])
		_, _ = z.inflate(stream, size)
		runtime.GC()
		assert.Nil(t, input.Value())
	}
	runtime.KeepAlive(z)
}
