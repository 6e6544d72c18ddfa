package sidestest

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	moveUp   = []byte{0, 6, 0xB5, 0, 0, 0, 0, 7}
	moveDown = []byte{0, 4, 0xB5, 0, 0, 7}
)

func TestEachSideReadsWithItsOwnHeader(t *testing.T) {
	got, err := DecodeClient(moveUp)
	require.NoError(t, err)
	assert.True(t, got.(*Move).Equal(&Move{X: 7, Frame: MoveFrameUp}))
	got, err = new(Decoder).DecodeServer(moveUp)
	require.NoError(t, err)
	assert.True(t, got.(*Move).Equal(&Move{Rest: []byte{0, 7}, Frame: MoveFrameDown}))
	read, err := NewServerReader(bytes.NewReader(moveDown)).Read()
	require.NoError(t, err)
	assert.True(t, read.(*Move).Equal(&Move{X: 7, Frame: MoveFrameDown}))
}

func TestAnEchoTakesTheHeaderOfItsWriter(t *testing.T) {
	received, err := NewClientReader(bytes.NewReader(moveUp)).Read()
	require.NoError(t, err)
	var sent bytes.Buffer
	require.NoError(t, NewServerWriter(&sent).Write(received.(*Move)))
	assert.Equal(t, moveDown, sent.Bytes())
	assert.Equal(t, MoveFrameUp, received.(*Move).Frame)
}

func TestAWriterKeepsAFrameOfItsOwnSide(t *testing.T) {
	var sent bytes.Buffer
	w := NewClientWriter(&sent)
	for frame, want := range map[MoveFrame][]byte{0: moveUp, MoveFrameDown: moveUp, MoveFrameMarked: {0, 7, 0xFF, 0xFF, 0xFF, 0xFF, 0xB5, 0, 7}} {
		sent.Reset()
		move := &Move{X: 7, Frame: frame}
		require.NoError(t, w.Write(move))
		assert.Equal(t, want, sent.Bytes())
		assert.Zero(t, testing.AllocsPerRun(10, func() { sent.Reset(); _ = w.Write(move) }))
	}
	assert.ErrorContains(t, w.Write(&Move{Frame: 9}), "there is no frame 9")
}

func TestWithoutASenderNothingIsGuessed(t *testing.T) {
	_, err := (&Move{X: 7}).MarshalBinary()
	assert.ErrorIs(t, err, ErrBadValue)
	assert.ErrorContains(t, err, "set Frame to MoveFrameDown for the server or MoveFrameUp for the client")
	assert.ErrorContains(t, (&Move{Frame: MoveFrameUp}).UnmarshalBinary(moveDown), "call DecodeServer or DecodeClient")

	var ping Ping // whose headers cannot be taken for each other
	require.NoError(t, ping.UnmarshalBinary([]byte{0, 3, 1, 0, 9}))
	assert.Equal(t, Ping{N: 9, Frame: PingFrameDown}, ping)
}
