package runtime

import (
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	defaultSilence  = 15 * time.Second
	pingsPerSilence = 4
	maxPingInterval = 30 * time.Second // RunUO drops a connection after 90 s without traffic
	// minRealSilence keeps a test's clock, which may race ahead of the network, from ending a healthy connection.
	minRealSilence = time.Second
)

// silence is how long the client has been waiting for the shard's next byte. While handlers hold the
// reader up, it does not wait.
type silence struct {
	clock            Clock
	mu               sync.Mutex
	waiting          bool
	since, realSince time.Time
}

func (s *silence) begin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.waiting {
		s.waiting, s.since, s.realSince = true, s.clock.Now(), time.Now()
	}
}

func (s *silence) end() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = false
}

func (s *silence) length() (byClock, bySystem time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.waiting {
		return 0, 0
	}
	return s.clock.Now().Sub(s.since), time.Since(s.realSince)
}

// watchedConn counts the time in its reads as silence.
type watchedConn struct {
	net.Conn
	silence *silence
}

func (c watchedConn) Read(b []byte) (int, error) {
	c.silence.begin()
	defer c.silence.end()
	return c.Conn.Read(b)
}

// watch ends a session whose shard is silent for too long.
func (c *Client) watch(s *session) {
	floor := min(c.config.Silence, minRealSilence)
	for c.awaitSilence(s) {
		_, quiet := s.silence.length()
		s.sleep(floor - quiet)
		if _, quiet = s.silence.length(); quiet >= floor {
			s.end(fmt.Errorf("%w for %v", ErrSilent, c.config.Silence))
		}
	}
}

// awaitSilence returns false if the session ends first. In the world it pings, so that a healthy shard speaks.
func (c *Client) awaitSilence(s *session) bool {
	limit := c.config.Silence
	interval := min(max(limit/pingsPerSilence, time.Millisecond), maxPingInterval)
	due := make(chan struct{}, 1)
	for quiet := time.Duration(0); quiet < limit; {
		wait := min(interval, limit-quiet)
		stop := c.config.Clock.AfterFunc(wait, func() { due <- struct{}{} })
		select {
		case <-s.ctx.Done():
			stop()
			return false
		case <-due:
		}
		// If this process slept longer than it meant to, the shard was not asked meanwhile.
		length, _ := s.silence.length()
		quiet = min(length, quiet+wait)
		c.mu.Lock()
		if s.entered {
			c.post(&uo.Ping{})
		}
		c.mu.Unlock()
	}
	return true
}
