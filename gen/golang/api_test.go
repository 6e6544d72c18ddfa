package golang_test

import (
	"encoding"
	"encoding/binary"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/orion"
	"github.com/pktgen/pktgen/generated/go/uo"
)

var (
	_ encoding.BinaryAppender    = orion.Packet(nil)
	_ encoding.BinaryMarshaler   = orion.Packet(nil)
	_ encoding.BinaryUnmarshaler = orion.Packet(nil)
)

func marshal(t *testing.T, p encoding.BinaryMarshaler) []byte {
	t.Helper()
	b, err := p.MarshalBinary()
	require.NoError(t, err)
	return b
}

func TestRefusedValueLeavesTheBuffer(t *testing.T) {
	for path, p := range map[string]orion.Packet{
		"magnitude":              &orion.Earthquake{Magnitude: 31},
		"name":                   &orion.AddDisplayTimer{HasName: true, Name: "a long name\x00"},
		"width":                  &orion.AddDisplayTimer{Shape: orion.TimerShapeCircle, Width: 1},
		"colorStages":            &orion.AddDisplayTimer{ColorStages: make([]orion.ColorStage, 256)},
		"colorStages[1].percent": &orion.AddDisplayTimer{ColorStages: []orion.ColorStage{{}, {Percent: 101}}},
		"items[0].serial":        &orion.AddItemAura{Items: []orion.ItemAura{{Serial: 1}}},
		"length":                 &orion.AddItemAura{Items: make([]orion.ItemAura, 6000)},
		"speed":                  &orion.GameWindowColor{Speed: 1},
		"timeout":                &orion.GameWindowColor{HasTimeout: true},
		"indexes":                &orion.RemoveCustomGraphic{ClearAll: true, Indexes: []uint16{1}},
		"frame":                  &orion.Features{Frame: 9},
	} {
		for _, room := range []int{0, 1 << 17} {
			b, err := p.AppendBinary(append(make([]byte, 0, room), "kept"...))
			var fault *orion.PacketError
			require.ErrorAs(t, err, &fault, path)
			assert.ErrorIs(t, err, orion.ErrBadValue)
			assert.Equal(t, []any{path, -1, "kept"}, []any{fault.Path, fault.Offset, string(b)})
		}
	}
}

func TestAbsentListKeepsItsMemory(t *testing.T) {
	graphics := marshal(t, &orion.RemoveItemAura{Type: 0, Graphics: []uint16{1, 2, 3}})
	serials := marshal(t, &orion.RemoveItemAura{Type: 1, Serials: []uint32{4}})
	var p orion.RemoveItemAura
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		_ = p.UnmarshalBinary(graphics)
		_ = p.UnmarshalBinary(serials)
	}))
	assert.Equal(t, orion.RemoveItemAura{Type: 1, Graphics: []uint16{}, Serials: []uint32{4}}, p)
}

func TestMarshalAllocatesOnce(t *testing.T) {
	p := &orion.AddDisplayTimer{HasName: true, Name: strings.Repeat("Я🗡a", 50), ColorStages: make([]orion.ColorStage, 200)}
	assert.Equal(t, 1.0, testing.AllocsPerRun(5, func() { _, _ = p.MarshalBinary() }))
	b, err := p.AppendBinary(nil)
	require.NoError(t, err)
	assert.Less(t, cap(b), len(b)*5/4, "an empty buffer grows to the size at once")
}

func TestNestedPacketCountsFromTheOuter(t *testing.T) {
	b := marshal(t, &uo.WorldObjects{Objects: make([]uo.WorldObject, 2)})
	b[5+26]++
	_, err := uo.DecodeServer(b)
	var fault *uo.PacketError
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, []any{uo.ErrBadValue, "WorldObjects", "objects[1].id", 31}, []any{fault.Kind, fault.Packet, fault.Path, fault.Offset})
}

func TestStatedInflatedSizeCostsNoMemory(t *testing.T) {
	b := marshal(t, &uo.CompressedGump{Layout: "{ page 0 }"})
	binary.BigEndian.PutUint32(b[23:], 1<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := uo.DecodeServer(b)
	runtime.ReadMemStats(&after)
	assert.ErrorIs(t, err, uo.ErrBadValue)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<18))
}

func TestDecoderContext(t *testing.T) {
	old := uo.Codec{Client: uo.PeerVersion{5, 0, 9, 1}}
	b, err := old.MarshalBinary(&uo.SupportedFeatures{})
	require.NoError(t, err)
	require.Len(t, b, 3)
	_, err = old.NewDecoder().DecodeServer(b)
	assert.NoError(t, err)
	_, err = new(uo.Decoder).DecodeServer(b)
	assert.ErrorIs(t, err, uo.ErrTruncated, "the zero Decoder has the default version")
}

func TestNames(t *testing.T) {
	assert.Equal(t, "circle", orion.TimerShapeCircle.String())
	assert.Equal(t, "TimerShape(77)", orion.TimerShape(77).String())
	assert.Equal(t, "animated|vertical|0x100", (orion.TimerStyleAnimated | orion.TimerStyleVertical | 0x100).String())
}
