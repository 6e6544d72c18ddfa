package runtime

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	pingInterval   = 30 * time.Second // RunUO drops a connection after 90 s without traffic
	maxSilentPings = 3
	// maxBadPackets in a row mean noise, and not a shard's own additions to the protocol.
	maxBadPackets = 16
	outboxSize    = 256
)

var (
	errNotReading = errors.New("the shard has stopped reading")
	errHungUp     = errors.New("the shard closed the connection")
)

// A session is one login, and the game connection that follows it.
type session struct {
	ctx      context.Context
	end      context.CancelCauseFunc
	workers  sync.WaitGroup
	finished chan struct{} // closed when its goroutines have returned

	// These two are guarded by the client's lock.
	conn    *Conn // nil until the game connection takes packets
	entered bool

	// One goroutine writes, so that a shard that does not read cannot stall the reader or a step.
	outbox   chan outgoing
	sendTurn chan struct{} // lets callers take one place in the outbox between them
	silence  atomic.Int32  // ping intervals since the last packet
}

type outgoing struct {
	frame   []byte
	written chan struct{} // nil for the client's own packets
}

func newSession() *session {
	s := &session{finished: make(chan struct{}), outbox: make(chan outgoing, outboxSize), sendTurn: make(chan struct{}, 1)}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	return s
}

func (s *session) spawn(work func()) {
	s.workers.Add(1)
	go func() {
		defer s.workers.Done()
		work()
	}()
}

// finish ends a session, unless it has ended already, and waits for its workers.
func (c *Client) finish(s *session, cause error) {
	c.mu.Lock()
	s.end(cause)
	conn := s.conn
	c.notify()
	c.mu.Unlock()
	if conn != nil {
		conn.Close()
	}
	s.workers.Wait()
	c.config.Logger.Info("disconnected", "cause", context.Cause(s.ctx))
	close(s.finished)
}

func (s *session) err() error { return fmt.Errorf("%w: %w", ErrDisconnected, context.Cause(s.ctx)) }

func (s *session) post(frame []byte) { s.enqueue(outgoing{frame: frame}) }

func (s *session) enqueue(o outgoing) {
	select {
	case s.outbox <- o:
	default:
		s.end(errNotReading)
	}
}

func (s *session) send(ctx context.Context, frame []byte) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case s.sendTurn <- struct{}{}:
	case <-s.ctx.Done():
		return s.err()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	written := make(chan struct{})
	s.enqueue(outgoing{frame, written})
	return s.await(ctx, written)
}

func (s *session) await(ctx context.Context, event <-chan struct{}) (err error) {
	select {
	case <-event:
		return nil
	case <-s.ctx.Done():
		err = s.err()
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	select {
	case <-event: // a shard that hangs up on a logout did get it
		return nil
	default:
		return err
	}
}

// write sends the outbox until the session ends.
func (s *session) write(conn *Conn) {
	for {
		select {
		case <-s.ctx.Done():
			return
		case o := <-s.outbox:
			if err := conn.WriteFrame(s.ctx, o.frame); err != nil {
				s.end(err)
				return
			}
			if o.written != nil {
				close(o.written)
				<-s.sendTurn
			}
		}
	}
}

// keepAlive pings until the session ends, and ends it if nothing comes back.
func (c *Client) keepAlive(s *session) {
	due := make(chan struct{}, 1)
	for {
		stop := c.config.Clock.AfterFunc(pingInterval, func() { due <- struct{}{} })
		select {
		case <-s.ctx.Done():
			stop()
			return
		case <-due:
		}
		if s.silence.Add(1) > maxSilentPings {
			s.end(ErrSilent)
			return
		}
		c.mu.Lock()
		c.post(&uo.Ping{})
		c.mu.Unlock()
	}
}

// read handles packets until the connection fails, and returns why.
func (c *Client) read(s *session, conn *Conn) error {
	for s.ctx.Err() == nil {
		if _, err := c.next(s, conn); errors.Is(err, io.EOF) {
			return errHungUp
		} else if err != nil {
			return err
		}
	}
	return context.Cause(s.ctx)
}

// next handles and returns the next good packet.
func (c *Client) next(s *session, conn *Conn) (Packet, error) {
	for bad := 1; ; bad++ {
		p, err := c.receive(s, conn)
		if !errors.Is(err, ErrBadPacket) {
			return p, err
		}
		if bad == maxBadPackets {
			return nil, fmt.Errorf("%w: %d bad packets in a row; the last: %w", ErrBrokenStream, bad, err)
		}
		c.config.Logger.Warn("skipped a packet", "error", err)
	}
}
