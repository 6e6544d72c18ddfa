// Package shardtest is a small shard on loopback TCP, for testing clients. It enforces the rules of
// login and of walking, and a test scripts everything else.
package shardtest

import (
	"cmp"
	"context"
	"errors"
	"image"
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
)

// A Config describes a shard. Only Start and CanWalk matter to most tests.
type Config struct {
	Start   runtime.Point
	MapSize image.Point // to send at the login
	// CanWalk returns where a step on the bare map ends. The default is level, open ground.
	CanWalk func(from runtime.Point, d uo.Direction) (runtime.Point, bool)
	Now     func() time.Time // the default is the system's
	Version uo.PeerVersion   // of the client

	Family   uo.ServerFamily // that it logs in as, and lays packets out as
	RelayKey uint32          // the default suits the family
	// Encryption is the form that it takes, by default both. Sphere refuses the other with a reason, and the rest hang up.
	Encryption runtime.Encryption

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
	if config.Family == uo.ServerFamilyPol {
		config.RelayKey = cmp.Or(config.RelayKey, 0xFEFE0021)
	}
	config.RelayKey = cmp.Or(config.RelayKey, 0xC0FFEE)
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
	wire, form, err := s.open(raw)
	if err != nil {
		return err
	}
	conn := runtime.NewConn(wire, runtime.ServerSide, uo.Codec{Client: s.config.Version, Server: s.config.Family})
	if s.config.Encryption != runtime.EncryptionAuto && s.config.Encryption != form {
		if s.config.Family == uo.ServerFamilySphere {
			return conn.WritePacket(s.ctx, &uo.LoginDenied{Reason: uo.LoginDenialOther})
		}
		return nil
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
