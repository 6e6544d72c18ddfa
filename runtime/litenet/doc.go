// Package litenet is a small client for LiteNetLib 1.x and 2.x, a UDP library for .NET and Unity games.
//
// [Dial] connects with a key, in the version that the server speaks. [Conn.Send], [Conn.SendOn] and
// [Conn.Receive] then carry whole messages, by any of the library's five ways of delivery and on any of
// its channels, while the connection acknowledges, resends and pings in the background.
//
// Like the library, it neither encrypts nor authenticates.
package litenet

import (
	"errors"
	"time"
)

// Delivery is what is promised for a message. Each keeps its order apart from the others, and on each channel.
type Delivery uint8

// The ways of delivery.
const (
	Unreliable        Delivery = iota // it may be lost, repeated or overtaken, and must fit one datagram
	ReliableUnordered                 // it arrives once
	ReliableOrdered                   // it arrives once, and after the earlier ones
	Sequenced                         // it may be lost, never arrives twice or after a later one, and must fit one datagram
	ReliableSequenced                 // the same, but the latest one arrives
)

func (d Delivery) isReliable() bool { return d != Unreliable && d != Sequenced }

func (d Delivery) maxSize() int {
	return [...]int{
		Unreliable: MaxUnreliableSize, ReliableUnordered: MaxReliableSize, ReliableOrdered: MaxReliableSize,
		Sequenced: MaxSequencedSize, ReliableSequenced: MaxSequencedSize,
	}[d]
}

// Channels is how many channels the library can have. They are counted from 0, and a server has only the first unless it asks for more.
const Channels = 64

// Message is one thing that the server has sent.
type Message struct {
	Delivery Delivery
	Channel  int    // always 0 for Unreliable, whose datagram does not say
	Data     []byte // the receiver's to keep
}

// Config says how to connect.
type Config struct {
	Key     string        // what the server lets clients in by
	Timeout time.Duration // how long the server may be silent; 5 s if zero
	Version Version       // the only one to speak; the server's if zero
}

// The largest messages, in bytes.
const (
	MaxUnreliableSize = maxDatagram - 1
	MaxSequencedSize  = maxWhole
	MaxReliableSize   = 1 << 20 // a longer one from the server ends the connection
)

// Why a call fails. Test for them with [errors.Is].
var (
	ErrRejected      = errors.New("litenet: the server refused the connection")
	ErrWrongProtocol = errors.New("litenet: wrong protocol")
	ErrTimeout       = errors.New("litenet: the server is silent")
	ErrDisconnected  = errors.New("litenet: the server ended the connection")
	ErrPeerNotFound  = errors.New("litenet: peer not found: the server has restarted, or has forgotten this connection")
	ErrMessageLost   = errors.New("litenet: a reliable message from the server cannot be kept")
	ErrClosed        = errors.New("litenet: the connection is closed")
	ErrTooLarge      = errors.New("litenet: the message is too large")
)

const (
	maxDatagram     = 1024     // the least that the library assumes a network can carry
	maxQueued       = 1024     // datagrams of one channel that wait for room in its window
	maxQueuedInAll  = 8192     // datagrams of all channels that are not acknowledged
	maxUnreliable   = 256      // unreliable messages that wait for Receive
	maxReliable     = 1024     // reliable messages that wait for Receive
	maxReliableData = 4 << 20  // their bytes
	crowdedBacklog  = 4 << 20  // bytes that wait for earlier datagrams or later fragments, before the server is slowed
	maxBacklog      = 16 << 20 // the same, before the connection ends
	maxPartial      = 1024     // messages that have come in part

	defaultTimeout = 5 * time.Second
	pingInterval   = time.Second
	tickInterval   = 15 * time.Millisecond
)
