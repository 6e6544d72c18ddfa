package interp_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

const wideStruct = "{fields: [a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64]}"

// assertStopsInTime checks that a packet is refused before it has taken much more than the budget of 1 MiB.
func assertStopsInTime(t *testing.T, c interp.Codec, packet []byte) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := c.Decode(model.FromServer, packet)
	runtime.ReadMemStats(&after)
	require.ErrorContains(t, err, "bad value: the packet needs more memory than the schema's maxMemory of 1 MiB")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(3<<20))
}

func TestBinaryPacketsShareOneBudget(t *testing.T) {
	c := parse(t, `
pktgen: 1
protocol: hungry
maxMemory: 1 MiB
frames: {main: [id: {type: u8, role: opcode}, length: {type: u32, role: length, of: body}]}
structs:
  Chunk: {fields: [{size: u16, fields: [{zlib: u32, fields: [data: {type: bytes, until: end}]}]}]}
  Slot: {fields: [used: bool, {if: used, then: [a: u64, b: u64, c: u64, d: u64, e: u64, f: u64]}]}
packets:
  Chunks: {from: server, opcode: 1, fields: [chunks: {list: Chunk, until: end}]}
  Slots: {from: server, opcode: 2, fields: [slots: {list: Slot, until: end}]}
  Bits: {from: server, opcode: 3, fields: [bits: {list: u1, count: u32}]}
`)
	framed := func(id byte, body []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{id}, uint32(len(body))), body...)
	}
	const inflated = 200_000
	stream := bytes.NewBuffer(binary.BigEndian.AppendUint32(nil, inflated))
	writer := zlib.NewWriter(stream)
	_, err := writer.Write(make([]byte, inflated))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	chunk := append(binary.BigEndian.AppendUint16(nil, uint16(stream.Len())), stream.Bytes()...)

	_, err = c.Decode(model.FromServer, framed(1, slices.Repeat(chunk, 2)))
	require.NoError(t, err)
	assertStopsInTime(t, c, framed(1, slices.Repeat(chunk, 200)))
	assertStopsInTime(t, c, framed(2, make([]byte, 200_000)))
	assertStopsInTime(t, c, framed(3, append(unhex(t, "00100000"), make([]byte, 1<<17)...)))
}

func TestOneByteStructsAreCharged(t *testing.T) {
	c := parse(t, `
pktgen: 1
protocol: hungry
encoding: msgpack
maxMemory: 1 MiB
structs:
  Wide: `+wideStruct+`
  Wider: {fields: [a: Wide, b: Wide]}
packets:
  Many: {from: server, opcode: 1, fields: [items: {list: Wider}]}
`)
	for _, item := range []string{"90", "C0"} {
		assertStopsInTime(t, c, unhex(t, "92 01 91 DC C350"+strings.Repeat(item, 50_000)))
	}
}

func TestSpilledJSONIsTheSameInLittleMemory(t *testing.T) {
	c := load(t, "testdata/msgpack.yaml")
	m := message(t, c, "Gear", `{"name":"`+strings.Repeat(`\u0001`, 50_000)+`","worn":{"1":"`+strings.Repeat("ab", 200_000)+`"}}`)
	var written bytes.Buffer
	rest, err := interp.SpillJSON(&written, nil, m, true)
	require.NoError(t, err)
	assert.Less(t, cap(rest), 200_000)
	assert.Equal(t, string(interp.AppendJSON(nil, m)), written.String()+string(rest))
}
