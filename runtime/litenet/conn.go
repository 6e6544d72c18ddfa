package litenet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"
)

// Conn is a connection to a server. Its methods may be called from several goroutines.
// It answers a server's probes for a larger datagram size, but keeps its own to 1,024 bytes.
type Conn struct {
	socket  net.Conn
	running sync.WaitGroup
	writing sync.Mutex // keeps datagrams in their order, or a sequenced one would be overtaken by the next

	mu      sync.Mutex
	session *session
	changed chan struct{} // closed, and replaced, whenever a wait may be over
}

// Dial connects to a server such as "127.0.0.1:9050". The context limits only the connecting.
// Finding out that the server has version 2.x costs one more round trip.
func Dial(ctx context.Context, address string, config Config) (*Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "udp", address)
	if err != nil {
		return nil, fmt.Errorf("litenet: %w", err)
	}
	if udp, ok := socket.(*net.UDPConn); ok {
		_ = udp.SetReadBuffer(1 << 20) // a server sends the windows of all channels at once; a smaller buffer only costs resends
	}
	return Connect(ctx, socket, config)
}

// Connect is [Dial] over a socket of your own, on which each Read and Write is one datagram.
// The socket is closed with the connection, or if connecting fails.
func Connect(ctx context.Context, socket net.Conn, config Config) (*Conn, error) {
	if config.Version > Version2 {
		socket.Close()
		return nil, fmt.Errorf("litenet: Config.Version is %d, and must be 1, 2 or 0 for either", config.Version)
	}
	var server netip.AddrPort
	if address, ok := socket.RemoteAddr().(*net.UDPAddr); ok {
		server = address.AddrPort()
	}
	c := &Conn{socket: socket, session: newSession(config, server, time.Now()), changed: make(chan struct{})}
	c.running.Add(2)
	go c.read()
	go c.tick()
	if err := c.await(ctx, func(s *session) bool { return s.isReady(time.Now()) }); err != nil {
		c.Close()
		return nil, fmt.Errorf("connecting to %v: %w", socket.RemoteAddr(), err)
	}
	return c, nil
}

// Version returns the version of the library that the server speaks.
func (c *Conn) Version() Version {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session.version
}

// Send is [Conn.SendOn] for channel 0, which every server has.
func (c *Conn) Send(ctx context.Context, delivery Delivery, data []byte) error {
	return c.SendOn(ctx, 0, delivery, data)
}

// SendOn queues a copy of data, and does not wait for it to arrive. For ReliableUnordered and ReliableOrdered it waits
// while about a thousand datagrams of that delivery and channel are queued, or eight thousand in all.
//
// A server ignores a channel that it does not have, so a reliable message there is never acknowledged.
func (c *Conn) SendOn(ctx context.Context, channel int, delivery Delivery, data []byte) error {
	switch {
	case channel < 0 || channel >= Channels:
		return fmt.Errorf("litenet: there is no channel %d, only 0 to %d", channel, Channels-1)
	case delivery > ReliableSequenced:
		return fmt.Errorf("litenet: %d is no Delivery", delivery)
	case len(data) > delivery.maxSize():
		return fmt.Errorf("%w: it has %d bytes, and the limit for its delivery is %d", ErrTooLarge, len(data), delivery.maxSize())
	}
	err := c.await(ctx, func(s *session) bool { return s.err == nil && s.send(Message{delivery, channel, data}) })
	c.update(func(*session) {})
	return err
}

// Receive waits for the next message. Once the connection has ended, it gives those that had come, and then the reason.
//
// If it is not called, the oldest of over 256 Unreliable and Sequenced messages are dropped, and the server
// is made to wait once there are 1,024 reliable ones, or 4 MiB of them.
//
// Messages that have come in part may take 16 MiB, and 1 MiB each. Past that, or if fragments contradict
// each other, the connection ends in [ErrMessageLost].
func (c *Conn) Receive(ctx context.Context) (Message, error) {
	var message Message
	err := c.await(ctx, func(s *session) (ok bool) {
		message, ok = s.inbox.take()
		return ok
	})
	return message, err
}

// Flush waits until the server has acknowledged every reliable message; of ReliableSequenced ones, the latest.
func (c *Conn) Flush(ctx context.Context) error { return c.await(ctx, (*session).allAcknowledged) }

// Dropped counts what has come and was thrown away: datagrams that were malformed or of an
// unknown kind, and Unreliable and Sequenced messages that nobody took.
// A malformed datagram is not acknowledged, and the connection goes on.
func (c *Conn) Dropped() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session.inbox.dropped
}

// linger is how long Close waits for the last messages: enough for many resends, and short enough for a program that is quitting.
const linger = 2 * time.Second

// Close gives the reliable messages that were sent up to two seconds to arrive, then tells the server
// and ends the connection. It returns an error if the server has not acknowledged them all by then.
func (c *Conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), linger)
	defer cancel()
	err := c.Flush(ctx)
	c.update(func(s *session) {
		if s.err == nil {
			s.close(ErrClosed)
		}
	})
	c.running.Wait()
	if err != nil {
		return fmt.Errorf("litenet: closed with reliable messages that the server has not acknowledged: %w", err)
	}
	return nil
}

// await calls done, with the lock held, until it reports true or the connection ends.
func (c *Conn) await(ctx context.Context, done func(*session) bool) error {
	for ctx.Err() == nil {
		c.mu.Lock()
		ok, err, changed := done(c.session), c.session.err, c.changed
		c.mu.Unlock()
		if ok {
			return nil
		}
		if err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// update changes the session, sends what is due, and reports whether the connection goes on.
func (c *Conn) update(change func(*session)) bool {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mu.Lock()
	change(c.session)
	datagrams, ended := c.session.poll(time.Now()), c.session.err != nil
	close(c.changed)
	c.changed = make(chan struct{})
	c.mu.Unlock()
	for _, datagram := range datagrams {
		_, _ = c.socket.Write(datagram) // a datagram that fails is one that is lost
	}
	if ended {
		c.socket.Close()
	}
	return !ended
}

func (c *Conn) tick() {
	defer c.running.Done()
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for c.update(func(*session) {}) {
		<-ticker.C
	}
}

func (c *Conn) read() {
	defer c.running.Done()
	buffer := make([]byte, 1<<16)
	for goesOn := true; goesOn; {
		n, err := c.socket.Read(buffer)
		var passing *net.OpError
		switch {
		case err == nil:
			goesOn = c.update(func(s *session) { s.handle(buffer[:n], time.Now()) })
		case errors.As(err, &passing) && !errors.Is(err, net.ErrClosed):
			time.Sleep(tickInterval) // such as "connection refused" while a server restarts; silence decides
		default:
			goesOn = c.update(func(s *session) { s.end(fmt.Errorf("%w: %w", ErrClosed, err)) })
		}
	}
}
