// Package litenet reads the datagrams of LiteNetLib 1.x and 2.x. It finds their version, and takes a game's packets out of them.
package litenet

import (
	"bytes"
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/traffic"
	"github.com/pktgen/pktgen/internal/model"
)

// Unwrapper takes the packets out of one connection.
type Unwrapper struct {
	versioner
	greeting []byte // the start of the request that opened it
	senders  [model.FromBoth + 1]sender
}

// Transport returns a maker of Unwrappers. The version is for connections with no handshake, and may be 0.
func Transport(chosen Version) func() traffic.Unwrapper {
	const toChoose = "to choose, give --transport litenetlib1 or --transport litenetlib2"
	return func() traffic.Unwrapper { return &Unwrapper{versioner: versioner{version: chosen, toChoose: toChoose}} }
}

// sender is what is known of one side's datagrams.
type sender struct {
	seen      map[uint16]uint32 // for a channel and a place in its window, the checksum of the datagram there
	channels  map[byte]*channel
	fragments fragments
}

// outlet is where one side's packets and losses go.
type outlet struct {
	traffic.Sink
	from model.Direction
}

func (o outlet) lose(size int, format string, args ...any) {
	o.PassOver(traffic.Loss, o.from, size, fmt.Sprintf(format, args...))
}

// Unwrap delivers the packets that a datagram holds or completes. One that is sent again is delivered once.
func (u *Unwrapper) Unwrap(from model.Direction, b []byte, to traffic.Sink) {
	u.take(datagram{outlet: outlet{to, from}, bytes: b}, u.unwrap)
}

func (u *Unwrapper) unwrap(d datagram) {
	switch requested := requestedIn(d.bytes); {
	case requested == d.version && !bytes.Equal(u.greeting, d.bytes[:connectHeader]): // a new connection numbers its datagrams anew
		u.forget(d.Sink)
		u.greeting = bytes.Clone(d.bytes[:connectHeader])
	case requested != 0: // a repeat, or one in the version that the server does not speak
	case d.version.kindOf(d.bytes) == merged:
		d.eachPart(1, func(part []byte) { u.single(datagram{d.outlet, part, d.version, d.assumed}) })
	default:
		u.single(d)
	}
}

// eachPart reads a merged datagram of either kind from an offset on.
func (d datagram) eachPart(offset int, do func([]byte)) {
	for rest := d.bytes[offset:]; len(rest) > 0; {
		part, after, ok := cutPart(rest)
		if !ok {
			d.lose(len(rest), "a merged datagram ends inside the part at offset %d", len(d.bytes)-len(rest))
			return
		}
		do(part)
		rest = after
	}
}

func (u *Unwrapper) single(d datagram) {
	b, v := d.bytes, d.version
	switch kind := v.kindOf(b); {
	case kind == noKind:
		d.lose(0, "a datagram is empty")
	case kind == unreliable:
		d.Packet(d.from, b[1:])
	case kind == merged:
		d.lose(len(b), "a merged datagram holds another")
	case shownBy(b) == v.other():
		d.lose(len(b), "a datagram of kind %d has its form in %v, but the connection is read as %v", b[0]&kindMask, v.other(), v)
	case kind == channeled || kind == reliableMerged:
		u.channeled(d)
	case !v.fits(b):
		d.lose(len(b), "%v has no datagram of kind %d and size %d", v, b[0]&kindMask, len(b))
	case kind == ack && d.assumed && v.other().isTypical(b) && !u.acknowledgesWhatWasSeen(b):
		d.lose(len(b), "a datagram is an acknowledgement in %v, and holds packets in %v; %s", v, v.other(), u.toChoose)
	case kind == ack && d.from != model.FromBoth:
		u.acknowledged(b, outlet{d.Sink, model.FromBoth &^ d.from})
	case kind == unconnected || kind == broadcast:
		d.PassOver(traffic.Remark, d.from, len(b)-1, fmt.Sprintf("passed over a message of %d bytes that is sent without a connection", len(b)-1))
	}
}

func (u *Unwrapper) channeled(d datagram) {
	header, fragment := channeledHeader, d.bytes[0]&fragmentFlag != 0
	if fragment {
		header += fragmentHeader
	}
	if len(d.bytes) < header {
		d.lose(len(d.bytes), "a channeled datagram has %d bytes, and its header needs %d", len(d.bytes), header)
		return
	}
	switch {
	case !u.isNews(d.bytes, d.outlet):
	case fragment:
		u.senders[d.from].fragments.add(d.bytes, d.outlet)
	case d.version.kindOf(d.bytes) == reliableMerged:
		d.eachPart(header, func(packet []byte) { d.Packet(d.from, packet) })
	default:
		d.Packet(d.from, d.bytes[header:])
	}
}

// Held returns about how many bytes it keeps in memory.
func (u *Unwrapper) Held() int {
	size := u.held
	for _, s := range u.senders {
		size += s.fragments.held + 16*len(s.seen) + 4*window*len(s.channels)
	}
	return size
}

// Flush delivers what waits, reports the packets that are missing or lack fragments, and forgets all but the version.
func (u *Unwrapper) Flush(to traffic.Sink) {
	u.flush(u.unwrap)
	u.forget(to)
}

func (u *Unwrapper) forget(to traffic.Sink) {
	for from := range u.senders {
		s, out := &u.senders[from], outlet{to, model.Direction(from)}
		s.reportHoles(out)
		s.fragments.flush(out)
		*s = sender{}
	}
	u.greeting = nil
}
