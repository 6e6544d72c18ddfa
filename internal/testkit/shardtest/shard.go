// Package shardtest is a small shard on loopback TCP, for testing clients. It enforces the rules of
// login and of walking, and a test scripts everything else.
package shardtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/pktgen/pktgen/generated/go/uo"
	"github.com/pktgen/pktgen/runtime"
)

// What the shard expects and assigns.
const (
	Account      = "walker"
	Password     = "s3cret-word"
	PlayerSerial = 0x100

	relayKey = 0xC0FFEE
)

// A Config describes a shard. Only Start and CanWalk matter to most tests.
type Config struct {
	Start runtime.Point
	// CanWalk returns where a step on the bare map ends. The default is level, open ground.
	CanWalk func(from runtime.Point, d uo.Direction) (runtime.Point, bool)
	Now     func() time.Time // the default is the system's
	Version uo.PeerVersion   // of the client

	Characters []string // the default is Dupre, a free slot and Iolo
	// Intercept sees each packet before the player is in the world, and returns true if it has dealt with it.
	Intercept func(conn *runtime.Conn, p uo.Packet) bool
}

// A Shard serves one player, who keeps its place between connections.
type Shard struct {
	config   Config
	listener net.Listener
	ctx      context.Context
	cancel   context.CancelFunc
	workers  sync.WaitGroup

	mu    sync.Mutex
	world World
}

// Start starts a shard on a free loopback port.
func Start(config Config) (*Shard, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	config.Version = cmp.Or(config.Version, uo.DefaultCodec().Client)
	if config.Now == nil {
		config.Now = time.Now
	}
	if config.CanWalk == nil {
		config.CanWalk = func(from runtime.Point, d uo.Direction) (runtime.Point, bool) { return from.Next(d), true }
	}
	if config.Characters == nil {
		config.Characters = []string{"Dupre", "", "Iolo"}
	}
	s := &Shard{config: config, listener: listener}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.world = newWorld(s)
	s.workers.Add(1)
	go s.accept()
	return s, nil
}

// ClientConfig returns what a client needs to log in.
func (s *Shard) ClientConfig() runtime.Config {
	return runtime.Config{Address: s.listener.Addr().String(), Account: Account, Password: Password, Version: s.config.Version}
}

// Do runs f between two of the client's packets.
func (s *Shard) Do(f func(*World)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f(&s.world)
}

// Close stops the shard, and returns every rule that the client broke.
func (s *Shard) Close() error {
	s.cancel()
	s.listener.Close()
	s.workers.Wait()
	return errors.Join(s.world.violations...)
}

func (s *Shard) accept() {
	defer s.workers.Done()
	for {
		raw, err := s.listener.Accept()
		if err != nil {
			return
		}
		s.workers.Add(1)
		go func() {
			defer s.workers.Done()
			defer raw.Close()
			if err := s.serve(raw); errors.Is(err, runtime.ErrBadPacket) || errors.Is(err, runtime.ErrBrokenStream) {
				s.Do(func(w *World) { w.violate("%v", err) })
			}
		}()
	}
}

func (s *Shard) serve(raw net.Conn) error {
	conn := runtime.NewConn(raw, runtime.ServerSide, uo.Codec{Client: s.config.Version})
	// A game connection, and an old client's login, start with a bare seed.
	var bareSeed bool
	s.Do(func(w *World) {
		bareSeed = w.relayed || s.config.Version.Compare(uo.PeerVersion{6, 0, 5, 0}) < 0
		w.relayed = false
	})
	if bareSeed {
		if _, err := conn.ReadSeed(s.ctx); err != nil {
			return err
		}
	}
	for {
		p, err := conn.ReadPacket(s.ctx)
		if err != nil {
			return err
		}
		s.Do(func(w *World) {
			w.Received = append(w.Received, p)
			if w.conn == conn {
				w.handle(p)
			} else if s.config.Intercept == nil || !s.config.Intercept(conn, p) {
				err = s.login(raw, conn, p)
			}
		})
		if err != nil {
			return err
		}
	}
}

func (s *Shard) login(raw net.Conn, conn *runtime.Conn, p uo.Packet) error {
	w := &s.world
	switch p := p.(type) {
	case *uo.LoginSeed:
		return nil
	case *uo.AccountLogin:
		if p.Account != Account || p.Password != Password {
			return conn.WritePacket(s.ctx, &uo.LoginDenied{Reason: uo.LoginDenialWrongPassword})
		}
		return conn.WritePacket(s.ctx, &uo.ShardList{Shards: []uo.Shard{{Index: 4, Name: "Atlantic"}, {Index: 7, Name: "Europa"}}})
	case *uo.SelectShard:
		w.relayed = true
		return conn.WritePacket(s.ctx, &uo.Relay{Address: 0x7F000001, Port: uint16(s.listener.Addr().(*net.TCPAddr).Port), Key: relayKey})
	case *uo.GameLogin:
		if p.Key != relayKey || p.Password != Password {
			w.violate("a game login with the wrong key or password")
		}
		list := new(uo.CharacterList)
		for _, name := range s.config.Characters {
			list.Characters = append(list.Characters, uo.CharacterSlot{Name: name})
		}
		conn.StartCompression()
		return errors.Join(conn.WritePacket(s.ctx, &uo.SupportedFeatures{}), conn.WritePacket(s.ctx, list))
	case *uo.PlayCharacter, *uo.CreateCharacter, *uo.CreateCharacterOld:
		return conn.WritePacket(s.ctx, &uo.ClientVersionRequest{})
	case *uo.ClientVersion:
		if v, err := uo.ParsePeerVersion(p.Version); err != nil || v != s.config.Version {
			w.violate("the version %q", p.Version)
		}
		w.enter(raw, conn)
		return nil
	}
	w.violate("a %T during the login", p)
	return fmt.Errorf("unexpected %T", p)
}
