package pcap

import (
	"encoding/binary"
	"time"

	"github.com/gopacket/gopacket"
	"github.com/gopacket/gopacket/layers"
	"github.com/gopacket/gopacket/tcpassembly"
)

// A hole in a stream becomes a gap once this many frames of its connection and this much time have passed.
// The time is short if the peer has acknowledged the bytes, since they will not be sent again.
const (
	holeFrames    = 32
	holeTime      = time.Minute
	ackedHoleTime = time.Second
)

// What may wait behind holes, in the library's pages of 2 KB.
const (
	maxPagesPerStream = 4096
	maxPages          = 15000
)

// maxWindow is TCP's largest. A segment further than that from its stream's place is a stray.
const maxWindow = 1 << 30

// assembler orders TCP segments. It uses tcpassembly, since gopacket's newer package loses a byte where
// sequence numbers wrap. Streams are opened and closed from here, so that it happens in the capture's order.
type assembler struct {
	library *tcpassembly.Assembler
	opening *half
	opened  uint64
	recent  recent
}

// half is what one end of a connection sends.
type half struct {
	conn   *connection
	sender int
	flow   gopacket.Flow // its name in the library

	started, inLibrary, ended bool
	hasFin, snapped           bool

	first   uint32 // the sequence number of its first byte
	next    uint32 // of the next byte to deliver
	highest uint32 // past the last byte that is known to have been sent
	acked   uint32
	gaps    []span // the latest that were given up
	passed  int64  // how far next is from first, which may be more than sequence numbers count

	now       time.Time // of the latest event
	holeSince time.Time
	holeAge   int // in frames
}

// span is a part of a stream, by sequence numbers.
type span struct{ start, size uint32 }

func newAssembler() *assembler {
	a := &assembler{}
	a.library = tcpassembly.NewAssembler(tcpassembly.NewStreamPool(a))
	a.library.MaxBufferedPagesPerConnection, a.library.MaxBufferedPagesTotal = maxPagesPerStream, maxPages
	return a
}

// New is the library's call for the stream that is being opened.
func (a *assembler) New(_, _ gopacket.Flow) tcpassembly.Stream { return a.opening }

// after compares sequence numbers, which wrap.
func after(a, b uint32) bool { return int32(a-b) > 0 }

// isReplacedBy reports a segment that starts a new connection between the same ports.
func (c *connection) isReplacedBy(s segment) bool {
	h := &c.halves[0]
	if s.from != c.Ends[0] {
		h = &c.halves[1]
	}
	if !s.syn || s.hasAck {
		// The handshake of the new one may be missing.
		return c.halves[0].ended && c.halves[1].ended && len(s.payload) > 0 && !h.holds(s)
	}
	return h.started && h.first != s.seq+1 || !h.started && !c.Handshake
}

// holds reports whether a segment lies within what has been delivered.
func (h *half) holds(s segment) bool {
	back := int64(h.next - s.seq)
	return back >= int64(len(s.payload)) && back <= h.passed || h.isKeepAlive(s)
}

// isKeepAlive reports the one byte, of any value, that some systems send again to probe a silent peer.
func (h *half) isKeepAlive(s segment) bool { return len(s.payload) == 1 && s.seq+1 == h.next }

func (a *assembler) add(c *connection, sender int, s segment) {
	h, peer, at := &c.halves[sender], &c.halves[1-sender], s.time
	if s.syn {
		s.seq++
		a.start(c, sender, s.seq, at)
		if s.hasAck {
			a.start(c, 1-sender, s.ack, at)
		}
	}
	size := len(s.payload) + s.missing
	if size > 0 && !h.started {
		a.start(c, sender, s.seq, at)
		c.send(Event{Kind: Joined, Sender: sender, Time: at})
	}
	placed := h.inLibrary && s.seq-h.next+maxWindow < 2*maxWindow
	if len(s.payload) > 0 && !h.isKeepAlive(s) {
		a.tellOfDropped(h, s, placed)
	}
	if placed && (size > 0 || s.fin) {
		a.addBytes(h, s, at)
	}
	if peer.inLibrary && s.hasAck && s.ack-peer.next < maxWindow {
		peer.acked = s.ack
		if !peer.hasFin && after(s.ack-1, peer.highest) { // one more may be a FIN that was not captured
			peer.highest = s.ack
		}
	}
	a.settle(h, at)
	a.settle(peer, at)
}

