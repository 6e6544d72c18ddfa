package runtime

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// With this many bytes waiting for the handlers, or to be written, nothing more is read.
	maxInbox  = 16 << 20
	maxOutbox = 1 << 20
	// maxWriteStall is how long the outbox may stay full.
	maxWriteStall = 5 * time.Second
)

var errNotReading = errors.New("the shard has stopped reading")

// A session is one try of a login, and the game connection that follows it.
type session struct {
	ctx      context.Context
	end      context.CancelCauseFunc
	workers  sync.WaitGroup
	finished chan struct{} // closed when its goroutines have returned

	silence silence

	// These are the login's own, until the session has finished.
	encryption    Encryption // on or off
	understood    bool       // the shard has answered that form with its list
	wrongPassword error
	next          *session // the try that follows, if this one failed

	// These are guarded by the client's lock.
	conn    *Conn // nil until the game connection takes packets
	entered bool
	created *creation // by this try or an earlier one, until the shard has said what name it gave
	renamed bool

	// One goroutine runs the handlers, so that one that blocks cannot stall the state.
	inbox      *queue[Packet]
	readerDone chan struct{}
	// These two are the reader's own.
	handlersBehind bool
	lastCatchUp    int

	// One goroutine writes, so that a shard that does not read cannot stall the reader or a step.
	outbox   *queue[outgoing]
	sendTurn chan struct{} // lets callers take one place in the outbox between them
}

type outgoing struct {
	frame   []byte
	written chan struct{} // nil for the client's own packets
}

func newSession(clock Clock) *session {
	s := &session{
		finished: make(chan struct{}), readerDone: make(chan struct{}), sendTurn: make(chan struct{}, 1),
		inbox: newQueue[Packet](), outbox: newQueue[outgoing](), silence: silence{clock: clock},
	}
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

// finish ends a session, unless it has ended already, and waits for its workers. The reader calls it last.
func (c *Client) finish(s *session, cause error) {
	c.mu.Lock()
	s.end(cause)
	conn := s.conn
	c.notify()
	c.mu.Unlock()
	if conn != nil {
		conn.Close()
	}
	close(s.readerDone)
	s.workers.Wait()
	c.config.Logger.Info("disconnected", "cause", context.Cause(s.ctx))
	close(s.finished)
}

// sleep waits by the system's clock, or until the session ends.
func (s *session) sleep(d time.Duration) {
	select {
	case <-s.ctx.Done():
	case <-time.After(d):
	}
}

func (s *session) err() error { return fmt.Errorf("%w: %w", ErrDisconnected, context.Cause(s.ctx)) }

func (s *session) post(frame []byte) { s.outbox.put(outgoing{frame: frame}, len(frame)) }

// awaitRoom holds the reader while the handlers or the writer are far behind, which bounds memory.
func (s *session) awaitRoom() error {
	s.inbox.awaitBelow(s.ctx, maxInbox, nil)
	if !s.outbox.below(maxOutbox) && !s.outbox.awaitBelow(s.ctx, maxOutbox, time.After(maxWriteStall)) {
		s.end(errNotReading)
	}
	return context.Cause(s.ctx)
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
	s.outbox.put(outgoing{frame, written}, len(frame))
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
	var frames []byte
	for {
		batch := s.outbox.take(s.ctx.Done())
		if s.ctx.Err() != nil {
			return
		}
		frames = frames[:0]
		for _, o := range batch {
			frames = append(frames, o.frame...)
		}
		if err := conn.WriteFrame(s.ctx, frames); err != nil {
			s.end(err)
			return
		}
		s.outbox.done()
		for _, o := range batch {
			if o.written != nil {
				close(o.written)
				<-s.sendTurn
			}
		}
	}
}
