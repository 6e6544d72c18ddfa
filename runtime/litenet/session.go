package litenet

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// session is a connection without its socket and its clock: datagrams and times go in, and datagrams and messages come out.
type session struct {
	handshake
	doubt
	timeout time.Duration
	version Version
	open    bool
	number  uint8 // of the connection, in each datagram
	peer    int32 // the server's number for it
	err     error // why it has ended

	heardAt, askedAt time.Time // the latter for the last Connect or Ping
	ping             uint16
	roundTrip        time.Duration

	channels   [Channels * len(channeledDeliveries)]channel // nil until they are used
	fragmentID uint16
	backlog    backlog
	inbox      inbox
	outbox     [][]byte
}

func newSession(config Config, server netip.AddrPort, now time.Time) *session {
	request := litenetlib.Connect{Protocol: protocolID, ConnectTime: ticks(now), Address: socketAddress(server), Key: config.Key}
	s := &session{
		handshake: handshake{request: request, fixed: config.Version != 0},
		version:   cmp.Or(config.Version, Version1), timeout: config.Timeout, heardAt: now, roundTrip: 50 * time.Millisecond,
	}
	if s.timeout <= 0 {
		s.timeout = defaultTimeout
	}
	return s
}

func (s *session) put(p litenetlib.Packet) { s.putIn(s.version, p) }

func (s *session) putIn(v Version, p litenetlib.Packet) {
	datagram, err := v.encode(p)
	if err != nil {
		s.end(fmt.Errorf("litenet: %w", err))
		return
	}
	s.outbox = append(s.outbox, datagram)
}

func (s *session) end(err error) {
	if s.err == nil {
		s.err = err
	}
}

// send queues a message, and reports false if there is no room for it yet.
func (s *session) send(m Message) bool {
	if m.Delivery == Unreliable {
		s.put(&litenetlib.Unreliable{Connection: s.number, Payload: m.Data})
		return true
	}
	c := s.channel(idOf(m.Channel, m.Delivery))
	if _, queues := c.(*reliableChannel); queues && (c.unacknowledged() >= window+maxQueued || s.unacknowledged() >= maxQueuedInAll) {
		return false
	}
	c.add(m.Data)
	return true
}

func (s *session) unacknowledged() (datagrams int) {
	for _, c := range &s.channels {
		if c != nil {
			datagrams += c.unacknowledged()
		}
	}
	return datagrams
}

func (s *session) allAcknowledged() bool { return s.unacknowledged() == 0 }

// close tells the server several times, because it does not wait for the answer.
func (s *session) close(why error) {
	for range 3 {
		s.put(&litenetlib.Disconnect{Connection: s.number, ConnectTime: s.connectTime(s.version)})
	}
	s.end(why)
}

// poll returns the datagrams that are due. The library looks for those that open, name or end a connection only outside a Merged.
func (s *session) poll(now time.Time) [][]byte {
	switch {
	case s.err != nil:
	case !s.doubtedAt.IsZero() && now.Sub(s.doubtedAt) >= doubtPatience+2*s.roundTrip:
		s.end(ErrPeerNotFound)
	case now.Sub(s.heardAt) >= s.timeout:
		s.end(fmt.Errorf("%w: no answer has come for %v", ErrTimeout, s.timeout))
	case s.open:
		inquiry := s.inquire(now)
		s.keepUp(now)
		s.outbox = slices.Concat(inquiry, s.merge(s.outbox))
	default:
		s.ask(now)
	}
	datagrams := s.outbox
	s.outbox = nil
	return datagrams
}

func (s *session) sendPing(now time.Time) {
	s.askedAt, s.ping = now, (s.ping+1)%sequenceRange
	s.put(&litenetlib.Ping{Connection: s.number, Sequence: s.ping})
}

func (s *session) keepUp(now time.Time) {
	if now.Sub(s.askedAt) >= min(pingInterval, s.timeout/4) {
		s.sendPing(now)
	}
	send := func(p *litenetlib.Channeled) {
		p.Connection = s.number
		s.put(p)
	}
	for _, c := range &s.channels {
		if c == nil {
			continue
		}
		if ack := c.ack(); ack != nil {
			ack.Connection = s.number
			s.put(ack)
		}
		c.due(now, 2*s.roundTrip+2*tickInterval, send) // the server gathers its acknowledgements for a tick
	}
}

// merge packs neighbouring datagrams together, as far as they fit.
func (s *session) merge(datagrams [][]byte) (merged [][]byte) {
	for len(datagrams) > 0 {
		n, size := 1, 1+2+len(datagrams[0])
		for ; n < len(datagrams) && size+2+len(datagrams[n]) <= maxDatagram; n++ {
			size += 2 + len(datagrams[n])
		}
		datagram := datagrams[0]
		if n > 1 {
			datagram, _ = s.version.encode(&litenetlib.Merged{Connection: s.number, Parts: datagrams[:n]}) // they fit
		}
		merged, datagrams = append(merged, datagram), datagrams[n:]
	}
	return merged
}
