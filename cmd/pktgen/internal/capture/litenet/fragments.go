package litenet

import (
	"bytes"
	"maps"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
)

const (
	// maxMessages is how many may lack fragments at once.
	maxMessages = 64
	// partCost is about what holding a fragment takes, beside its bytes.
	partCost = 64
)

// fragments joins the packets that one side sends in parts.
type fragments struct {
	messages []*message // oldest first
	held     int
}

type message struct {
	channel   byte
	id, total uint16
	parts     map[uint16][]byte
	size      int
}

func (f *fragments) add(datagram []byte, out outlet) {
	id, part, total := le.Uint16(datagram[4:]), le.Uint16(datagram[6:]), le.Uint16(datagram[8:])
	payload := datagram[channeledHeader+fragmentHeader:]
	if part >= total {
		out.lose(len(payload), "a fragment is part %d of %d, counted from 0", part, total)
		return
	}
	m := f.find(datagram[3], id, total)
	if _, taken := m.parts[part]; taken {
		out.lose(len(payload), "part %d of a packet is sent twice, in different datagrams", part)
		return
	}
	m.parts[part] = bytes.Clone(payload)
	m.size, f.held = m.size+len(payload), f.held+len(payload)+partCost
	switch {
	case len(m.parts) == int(m.total):
		whole := make([]byte, 0, m.size)
		for _, part := range slices.Sorted(maps.Keys(m.parts)) {
			whole = append(whole, m.parts[part]...)
		}
		f.remove(m)
		out.Packet(out.from, whole)
	case f.held > capture.MaxPacketSize || len(f.messages) > maxMessages:
		f.dropOldest("too many fragments are waiting, so ", out)
	}
}

func (f *fragments) find(channel byte, id, total uint16) *message {
	i := slices.IndexFunc(f.messages, func(m *message) bool { return m.channel == channel && m.id == id && m.total == total })
	if i >= 0 {
		return f.messages[i]
	}
	m := &message{channel: channel, id: id, total: total, parts: map[uint16][]byte{}}
	f.messages = append(f.messages, m)
	return m
}

func (f *fragments) remove(m *message) {
	f.messages = slices.DeleteFunc(f.messages, func(other *message) bool { return other == m })
	f.held -= m.size + partCost*len(m.parts)
}

func (f *fragments) dropOldest(why string, out outlet) {
	m := f.messages[0]
	f.remove(m)
	out.lose(m.size, "%sa packet is lost, with %d of its %d fragments captured", why, len(m.parts), m.total)
}

func (f *fragments) flush(out outlet) {
	for len(f.messages) > 0 {
		f.dropOldest("", out)
	}
}
