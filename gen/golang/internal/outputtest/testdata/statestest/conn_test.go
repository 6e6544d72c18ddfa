package statestest

import (
	"bytes"
	"io"
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// peer is a connection whose two halves a test chooses.
type peer struct {
	io.Reader
	io.Writer
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(b []byte) (int, error) { return f(b) }

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(b []byte) (int, error) { return f(b) }

func inLobby(c *Codec) { c.Stage = StageLobby }

func TestReadersAndWritersFollowTheirOwnPackets(t *testing.T) {
	var stream bytes.Buffer
	w, packets := NewClientWriter(&stream), []ClientPacket{&Hello{Next: StageLobby}, &Chat{A: 7}, &Louder{By: 2}}
	for _, p := range packets {
		require.NoError(t, w.Write(p))
	}
	r := NewClientReader(&stream)
	for _, want := range packets {
		got, err := r.Read()
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	assert.Equal(t, w.Codec, r.Codec)
	assert.EqualValues(t, 7, r.Codec.Volume)

	w.Codec.Stage, r.Codec.Stage = StageInGame, StageInGame
	require.NoError(t, w.Write(&Move{A: 1}))
	got, err := r.Read()
	require.NoError(t, err)
	assert.Equal(t, &Move{A: 1}, got)
}

func TestAValueThatTheContextCannotTakeIsABadPacket(t *testing.T) {
	codec := DefaultCodec()
	assert.ErrorIs(t, codec.Follow(&Louder{By: 251}), ErrBadValue)
	require.NoError(t, codec.Follow(&Chat{}))
	assert.Equal(t, DefaultCodec(), codec)

	r := NewClientReader(bytes.NewReader([]byte{0, 3, 3, 0, 3, 1}))
	_, err := r.Read()
	assert.ErrorIs(t, err, ErrBadValue)
	assert.True(t, r.Skipped())
	_, err = r.Read()
	require.NoError(t, err)
	assert.Equal(t, StageLobby, r.Codec.Stage)
}

func TestAWriteThatSendsNothingChangesNothing(t *testing.T) {
	var sent bytes.Buffer
	timesOut := true
	link := peer{Writer: writerFunc(func(b []byte) (int, error) {
		if timesOut {
			return 0, os.ErrDeadlineExceeded
		}
		return sent.Write(b)
	})}
	c, w := NewServerConn(link), NewServerWriter(link)
	c.UpdateCodec(inLobby)
	inLobby(&w.Codec)
	before := c.Codec()
	for _, write := range []func(ServerPacket) error{c.Write, w.Write} {
		timesOut = true
		assert.ErrorIs(t, write(&Start{}), os.ErrDeadlineExceeded)
		timesOut = false
		assert.ErrorIs(t, write(&Start{Level: 10}), ErrBadValue)
		assert.ErrorIs(t, write(&Louder{By: 251}), ErrBadValue)
	}
	assert.Equal(t, []Codec{before, before}, []Codec{c.Codec(), w.Codec})
	assert.Zero(t, sent.Len())

	require.NoError(t, c.Write(&Start{}))
	assert.Equal(t, StageInGame, c.Codec().Stage)
}

func TestAWaitingReadTakesTheContextOfAWriteThatHasNotReturned(t *testing.T) {
	waiting, answers, read := make(chan bool), make(chan []byte), make(chan ClientPacket)
	var got ClientPacket
	c := NewServerConn(peer{
		readerFunc(func(b []byte) (int, error) {
			waiting <- true
			return copy(b, <-answers), nil
		}),
		writerFunc(func(b []byte) (int, error) {
			answers <- []byte{0, 6, 0, 0, 0, 9}
			got = <-read
			return len(b), nil
		}),
	})
	c.UpdateCodec(inLobby)
	go func() {
		p, err := c.Read()
		assert.NoError(t, err)
		read <- p
	}()
	<-waiting
	require.NoError(t, c.Write(&Start{}))
	assert.Equal(t, &Move{A: 9}, got)
}

func TestBothEndsCountEveryPacketThatSets(t *testing.T) {
	const each = 100
	near, far := net.Pipe()
	defer near.Close()
	server, client, done := NewServerConn(near), NewClientConn(far), make(chan error)
	for _, step := range []func() error{
		func() error { return server.Write(&Louder{By: 1}) },
		func() error { return client.Write(&Louder{By: 1}) },
		func() error { _, err := server.Read(); return err },
		func() error { _, err := client.Read(); return err },
		func() error { server.UpdateCodec(inLobby); _ = client.Codec(); return nil },
	} {
		go func() {
			var err error
			for i := 0; i < each && err == nil; i++ {
				err = step()
			}
			done <- err
		}()
	}
	for range 5 {
		require.NoError(t, <-done)
	}
	assert.EqualValues(t, 5+2*each, server.Codec().Volume)
	assert.EqualValues(t, 5+2*each, client.Codec().Volume)
}

func TestAConnectionHasTheOptionsOfItsReader(t *testing.T) {
	c := NewServerConn(peer{bytes.NewReader([]byte{4, 4, 0, 0, 4, 3, 1, 0xAA}), io.Discard})
	c.MaxPacketSize, c.ReuseValues = 3, true
	_, err := c.Read()
	assert.ErrorContains(t, err, "MaxPacketSize is 3")
	assert.True(t, c.Skipped())
	_, err = c.Read()
	require.NoError(t, err)
	assert.Equal(t, []byte{0xAA}, c.Buffered())

	c.UpdateCodec(func(codec *Codec) { codec.Stage = 3 })
	_, err = c.Read()
	assert.ErrorContains(t, err, "Codec.Stage is")
}

func TestAWarmConnectionAllocatesNothing(t *testing.T) {
	var loop bytes.Buffer
	c, p := NewServerConn(&loop), &Louder{}
	c.ReuseValues = true
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_ = c.Write(p)
		_, _ = c.Read()
	}))
}
