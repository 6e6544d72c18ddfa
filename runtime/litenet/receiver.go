package litenet

import (
	"slices"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// receiver is the receiving half of a reliable channel.
type receiver struct {
	channel  uint8
	delivery Delivery
	next     sequence                      // all before it have come
	end      sequence                      // none from it on has
	early    [window]*litenetlib.Channeled // those in between that have
	owesAck  bool
	partial  []*partial // oldest first
}

// partial is the first fragments of a message.
type partial struct {
	id, parts, total uint16
	data             []byte
}

// accept takes a datagram, and reports false if no sender could have sent it.
func (r *receiver) accept(p *litenetlib.Channeled, to *inbox) bool {
	seq := r.next.nearest(p.Sequence)
	if p.Sequence >= sequenceRange || seq < 0 || seq >= r.next+window || p.Fragmented && p.Part >= p.Total {
		return false
	}
	if r.has(seq) {
		r.owesAck = true // the last one may have been lost
		return true
	}
	if to.isFull() {
		return true // it will come again
	}
	r.early[seq%window], r.end, r.owesAck = p, max(r.end, seq+1), true
	if r.skipsTheLine(p) {
		to.add(Message{r.delivery, p.Payload})
	}
	for ; r.early[r.next%window] != nil; r.next++ {
		r.inTurn(r.early[r.next%window], to)
		r.early[r.next%window] = nil
	}
	return true
}

func (r *receiver) has(seq sequence) bool { return seq < r.next || r.early[seq%window] != nil }

// skipsTheLine reports whether a datagram is delivered as it comes. Fragments wait their turn, so that they join in order.
func (r *receiver) skipsTheLine(p *litenetlib.Channeled) bool {
	return r.delivery == ReliableUnordered && !p.Fragmented
}

func (r *receiver) inTurn(p *litenetlib.Channeled, to *inbox) {
	if p.Fragmented {
		r.join(p, to)
	} else if !r.skipsTheLine(p) {
		to.add(Message{r.delivery, p.Payload})
	}
}

// join adds a fragment to its message. Those of several messages may alternate, if the server sends from several threads.
func (r *receiver) join(p *litenetlib.Channeled, to *inbox) {
	message := &partial{id: p.FragmentID, total: p.Total}
	if i := slices.IndexFunc(r.partial, func(m *partial) bool { return m.id == p.FragmentID }); i >= 0 {
		message = r.partial[i]
		r.partial = slices.Delete(r.partial, i, i+1)
	}
	if p.Part != message.parts || p.Total != message.total || len(message.data)+len(p.Payload) > MaxReliableSize {
		to.dropped++
		return
	}
	message.parts, message.data = message.parts+1, append(message.data, p.Payload...)
	if message.parts == message.total {
		to.add(Message{r.delivery, message.data})
		return
	}
	if len(r.partial) == maxPartial {
		r.partial = slices.Delete(r.partial, 0, 1)
		to.dropped++
	}
	r.partial = append(r.partial, message)
}

// ack describes the window that ends with the latest datagram. The library ignores one that starts past its own.
func (r *receiver) ack() *litenetlib.Ack {
	start := max(r.end-window, 0)
	ack := &litenetlib.Ack{WindowStart: start.onWire(), Channel: r.channel, Received: make([]byte, ackBytes)}
	for seq := start; seq < r.end; seq++ {
		if index, mask := seq.ackBit(); r.has(seq) {
			ack.Received[index] |= mask
		}
	}
	r.owesAck = false
	return ack
}
