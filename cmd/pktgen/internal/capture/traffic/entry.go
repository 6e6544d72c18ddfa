package traffic

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// This file decodes bytes whose start and end are known: datagrams, lines and the entries of logs.

// readsDatagrams reports whether the packets cannot be cut from a stream.
func (d *Decoder) readsDatagrams() bool { return d.Transport != nil || d.Codec.Schema.Datagram }

// datagram takes a packet whose place and bytes are set, before it is unwrapped.
func (l *link) datagram(p Packet) {
	if l.Skip > 0 && len(p.Bytes) <= l.Skip {
		l.tell(Remark, p.From, len(p.Bytes), "nothing is left of %s after skipping %d", count(len(p.Bytes), "byte"), l.Skip)
		return
	}
	if l.Skip > 0 {
		l.tell(Asked, p.From, l.Skip, "%s", causes[skipped])
	}
	p.Bytes = p.Bytes[l.Skip:]
	switch {
	case l.Transport != nil:
		if l.unwrapper == nil {
			l.unwrapper = l.Transport()
		}
		l.heard |= p.From
		l.unwrapper.Unwrap(p.From, p.Bytes, unwrapped{l, p.Origin, p.Blocked})
	case l.origin.Connection != "" && !l.readsDatagrams():
		l.several(p)
	default:
		l.single(p)
	}
}

// unwrapped takes what comes out of a transport.
type unwrapped struct {
	link    *link
	origin  Origin
	blocked bool
}

func (u unwrapped) Packet(from model.Direction, b []byte) {
	u.link.single(Packet{Origin: u.origin, From: from, Bytes: b, Blocked: u.blocked})
}

func (u unwrapped) PassOver(w Weight, from model.Direction, size int, why string) {
	// Text may hold one side alone, and then does not lack what that side acknowledges.
	if u.origin.Connection != "" || u.link.heard.Has(from) {
		u.link.report(Report{Weight: w, Origin: u.origin, From: from, Size: int64(size)}, "%s", why)
	}
}

func (u unwrapped) Guess(what string) { u.link.guess(u.origin, what) }

func (u unwrapped) SetContext(context model.Context) {
	u.link.reading.Context = u.link.withChanges(context)
}

func (l *link) flushUnwrapper() {
	if l.unwrapper != nil {
		l.unwrapper.Flush(unwrapped{link: l, origin: l.origin})
	}
}

// single decodes bytes that are one packet.
func (l *link) single(p Packet) {
	extra := 0
	if l.Codec.Schema.Encoding.SelfDescribing() {
		if size, err := l.reading.NextSize(p.From, p.Bytes); err == nil && size < len(p.Bytes) {
			p.Bytes, extra = p.Bytes[:size], len(p.Bytes)-size
		}
	}
	l.decode(p)
	if extra > 0 {
		l.report(Report{Weight: Loss, Origin: p.Origin, From: p.From, Size: int64(extra)},
			"passed over %s after the packet, since a datagram or a line holds only one", count(extra, "byte"))
	}
}

// logEntry decodes an entry whose length was stated.
func (l *link) logEntry(p Packet) {
	if l.Protocol != nil && l.Protocol.IsSeed(p.From, p.Bytes) && !l.reading.startsWithPackets(p.From, p.Bytes) {
		l.tell(Remark, p.From, len(p.Bytes), "%s", describeSeed(p.Bytes))
		return
	}
	l.several(p)
}

// several decodes bytes that may hold more than one packet.
func (l *link) several(p Packet) {
	rest := p.Bytes
	if size := l.sizeWithin(p.From, rest); size < len(rest) && !l.tiles(p.From, rest) && !l.goesOn(p.From, rest, size) {
		l.single(p) // one packet that is too long is likelier than two
		return
	}
	for len(rest) > 0 {
		size := l.sizeWithin(p.From, rest)
		p.Bytes, rest = rest[:size], rest[size:]
		l.decode(p)
	}
}

// buffer decodes a logger's whole buffer. What earlier packets left in it follows the packet, and is shown only while it makes good ones.
func (l *link) buffer(p Packet) {
	rest := p.Bytes
	size := l.sizeWithin(p.From, rest)
	for size > 0 {
		p.Bytes, rest = rest[:size], rest[size:]
		l.decode(p)
		if !slices.ContainsFunc(rest, func(c byte) bool { return c != 0 }) {
			if len(rest) > 0 {
				l.tell(Remark, p.From, len(rest), "a guess: the %s after the packet are the unused end of the logger's buffer", count(len(rest), "zero"))
			}
			return
		}
		size = l.reading.goodPacket(p.From, rest)
	}
	l.tell(Loss, p.From, len(rest), "passed over %s after the packet, which make no packet; they may be stale bytes in the logger's buffer", count(len(rest), "byte"))
}

// sizeWithin returns the size of the packet that starts b, or that of b if it is unknown or greater.
func (l *link) sizeWithin(from model.Direction, b []byte) int {
	if size, err := l.reading.NextSize(from, b); err == nil && size < len(b) {
		return size
	}
	return len(b)
}

// goesOn reports whether a good packet follows the one that takes the first bytes of b.
func (l *link) goesOn(from model.Direction, b []byte, size int) bool {
	next, _, _ := l.reading.past(from, b[:size])
	return next.goodPacket(from, b[size:]) > 0
}

// tiles reports whether the sizes of packets add up to b.
func (l *link) tiles(from model.Direction, b []byte) bool {
	for r := l.reading; len(b) > 0; {
		size, err := r.NextSize(from, b)
		if err != nil || size > len(b) {
			return false
		}
		if len(l.settable) > 0 {
			r, _, _ = r.past(from, b[:size])
		}
		b = b[size:]
	}
	return true
}
