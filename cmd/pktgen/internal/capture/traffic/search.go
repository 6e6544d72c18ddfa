package traffic

import "github.com/pktgen/pktgen/internal/huffman"

// This file finds the next packet of a captured stream, after bytes that are missing or cannot be read.

// lose goes on after missing bytes. Why says what happened to them.
func (l *link) lose(s *stream, missing int, why string) {
	l.settle(s)
	if missing <= s.skip {
		s.skip -= missing
	} else {
		l.dropPacket(s, missing, cutByGap)
	}
	if s.passed.cause == noStart && s.toldOfGap { // a short snap length would give a message for each frame
		s.passed.gaps++
	} else {
		l.passAs(s, Report{Weight: Loss}, "%s", why)
		s.toldOfGap = s.searching
	}
	s.advance(missing)
	l.skipEncrypted(s.from, missing)
}

// dropPacket gives up the packet that the missing bytes start in. If they also end in it, the next one's place is known.
func (l *link) dropPacket(s *stream, missing int, why cause) {
	had := len(s.pending())
	s.skip = 0
	if s.searching {
		why = noStart
	}
	if left := s.tried + 1 - had - missing; s.sized && !s.compressed && !s.searching && left >= 0 {
		s.skip, s.skipCause = left, why
	} else {
		s.searching = true
	}
	l.pass(s, had, why)
	s.buf, s.start, s.lost, s.huffman = nil, 0, 0, huffman.Decoder{}
}

// search tries two places: the first pending byte, and the start of the segment that was just added.
// Senders write whole packets, so a segment often starts with one.
func (l *link) search(s *stream, added int) {
	b := s.pending()
	earlier, segment := b[:len(b)-added], b[len(b)-added:]
	whole := run{open: true}
	if added == 0 || s.isWorthTrying(added) {
		whole, s.tried = l.reading.run(s.from, b), len(b)
	}
	if whole.isFramed() {
		l.resume(s)
		return
	}
	latest := l.reading.run(s.from, segment)
	switch {
	case latest.isFramed():
		if !l.reading.run(s.from, earlier).isFramed() {
			l.pass(s, len(earlier), noStart)
		}
		l.resume(s)
	case whole.open:
	case latest.open:
		l.pass(s, len(earlier), noStart)
	default:
		l.pass(s, len(b), noStart)
	}
}

// searchCompressed returns b from the first packet that it is sure of.
func (l *link) searchCompressed(s *stream, b []byte) []byte {
	start, _ := l.reading.compressedRun(b)
	l.pass(s, start, noStart)
	if start < len(b) {
		l.resume(s)
	}
	return b[start:]
}

func (l *link) resume(s *stream) {
	l.reportPassed(s)
	if s.offset > 0 {
		l.tell(Remark, s.from, 0, "a guess: the %s's packets go on here, at byte %d", s.from, s.offset)
	}
	s.searching, s.toldOfGap, s.tried = false, false, 0
}
