package traffic

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// This file does to a whole connection what its Protocol says: the opening, encryption and compression.

// maxEncryptedGaps is how many of an encrypted client's bytes may be missing in all. Its cipher
// has to run through them, and a frame may claim a gap of gigabytes.
const maxEncryptedGaps = 64 << 10

// encryption is that of one connection.
type encryption struct {
	ciphers [model.FromBoth + 1]Cipher
	missing int // of the client's bytes
}

// startSession takes what follows for both sides of a connection, unless an option says how to read them.
func (l *link) startSession() {
	if l.Protocol != nil && !l.Huffman && l.Skip == 0 {
		l.session, l.whole = l.Protocol.NewSession(true), true
	}
}

// openOnAnswer lets the protocol see that the server speaks.
func (l *link) openOnAnswer() {
	if client := l.streams[model.FromClient]; client != nil && client.opening {
		l.open(client, true, false)
		l.drain(client)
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
	l.session.Opened(opening)
	l.encryption = encryption{ciphers: opening.Ciphers}
	if cipher := opening.Ciphers[s.from]; cipher != nil {
		cipher.Apply(s.pending()[opening.Plain:])
		l.tell(Remark, 0, 0, "the connection is encrypted, and its bytes are shown decrypted")
	}
	if opening.Skip > 0 {
		seed := s.pending()[:opening.Skip]
		l.passAs(s, Report{Weight: Remark, Size: int64(len(seed))}, "%s", describeSeed(seed))
	}
	if opening.Unreadable == "" {
		return
	}
	if size := l.reading.goodPacket(s.from, s.pending()); size > 0 && opening.Skip == 0 {
		l.take(s, size, nil)
	}
	l.giveUpOn(opening.Unreadable)
}

func (l *link) giveUpOn(why string) {
	l.unreadable = true
	l.report(Report{Weight: Loss, Origin: l.origin, Rest: true}, "%s", why)
}

func describeSeed(seed []byte) string {
	return fmt.Sprintf("% X is the connection's seed, and no packet", seed)
}

// decrypt returns bytes that last until its next call.
func (l *link) decrypt(s *stream, b []byte) []byte {
	e := &l.encryption
	if s.opening { // of a later connection in the same text
		*e = encryption{}
	}
	if e.ciphers[s.from] == nil {
		return b
	}
	l.decrypted = append(l.decrypted[:0], b...)
	e.ciphers[s.from].Apply(l.decrypted)
	return l.decrypted
}

// skipEncrypted keeps a side's cipher in step over a gap.
func (l *link) skipEncrypted(from model.Direction, missing int) {
	e := &l.encryption
	if e.ciphers[from] == nil {
		return
	}
	if from == model.FromClient {
		e.missing += missing
	}
	if e.missing > maxEncryptedGaps {
		l.eachStream(l.end)
		l.giveUpOn(fmt.Sprintf("the rest is not read, since decryption cannot cross gaps of more than %d KiB in the client's stream", maxEncryptedGaps>>10))
		return
	}
	e.ciphers[from].Skip(missing)
}

// checkCompression lets the session see whether the server starts to compress with these bytes.
func (l *link) checkCompression(s *stream, b []byte) {
	if !s.compressed && (len(s.pending()) == 0 || s.searching) && len(b) > 0 && !l.unreadable {
		s.compressed = l.session.Compresses(b, s.offset == 0 || s.searching)
		l.followSession()
		if s.compressed {
			l.pass(s, len(s.pending()), noStart)
		}
	}
}
