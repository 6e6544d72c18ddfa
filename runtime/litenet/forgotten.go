package litenet

import (
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// This file deals with a server's "peer not found". One such datagram proves little: it may be a late
// answer from the handshake, or the client's address may have changed, which a server can allow.
// So the client names its connection, and the server either goes on or confirms.

// doubtPatience is how long the client waits for either, beyond two round trips.
const doubtPatience = 400 * time.Millisecond

// doubt is cleared by any datagram that shows that the server knows the client.
type doubt struct {
	doubtedAt  time.Time // of the first "peer not found"
	acceptedAt time.Time // a server sends its Accept before it notes the client, so for a moment it denies knowing it
}

// isReady makes Dial wait for the first Pong, though not for long, or the first unreliable messages could be lost in that moment.
func (s *session) isReady(now time.Time) bool {
	return s.open && (s.err != nil || now.Sub(s.acceptedAt) >= probeInterval)
}

// handleNotFound knows the kind in both versions, since a server may restart with the other.
func (s *session) handleNotFound(datagram []byte, now time.Time) bool {
	confirms := len(datagram) == 2 && datagram[1] == 1
	switch {
	case len(datagram) != 1 && !confirms, datagram[0] != kindPeerNotFound && datagram[0] != kindPeerNotFound+1:
		return false
	case confirms && now.Sub(s.acceptedAt) >= doubtPatience:
		s.end(ErrPeerNotFound)
	case s.doubtedAt.IsZero():
		s.doubtedAt, s.askedAt = now, time.Time{}
	}
	return true
}

// inquire returns the datagram that names the connection, if one is due. A Ping goes with it, since a server that knows the client answers only that.
func (s *session) inquire(now time.Time) [][]byte {
	if s.doubtedAt.IsZero() || now.Sub(s.askedAt) < probeInterval {
		return nil
	}
	s.sendPing(now)
	accept, _ := (&litenetlib.Accept{ConnectTime: s.connectTime(s.version), Number: s.number, Reused: true, Peer: s.peer}).MarshalBinary() // any values fit
	datagram, _ := s.version.encode(&litenetlib.PeerNotFound{Data: accept[1:]})
	return [][]byte{datagram}
}
