package main

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/netip"
	"time"

	"github.com/pktgen/pktgen/examples/arena/packets"
	"github.com/pktgen/pktgen/examples/arena/world"
)

const maxClients = 64

// clients is what UDP lacks: it knows who has joined, and who has gone.
type clients struct {
	history *world.History
	send    func(to netip.AddrPort, bytes []byte)
	timeout time.Duration
	secret  []byte
	joined  map[netip.AddrPort]*client
}

type client struct {
	token    uint64
	heard    time.Time
	baseline world.Baseline
}

func newClients(history *world.History, send func(netip.AddrPort, []byte), timeout time.Duration) *clients {
	return &clients{history, send, timeout, []byte(rand.Text()), map[netip.AddrPort]*client{}}
}

func (s *clients) handle(d datagram, now time.Time) {
	packet, err := packets.DecodeClient(d.bytes)
	if err != nil {
		return // anyone can send anything, so it is not even logged
	}
	c := s.joined[d.from]
	switch p := packet.(type) {
	case *packets.Hello:
		if s.verify(d.from, p.Token, now) && c == nil && len(s.joined) < maxClients {
			s.joined[d.from] = &client{token: p.Token, heard: now}
			fmt.Println(d.from, "joined")
		}
	case *packets.Ack:
		if c != nil && s.verify(d.from, p.Token, now) {
			c.heard = now
			s.history.Acknowledge(&c.baseline, p.Tick)
		}
	}
}

// verify reports whether a sender has its address's token, and otherwise sends the token there.
// A sender's address can be forged, and without this a forger could aim the stream at someone else.
func (s *clients) verify(address netip.AddrPort, token uint64, now time.Time) bool {
	challenge := packets.Challenge{Token: s.token(address, now)}
	if token == challenge.Token {
		return true
	}
	if bytes, err := challenge.MarshalBinary(); err == nil {
		s.send(address, bytes)
	}
	return false
}

// token is worked out for a stranger, who so takes no memory, and changes each minute. A client keeps the one it joined with.
func (s *clients) token(address netip.AddrPort, now time.Time) uint64 {
	if c := s.joined[address]; c != nil {
		return c.token
	}
	mac := hmac.New(sha256.New, s.secret)
	fmt.Fprintln(mac, address, now.Unix()/60)
	return binary.BigEndian.Uint64(mac.Sum(nil))
}

func (s *clients) forgetSilent(now time.Time) {
	for address, c := range s.joined {
		if now.Sub(c.heard) > s.timeout {
			delete(s.joined, address)
			fmt.Println(address, "went silent")
		}
	}
}

// sendWorld sends each client the newest world, and returns the bytes that this took.
func (s *clients) sendWorld() (int, error) {
	sent := 0
	for address, c := range s.joined {
		packet, err := s.history.Packet(c.baseline)
		if err != nil {
			return 0, err
		}
		s.send(address, packet)
		sent += len(packet)
	}
	return sent, nil
}
