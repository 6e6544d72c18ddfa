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

	"github.com/gopacket/gopacket/layers"
)

// Connection is the traffic between two ports.
type Connection struct {
	Ends      [2]netip.AddrPort // the client first if Handshake, and otherwise whoever was first seen to send
	UDP       bool
	Handshake bool
	Frames    int // so far
}

// Kind is what an event tells.
type Kind uint8

// The kinds of event.
const (
	Data    Kind = iota // the next bytes of a stream, or a datagram
	Joined              // the capture lacks the start of this stream
	Gap                 // the capture lacks the next bytes
	Snapped             // the same, because of the snap length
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

// Totals counts what reached no receiver.
type Totals struct {
	Frames      int
	Other       int // frames that hold neither TCP nor UDP
	Snapped     int // frames that the snap length cut inside their headers
	Fragmented  int // IP packets that lack a fragment
	UnknownLink int // frames on a type of link that is not read
	Link        int // the number of such a type
}

// maxConnections is how many are followed at once. Past it, the one that has been silent longest is closed.
const maxConnections = 16384

// Read reads a capture to its end, and calls open for each connection. After a fault in the file,
// all that came before it has still been delivered.
func Read(in *bufio.Reader, open func(*Connection) Receiver) (Totals, error) {
	r := reader{open: open, table: map[connectionKey]*connection{}, tcp: newAssembler()}
	var f file
	for {
		fr, err := f.next(in)
		if err == nil {
			r.frame(fr)
			continue
		}
		for r.live.Len() > 0 {
			r.forget(r.live.Front().Value.(*connection))
		}
		for r.spent.Len() > 0 {
			r.forget(r.spent.Front().Value.(*connection))
		}
		r.totals.Frames, r.totals.Fragmented = f.frames, r.fragments.dropped+len(r.fragments.open)
		if errors.Is(err, io.EOF) {
			return r.totals, nil
		}
		return r.totals, f.explain(err)
	}
}

type reader struct {
	open      func(*Connection) Receiver
	totals    Totals
	fragments defragmenter
	tcp       *assembler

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

func (r *reader) frame(fr frame) {
	b, known := stripLink(fr.link, fr.data)
	if !known {
		r.totals.UnknownLink, r.totals.Link = r.totals.UnknownLink+1, int(fr.link)
		return
	}
	packet, isIP := parseIP(b)
	carried := packet.protocol == layers.IPProtocolTCP || packet.protocol == layers.IPProtocolUDP
	if carried && (packet.more || packet.offset > 0) {
		var whole bool
		packet, whole = r.fragments.add(packet)
		if !whole {
			return
		}
	}
	s, ok := parseSegment(packet)
	switch {
	case ok:
		r.segment(s, fr.time)
	case fr.snapped && (carried || !isIP && len(b) > 0):
		r.totals.Snapped++
	default:
		r.totals.Other++
	}
}

func (r *reader) segment(s segment, at time.Time) {
	c := r.find(s)
	c.Frames++
	c.list.MoveToBack(c.element)
	sender := 0
	if s.from != c.Ends[0] {
		sender = 1
	}
	switch {
	case c.list == &r.spent:
		return
	case !s.udp:
		r.tcp.add(c, sender, s, at)
	case s.missing > 0:
		c.send(Event{Kind: Snapped, Sender: sender, Time: at, Missing: s.missing})
	case len(s.payload) > 0:
		c.send(Event{Sender: sender, Time: at, Bytes: s.payload})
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
	c = &connection{Connection: Connection{Ends: [2]netip.AddrPort{s.from, s.to}, UDP: s.udp, Handshake: s.syn}, key: key}
	if s.syn && s.hasAck {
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
