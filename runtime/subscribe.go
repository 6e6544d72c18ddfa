package runtime

import (
	"context"
	"errors"
	"slices"
	"time"
)

// patience is how long the next packet waits for the handlers of the last, so that a quick handler
// sees the state as its own packet left it.
const patience = 100 * time.Millisecond

// hooks is a list that is replaced, and never changed in place, so that it can be run without the lock.
type hooks[F any] []*F

func addHook[F any](c *Client, list *hooks[F], f F) (remove func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*list = append(slices.Clip(*list), &f)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		*list = slices.DeleteFunc(slices.Clone(*list), func(other *F) bool { return other == &f })
	}
}

// Subscribe calls handle for each packet of type P from the shard, after the client's state has taken
// it in. P is a pointer to a packet of the package uo or orion, or of one given to [AddDecoder], or to
// an [UnknownPacket] or a [MalformedPacket]. It may also be an interface such as [Packet], for all that
// implement it. Subscribers share the packet: they may keep it, but not change it.
//
// Handlers run one at a time, in the order of the packets. The state waits for them during Login, and
// afterwards for a tenth of a second; then it runs ahead, and their packets queue. A handler may call
// [Client.Send] and, once Login has returned, [Request]. A call that has begun may outlast cancel.
// Once 16 MiB of packets are queued, reading waits.
func Subscribe[P Packet](c *Client, handle func(P)) (cancel func()) {
	return addHook(c, &c.subscribers, func(p Packet) {
		if typed, ok := p.(P); ok {
			handle(typed)
		}
	})
}

// Request sends a packet, and returns the first packet of type P from then on that match accepts.
// A nil match accepts any. The state has taken the answer in, and subscribers get it too.
// A shard need not answer, so ctx should have a deadline.
//
// Nothing is read while match runs, so it must not wait.
func Request[P Packet](ctx context.Context, c *Client, request Packet, match func(P) bool) (P, error) {
	var answer, none P
	answered := make(chan struct{})
	waiting := true // only the reader touches it
	defer addHook(c, &c.requests, func(p Packet) {
		if typed, ok := p.(P); ok && waiting && (match == nil || match(typed)) {
			answer, waiting = typed, false
			close(answered)
		}
	})()

	s, err := c.send(ctx, request)
	if err != nil {
		return none, err
	}
	if err := s.await(ctx, answered); err != nil {
		return none, err
	}
	return answer, nil
}

// deliver runs the handlers until the reader has stopped and they have had all that it read.
func (c *Client) deliver(s *session) {
	for {
		batch := s.inbox.take(s.readerDone)
		if len(batch) == 0 {
			return
		}
		for _, p := range batch {
			if errors.Is(context.Cause(s.ctx), ErrClosed) {
				return
			}
			c.mu.Lock()
			subscribers := c.subscribers
			c.mu.Unlock()
			for _, handle := range subscribers {
				(*handle)(p)
			}
		}
		s.inbox.done()
	}
}

// awaitHandlers holds the reader until the handlers have caught up. In the world it gives up after a
// while, and then does not wait again until they have.
func (s *session) awaitHandlers(entered bool) {
	if !entered {
		s.inbox.awaitBelow(s.ctx, 1, nil)
		return
	}
	if s.handlersBehind && s.inbox.catchUps() == s.lastCatchUp {
		return
	}
	timer := time.NewTimer(patience)
	defer timer.Stop()
	s.lastCatchUp = s.inbox.catchUps()
	s.handlersBehind = !s.inbox.awaitBelow(s.ctx, 1, timer.C)
}
