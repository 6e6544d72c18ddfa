package litenet

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// handle takes one datagram from the server. One that is malformed, or is not of this connection, is counted and dropped.
func (s *session) handle(datagram []byte, now time.Time) {
	packet := s.version.decode(datagram)
	merged, isMerged := packet.(*litenetlib.Merged)
	if !isMerged {
		s.handleOne(datagram, packet, now)
		return
	}
	for _, part := range merged.Parts {
		s.handleOne(part, s.version.decode(part), now)
	}
}

func (s *session) handleOne(datagram []byte, packet litenetlib.Packet, now time.Time) {
	switch {
	case s.err != nil:
		s.inbox.dropped++
	case !s.open && s.handleAnswer(datagram, now), s.open && s.handleNotFound(datagram, now):
	case s.open && (s.handleControl(s.version, packet) || s.handleTraffic(packet, now)):
		s.heardAt, s.doubt = now, doubt{}
	default:
		s.inbox.dropped++
	}
}

func (s *session) handleControl(v Version, packet litenetlib.Packet) bool {
	switch p := packet.(type) {
	case *litenetlib.Accept:
		if p.ConnectTime != s.connectTime(v) || p.Number > 3 {
			return false
		}
		s.open, s.version, s.number, s.peer = true, v, p.Number, p.Peer
	case *litenetlib.Disconnect:
		if p.ConnectTime != s.connectTime(v) {
			return false
		}
		s.putIn(v, &litenetlib.Disconnected{Connection: s.number})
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
		s.inbox.add(Message{Delivery: Unreliable, Data: p.Payload})
	case *litenetlib.Channeled:
		if p.Fragmented {
			return p.Connection == s.number && p.Part < p.Total && s.accept(p.Channel, &arrival{sequence: p.Sequence, fragment: p})
		}
		return p.Connection == s.number && s.accept(p.Channel, &arrival{sequence: p.Sequence, messages: [][]byte{p.Payload}})
	case *litenetlib.ReliableMerged:
		return p.Connection == s.number && !p.Fragmented && s.accept(p.Channel, &arrival{sequence: p.Sequence, messages: p.Messages})
	case *litenetlib.Ack:
		c := s.channels[p.Channel]
		return p.Connection == s.number && c != nil && p.WindowStart < sequenceRange && c.acknowledge(p)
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
	case *litenetlib.Other:
		return s.answerProbe(p)
	default:
		return false
	}
	return true
}

func (s *session) accept(id uint8, a *arrival) bool {
	if a.sequence >= sequenceRange {
		return false
	}
	ok, err := s.channel(channelID(id)).accept(a, &s.inbox)
	if err != nil {
		s.close(err)
	}
	return ok
}

// answerProbe sends back a datagram that states its own size, so that the server may send larger ones.
func (s *session) answerProbe(p *litenetlib.Other) bool {
	if p.Kind != kindProbe || len(p.Data) < 4 || int(binary.LittleEndian.Uint32(p.Data)) != 1+len(p.Data) {
		return false
	}
	s.put(&litenetlib.Other{Kind: kindProbeAnswer, Connection: s.number, Data: p.Data})
	return true
}
