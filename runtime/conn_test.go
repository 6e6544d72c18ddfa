package runtime

import (
	"bytes"
	"context"
	"io"
	"net"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/huffman"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func compressedConn(stream []byte) *Conn {
	conn := NewConn(newTape(stream, 3, 1), ClientSide, uo.DefaultCodec())
	conn.StartCompression()
	return conn
}

func TestCompressedStreamSurvivesBadPackets(t *testing.T) {
	ping := []byte{0x73, 5}
	for name, bad := range map[string][]byte{
		"unknown id":       {0xFE, 1, 2, 3},
		"cut short":        {0x21, 0},
		"length too short": {0xAE, 0, 1},
		"bad content":      {0xA8, 0, 6, 0, 0, 9},
	} {
		conn := compressedConn(huffman.Encode(huffman.Encode(nil, bad), ping))
		_, err := conn.ReadPacket(t.Context())
		assert.ErrorIs(t, err, ErrBadPacket, name)
		p, err := conn.ReadPacket(t.Context())
		require.NoError(t, err, name)
		assert.Equal(t, &uo.Ping{Sequence: 5}, p)
	}
}

func TestSeveralPacketsUnderOneEndMark(t *testing.T) {
	conn := compressedConn(huffman.Encode(huffman.Encode(nil, nil), []byte{0x73, 1, 0x73, 2}))
	for _, want := range []uint8{1, 2} {
		p, err := conn.ReadPacket(t.Context())
		require.NoError(t, err)
		assert.Equal(t, &uo.Ping{Sequence: want}, p)
	}
}

func TestStreamsThatCannotGoOn(t *testing.T) {
	plain := func(b ...byte) *Conn { return NewConn(newTape(b, 3, 1), ClientSide, uo.DefaultCodec()) }
	for _, c := range []struct {
		conn *Conn
		want error
	}{
		{plain(0xFE, 0, 0), ErrBrokenStream},
		{plain(0xAE, 0, 1), ErrBrokenStream},
		{plain(0x21, 0), io.ErrUnexpectedEOF},
		{plain(0xAE), io.ErrUnexpectedEOF},
		{compressedConn(huffman.Encode(nil, []byte{0x22, 0xFE, 3})[:2]), io.ErrUnexpectedEOF},
		{compressedConn(make([]byte, 20_000)), ErrBrokenStream},
	} {
		for range 2 {
			_, err := c.conn.ReadPacket(t.Context())
			assert.ErrorIs(t, err, c.want)
		}
	}
}

func TestLargestPacket(t *testing.T) {
	want := &uo.UnknownExtended{Command: 0x7777, Data: bytes.Repeat([]byte{0xAB}, maxPacketSize-5)}
	frame, err := want.MarshalBinary()
	require.NoError(t, err)
	for _, conn := range []*Conn{compressedConn(huffman.Encode(nil, frame)), NewConn(newTape(frame, 5000, 1), ClientSide, uo.DefaultCodec())} {
		got, err := conn.ReadPacket(t.Context())
		require.NoError(t, err)
		assert.True(t, slices.Equal(want.Data, got.(*uo.UnknownExtended).Data))
	}
}

func TestCancelledReadLosesNothing(t *testing.T) {
	near, far := net.Pipe()
	defer near.Close()
	conn := NewConn(near, ClientSide, uo.DefaultCodec())
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = far.Write([]byte{0x73})
		cancel()
	}()
	_, err := conn.ReadPacket(ctx)
	require.ErrorIs(t, err, context.Canceled)

	go func() { _, _ = far.Write([]byte{9}) }()
	p, err := conn.ReadPacket(t.Context())
	require.NoError(t, err)
	assert.Equal(t, &uo.Ping{Sequence: 9}, p)
}

func TestHalfWrittenPacketBreaksTheStream(t *testing.T) {
	near, far := net.Pipe()
	defer near.Close()
	conn := NewConn(near, ClientSide, uo.DefaultCodec())
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = far.Read(make([]byte, 1))
		cancel()
	}()
	assert.ErrorIs(t, conn.WritePacket(ctx, &uo.Ping{}), context.Canceled)
	assert.ErrorIs(t, conn.WritePacket(t.Context(), &uo.Ping{}), ErrBrokenStream)
}

func TestSetCodecChangesLengths(t *testing.T) {
	conn := NewConn(newTape([]byte{0xB9, 0, 0, 0, 1, 0xB9, 0, 2}, 8, 1), ClientSide, uo.DefaultCodec())
	for _, size := range []int{5, 3} {
		frame, err := conn.ReadFrame(t.Context())
		require.NoError(t, err)
		assert.Len(t, frame, size)
		conn.SetCodec(uo.Codec{Client: uo.PeerVersion{5, 0, 9, 1}})
	}
}
