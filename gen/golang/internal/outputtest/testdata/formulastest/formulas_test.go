package formulastest

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"runtime"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAUnionTakesMemoryForItsOwnCaseOnly(t *testing.T) {
	const items = 10_000
	input := append(binary.BigEndian.AppendUint16([]byte{1}, items), make([]byte, 2*items)...)
	var bag Bag
	assert.Less(t, allocated(func() { require.NoError(t, bag.UnmarshalBinary(input)) }), uint64(64*items), "Large has 128 bytes")
	assert.Len(t, bag.Items, items)
}

func TestAUsedUnionKeepsItsStructOnlyForTheSameCase(t *testing.T) {
	kept := &Small{N: 1}
	bag := Bag{Items: []Item{kept, &Large{}, (*Small)(nil)}}
	require.NoError(t, bag.UnmarshalBinary([]byte{1, 0, 3, 0, 7, 0, 8, 0, 9}))
	assert.Equal(t, []Item{&Small{N: 7}, &Small{N: 8}, &Small{N: 9}}, bag.Items)
	assert.Same(t, kept, bag.Items[0])
}

func TestAUnionWithNoCaseIsRefused(t *testing.T) {
	for _, item := range []Item{nil, (*Small)(nil)} {
		_, err := (&Bag{Items: []Item{&Small{}, item}}).MarshalBinary()
		require.ErrorIs(t, err, ErrBadValue)
		assert.ErrorContains(t, err, "Bag.items[1]")
	}
}

func TestAHostileCountNeitherWrapsNorAllocates(t *testing.T) {
	for _, c := range []struct {
		width, height uint64
		want          error
	}{
		{1 << 32, 1 << 32, ErrBadValue}, // would wrap to 0
		{1<<63 + 1, 2, ErrBadValue},     // to 2
		{1 << 31, 1 << 31, ErrTruncated},
		{1 << 10, 1 << 10, ErrTruncated},
	} {
		input := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte{2}, c.width), c.height)
		input = append(input, make([]byte, 8)...)
		var err error
		assert.Less(t, allocated(func() { err = new(Grid).UnmarshalBinary(input) }), uint64(1<<16))
		assert.ErrorIs(t, err, c.want, "%d by %d", c.width, c.height)
	}
}

func TestTheEncoderCatchesWhatCheckCouldNotTry(t *testing.T) {
	b, err := (&Wide{N: 123456788}).MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, []byte{3, 0x07, 0x5B, 0xCD, 0x14}, b)
	_, err = (&Wide{N: 123456789}).MarshalBinary()
	assert.ErrorIs(t, err, ErrBadValue)
}

func TestAStreamFindsTheEndThatAFormulaGives(t *testing.T) {
	r := NewServerReader(iotest.OneByteReader(bytes.NewReader([]byte{4, 2, 0x81, 0x10, 7, 8, 9, 4, 0})))
	for _, want := range []*Update{{Mask: []uint8{0x81, 0x10}, Values: []uint8{7, 8, 9}}, {}} {
		got, err := r.Read()
		require.NoError(t, err)
		assert.True(t, want.Equal(got.(*Update)), got)
	}
	_, err := r.Read()
	assert.ErrorIs(t, err, io.EOF)
}

func TestNoErrorTellsWhatAFormulaMadeOfASecret(t *testing.T) {
	_, err := (&Pin{Pin: 9321}).MarshalBinary()
	assert.ErrorContains(t, err, "`pin - 9000`, which is a secret number")
	assert.ErrorContains(t, new(Pin).UnmarshalBinary([]byte{5, 0, 1}), "`pin - 9000` is a secret number")
}

func TestAFormulaReadsWhatTheContextLeavesOutAsZero(t *testing.T) {
	for v2, want := range map[bool][]byte{true: {6, 12, 1, 3}, false: {6, 20}} {
		c := DefaultCodec()
		c.V2 = v2
		got, err := c.AppendBinary(nil, &Newer{Kind: KindHeal, Marks: MarkSeen | MarkKept})
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestNoZerosStandInForWhatAFormulaMeasures(t *testing.T) {
	var keyed Keyed
	require.NoError(t, json.Unmarshal([]byte(`{"echo": "0102"}`), &keyed))
	_, err := keyed.MarshalBinary()
	assert.ErrorContains(t, err, "Keyed.key")
}

func TestAFaultHasItsOffsetBesideACatchAllWithAConvertedOpcode(t *testing.T) {
	assert.ErrorContains(t, new(Known).UnmarshalBinary([]byte{2, 0xAA, 0}), "Known.level at byte 2")
}
