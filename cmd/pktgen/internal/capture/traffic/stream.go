package traffic

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/huffman"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// stream cuts what one side sent into packets.
type stream struct {
	from       model.Direction
	blocked    bool
	compressed bool
	huffman    huffman.Decoder
	opening    bool // the protocol has yet to say what its first bytes are

	buf    []byte
	start  int    // of the next packet in buf
	offset int64  // of that packet in the stream
	marks  []mark // the lines that the pending bytes came from
	tried  int    // up to this many pending bytes hold no whole packet
	sized  bool   // one more than that does

	retried int64 // bytes that were measured again for the other side's sake

	skip      int // bytes to pass over before the next packet
	skipCause cause
	lost      cause // why all bytes are passed over, or zero
	searching bool  // for the start of a packet
	toldOfGap bool  // in this search
	resumed   bool  // it was lost, and the next bytes are taken for a packet
	found     bool  // it has had a packet
	passed    passed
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

// advance moves past pending bytes. If there are none, it may also move past bytes that are not kept.
func (s *stream) advance(n int) {
	s.start, s.offset, s.tried, s.sized = min(s.start+n, len(s.buf)), s.offset+int64(n), 0, false
	s.line()
}

// isWorthTrying keeps a long packet from being tried after every few bytes, since finding its size may mean reading all of it.
func (s *stream) isWorthTrying(added int) bool {
	n := len(s.pending())
	return s.sized || n < max(1024, 16*added) || n > s.tried+s.tried/4
}

func (l *link) newStream(from model.Direction, skip int) *stream {
	l.streams[from] = &stream{
		from: from, skip: skip, skipCause: skipped,
		compressed: l.Huffman && from == model.FromServer, opening: l.whole && from == model.FromClient,
	}
	return l.streams[from]
}

// feed takes the next bytes of a stream.
func (l *link) feed(s *stream, b []byte) {
	l.catchUpBefore(s)
	if l.origin.Line > 0 {
		s.marks = append(s.marks, mark{s.offset + int64(len(s.pending())), l.origin.Line})
		s.line()
	}
	skip := min(s.skip, len(b))
	l.pass(s, skip, s.skipCause)
	b, s.skip = b[skip:], s.skip-skip
	answers := l.whole && s.from == model.FromServer
	if answers {
		l.openOnAnswer()
	}
	b = l.decrypt(s, b)
	if answers {
		l.checkCompression(s, b)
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
	if s.searching {
		l.search(s, len(b))
	}
	if s.isWorthTrying(len(b)) {
		l.drain(s)
	}
}

func (l *link) feedCompressed(s *stream, b []byte) {
	if s.searching {
		b = l.searchCompressed(s, b)
	}
	for len(b) > 0 {
		var ended bool
		s.buf, b, ended = s.huffman.Next(s.buf, b)
		if ended || len(s.pending()) > capture.MaxPacketSize {
			l.drain(s)
		}
		if ended && s.lost == afterBadPacket { // compression marks the end of a packet, even of an unknown one
			s.lost = 0
			l.reportPassed(s)
		}
	}
}

// settle decodes what is pending, without waiting for more to judge it by.
func (l *link) settle(s *stream) {
	l.open(s, true, true)
	if s.searching {
		l.search(s, 0)
	}
	l.drain(s)
}

func (l *link) packetAt(s *stream, b []byte) Packet {
	origin := l.origin
	origin.Line = s.line()
	return Packet{Origin: origin, Offset: s.offset, From: s.from, Bytes: b, Blocked: s.blocked}
}

// drain emits the whole packets that are pending.
func (l *link) drain(s *stream) {
	for b := s.pending(); len(b) > s.tried && !s.opening && !s.searching && !l.unreadable; b = s.pending() {
		if s.lost != 0 {
			l.pass(s, len(b), s.lost)
			return
		}
		size, err := l.reading.NextSize(s.from, b)
		truncated := isTruncated(err)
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
			l.take(s, size, nil)
		}
	}
}

func isTruncated(err error) bool {
	var fault *interp.Error
	return err != nil && errors.As(err, &fault) && fault.Kind == interp.Truncated
}

// refuse shows the start of a bad packet of unknown size, and passes over all until another is known to start.
func (l *link) refuse(s *stream, err error) {
	l.reportPassed(s)
	p := l.packetAt(s, s.pending())
	p.Err, p.Unsized = err, true
	l.decode(p)
	if l.origin.Connection != "" && !s.compressed {
		s.searching = true
		l.pass(s, len(p.Bytes), noStart)
	} else {
		s.lost = afterBadPacket
		l.pass(s, len(p.Bytes), s.lost)
	}
}

// abandon passes over the unfinished packet, and all that follows.
func (l *link) abandon(s *stream, why cause) {
	l.settle(s)
	if s.lost == 0 || s.compressed {
		s.lost = why
	}
	l.pass(s, len(s.pending()), s.lost)
}

// end reports what is left of a stream.
func (l *link) end(s *stream) {
	l.settle(s)
	switch b := s.pending(); {
	case l.unreadable:
	case s.searching:
		l.pass(s, len(b), noStart)
	case len(b) > 0:
		l.take(s, len(b), &interp.Error{Kind: interp.Truncated, Offset: len(b), Detail: "the input ends inside the packet"})
	case s.huffman.InPacket() && s.lost == 0:
		l.tell(Loss, s.from, 0, "the compressed stream ends inside a packet")
	}
	l.reportPassed(s)
	if s.searching && !s.found && s.offset > 0 && !l.unreadable {
		l.tell(Loss, s.from, 0, "no packet was found in %s; it may be encrypted, or of another protocol", streamName(s.from))
	}
	l.streams[s.from] = nil
}
