package litenet

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

const protocolVersion = 13

// session is a connection without its socket and its clock: datagrams and times go in, and datagrams and messages come out.
type session struct {
	request litenetlib.Connect
	timeout time.Duration
	open    bool
	number  uint8 // of the connection, in each datagram
	err     error // why it has ended

	heardAt, askedAt time.Time // the latter for the last Connect or Ping
	ping             uint16
	roundTrip        time.Duration

	channels   map[uint8]*channel
	fragmentID uint16
	inbox      inbox
	outbox     [][]byte
}

type channel struct {
	sender
	receiver
}

// channelNumbers has the library's number for each reliable way of delivery.
var channelNumbers = [...]uint8{ReliableUnordered: 0, ReliableOrdered: 2}

var reliableDeliveries = [...]Delivery{ReliableUnordered, ReliableOrdered}

func newSession(config Config, server netip.AddrPort, now time.Time) *session {
	s := &session{
		request: litenetlib.Connect{Protocol: protocolVersion, ConnectTime: ticks(now), Address: socketAddress(server), Key: config.Key},
		timeout: config.Timeout, heardAt: now, roundTrip: 50 * time.Millisecond, channels: map[uint8]*channel{},
	}
	if s.timeout <= 0 {
		s.timeout = defaultTimeout
	}
	for _, delivery := range reliableDeliveries {
		number := channelNumbers[delivery]
		s.channels[number] = &channel{sender{channel: number, fragmentID: &s.fragmentID}, receiver{channel: number, delivery: delivery}}
	}
	return s
}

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

func (s *session) put(p litenetlib.Packet) {
	datagram, err := p.MarshalBinary()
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

// send queues a message, and reports false if its channel has no room yet.
func (s *session) send(delivery Delivery, data []byte) bool {
	if delivery == Unreliable {
		s.put(&litenetlib.Unreliable{Connection: s.number, Payload: data})
		return true
	}
	c := s.channels[channelNumbers[delivery]]
	if !c.hasRoom() {
		return false
	}
	c.add(data)
	return true
}

func (s *session) allAcknowledged() bool {
	for _, c := range s.channels {
		if len(c.queue) > 0 {
			return false
		}
	}
	return true
}

// close tells the server several times, because it does not wait for the answer.
func (s *session) close() {
	for range 3 {
		s.put(&litenetlib.Disconnect{Connection: s.number, ConnectTime: s.request.ConnectTime})
	}
	s.end(ErrClosed)
}

// poll returns the datagrams that are due.
func (s *session) poll(now time.Time) [][]byte {
	switch silence := now.Sub(s.heardAt); {
	case s.err != nil:
	case silence >= s.timeout:
		s.end(fmt.Errorf("%w: nothing has come for %v", ErrTimeout, s.timeout))
	case s.open:
		s.keepUp(now)
	case now.Sub(s.askedAt) >= connectInterval:
		s.askedAt = now
		s.put(&s.request)
	}
	datagrams := s.outbox
	s.outbox = nil
	if s.open && s.err == nil { // the library does not look for a Connect or a Disconnect inside a Merged
		return merge(datagrams, s.number)
	}
	return datagrams
}

func (s *session) keepUp(now time.Time) {
	if now.Sub(s.askedAt) >= min(pingInterval, s.timeout/4) {
		s.askedAt, s.ping = now, (s.ping+1)%sequenceRange
		s.put(&litenetlib.Ping{Connection: s.number, Sequence: s.ping})
	}
	for _, delivery := range reliableDeliveries {
		c := s.channels[channelNumbers[delivery]]
		if c.owesAck {
			ack := c.ack()
			ack.Connection = s.number
			s.put(ack)
		}
		// The server gathers its acknowledgements for a tick.
		c.due(now, 2*s.roundTrip+2*tickInterval, func(p *litenetlib.Channeled) {
			p.Connection = s.number
			s.put(p)
		})
	}
}

// merge packs neighbouring datagrams together, as far as they fit.
func merge(datagrams [][]byte, connection uint8) (merged [][]byte) {
	for len(datagrams) > 0 {
		n, size := 1, 1+2+len(datagrams[0])
		for ; n < len(datagrams) && size+2+len(datagrams[n]) <= maxDatagram; n++ {
			size += 2 + len(datagrams[n])
		}
		datagram := datagrams[0]
		if n > 1 {
			datagram, _ = (&litenetlib.Merged{Connection: connection, Parts: datagrams[:n]}).MarshalBinary() // they fit
		}
		merged, datagrams = append(merged, datagram), datagrams[n:]
	}
	return merged
}
