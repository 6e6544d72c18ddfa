package runtime

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strings"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/internal/uologin"
)

const (
	// loopback serves as the seed and as the client's own address, which shards do not check.
	loopback = 0x7F000001

	allFacets = uo.ClientFlagsFelucca | uo.ClientFlagsTrammel | uo.ClientFlagsIlshenar |
		uo.ClientFlagsMalas | uo.ClientFlagsTokuno | uo.ClientFlagsTerMur
)

// seedPacketClient is the first client that opens its login connection with a LoginSeed.
var seedPacketClient = uo.PeerVersion{6, 0, 5, 0}

// login is one try: through the login server and the game server, into the world.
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

func (c *Client) dial(s *session, address string) (*Conn, *uologin.Conn, error) {
	if s.ctx.Err() != nil {
		return nil, nil, context.Cause(s.ctx)
	}
	c.config.Logger.Info("connecting", "address", address, "encryption", s.encryption)
	s.silence.begin()
	raw, err := c.config.Dial(s.ctx, "tcp", address)
	if err != nil && s.ctx.Err() != nil {
		return nil, nil, context.Cause(s.ctx)
	} else if err != nil {
		return nil, nil, err
	}
	wire := &uologin.Conn{Conn: watchedConn{raw, &s.silence}}
	return NewConn(wire, ClientSide, c.currentCodec()), wire, nil
}

// An opening is the first bytes of a connection: a plain seed, and a login under the ciphers that follow from it.
type opening struct {
	seed         uint32
	inSeedPacket bool
	ciphers      uologin.Ciphers
	login        uo.Packet
}

func (c *Client) open(s *session, conn *Conn, wire *uologin.Conn, o opening) (err error) {
	if v := c.config.Version; o.inSeedPacket {
		err = conn.WritePacket(s.ctx, &uo.LoginSeed{Seed: o.seed, Major: uint32(v[0]), Minor: uint32(v[1]), Revision: uint32(v[2]), Patch: uint32(v[3])})
	} else {
		err = conn.WriteSeed(s.ctx, o.seed)
	}
	if err != nil {
		return err
	}
	if s.encryption == EncryptionOn {
		wire.In, wire.Out = o.ciphers.FromServer, o.ciphers.FromClient
	}
	return conn.WritePacket(s.ctx, o.login)
}

func (c *Client) chooseShard(s *session) (*uo.Relay, error) {
	conn, wire, err := c.dial(s, c.config.Address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	err = c.open(s, conn, wire, opening{
		seed:         loopback,
		inSeedPacket: c.config.Version.Compare(seedPacketClient) >= 0,
		ciphers:      uologin.LoginCiphers(loopback, c.config.Version),
		login:        &uo.AccountLogin{Account: c.config.Account, Password: string(c.config.Password), Unknown: 0xFF},
	})
	if err != nil {
		return nil, shardList.failed(s, err)
	}

	list, err := shardList.expect(c, s, conn)
	if err != nil {
		return nil, err
	}
	s.understood = true
	i, err := choose(list.Shards, func(s uo.Shard) string { return s.Name }, c.config.Shard, ErrNoShard)
	if err != nil {
		return nil, err
	}
	if err := conn.WritePacket(s.ctx, &uo.SelectShard{Index: list.Shards[i].Index}); err != nil {
		return nil, gameRelay.failed(s, err)
	}
	relay, err := gameRelay.expect(c, s, conn)
	if err != nil {
		return nil, err
	}
	family := uologin.FamilyOfList(list.Flags, list.Shards[0].Index).WithKey(relay.Key, []string{list.Shards[i].Name}, c.config.Account)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.codec.Server = uo.ServerFamily(family)
	return relay, nil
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
	conn, wire, err := c.dial(s, address)
	if err != nil {
		return err
	}
	if err := c.openGame(s, conn, wire, key); err != nil {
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
		return worldEntry.failed(s, err)
	}
	if _, err := worldEntry.expect(c, s, conn); err != nil {
		return err
	}
	_, err = loginComplete.expect(c, s, conn)
	return err
}

func (c *Client) openGame(s *session, conn *Conn, wire *uologin.Conn, key uint32) error {
	err := c.open(s, conn, wire, opening{
		seed:         key,
		inSeedPacket: key>>24 == idLoginSeed, // or the shard takes the bare seed for the start of that packet
		ciphers:      uologin.GameCiphers(key),
		login:        &uo.GameLogin{Key: key, Account: c.config.Account, Password: string(c.config.Password)},
	})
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
