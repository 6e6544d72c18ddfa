package litenet

import (
	"bytes"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// What a Channeled has room for, with and without the numbers of a fragment.
const (
	maxWhole    = maxDatagram - 4
	maxFragment = maxWhole - 6
)

// sender is the sending half of a reliable channel.
type sender struct {
	id         channelID
	first      sequence   // of queue[0], the oldest that is not acknowledged
	queue      []outgoing // its first entries are the window
	fragmentID *uint16    // the last that any channel has used
}

type outgoing struct {
	packet litenetlib.Channeled
	sentAt time.Time
	acked  bool
}

func (s *sender) unacknowledged() int { return len(s.queue) }

func (s *sender) add(data []byte) {
	data = bytes.Clone(data)
	if len(data) <= maxWhole {
		s.push(litenetlib.Channeled{Payload: data})
		return
	}
	*s.fragmentID++
	total := (len(data) + maxFragment - 1) / maxFragment
	for part := range total {
		payload := data[part*maxFragment : min((part+1)*maxFragment, len(data))]
		s.push(litenetlib.Channeled{Fragmented: true, FragmentID: *s.fragmentID, Part: uint16(part), Total: uint16(total), Payload: payload})
	}
}

func (s *sender) push(p litenetlib.Channeled) {
	p.Channel, p.Sequence = uint8(s.id), (s.first + sequence(len(s.queue))).onWire()
	s.queue = append(s.queue, outgoing{packet: p})
}

func (s *sender) due(now time.Time, patience time.Duration, send func(*litenetlib.Channeled)) {
	for i := range min(len(s.queue), window) {
		if o := &s.queue[i]; !o.acked && (o.sentAt.IsZero() || now.Sub(o.sentAt) >= patience) {
			o.sentAt = now
			send(&o.packet)
		}
	}
}

// acknowledge may be given an old Ack: its bits speak only of its own window.
func (s *sender) acknowledge(ack *litenetlib.Ack) bool {
	if len(ack.Received) != ackBytes {
		return false
	}
	start := s.first.nearest(ack.WindowStart)
	for i := range min(len(s.queue), window) {
		seq, o := s.first+sequence(i), &s.queue[i]
		if index, mask := seq.ackBit(); start <= seq && seq < start+window && ack.Received[index]&mask != 0 && !o.sentAt.IsZero() {
			*o = outgoing{acked: true}
		}
	}
	for len(s.queue) > 0 && s.queue[0].acked {
		s.first, s.queue = s.first+1, s.queue[1:]
	}
	return true
}
