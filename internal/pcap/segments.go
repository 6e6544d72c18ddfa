package pcap

import (
	"bufio"
	"bytes"
	"time"

	"github.com/gopacket/gopacket/layers"
)

// Totals counts the frames that reached no receiver.
type Totals struct {
	Other       Tally // they hold neither TCP nor UDP
	Snapped     Tally // the snap length cut them inside their headers
	Damaged     Tally // a header is malformed
	Fragmented  Tally // IP packets that lack a fragment, and whose ports are not known
	UnknownLink Tally
	Link        int // the number of such a type of link
}

// Tally counts frames, and has the number of the first.
type Tally struct{ Frames, First int }

func (t *Tally) add(at frameMark) {
	if t.Frames == 0 {
		t.First = at.number
	}
	t.Frames++
}

type frameMark struct {
	number int
	time   time.Time
}

// maxAhead is the memory for segments that are read before their turn.
const maxAhead = 8 << 20

// segmentCost is about what holding a segment takes, beside its bytes.
const segmentCost = 192

// segments reads the TCP and UDP of a file, and counts all else.
type segments struct {
	in        *bufio.Reader
	paused    func() bool
	file      file
	err       error // of the file, once it has ended
	totals    Totals
	fragments defragmenter

	queue     []segment
	queued    int             // its memory
	listening map[uint16]bool // the ports on which a handshake has shown a server
}

func newSegments(in *bufio.Reader, paused func() bool) *segments {
	s := &segments{in: in, paused: paused, listening: map[uint16]bool{}}
	s.fragments.giveUp = s.addIncomplete
	return s
}

func (s *segments) next() (segment, bool) {
	for len(s.queue) == 0 && s.err == nil {
		s.readFrame()
	}
	if len(s.queue) == 0 {
		return segment{}, false
	}
	first := s.queue[0]
	s.queue[0] = segment{}
	s.queue, s.queued = s.queue[1:], s.queued-len(first.payload)-segmentCost
	return first, true
}

// server returns which of two ports a handshake shows to be a server's, or -1. It looks ahead for one,
// but does not keep a live capture waiting.
func (s *segments) server(a, b uint16) int {
	for !s.listening[a] && !s.listening[b] && s.err == nil && s.queued < maxAhead && (s.file.gzipped || s.in.Buffered() > 0 || !s.paused()) {
		s.readFrame()
	}
	switch {
	case s.listening[a] == s.listening[b]:
		return -1
	case s.listening[a]:
		return 0
	}
	return 1
}

func (s *segments) readFrame() {
	var fr frame
	fr, s.err = s.file.next(s.in)
	if s.err != nil {
		s.fragments.flush()
		return
	}
	at, link := frameMark{s.file.frames, fr.time}, linkDecoder(fr.link)
	if link == nil {
		s.totals.UnknownLink.add(at)
		s.totals.Link = int(fr.link)
		return
	}
	if fr.link == layers.LinkTypeIEEE802_11 {
		fr.data = withChecksum(fr.data)
	}
	var c contents
	err := c.decode(link, fr.data)
	for err == nil && c.fragment != nil {
		part := c.fragment
		whole := s.fragments.add(part, at)
		if whole == nil {
			return
		}
		c.fragment, c.missing = nil, 0
		err = c.decode(part.key.protocol, whole)
	}
	switch {
	case c.hasSegment:
		s.add(c.segment, at)
	case err == nil:
		s.totals.Other.add(at)
	case fr.snapped:
		s.totals.Snapped.add(at)
	default:
		s.totals.Damaged.add(at)
	}
}

// addIncomplete passes on a datagram that lacks a fragment, if its start says whose it is.
func (s *segments) addIncomplete(f *fragmented) {
	c := contents{from: f.key.from, to: f.key.to}
	if c.decode(f.key.protocol, f.start()) == nil && c.segment.udp && c.segment.missing > 0 {
		s.add(c.segment, f.first)
	} else {
		s.totals.Fragmented.add(f.first)
	}
}

func (s *segments) add(next segment, at frameMark) {
	next.time, next.payload = at.time, bytes.Clone(next.payload)
	s.queue, s.queued = append(s.queue, next), s.queued+len(next.payload)+segmentCost
	switch {
	case next.syn && next.hasAck:
		s.listening[next.from.Port()] = true
	case next.syn:
		s.listening[next.to.Port()] = true
	}
}
