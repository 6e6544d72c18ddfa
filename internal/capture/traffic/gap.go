package traffic

import "github.com/pktgen/pktgen/internal/huffman"

// search looks for the start of a packet in a captured stream, after bytes that are missing or cannot be read.
type search struct {
	on     bool
	passed int64 // bytes
	gaps   int   // beyond the one that was reported
	told   bool
}

// lose goes on after missing bytes. Why says what happened to them.
func (l *link) lose(s *stream, missing int, why string) {
	l.settle(s)
	if missing <= s.skip {
		s.skip -= missing
	} else {
		l.dropPacket(s, missing)
	}
	s.offset += int64(missing)
	if s.search.told {
		s.search.gaps++
		return
	}
	s.search.told = s.search.on
	l.report(l.Fault, s.from, "%s", why)
}

// dropPacket gives up the packet that the missing bytes start in. If they also end in it, the next one's place is known.
func (l *link) dropPacket(s *stream, missing int) {
	had := len(s.pending())
	s.skip = 0
	if left := s.tried + 1 - had - missing; s.sized && !s.compressed && left >= 0 {
		s.skip = left
	} else {
		s.search.on = true
	}
	s.advance(had)
	s.buf, s.start, s.lost, s.huffman = nil, 0, false, huffman.Decoder{}
}

// findStart returns b from the first packet that it is sure of. Senders write whole packets, so a segment often starts with one.
func (l *link) findStart(s *stream, b []byte) []byte {
	start := len(b)
	if s.compressed {
		start, _ = l.reading.compressedRun(b)
	} else if l.reading.startsWithPackets(s.from, b) {
		start = 0
	}
	s.search.passed, s.offset = s.search.passed+int64(start), s.offset+int64(start)
	if start == len(b) {
		return nil
	}
	if s.search.passed > 0 || s.search.gaps > 0 {
		l.report(l.Note, s.from, "the %s's packets go on here, after %s", s.from, s.search.cost())
	}
	s.search = search{}
	return b[start:]
}

func (l *link) endSearch(s *stream) {
	switch {
	case s.search.passed == 0 && s.search.gaps == 0:
	case s.search.passed == s.offset:
		l.report(l.Fault, s.from, "no packet was found in the %s that the %s sent; the stream may be encrypted, or of another protocol", count(s.offset, "byte"), s.from)
	default:
		l.report(l.Note, s.from, "the %s's stream ends after %s", s.from, s.search.cost())
	}
}

func (s search) cost() string {
	text := count(s.passed, "byte") + " in which no packet was found"
	if s.gaps > 0 {
		text += ", and " + count(s.gaps, "more gap")
	}
	return text
}
