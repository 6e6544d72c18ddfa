package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A Client is one player's connection to a shard. After a connection ends it can log in again, and
// keeps its subscriptions. It is safe for concurrent use.
type Client struct {
	config *Config // behind a pointer, so that printing a Client cannot show the password

	mu          sync.Mutex
	codec       uo.Codec // its Server is told from each login
	session     *session // the latest; nil before the first Login
	world       world
	changed     chan struct{} // nil if nobody waits
	subscribers hooks[func(Packet)]
	requests    hooks[func(Packet)] // each waits for an answer
	decoders    hooks[decoder]
	pings       uint8
	closed      bool // Close was called after the latest Login began
}

// NewClient returns a client that is not connected yet, so that subscribers can see the login too.
func NewClient(config Config) *Client {
	config.Version = cmp.Or(config.Version, uo.DefaultCodec().Client)
	config.OrionVersion = cmp.Or(config.OrionVersion, [4]uint8{1, 0, 3, 2})
	config.AssistantVersion = cmp.Or(config.AssistantVersion, [4]uint8{3, 0, 1, 2})
	config.Silence = cmp.Or(config.Silence, defaultSilence)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	if config.Clock == nil {
		config.Clock = systemClock{}
	}
	if config.Dial == nil {
		config.Dial = new(net.Dialer).DialContext
	}
	return &Client{config: &config, codec: uo.Codec{Client: config.Version}, world: newWorld(config.Version)}
}

// Clock returns the clock by which steps are timed.
func (c *Client) Clock() Clock { return c.config.Clock }

// State is what a [Client] knows at one moment.
type State struct {
	// Err is nil while the player is in the world, and otherwise wraps [ErrDisconnected].
	// The other fields keep their last values until the next login.
	Err error

	Player    Player      // as the shard has confirmed it
	Steps     Steps       // sent, and perhaps not yet answered
	Pace      Pace        // the step delays in force
	Allowed   Permissions // by the shard's Orion features
	ViewRange int         // items and mobiles further away than this are forgotten

	// Server is the shard's family, as told from the login. It decides the layout of a few packets.
	Server uo.ServerFamily

	// Renamed means that Login created a character, and that the shard gave it another name than
	// Config.Character. Player.Name has that name.
	Renamed bool

	// Changed is closed when the state, the items or the mobiles may have changed. It stays closed,
	// so call [Client.State] again before the next wait.
	Changed <-chan struct{}
}

// State returns the current state.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.changed == nil {
		c.changed = make(chan struct{})
	}
	w := &c.world
	return State{
		Err: c.offline(), Player: w.player, Steps: w.steps(), Pace: w.pace, Allowed: w.allowed, ViewRange: w.viewRange,
		Server: c.codec.Server, Renamed: c.session != nil && c.session.renamed, Changed: c.changed,
	}
}

// offline returns why the player is not in the world, or nil. The caller holds the lock.
func (c *Client) offline() error {
	switch s := c.session; {
	case s == nil && c.closed:
		return fmt.Errorf("%w: %w", ErrDisconnected, ErrClosed)
	case s != nil && s.ctx.Err() != nil:
		// Whoever waits for a new login must learn of a Close that came after the connection failed.
		if err := s.err(); c.closed && !errors.Is(err, ErrClosed) {
			return fmt.Errorf("%w; %w", err, ErrClosed)
		}
		return s.err()
	case s == nil || !s.entered:
		return ErrDisconnected
	}
	return nil
}

// notify wakes those who wait on State.Changed. The caller holds the lock.
func (c *Client) notify() {
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

// Send sends a packet and waits until it is written. If ctx ends first, the packet may still go out, whole.
// A [uo.Walk] sent this way has no place in the step queue and causes a resync; use [Client.Step].
func (c *Client) Send(ctx context.Context, p Packet) error {
	_, err := c.send(ctx, p)
	return err
}

// send also returns the session that the packet went to.
func (c *Client) send(ctx context.Context, p Packet) (*session, error) {
	frame, err := appendPacket(nil, c.currentCodec(), p)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	s := c.session
	ready := s != nil && s.conn != nil
	c.mu.Unlock()
	if !ready {
		return nil, ErrDisconnected
	}
	return s, s.send(ctx, frame)
}

func (c *Client) currentCodec() uo.Codec {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.codec
}

// Ping returns how long the shard takes to answer. By then the state and the subscribers have had
// all that the shard sent earlier, so a handler must not call it. The client keeps its connection
// alive without this.
func (c *Client) Ping(ctx context.Context) (time.Duration, error) {
	c.mu.Lock()
	s, err := c.session, c.offline()
	c.pings = c.pings%(fencePing-1) + 1 // 0 is for keeping alive
	sequence := c.pings
	c.mu.Unlock()
	if err != nil {
		return 0, err
	}
	echoed := make(chan struct{})
	echo := sync.OnceFunc(func() { close(echoed) })
	defer Subscribe(c, func(p *uo.Ping) {
		if p.Sequence == sequence {
			echo()
		}
	})()

	sent := c.config.Clock.Now()
	if err := c.Send(ctx, &uo.Ping{Sequence: sequence}); err != nil {
		return 0, err
	}
	if err := s.await(ctx, echoed); err != nil {
		return 0, err
	}
	return c.config.Clock.Now().Sub(sent), nil
}

// Close ends the connection, or a login in progress. It does not wait; [Client.Wait] does.
// Until the next Login, State.Err matches [ErrClosed], even if the connection had already failed.
func (c *Client) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.session != nil {
		c.session.end(ErrClosed)
	}
	c.notify()
}

// Wait waits until the connection has ended and no subscriber is running.
// It returns nil if Close ended the connection, and otherwise what did.
func (c *Client) Wait(ctx context.Context) error {
	c.mu.Lock()
	s := c.session
	c.mu.Unlock()
	if s == nil {
		return ErrDisconnected
	}
	var err error
	for ; s != nil; s = s.next {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.finished:
			err = s.err()
		}
	}
	if errors.Is(err, ErrClosed) {
		return nil
	}
	return err
}

// post queues one of the client's own packets without waiting. The caller holds the lock.
func (c *Client) post(p Packet) {
	frame, err := appendPacket(nil, c.codec, p)
	if err != nil {
		c.session.end(err)
		return
	}
	c.session.post(frame)
}
