package litenet

import "slices"

// inbox holds the messages that wait for Receive, in the order in which they became whole.
type inbox struct {
	messages     []Message
	unreliable   int
	reliableData int
	dropped      int // datagrams and messages that were thrown away
}

// isFull reports whether reliable datagrams must wait at the server.
func (b *inbox) isFull() bool {
	return len(b.messages)-b.unreliable >= maxReliable || b.reliableData >= maxReliableData
}

// add makes room for an unreliable message by dropping the oldest, since the newest state of a game matters most.
func (b *inbox) add(m Message) {
	switch {
	case m.Delivery.isReliable():
		b.reliableData += len(m.Data)
	case b.unreliable < maxUnreliable:
		b.unreliable++
	default:
		oldest := slices.IndexFunc(b.messages, func(m Message) bool { return !m.Delivery.isReliable() })
		b.messages = slices.Delete(b.messages, oldest, oldest+1)
		b.dropped++
	}
	b.messages = append(b.messages, m)
}

func (b *inbox) take() (Message, bool) {
	if len(b.messages) == 0 {
		return Message{}, false
	}
	m := b.messages[0]
	b.messages[0], b.messages = Message{}, b.messages[1:]
	if m.Delivery.isReliable() {
		b.reliableData -= len(m.Data)
	} else {
		b.unreliable--
	}
	return m, true
}
