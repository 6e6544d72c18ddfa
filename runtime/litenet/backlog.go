package litenet

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// backlog is what all reliable channels have acknowledged and cannot yet deliver:
// datagrams that wait for earlier ones, and the fragments of messages that are not whole.
type backlog struct {
	size    int
	partial []*partial // oldest first
}

// partial is some fragments of a message.
type partial struct {
	channel   channelID
	id, total uint16
	parts     map[uint16][]byte
	size      int
}

// pieceCost is about what holding a message or a fragment takes, beside its bytes.
const pieceCost = 64

func (a *arrival) cost() (size int) {
	if a.fragment != nil {
		return len(a.fragment.Payload) + pieceCost
	}
	for _, m := range a.messages {
		size += len(m) + pieceCost
	}
	return size
}

// admits reports whether there is room for a datagram. In a crowd there is only for those that
// help to clear it, so that large messages on many channels come one after another.
func (b *backlog) admits(channel channelID, a *arrival, isNext bool) bool {
	return b.size < crowdedBacklog || isNext && (a.fragment == nil || len(b.partial) == 0 || b.partial[0].channel == channel)
}

// join adds a fragment to its message. Those of several messages may alternate, if the server sends from several threads.
func (b *backlog) join(p *litenetlib.Channeled, to *inbox) error {
	channel := channelID(p.Channel)
	i := slices.IndexFunc(b.partial, func(m *partial) bool { return m.channel == channel && m.id == p.FragmentID })
	if i < 0 {
		i, b.partial = len(b.partial), append(b.partial, &partial{channel: channel, id: p.FragmentID, total: p.Total, parts: map[uint16][]byte{}})
	}
	m := b.partial[i]
	if _, taken := m.parts[p.Part]; taken || p.Total != m.total {
		return fmt.Errorf("%w: part %d of %d on channel %d does not go with its other fragments", ErrMessageLost, p.Part, p.Total, channel.number())
	}
	m.parts[p.Part], m.size, b.size = p.Payload, m.size+len(p.Payload), b.size+len(p.Payload)+pieceCost
	switch {
	case m.size > MaxReliableSize:
		return fmt.Errorf("%w: %w: it has over %d bytes, on channel %d", ErrMessageLost, ErrTooLarge, MaxReliableSize, channel.number())
	case len(m.parts) == int(m.total):
		b.partial, b.size = slices.Delete(b.partial, i, i+1), b.size-m.size-pieceCost*len(m.parts)
		to.add(channel.message(m.whole()))
	case len(b.partial) > maxPartial || b.size > maxBacklog:
		return fmt.Errorf("%w: %d messages have come in part, and take %d bytes", ErrMessageLost, len(b.partial), b.size)
	}
	return nil
}

func (m *partial) whole() []byte {
	data := make([]byte, 0, m.size)
	for part := range m.total {
		data = append(data, m.parts[part]...)
	}
	return data
}
