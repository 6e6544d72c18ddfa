package litenet

import "github.com/pktgen/pktgen/generated/go/litenetlib"

// receiver is the receiving half of a reliable channel. What it acknowledges it delivers, or it fails.
type receiver struct {
	id      channelID
	next    sequence         // all before it have come
	end     sequence         // none from it on has
	early   [window]*arrival // those in between that have
	owesAck bool
	backlog *backlog
}

func (r *receiver) accept(a *arrival, to *inbox) (bool, error) {
	seq := r.next.nearest(a.sequence)
	if seq < 0 || seq >= r.next+window {
		return false, nil
	}
	if r.has(seq) {
		r.owesAck = true // the last one may have been lost
		return true, nil
	}
	if to.isFull() || !r.backlog.admits(r.id, a, seq == r.next) {
		return true, nil // it will come again
	}
	if r.id.delivery() == ReliableUnordered { // fragments still wait their turn, so that few messages are in parts at once
		r.deliver(a, to)
	}
	r.early[seq%window], r.end, r.owesAck = a, max(r.end, seq+1), true
	r.backlog.size += a.cost()
	return true, r.advance(to)
}

func (r *receiver) has(seq sequence) bool { return seq < r.next || r.early[seq%window] != nil }

// deliver takes the whole messages out of a datagram.
func (r *receiver) deliver(a *arrival, to *inbox) {
	for _, data := range a.messages {
		to.add(r.id.message(data))
	}
	a.messages = nil
}

// advance passes on the datagrams whose turn has come.
func (r *receiver) advance(to *inbox) error {
	for ; r.early[r.next%window] != nil; r.next++ {
		a := r.early[r.next%window]
		r.early[r.next%window] = nil
		r.backlog.size -= a.cost()
		if a.fragment == nil {
			r.deliver(a, to)
		} else if err := r.backlog.join(a.fragment, to); err != nil {
			return err
		}
	}
	return nil
}

// ack describes the window that ends with the latest datagram. The library ignores one that starts past its own.
func (r *receiver) ack() *litenetlib.Ack {
	if !r.owesAck {
		return nil
	}
	start := max(r.end-window, 0)
	ack := &litenetlib.Ack{WindowStart: start.onWire(), Channel: uint8(r.id), Received: make([]byte, ackBytes)}
	for seq := start; seq < r.end; seq++ {
		if index, mask := seq.ackBit(); r.has(seq) {
			ack.Received[index] |= mask
		}
	}
	r.owesAck = false
	return ack
}
