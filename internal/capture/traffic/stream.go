package traffic

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// stream cuts what one side sent into packets.
type stream struct {
	from       model.Direction
	skip       int
	compressed bool
	huffman    huffman.Decoder
	opening    bool // the protocol has yet to say what its first bytes are

	buf    []byte
	start  int    // of the next packet in buf
	offset int64  // of that packet in the stream
	marks  []mark // the lines that the pending bytes came from
	tried  int    // up to this many pending bytes hold no whole packet
	sized  bool   // one more than that does
	lost   bool   // the start of the next packet is unknown

	search search
}

type mark struct {
	offset int64
	line   int
}

var errTooLong = fmt.Errorf("the packet is longer than the limit of %d MiB", capture.MaxPacketSize>>20)

func (s *stream) pending() []byte { return s.buf[s.start:] }

func (s *stream) line() int {
	for len(s.marks) > 1 && s.marks[1].offset <= s.offset {
		s.marks = s.marks[1:]
	}
	if len(s.marks) == 0 {
		return 0
	}
	return s.marks[0].line
}

func (s *stream) advance(n int) {
	s.start, s.offset, s.tried, s.sized = s.start+n, s.offset+int64(n), 0, false
	s.line()
}

func (l *link) startSession() {
	if l.Protocol != nil && !l.Huffman && l.Skip == 0 {
		l.session = l.Protocol.NewSession()
	}
}

func (l *link) newStream(from model.Direction) *stream {
	l.streams[from] = &stream{from: from, compressed: l.Huffman && from == model.FromServer, opening: l.session != nil && from == model.FromClient}
	return l.streams[from]
}

// feed takes the next bytes of a stream.
func (l *link) feed(s *stream, b []byte) {
	skipped := min(s.skip, len(b))
	b, s.skip, s.offset = b[skipped:], s.skip-skipped, s.offset+int64(skipped)
	if l.session != nil && s.from == model.FromServer {
		l.beforeAnswer(s, b)
	}
	if s.search.on && !l.unreadable {
		b = l.findStart(s, b)
	}
	if len(b) == 0 || l.unreadable {
		return
	}
	if s.buf == nil {
		s.buf, l.spare = l.spare, nil
	}
	if s.start > 0 {
		s.buf, s.start = s.buf[:copy(s.buf, s.pending())], 0
	}
	if l.origin.Line > 0 {
		s.marks = append(s.marks, mark{s.offset + int64(len(s.buf)), l.origin.Line})
		s.line()
	}
	if s.compressed {
		l.feedCompressed(s, b)
	} else {
		l.feedPlain(s, b)
	}
	if len(s.pending()) == 0 && !s.huffman.InPacket() { // so that a silent connection keeps no buffer
		l.spare, s.buf, s.start = s.buf[:0], nil, 0
	}
}

func (l *link) feedPlain(s *stream, b []byte) {
	s.buf = append(s.buf, b...)
	l.open(s, false, false)
	// Finding a size may mean reading all that is pending, so a long packet is not tried after every few bytes.
	if n := len(s.pending()); s.sized || n < max(1024, 16*len(b)) || n > s.tried+s.tried/4 {
		l.drain(s)
	}
}

func (l *link) feedCompressed(s *stream, b []byte) {
	for len(b) > 0 {
		var ended bool
		s.buf, b, ended = s.huffman.Next(s.buf, b)
		if ended || len(s.pending()) > capture.MaxPacketSize {
			l.drain(s)
		}
		if ended {
			s.lost = false // compression marks the end of a packet, even of an unknown one
		}
	}
}

// beforeAnswer lets the session see that the server speaks, and whether it starts to compress.
func (l *link) beforeAnswer(s *stream, b []byte) {
	if client := l.streams[model.FromClient]; client != nil && client.opening {
		l.open(client, true, false)
		l.drain(client)
	}
	if !s.compressed && len(s.pending()) == 0 && len(b) > 0 && !l.unreadable {
		s.compressed = l.session.Compresses(b, s.offset == 0 || s.search.on)
		l.reading.Context = l.session.Context()
	}
}

// open asks the protocol about the first bytes of a client's stream, until it can tell or this is the last chance.
func (l *link) open(s *stream, answered, last bool) {
	if !s.opening {
		return
	}
	opening := l.Protocol.Open(s.pending(), answered)
	if opening.Wait && !last {
		return
	}
	s.opening = false
	s.advance(opening.Skip)
	if opening.Unreadable == "" {
		return
	}
	if size := l.reading.goodPacket(s.from, s.pending()); size > 0 && opening.Skip == 0 {
		l.decode(l.packetAt(s, s.pending()[:size]))
	}
	l.Fault(fmt.Errorf("%s: %s", l.origin.place(l.Name), opening.Unreadable))
	l.unreadable = true
	s.advance(len(s.pending()))
}

// settle decodes what is pending, without waiting for more to judge it by.
func (l *link) settle(s *stream) {
	l.open(s, true, true)
	l.drain(s)
}

func (l *link) packetAt(s *stream, b []byte) Packet {
	origin := l.origin
	origin.Line = s.line()
	return Packet{Origin: origin, Offset: s.offset, From: s.from, Bytes: b}
}

// drain emits the whole packets that are pending.
func (l *link) drain(s *stream) {
	for b := s.pending(); len(b) > s.tried && !s.opening; b = s.pending() {
		if s.lost {
			s.advance(len(b))
			return
		}
		size, err := l.reading.NextSize(s.from, b)
		var fault *interp.Error
		truncated := errors.As(err, &fault) && fault.Kind == interp.Truncated
		switch {
		case size > capture.MaxPacketSize || truncated && len(b) > capture.MaxPacketSize:
			l.refuse(s, errTooLong)
		case size > len(b):
			s.tried, s.sized = size-1, true
		case truncated:
			s.tried = len(b)
		case err != nil:
			l.refuse(s, err)
		default:
			l.decode(l.packetAt(s, b[:size]))
			s.advance(size)
		}
	}
}

// refuse emits the pending bytes as a bad packet of unknown size.
func (l *link) refuse(s *stream, err error) {
	p := l.packetAt(s, s.pending())
	searchable := l.inCapture() && !s.compressed
	p.Err, p.Unsized, p.Last = err, true, !s.compressed && !searchable
	l.decode(p)
	s.advance(len(p.Bytes))
	s.lost, s.search.on = !searchable, searchable
}

// end reports what is left of a stream.
func (l *link) end(s *stream) {
	l.settle(s)
	switch b := s.pending(); {
	case l.unreadable:
	case len(b) > 0:
		p := l.packetAt(s, b)
		p.Err = &interp.Error{Kind: interp.Truncated, Offset: len(b), Detail: "the input ends inside the packet"}
		l.decode(p)
	case s.huffman.InPacket() && !s.lost:
		l.report(l.Fault, s.from, "the compressed stream ends inside a packet")
	default:
		l.endSearch(s)
	}
	l.streams[s.from] = nil
}
