package litenet

import (
	"fmt"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// handle takes one datagram from the server. One that is malformed, or is not of this connection, is counted and dropped.
func (s *session) handle(datagram []byte, now time.Time) {
	packet, _ := litenetlib.DecodeServer(datagram) // one that fails is nil
	merged, isMerged := packet.(*litenetlib.Merged)
	if !isMerged {
		s.handleOne(packet, now)
		return
	}
	for _, part := range merged.Parts {
		packet, _ = litenetlib.DecodeServer(part)
		s.handleOne(packet, now)
	}
}

func (s *session) handleOne(packet litenetlib.Packet, now time.Time) {
	if s.err == nil && (s.handleControl(packet) || s.open && s.handleTraffic(packet, now)) {
		s.heardAt = now
	} else {
		s.inbox.dropped++
	}
}

func (s *session) handleControl(packet litenetlib.Packet) bool {
	switch p := packet.(type) {
	case *litenetlib.Accept:
		if p.ConnectTime != s.request.ConnectTime || p.Number > 3 {
			return false
		}
		s.open, s.number = true, p.Number
	case *litenetlib.Disconnect:
		if p.ConnectTime != s.request.ConnectTime {
			return false
		}
		s.put(&litenetlib.Disconnected{Connection: s.number})
		s.end(s.farewell(p.Data))
	default:
		return false
	}
	return true
}

func (s *session) farewell(reason []byte) error {
	switch {
	case s.open && len(reason) == 0:
		return ErrDisconnected
	case s.open:
		return fmt.Errorf("%w, saying %.200q", ErrDisconnected, reason)
	case len(reason) == 0:
		return fmt.Errorf("%w; is the key right?", ErrRejected)
	}
	return fmt.Errorf("%w, saying %.200q", ErrRejected, reason)
}

func (s *session) handleTraffic(packet litenetlib.Packet, now time.Time) bool {
	switch p := packet.(type) {
	case *litenetlib.Unreliable:
		if p.Connection != s.number || p.Fragmented {
			return false
		}
		s.inbox.add(Message{Unreliable, p.Payload})
	case *litenetlib.Channeled:
		c := s.channels[p.Channel]
		return p.Connection == s.number && c != nil && c.accept(p, &s.inbox)
	case *litenetlib.Ack:
		c := s.channels[p.Channel]
		if p.Connection != s.number || c == nil || p.WindowStart >= sequenceRange {
			return false
		}
		c.acknowledge(p)
	case *litenetlib.Ping:
		if p.Connection != s.number {
			return false
		}
		s.put(&litenetlib.Pong{Connection: s.number, Sequence: p.Sequence, Time: ticks(now)})
	case *litenetlib.Pong:
		if p.Connection == s.number && p.Sequence == s.ping {
			s.roundTrip = (s.roundTrip + now.Sub(s.askedAt)) / 2
		}
		return p.Connection == s.number
	default:
		return false
	}
	return true
}
