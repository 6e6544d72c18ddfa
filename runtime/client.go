package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
)

// A Client is one player's connection to a shard. After a connection ends it can log in again, and
// keeps its subscriptions. It is safe for concurrent use.
type Client struct {
	config *Config // behind a pointer, so that printing a Client cannot show the password
	codec  uo.Codec

	mu          sync.Mutex
	session     *session // the latest; nil before the first Login
	world       world
	changed     chan struct{} // nil if nobody waits
	subscribers []*subscriber // replaced, never changed in place
	pings       uint8
	closed      bool // Close was called after the latest Login began
}

// NewClient returns a client that is not connected yet, so that subscribers can see the login too.
func NewClient(config Config) *Client {
	config.Version = cmp.Or(config.Version, uo.DefaultCodec().Client)
	config.OrionVersion = cmp.Or(config.OrionVersion, [4]uint8{1, 0, 3, 2})
	config.AssistantVersion = cmp.Or(config.AssistantVersion, [4]uint8{3, 0, 1, 2})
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
	return State{c.offline(), w.player, w.steps(), w.pace, w.allowed, w.viewRange, c.changed}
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

// Items returns the items, doors and multis on the ground in view, in order of their serials.
func (c *Client) Items() []Item {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.world.items), func(a, b Item) int { return cmp.Compare(a.Serial, b.Serial) })
}

// Mobiles returns the mobiles in view, other than the player, in order of their serials.
func (c *Client) Mobiles() []Mobile {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.world.mobiles), func(a, b Mobile) int { return cmp.Compare(a.Serial, b.Serial) })
}

// Send sends a packet and waits until it is written. If ctx ends first, the packet may still go out, whole.
// A [uo.Walk] sent this way has no place in the step queue and causes a resync; use [Client.Step].
func (c *Client) Send(ctx context.Context, p Packet) error {
	frame, err := appendPacket(nil, c.codec, p)
	if err != nil {
		return err
	}
	c.mu.Lock()
	s := c.session
	ready := s != nil && s.conn != nil
	c.mu.Unlock()
	if !ready {
		return ErrDisconnected
	}
	return s.send(ctx, frame)
}

// Ping returns how long the shard takes to answer. By then the client has handled all that the shard
// sent earlier. The client keeps its connection alive without this.
func (c *Client) Ping(ctx context.Context) (time.Duration, error) {
	c.mu.Lock()
	s, err := c.session, c.offline()
	c.pings = c.pings%255 + 1 // 0 is for keeping alive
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
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-s.finished:
	}
	if err := s.err(); !errors.Is(err, ErrClosed) {
		return err
	}
	return nil
}

type subscriber struct{ handle func(Packet) }

// Subscribe calls handle for each packet of type P from the shard, after the client's state has taken
// it in. P is a pointer to a packet of the package uo or orion, or an interface such as [Packet] for
// all that implement it. Subscribers share the packet: they may keep it, but not change it.
//
// Handlers run one at a time, in the order of the packets, and nothing is read meanwhile. So a handler
// may send, but must not wait for an answer. A call that has begun may outlast cancel.
func Subscribe[P Packet](c *Client, handle func(P)) (cancel func()) {
	s := &subscriber{func(p Packet) {
		if typed, ok := p.(P); ok {
			handle(typed)
		}
	}}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscribers = append(slices.Clip(c.subscribers), s)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.subscribers = slices.DeleteFunc(slices.Clone(c.subscribers), func(other *subscriber) bool { return other == s })
	}
}

// receive reads one packet, applies it, answers it and hands it to the subscribers.
func (c *Client) receive(s *session, conn *Conn) (Packet, error) {
	frame, err := conn.ReadFrame(s.ctx)
	if err != nil {
		return nil, err
	}
	s.silence.Store(0)
	base, err := conn.decode(frame)
	if err != nil {
		return nil, err
	}
	p, err := unwrapOrion(base, frame)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadPacket, err)
	}

	c.mu.Lock()
	c.world.apply(p)
	if reply := c.answer(p); reply != nil && s.conn != nil {
		c.post(reply)
	}
	c.notify()
	subscribers := c.subscribers
	c.mu.Unlock()

	for _, subscriber := range subscribers {
		subscriber.handle(p)
	}
	return p, nil
}

// answer returns what the client owes the shard for a packet, or nil. The caller holds the lock.
func (c *Client) answer(p Packet) Packet {
	switch p := p.(type) {
	case *uo.ClientVersionRequest:
		return &uo.ClientVersion{Version: versionText(c.config.Version)}
	case *uo.WalkAccepted:
		if c.world.queue.lost && c.world.queue.startResync() {
			return &uo.Resync{}
		}
	case *uo.DeathScreen:
		if p.State == uo.DeathStateDied {
			return &uo.DeathScreen{State: uo.DeathStateGhost}
		}
	}
	return answerOrion(p, c.config)
}

// versionText spells a version as its client does: up to 5.0.6e the fourth number was a letter.
func versionText(v uo.PeerVersion) string {
	if v.Compare(uo.PeerVersion{5, 0, 6, 5}) <= 0 && v[3] >= 1 && v[3] <= 26 {
		return fmt.Sprintf("%d.%d.%d%c", v[0], v[1], v[2], 'a'+rune(v[3])-1)
	}
	return v.String()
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
