package runtime

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
)

const (
	// loopback serves as the seed and as the client's own address, which shards do not check.
	loopback = 0x7F000001

	allFacets = uo.ClientFlagsFelucca | uo.ClientFlagsTrammel | uo.ClientFlagsIlshenar |
		uo.ClientFlagsMalas | uo.ClientFlagsTokuno | uo.ClientFlagsTerMur
)

// Login connects, chooses a shard and a character, and returns once the player is in the world.
// The context bounds only the login: the connection lasts until it fails or Close is called.
func (c *Client) Login(ctx context.Context) error {
	if err := c.checkConfig(); err != nil {
		return err
	}
	s, err := c.startSession(ctx)
	if err != nil {
		return err
	}
	detach := context.AfterFunc(ctx, func() { s.end(context.Cause(ctx)) })
	err = c.login(s)
	if !detach() && err == nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		c.finish(s, err)
		return err
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	s.entered = true
	c.post(&uo.ViewRange{Tiles: maxViewRange})
	c.post(&uo.StatusRequest{Kind: uo.StatusKindStats, Serial: c.world.player.Serial})
	c.notify()
	s.spawn(func() { c.keepAlive(s) })
	go func() { c.finish(s, c.read(s, s.conn)) }()
	return nil
}

func (c *Client) checkConfig() error {
	switch config := c.config; {
	case config.Address == "":
		return errors.New("login: no address")
	case config.Account == "":
		return errors.New("login: no account")
	case config.CreateCharacter && config.Character == "":
		return errors.New("login: a new character needs a name")
	}
	if _, err := c.codec.MarshalBinary(&uo.AccountLogin{Account: c.config.Account}); err != nil {
		return fmt.Errorf("login: %w", err)
	}
	if _, err := c.codec.MarshalBinary(&uo.AccountLogin{Password: string(c.config.Password)}); err != nil {
		return errors.New("login: a password is at most 30 characters of code page 1252")
	}
	return nil
}

func (c *Client) startSession(ctx context.Context) (*session, error) {
	c.mu.Lock()
	previous := c.session
	c.closed = false
	c.mu.Unlock()
	if previous != nil {
		if previous.ctx.Err() == nil {
			return nil, ErrLoggedIn
		}
		select {
		case <-previous.finished:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != previous {
		return nil, ErrLoggedIn
	}
	if c.closed {
		return nil, ErrClosed
	}
	s := newSession()
	c.session = s
	s.spawn(func() { c.deliver(s) })
	c.world.restart()
	c.notify()
	return s, nil
}

func (c *Client) login(s *session) error {
	relay, err := c.chooseShard(s)
	if err != nil {
		return fmt.Errorf("login server %s: %w", c.config.Address, err)
	}
	address := c.gameAddress(relay)
	if err := c.enterWorld(s, address, relay.Key); err != nil {
		return fmt.Errorf("game server %s: %w", address, err)
	}
	return nil
}

func (c *Client) dial(s *session, address string) (*Conn, error) {
	c.config.Logger.Info("connecting", "address", address)
	conn, err := c.config.Dial(s.ctx, "tcp", address)
	if err != nil && s.ctx.Err() != nil {
		return nil, context.Cause(s.ctx)
	} else if err != nil {
		return nil, err
	}
	return NewConn(conn, ClientSide, c.codec), nil
}

func (c *Client) chooseShard(s *session) (*uo.Relay, error) {
	conn, err := c.dial(s, c.config.Address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	if v := c.config.Version; v.Compare(uo.PeerVersion{6, 0, 5, 0}) >= 0 {
		err = conn.WritePacket(s.ctx, &uo.LoginSeed{Seed: loopback, Major: uint32(v[0]), Minor: uint32(v[1]), Revision: uint32(v[2]), Patch: uint32(v[3])})
	} else {
		err = conn.WriteSeed(s.ctx, loopback)
	}
	if err == nil {
		err = conn.WritePacket(s.ctx, &uo.AccountLogin{Account: c.config.Account, Password: string(c.config.Password), Unknown: 0xFF})
	}
	if err != nil {
		return nil, shardList.failed(s, err)
	}

	list, err := shardList.expect(c, s, conn)
	if err != nil {
		return nil, err
	}
	i, err := choose(list.Shards, func(s uo.Shard) string { return s.Name }, c.config.Shard, ErrNoShard)
	if err != nil {
		return nil, err
	}
	if err := conn.WritePacket(s.ctx, &uo.SelectShard{Index: list.Shards[i].Index}); err != nil {
		return nil, gameRelay.failed(s, err)
	}
	return gameRelay.expect(c, s, conn)
}

func (c *Client) gameAddress(relay *uo.Relay) string {
	if c.config.IgnoreRelay {
		return c.config.Address
	}
	a := relay.Address
	host := netip.AddrFrom4([4]byte{byte(a >> 24), byte(a >> 16), byte(a >> 8), byte(a)}).String()
	// A shard that listens on every interface may give that as its address.
	if loginHost, _, err := net.SplitHostPort(c.config.Address); a == 0 && err == nil {
		host = loginHost
	}
	return net.JoinHostPort(host, fmt.Sprint(relay.Port))
}

func (c *Client) enterWorld(s *session, address string, key uint32) error {
	conn, err := c.dial(s, address)
	if err != nil {
		return err
	}
	if err := c.openGame(s, conn, key); err != nil {
		conn.Close()
		return err
	}
	c.mu.Lock()
	s.conn = conn
	c.mu.Unlock()
	s.spawn(func() { s.write(conn) })

	list, err := characterList.expect(c, s, conn)
	if err != nil {
		return err
	}
	choice, err := c.chooseCharacter(s, list)
	if err != nil {
		return err
	}
	if err := c.Send(s.ctx, choice); err != nil {
		return err
	}
	if _, err := worldEntry.expect(c, s, conn); err != nil {
		return err
	}
	_, err = loginComplete.expect(c, s, conn)
	return err
}

func (c *Client) openGame(s *session, conn *Conn, key uint32) error {
	err := conn.WriteSeed(s.ctx, key)
	if err == nil {
		err = conn.WritePacket(s.ctx, &uo.GameLogin{Key: key, Account: c.config.Account, Password: string(c.config.Password)})
	}
	if err != nil {
		return characterList.failed(s, err)
	}
	// Only an accepted login starts compression, so a refusal comes as it is.
	var denied uo.LoginDenied
	first, err := conn.peek(s.ctx, denied.EncodedSize())
	if err != nil {
		return characterList.failed(s, err)
	}
	if denied.UnmarshalBinary(first) == nil {
		return &AccountError{denied.Reason}
	}
	conn.StartCompression()
	return nil
}

// choose returns the index of the entry with a name, or of the first that has one if want is empty.
func choose[T any](entries []T, nameOf func(T) string, want string, notFound error) (int, error) {
	var names []string
	for i, entry := range entries {
		if name := nameOf(entry); name != "" && (want == "" || strings.EqualFold(name, want)) {
			return i, nil
		} else if name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return 0, fmt.Errorf("%w: the list is empty", notFound)
	}
	return 0, fmt.Errorf("%w: %q is not among %q", notFound, want, names)
}