// tellOfDropped sends the bytes of a segment that the library will not deliver, unless they are a true repeat.
func (a *assembler) tellOfDropped(h *half, s segment, placed bool) {
	known, differs := a.recent.add(h, s)
	e := Event{Kind: Outside, Sender: h.sender, Time: s.time, Bytes: s.payload}
	early := int64(int32(h.next-s.seq)) - h.passed
	switch {
	case differs:
		e.Kind = Differs
	case known:
		return
	case h.holds(s) || placed && early <= 0:
		e.Bytes = h.late(s)
	case placed:
		e.Bytes = s.payload[:min(early, int64(len(s.payload)))]
	}
	if len(e.Bytes) > 0 {
		h.conn.send(e)
	}
}

// late returns the bytes of a segment that would have filled a gap.
func (h *half) late(s segment) (b []byte) {
	for _, gap := range h.gaps {
		start, size := int64(int32(gap.start-s.seq)), int64(len(s.payload))
		b = append(b, s.payload[min(max(start, 0), size):min(max(start+int64(gap.size), 0), size)]...)
	}
	return b
}

func (a *assembler) start(c *connection, sender int, seq uint32, at time.Time) {
	if h := &c.halves[sender]; !h.started {
		*h = half{conn: c, sender: sender, started: true, first: seq, next: seq, highest: seq, acked: seq, now: at}
		a.open(h)
	}
}

func (a *assembler) open(h *half) {
	a.opened++
	a.opening, h.inLibrary = h, true
	h.flow = gopacket.NewFlow(gopacket.EndpointInvalid, binary.BigEndian.AppendUint64(nil, a.opened), nil)
	a.library.AssembleWithTimestamp(h.flow, &layers.TCP{SYN: true, Seq: h.next - 1}, h.now)
}

func (a *assembler) addBytes(h *half, s segment, at time.Time) {
	end := s.seq + uint32(len(s.payload)+s.missing)
	if after(end, h.highest) || s.fin && end == h.highest-1 && !after(h.next, end) {
		h.highest = end
	}
	h.hasFin = h.hasFin || s.fin && end == h.highest
	a.library.AssembleWithTimestamp(h.flow, &layers.TCP{Seq: s.seq, BaseLayer: layers.BaseLayer{Payload: s.payload}}, at)
	if s.missing > 0 && after(end, h.next) {
		h.snapped = true
		if !after(s.seq, h.next) { // sending it again would not help
			h.now = at
			a.flush(h)
			a.open(h)
		}
	}
}

// settle ends a stream that is complete, and gives up on a hole that is old.
func (a *assembler) settle(h *half, at time.Time) {
	if !h.inLibrary {
		return
	}
	if h.next != h.highest {
		if h.holeAge == 0 {
			h.holeSince = at
		}
		h.holeAge++
		waited := at.Sub(h.holeSince)
		if h.holeAge < holeFrames || waited < ackedHoleTime || waited < holeTime && !after(h.acked, h.next) {
			return
		}
		a.flush(h)
		a.open(h)
	}
	h.holeAge = 0
	if h.hasFin {
		a.flush(h)
		h.ended = true
		h.conn.send(Event{Kind: Ended, Sender: h.sender, Time: at})
	}
}

// flush delivers all that waits behind holes, and takes the stream out of the library. That has no call
// to flush one stream, but with room for one page it passes a hole for each segment that it is given.
func (a *assembler) flush(h *half) {
	a.library.MaxBufferedPagesPerConnection = 1
	for h.inLibrary {
		a.library.AssembleWithTimestamp(h.flow, &layers.TCP{FIN: true, Seq: h.highest}, h.now)
	}
	a.library.MaxBufferedPagesPerConnection = maxPagesPerStream
	h.snapped = false
}

func (a *assembler) close(c *connection) {
	for i := range c.halves {
		a.flush(&c.halves[i])
		a.recent.forget(&c.halves[i])
	}
}

// Reassembled is the library's call with the next bytes.
func (h *half) Reassembled(runs []tcpassembly.Reassembly) {
	for _, run := range runs {
		if run.Seen.After(h.now) {
			h.now = run.Seen
		}
		h.passed += int64(max(run.Skip, 0) + len(run.Bytes))
		if run.Skip > 0 {
			kind := Gap
			if h.snapped {
				kind = Snapped
			}
			h.gaps = append(h.gaps[max(len(h.gaps)-recentSegments, 0):], span{h.next, uint32(run.Skip)})
			h.next += uint32(run.Skip)
			h.conn.send(Event{Kind: kind, Sender: h.sender, Time: h.now, Missing: run.Skip})
		}
		if len(run.Bytes) > 0 {
			h.next, h.holeAge = h.next+uint32(len(run.Bytes)), 0
			h.conn.send(Event{Sender: h.sender, Time: h.now, Bytes: run.Bytes})
		}
	}
}

// ReassemblyComplete is the library's call when it has let go of the stream.
func (h *half) ReassemblyComplete() { h.inLibrary = false }
