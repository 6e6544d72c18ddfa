package litenet

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// This file connects, and finds the server's version. A server that does not know the client answers so:
//
//	             Connect of 1.x   Connect of 2.x   0D
//	0.9          0F               nothing          0E
//	1.x          Accept           nothing          0E
//	2.x          0F               Accept           0F
//
// So the client asks in version 1 and, after 0F, in version 2. If that is slow to be answered,
// the harmless datagram 0D tells a server that is thinking it over from one that will never answer.

const protocolID = 13

const (
	connectInterval = 250 * time.Millisecond
	// In version 2 alone the client asks more often, since the first repeat is what shows an older server.
	probeInterval = 100 * time.Millisecond
	// refusalPatience is how long a server that has said 0F may be silent. One of version 2 answers every repeat.
	refusalPatience = 15 * probeInterval
)

// handshake is a session's state until it is open.
type handshake struct {
	request   litenetlib.Connect
	fixed     bool      // the user has chosen the version
	rounds    int       // of requests, since the version was last changed
	refusedAt time.Time // when the latest 0F came
}

// connectTime differs between the versions, since one's Accept has the kind of the other's Disconnect.
func (h *handshake) connectTime(v Version) int64 { return h.request.ConnectTime + int64(v-Version1) }

// ticks returns a time as .NET counts it.
func ticks(t time.Time) int64 { return t.UnixNano()/100 + 621355968000000000 }

// socketAddress returns an address as .NET stores it. The library uses it only to settle which of two peers is the client.
func socketAddress(address netip.AddrPort) []byte {
	b, at := make([]byte, 16), 4
	b[0] = 2
	if address.Addr().Unmap().Is6() {
		b, at = make([]byte, 28), 8
		b[0] = 10
	}
	binary.BigEndian.PutUint16(b[2:], address.Port())
	copy(b[at:], address.Addr().Unmap().AsSlice())
	return b
}

// ask sends the requests that are due.
func (s *session) ask(now time.Time) {
	interval := connectInterval
	if s.version == Version2 {
		interval = probeInterval
	}
	if !s.refusedAt.IsZero() && now.Sub(s.refusedAt) >= refusalPatience {
		s.refuse()
	}
	if s.err != nil || s.rounds > 0 && now.Sub(s.askedAt) < interval {
		return
	}
	s.askIn(s.version)
	switch {
	case s.rounds == 0:
	case s.version == Version2:
		s.put(&litenetlib.Merged{})
	case !s.fixed:
		s.askIn(Version2) // such a server does not say 0F while it remembers an earlier connection from this port
	}
	s.askedAt, s.rounds = now, s.rounds+1
}

func (s *session) askIn(v Version) {
	request := s.request
	request.ConnectTime = s.connectTime(v)
	s.putIn(v, &request)
}

// handleAnswer takes a datagram while the connection is not open, and reports whether it is of use.
func (s *session) handleAnswer(datagram []byte, now time.Time) bool {
	if len(datagram) == 1 {
		return s.handleRefusal(datagram[0], now)
	}
	for _, v := range []Version{Version1, Version2} {
		if (v == s.version || !s.fixed) && s.handleControl(v, v.decode(datagram)) {
			s.heardAt, s.acceptedAt = now, now
			s.askedAt = time.Time{} // a Ping is due
			return true
		}
	}
	return false
}

func (s *session) handleRefusal(kind byte, now time.Time) bool {
	isProbed := s.version == Version2 && s.rounds > 1
	switch {
	case kind == kindWrongProtocol && s.version == Version2:
		s.refusedAt = now
	case kind == kindWrongProtocol && !s.fixed:
		s.version, s.rounds, s.refusedAt = Version2, 0, now
	case kind == kindWrongProtocol, kind == kindWrongProtocol+1, kind == kindPeerNotFound && isProbed:
		s.refuse()
	default:
		return false
	}
	return true
}

func (s *session) refuse() {
	if s.fixed {
		s.end(fmt.Errorf("%w: the server does not speak %v, which Config.Version asks for", ErrWrongProtocol, s.version))
	} else {
		s.end(fmt.Errorf("%w: the server speaks neither %v nor %v", ErrWrongProtocol, Version1, Version2))
	}
}
