// Package pcap reads pcap and pcapng files, and gives the bytes of each TCP or UDP connection in order.
// Its memory does not grow with the file.
package pcap

import (
	"bufio"
	"container/list"
	"errors"
	"io"
	"net/netip"
	"time"
)

// Connection is the traffic between two ports.
type Connection struct {
	Ends      [2]netip.AddrPort // the client first if Ordered, and otherwise whoever was first seen to send
	Ordered   bool              // a handshake shows the server's port: its own, or another connection's
	Handshake bool              // its own
	UDP       bool
	Start     time.Time
	Frames    int   // so far
	Bytes     int64 // in their payloads
}

// Kind is what an event tells.
type Kind uint8

// The kinds of event.
const (
	Data    Kind = iota // the next bytes of a stream, or a datagram
	Joined              // the capture lacks the start of this stream
	Gap                 // the capture lacks the next bytes
	Snapped             // the same, because their frame is cut short. A datagram's event has the bytes before the cut
	Outside             // bytes from before the start of the stream, from far beyond its end, or too late for a gap
	Differs             // bytes were sent again, and are not the same. Each place is delivered only once
	Ended               // the sender has closed its stream
)

// Event is the next thing that is known of what one end sent.
type Event struct {
	Kind    Kind
	Sender  int // an index into Ends
	Time    time.Time
	Bytes   []byte // valid during the call
	Missing int    // bytes, for Gap and Snapped
}

// Receiver takes the events of one connection.
type Receiver interface {
	// Take reports whether further events are wanted.
	Take(Event) bool
	// Close is the last call.
	Close()
}

// maxConnections is how many are followed at once. Past it, the one that has been silent longest is closed.
const maxConnections = 16384

// Read reads a capture to its end, and calls open for each connection. After a fault in the file, all that
// came before it has still been delivered. Paused reports whether the next read from under in is likely to wait.
func Read(in *bufio.Reader, paused func() bool, open func(*Connection) Receiver) (Totals, error) {
	r := reader{source: newSegments(in, paused), open: open, table: map[connectionKey]*connection{}, tcp: newAssembler()}
	for s, ok := r.source.next(); ok; s, ok = r.source.next() {
		r.segment(s)
	}
	for _, l := range []*list.List{&r.live, &r.spent} {
		for l.Len() > 0 {
			r.forget(l.Front().Value.(*connection))
		}
	}
	if errors.Is(r.source.err, io.EOF) {
		return r.source.totals, nil
	}
	return r.source.totals, r.source.file.explain(r.source.err)
}

type reader struct {
	source *segments
	open   func(*Connection) Receiver
	tcp    *assembler

	table map[connectionKey]*connection
	// Both lists have the longest silent first. A spent connection has ended or is not wanted.
	// It is remembered so that its late frames do not look like a new one.
	live, spent list.List
}

// connectionKey is the same for both directions.
type connectionKey struct {
	low, high netip.AddrPort
	udp       bool
}

type connection struct {
	Connection
	key      connectionKey
	receiver Receiver
	unwanted bool
	halves   [2]half
	list     *list.List
	element  *list.Element
}

func (c *connection) send(e Event) {
	if !c.unwanted {
		c.unwanted = !c.receiver.Take(e)
	}
}

func (r *reader) segment(s segment) {
	c := r.find(s)
	c.Frames, c.Bytes = c.Frames+1, c.Bytes+int64(len(s.payload))
	c.list.MoveToBack(c.element)
	sender := 0
	if s.from != c.Ends[0] {
		sender = 1
	}
	switch {
	case c.list == &r.spent:
		return
	case !s.udp:
		r.tcp.add(c, sender, s)
	case s.missing > 0:
		c.send(Event{Kind: Snapped, Sender: sender, Time: s.time, Bytes: s.payload, Missing: s.missing})
	case len(s.payload) > 0:
		c.send(Event{Sender: sender, Time: s.time, Bytes: s.payload})
	}
	if c.unwanted || c.halves[0].ended && c.halves[1].ended {
		r.tcp.close(c)
		r.live.Remove(c.element)
		r.enter(c, &r.spent)
	}
}

func (r *reader) find(s segment) *connection {
	key := connectionKey{s.from, s.to, s.udp}
	if key.low.Compare(key.high) > 0 {
		key.low, key.high = key.high, key.low
	}
	c := r.table[key]
	if c != nil && !c.isReplacedBy(s) {
		return c
	}
	if c != nil {
		r.forget(c)
	}
	c = &connection{Connection: Connection{Ends: [2]netip.AddrPort{s.from, s.to}, UDP: s.udp, Handshake: s.syn, Start: s.time}, key: key}
	server := -1
	switch {
	case s.syn && s.hasAck:
		server = 0
	case s.syn:
		server = 1
	case !s.udp:
		server = r.source.server(s.from.Port(), s.to.Port())
	}
	c.Ordered = server >= 0
	if server == 0 {
		c.Ends = [2]netip.AddrPort{s.to, s.from}
	}
	c.receiver, r.table[key] = r.open(&c.Connection), c
	r.enter(c, &r.live)
	return c
}

func (r *reader) enter(c *connection, l *list.List) {
	if l.Len() == maxConnections {
		r.forget(l.Front().Value.(*connection))
	}
	c.list, c.element = l, l.PushBack(c)
}

func (r *reader) forget(c *connection) {
	r.tcp.close(c)
	c.receiver.Close()
	c.list.Remove(c.element)
	delete(r.table, c.key)
}
