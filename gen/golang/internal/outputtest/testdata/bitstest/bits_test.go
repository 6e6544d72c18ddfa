package bitstest

import (
	"bytes"
	"encoding/hex"
	"io"
	"math"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The bytes after the opcode are those that mas-bandwidth/schema writes for these values.
const shipHex = "013cb4962453c3a5e2971619e10c4b41560e0c088cf4737008aabaab02"

var ship = Ship{
	Kind: 4, Place: []int32{1234567, -2345678, 3456789}, Turn: []int16{100, -200, 300, 400}, Speed: []int32{12345, -23456, 34567},
	HasFlags: true, Flags: 10, Team: 2, Health: 750, Thrust: 42,
}

func assertFault(t *testing.T, err, kind error, path string, offset int) {
	t.Helper()
	var fault *PacketError
	require.ErrorAs(t, err, &fault)
	assert.Equal(t, []any{kind, path, offset}, []any{fault.Kind, fault.Path, fault.Offset}, fault.Detail)
}

func TestShipIsThatOfAnotherCompiler(t *testing.T) {
	b, err := ship.MarshalBinary()
	require.NoError(t, err)
	assert.Equal(t, shipHex, hex.EncodeToString(b))
	var got Ship
	require.NoError(t, got.UnmarshalBinary(b))
	assert.Equal(t, ship, got)

	assertFault(t, got.UnmarshalBinary(b[:27]), ErrTruncated, "health", 26)
	b[28] = 0x0F
	assertFault(t, got.UnmarshalBinary(b), ErrBadValue, "thrust", 27)
}

func TestAnEncoderWritesNothingPastThePacket(t *testing.T) {
	room := bytes.Repeat([]byte{0xEE}, 40)
	b, err := ship.AppendBinary(room[:0])
	require.NoError(t, err)
	assert.Equal(t, bytes.Repeat([]byte{0xEE}, 40-len(b)), room[len(b):])
}

func TestSmallMovesDoNotDrift(t *testing.T) {
	var server, client Player
	var sent, received Delta
	for range 1000 {
		before := server
		server.At.X += 0.0003
		sent.Player.Diff(&before, &server)
		b, err := sent.MarshalBinary()
		require.NoError(t, err)
		require.NoError(t, received.UnmarshalBinary(b))
		require.NoError(t, received.Player.Apply(&client))
	}
	assert.InDelta(t, math.Floor(float64(server.At.X)*512+0.5)/512, client.At.X, 0)
}

func TestADifferenceThatLeavesTheRangeChangesNothing(t *testing.T) {
	var changes PlayerChanges
	changes.Diff(&Player{Health: 90}, &Player{At: Vec3{X: 1}, Health: 95})
	require.True(t, changes.HealthNear)
	other := Player{Health: 99}
	assertFault(t, changes.Apply(&other), ErrBadValue, "health", -1)
	assert.Equal(t, Player{Health: 99}, other)
}

func TestAValueOutsideItsLimitsDoesNotHideInADifference(t *testing.T) {
	var delta Delta
	delta.Player.Diff(&Player{Health: 100}, &Player{Health: 101})
	_, err := delta.MarshalBinary()
	assertFault(t, err, ErrBadValue, "player.health", -1)
}

func TestApplyLeavesTheListsOfACopyAlone(t *testing.T) {
	baseline := Player{Items: []uint8{1, 2}}
	var changes PlayerChanges
	changes.Diff(&baseline, &Player{Items: []uint8{3, 4}})
	next := baseline
	require.NoError(t, changes.Apply(&next))
	changes.Items[0] = 9
	assert.Equal(t, [][]uint8{{1, 2}, {3, 4}}, [][]uint8{baseline.Items, next.Items})
}

// This would take minutes if each new byte made the reader go through the list from its start.
func TestALongListInBitsMayArriveByteByByte(t *testing.T) {
	want := Notes{Notes: make([]Note, 1<<20)}
	for i := 0; i < len(want.Notes); i += 3 {
		want.Notes[i] = Note{Urgent: true, Level: uint8(i % 8)}
	}
	b, err := want.MarshalBinary()
	require.NoError(t, err)
	got, err := NewServerReader(iotest.OneByteReader(bytes.NewReader(b))).Read()
	require.NoError(t, err)
	assert.True(t, want.Equal(got.(*Notes)))
}

func TestAReaderDoesNotWaitForAPacketPastItsMaxSize(t *testing.T) {
	header := []byte{0xFF, 0, 0, 1, 0, 1}
	rest := bytes.NewReader(append(make([]byte, 256-len(header)), 0xFF, 0, 0, 0, 7, 1, 42))
	r := NewServerReader(io.MultiReader(bytes.NewReader(header), rest))
	_, err := r.Read()
	assertFault(t, err, ErrBadValue, "", 0)
	assert.True(t, r.Skipped())
	assert.EqualValues(t, rest.Size(), rest.Len())

	got, err := r.Read()
	require.NoError(t, err)
	assert.Equal(t, &Small{Data: []byte{42}}, got)
}

func TestAReaderKeepsNoMoreOfAPacketWithNoLengthThanItsMaxSize(t *testing.T) {
	r := NewServerReader(iotest.OneByteReader(bytes.NewReader(append([]byte{4}, bytes.Repeat([]byte("a"), 100)...))))
	_, err := r.Read()
	assertFault(t, err, ErrBadValue, "", 0)
	assert.False(t, r.Skipped())
	assert.Len(t, r.Buffered(), 10)
}

// Nothing was ever sent for a new value, so its receiver holds 0, and not the limit to which 0 is clamped.
func TestChangesFromZerosSendAValueAtAClamp(t *testing.T) {
	var changes LensChanges
	changes.Diff(&Lens{}, &Lens{Zoom: 100})
	var received Lens
	require.NoError(t, changes.Apply(&received))
	assert.Equal(t, Lens{Zoom: 100}, received)

	changes.Diff(&Lens{Zoom: 300}, &Lens{Zoom: 400})
	assert.Zero(t, changes)
}
