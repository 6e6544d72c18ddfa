package litenet

import (
	"slices"
	"time"

	"github.com/pktgen/pktgen/generated/go/litenetlib"
)

// channelID is what a datagram calls one delivery on one of the game's channels.
type channelID uint8

// channeledDeliveries is in the order of their ids.
var channeledDeliveries = [...]Delivery{ReliableUnordered, Sequenced, ReliableOrdered, ReliableSequenced}

func idOf(number int, delivery Delivery) channelID {
	return channelID(number*len(channeledDeliveries) + slices.Index(channeledDeliveries[:], delivery))
}

func (id channelID) number() int { return int(id) / len(channeledDeliveries) }

func (id channelID) delivery() Delivery { return channeledDeliveries[int(id)%len(channeledDeliveries)] }

func (id channelID) message(data []byte) Message { return Message{id.delivery(), id.number(), data} }

// channel is both halves of what has one id.
type channel interface {
	// add queues a copy of a message.
	add(data []byte)
	// unacknowledged counts the datagrams that may have to be sent again.
	unacknowledged() int
	// due calls send for each datagram that is new, or has waited too long for its acknowledgement.
	due(now time.Time, patience time.Duration, send func(*litenetlib.Channeled))
	// acknowledge takes an Ack, and reports false if no receiver could have sent it.
	acknowledge(*litenetlib.Ack) bool

	// accept takes a datagram, and reports false if no sender could have sent it. An error ends the connection.
	accept(*arrival, *inbox) (bool, error)
	// ack returns nil if none is owed.
	ack() *litenetlib.Ack
}

type reliableChannel struct {
	sender
	receiver
}

// arrival is a Channeled or a ReliableMerged.
type arrival struct {
	sequence uint16
	messages [][]byte
	fragment *litenetlib.Channeled // in their place
}

func (s *session) channel(id channelID) channel {
	switch {
	case s.channels[id] != nil:
	case id.delivery() == Sequenced || id.delivery() == ReliableSequenced:
		s.channels[id] = &sequencedChannel{id: id}
	default:
		s.channels[id] = &reliableChannel{sender{id: id, fragmentID: &s.fragmentID}, receiver{id: id, backlog: &s.backlog}}
	}
	return s.channels[id]
}
