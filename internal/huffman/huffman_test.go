package huffman

import (
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recording struct {
	compressed []byte
	packets    [][]byte
}

func recordings(tb testing.TB) []recording {
	file, err := os.Open("testdata/streams.json.gz")
	require.NoError(tb, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(tb, err)
	var vectors struct {
		Streams []struct {
			Compressed string
			Packets    []string
		}
	}
	require.NoError(tb, json.NewDecoder(unzipped).Decode(&vectors))
	unhex := func(s string) []byte {
		b, err := hex.DecodeString(s)
		require.NoError(tb, err)
		return b
	}
	var all []recording
	for _, stream := range vectors.Streams {
		r := recording{compressed: unhex(stream.Compressed)}
		for _, packet := range stream.Packets {
			r.packets = append(r.packets, unhex(packet))
		}
		all = append(all, r)
	}
	require.NotEmpty(tb, all)
	return all
}

// tree is the usual decoder, one bit at a time: a reference for results and for speed.
// A child is an index into the tree, or ^symbol.
type tree [][2]int16

func newTree() tree {
	t := tree{{}}
	for symbol, c := range codes {
		node := int16(0)
		for i := c.bits - 1; i > 0; i-- {
			bit := c.value >> i & 1
			if t[node][bit] == 0 {
				t = append(t, [2]int16{})
				t[node][bit] = int16(len(t) - 1)
			}
			node = t[node][bit]
		}
		t[node][c.value&1] = ^int16(symbol)
	}
	return t
}

func (t tree) decode(dst, src []byte) []byte {
	node := int16(0)
	for _, b := range src {
		for i := 7; i >= 0; i-- {
			node = t[node][b>>i&1]
			if node == ^endOfPacket {
				node = 0
				break
			} else if node < 0 {
				dst, node = append(dst, byte(^node)), 0
			}
		}
	}
	return dst
}

func TestEveryBitStringIsACode(t *testing.T) {
	covered := 0
	for _, c := range codes {
		covered += 1 << (maxCodeBits - c.bits)
	}
	assert.Equal(t, 1<<maxCodeBits, covered)
	assert.Len(t, newTree(), endOfPacket, "a full tree has one fork fewer than leaves")
}

func TestEncodeWritesRunUOsBytes(t *testing.T) {
	assert.Equal(t, []byte{0x6F, 0xBB, 0x1A, 0x68}, Encode(nil, []byte{0x22, 0xFE, 0x03}))
	for _, r := range recordings(t) {
		var stream []byte
		for _, packet := range r.packets {
			stream = Encode(stream, packet)
		}
		assert.Equal(t, r.compressed, stream)
	}
}

func TestNextFindsPacketsHoweverReadsAreSplit(t *testing.T) {
	for _, r := range recordings(t) {
		for _, size := range []int{1, 2, 3, 7, 8, 9, 15, 16, 17, 100, 1460, len(r.compressed)} {
			var d Decoder
			var packets [][]byte
			var packet []byte
			for read := range slices.Chunk(r.compressed, size) {
				for done := false; len(read) > 0; {
					packet, read, done = d.Next(packet, read)
					if done {
						packets, packet = append(packets, packet), nil
					}
					require.Equal(t, !done, d.InPacket())
				}
			}
			require.Equal(t, r.packets, packets, "reads of %d bytes", size)
		}
	}
}

func TestWarmCallsDoNotAllocate(t *testing.T) {
	r := recordings(t)[0]
	var d Decoder
	buf := d.Decode(nil, r.compressed)
	assert.Zero(t, testing.AllocsPerRun(10, func() { buf = Encode(d.Decode(buf[:0], r.compressed)[:0], r.packets[0]) }))
}

func FuzzHuffman(f *testing.F) {
	f.Add(recordings(f)[0].compressed[:200], uint8(9))
	f.Add(make([]byte, 64), uint8(63))
	f.Add(bytes.Repeat([]byte{0xFF}, 64), uint8(0))
	reference := newTree()
	f.Fuzz(func(t *testing.T, data []byte, split uint8) {
		var d Decoder
		var got []byte
		for read := range slices.Chunk(data, int(split)+1) {
			got = d.Decode(got, read)
		}
		require.True(t, bytes.Equal(reference.decode(nil, data), got))

		back, rest, done := new(Decoder).Next(nil, append(Encode(nil, data), data...))
		require.True(t, done && bytes.Equal(data, back) && bytes.Equal(data, rest))
	})
}

func BenchmarkDecode(b *testing.B) {
	var stream []byte
	for _, r := range recordings(b) {
		stream = append(stream, r.compressed...)
	}
	run := func(name string, decode func(dst, src []byte) []byte) {
		b.Run(name, func(b *testing.B) {
			out := decode(nil, stream)
			b.SetBytes(int64(len(out)))
			for b.Loop() {
				out = decode(out[:0], stream)
			}
		})
	}
	run("table", new(Decoder).Decode)
	run("tree", newTree().decode)
}
