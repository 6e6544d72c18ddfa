package litenet

import (
	"bytes"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// sequencedChannel passes on only what is later than all before it. It counts from 1, and has no window and no fragments.
type sequencedChannel struct {
	id channelID

	sent   sequence
	unsent []*litenetlib.Channeled
	latest *litenetlib.Channeled // until it is acknowledged, if the channel is reliable
	sentAt time.Time

	received sequence
	owesAck  bool
}

func (c *sequencedChannel) add(data []byte) {
	c.sent++
	p := &litenetlib.Channeled{Channel: uint8(c.id), Sequence: c.sent.onWire(), Payload: bytes.Clone(data)}
	c.unsent = append(c.unsent, p)
	if c.id.delivery().isReliable() {
		c.latest = p
	}
}

func (c *sequencedChannel) unacknowledged() int {
	if c.latest == nil {
		return 0
	}
	return 1
}

func (c *sequencedChannel) due(now time.Time, patience time.Duration, send func(*litenetlib.Channeled)) {
	if len(c.unsent) == 0 && c.latest != nil && now.Sub(c.sentAt) >= patience {
		c.unsent = append(c.unsent, c.latest)
	}
	for _, p := range c.unsent {
		c.sentAt = now
		send(p)
	}
	c.unsent = nil
}

func (c *sequencedChannel) acknowledge(ack *litenetlib.Ack) bool {
	if c.latest != nil && ack.WindowStart == c.latest.Sequence {
		c.latest = nil
	}
	return true
}

func (c *sequencedChannel) accept(a *arrival, to *inbox) (bool, error) {
	if len(a.messages) != 1 {
		return false, nil
	}
	seq, reliable := c.received.nearest(a.sequence), c.id.delivery().isReliable()
	if seq > c.received && reliable && to.isFull() {
		return true, nil // it will come again, or a later one will
	}
	// Version 2's LiteNetManager repeats even a Sequenced message until it is acknowledged.
	c.owesAck = c.owesAck || reliable || seq == c.received
	if seq > c.received {
		c.received = seq
		to.add(c.id.message(a.messages[0]))
	}
	return true, nil
}

func (c *sequencedChannel) ack() *litenetlib.Ack {
	if !c.owesAck {
		return nil
	}
	c.owesAck = false
	return &litenetlib.Ack{WindowStart: c.received.onWire(), Channel: uint8(c.id)}
}
