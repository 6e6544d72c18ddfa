// Package litenet is a small client for LiteNetLib 1.3, a UDP library for .NET and Unity games.
//
// [Dial] connects with a key. [Conn.Send] and [Conn.Receive] then carry whole messages, unreliably
// or reliably, while the connection acknowledges, resends and pings in the background.
//
// It has the library's first channel only, and not its two sequenced ways of delivery. Like the
// library, it neither encrypts nor authenticates.
package litenet

import (
	"errors"
	"time"
)

// Delivery is what is promised for a message.
type Delivery uint8

// The ways of delivery.
const (
	Unreliable        Delivery = iota // it may be lost, repeated or overtaken, and must fit one datagram
	ReliableUnordered                 // it arrives once
	ReliableOrdered                   // it arrives once, and after the earlier ones of this kind
)

// Message is one thing that the server has sent.
type Message struct {
	Delivery Delivery
	Data     []byte // the receiver's to keep
}

// Config says how to connect.
type Config struct {
	Key     string        // what the server lets clients in by
	Timeout time.Duration // how long the server may be silent; 5 s if zero
}

// The largest messages, in bytes.
const (
	MaxUnreliableSize = maxDatagram - 1
	MaxReliableSize   = 1 << 20 // a longer one from the server is dropped
)

// Why a call fails. Test for them with [errors.Is].
var (
	ErrRejected     = errors.New("litenet: the server refused the connection")
	ErrTimeout      = errors.New("litenet: the server is silent")
	ErrDisconnected = errors.New("litenet: the server ended the connection")
	ErrClosed       = errors.New("litenet: the connection is closed")
	ErrTooLarge     = errors.New("litenet: the message is too large")
)

const (
	maxDatagram     = 1024    // the least that the library assumes a network can carry
	maxQueued       = 1024    // datagrams of one channel that wait for room in its window
	maxUnreliable   = 256     // unreliable messages that wait for Receive
	maxReliable     = 1024    // reliable messages that wait for Receive
	maxReliableData = 4 << 20 // their bytes
	maxPartial      = 8       // messages of one channel that have come in part

	defaultTimeout  = 5 * time.Second
	pingInterval    = time.Second
	connectInterval = 250 * time.Millisecond
	tickInterval    = 15 * time.Millisecond
)
