package litenet

import (
	"context"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// echoServer serves one client on loopback, and sends each message back the way it came.
type echoServer struct {
	socket net.PacketConn
	deaf   atomic.Bool
	ended  chan error
}

func startEcho(t *testing.T) *echoServer {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { socket.Close() })
	e := &echoServer{socket: socket, ended: make(chan error, 1)}
	go e.serve()
	return e
}

func (e *echoServer) serve() {
	s, buffer := opened(time.Now()), make([]byte, 2000)
	s.timeout = time.Hour
	for s.err == nil {
		n, client, err := e.socket.ReadFrom(buffer)
		if err != nil {
			return
		}
		var request litenetlib.Connect
		switch {
		case e.deaf.Load():
			continue
		case request.UnmarshalBinary(buffer[:n]) != nil:
			s.handle(buffer[:n], time.Now())
		case request.Key == "open":
			s.request = request
			s.put(&litenetlib.Accept{ConnectTime: request.ConnectTime})
		default:
			s.put(&litenetlib.Disconnect{ConnectTime: request.ConnectTime})
		}
		for _, m := range drain(s) {
			s.send(m)
		}
		for _, datagram := range s.poll(time.Now()) {
			_, _ = e.socket.WriteTo(datagram, client)
		}
	}
	e.ended <- s.err
}

func (e *echoServer) dial(t *testing.T, timeout time.Duration) *Conn {
	c, err := Dial(t.Context(), e.socket.LocalAddr().String(), Config{Key: "open", Timeout: timeout})
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func TestMessagesComeBackFromAnEchoServer(t *testing.T) {
	server := startEcho(t)
	c := server.dial(t, time.Minute)
	assert.Equal(t, Version1, c.Version())
	for _, m := range []Message{
		{Unreliable, 0, make([]byte, MaxUnreliableSize)}, {ReliableUnordered, 1, numbered(7)}, {ReliableOrdered, 2, make([]byte, 100_000)},
		{Sequenced, 3, make([]byte, MaxSequencedSize)}, {ReliableSequenced, Channels - 1, make([]byte, MaxSequencedSize)},
	} {
		require.NoError(t, c.SendOn(t.Context(), m.Channel, m.Delivery, m.Data))
		got, err := c.Receive(t.Context())
		require.NoError(t, err)
		assert.Equal(t, m, got)
	}
	assert.ErrorIs(t, c.Send(t.Context(), Unreliable, make([]byte, MaxUnreliableSize+1)), ErrTooLarge)
	assert.ErrorIs(t, c.Send(t.Context(), ReliableSequenced, make([]byte, MaxSequencedSize+1)), ErrTooLarge)
	assert.ErrorContains(t, c.SendOn(t.Context(), Channels, Sequenced, nil), "no channel 64")
	assert.ErrorContains(t, c.Send(t.Context(), ReliableSequenced+1, nil), "5 is no Delivery")
	require.NoError(t, c.Flush(t.Context()))
	require.NoError(t, c.Close())
	assert.ErrorIs(t, <-server.ended, ErrDisconnected)
	assert.ErrorIs(t, c.Send(t.Context(), ReliableOrdered, nil), ErrClosed)
}

func TestConnectingFailsWithTheReason(t *testing.T) {
	server := startEcho(t)
	address := server.socket.LocalAddr().String()
	_, err := Dial(t.Context(), address, Config{Key: "wrong", Timeout: time.Minute})
	assert.ErrorIs(t, err, ErrRejected)
	_, err = Dial(t.Context(), address, Config{Version: 3})
	assert.ErrorContains(t, err, "Config.Version is 3")
	server.deaf.Store(true)
	_, err = Dial(t.Context(), address, Config{Key: "open", Timeout: 30 * time.Millisecond})
	assert.ErrorIs(t, err, ErrTimeout)
}

func TestEveryWaitEndsWithItsContext(t *testing.T) {
	server := startEcho(t)
	c := server.dial(t, time.Minute)
	server.deaf.Store(true)
	for range 2 {
		require.NoError(t, c.Send(t.Context(), ReliableOrdered, make([]byte, MaxReliableSize)))
	}
	for name, wait := range map[string]func(context.Context) error{
		"Send":  func(ctx context.Context) error { return c.Send(ctx, ReliableOrdered, nil) },
		"Flush": c.Flush,
		"Receive": func(ctx context.Context) error {
			_, err := c.Receive(ctx)
			return err
		},
		"Dial": func(ctx context.Context) error {
			_, err := Dial(ctx, server.socket.LocalAddr().String(), Config{Timeout: time.Minute})
			return err
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		assert.ErrorIs(t, wait(ctx), context.DeadlineExceeded, name)
		cancel()
	}
}

func TestCloseWaitsForTheLastMessages(t *testing.T) {
	server := startEcho(t)
	c := server.dial(t, time.Minute)
	require.NoError(t, c.Send(t.Context(), ReliableOrdered, make([]byte, 200_000)), "more than goes out at once")
	require.NoError(t, c.Close())
	assert.True(t, c.session.allAcknowledged())

	server = startEcho(t)
	c = server.dial(t, 200*time.Millisecond)
	server.deaf.Store(true)
	require.NoError(t, c.Send(t.Context(), ReliableOrdered, nil))
	assert.ErrorContains(t, c.Close(), "has not acknowledged")
}
