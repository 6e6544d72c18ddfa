package traffic

import (
	"slices"

	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/model"
)

// This file decodes bytes whose start and end are known: datagrams, lines and the entries of logs.

// readsDatagrams reports whether the packets cannot be cut from a stream.
func (d *Decoder) readsDatagrams() bool { return d.Transport != nil || d.Codec.Schema.Datagram }

func (l *link) datagram(from model.Direction, b []byte) {
	if l.Skip > 0 && len(b) <= l.Skip {
		l.report(l.Note, from, "nothing is left of %s after skipping %d", count(len(b), "byte"), l.Skip)
		return
	}
	b = b[l.Skip:]
	p := Packet{Origin: l.origin, From: from, Bytes: b}
	switch {
	case l.Transport != nil:
		l.unwrap(p)
	case l.inCapture() && !l.readsDatagrams():
		l.several(p, false)
	default:
		l.decode(p)
	}
}

func (l *link) unwrap(datagram Packet) {
	from := datagram.From
	if l.unwrappers[from] == nil {
		l.unwrappers[from] = l.Transport()
	}
	u := l.unwrappers[from]
	if u.Greets(datagram.Bytes) { // a new connection numbers its datagrams anew
		for _, side := range sides {
			l.flushUnwrapper(side)
		}
	}
	err := u.Unwrap(datagram.Bytes, func(b []byte) { l.decode(Packet{Origin: l.origin, From: from, Bytes: b}) })
	if err != nil {
		l.report(l.Fault, from, "%w", err)
	}
}

func (l *link) flushUnwrapper(from model.Direction) {
	if u := l.unwrappers[from]; u != nil {
		if err := u.Flush(); err != nil {
			l.report(l.Fault, from, "%w", err)
		}
	}
}

func (l *link) logEntry(entry capture.Piece) {
	p := Packet{Origin: l.origin, From: entry.From, Bytes: entry.Bytes, Hidden: entry.Hidden, Blocked: entry.Blocked}
	if p.Hidden {
		l.decode(p)
		return
	}
	if l.Protocol != nil && !entry.Unsized {
		if what := l.Protocol.Preamble(p.From, p.Bytes); what != "" && !l.reading.startsWithPackets(p.From, p.Bytes) {
			l.report(l.Note, p.From, "%s", what)
			return
		}
	}
	l.several(p, entry.Unsized)
}

// several decodes bytes that may hold more than one packet. If they are a whole buffer, stale bytes may follow those.
func (l *link) several(p Packet, buffer bool) {
	rest := p.Bytes
	tiled := l.tiles(p.From, rest)
	many := tiled || l.reading.startsWithPackets(p.From, rest)
	if !many && !buffer {
		l.decode(p) // one packet that is too long is likelier than two
		return
	}
	for len(rest) > 0 {
		size, err := l.reading.NextSize(p.From, rest)
		if err != nil || size > len(rest) {
			size = len(rest)
		}
		p.Bytes, rest = rest[:size], rest[size:]
		l.decode(p)
		if buffer && len(rest) > 0 && (!many || isZeros(rest) || !tiled && l.reading.goodPacket(p.From, rest) == 0) {
			l.report(l.Note, p.From, "passed over %s after the packet, as stale bytes in the logger's buffer", count(len(rest), "byte"))
			return
		}
	}
}

func isZeros(b []byte) bool { return !slices.ContainsFunc(b, func(c byte) bool { return c != 0 }) }

// tiles reports whether the sizes of packets add up to b.
func (l *link) tiles(from model.Direction, b []byte) bool {
	for len(b) > 0 {
		size, err := l.reading.NextSize(from, b)
		if err != nil || size > len(b) {
			return false
		}
		b = b[size:]
	}
	return true
}
