package traffic

import (
	"cmp"
	"errors"
	"io"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/pcap"
)

// pieceReader decodes any input but a capture: hex, dumps, logs and raw bytes.
type pieceReader struct {
	*link
	senders  senders
	gathered gathered
	label    string // the last word that was seen to stand before bytes
	paused   bool   // the input has places where a packet is likely to start
	skipped  [model.FromBoth + 1]bool
}

// gathered is the rows of one datagram.
type gathered struct {
	Packet
	size    int   // with the bytes that are not kept
	spoiled cause // why it is not decoded, or zero
}

// errLost ends a run after a fault, in input that gives no clue to where the next packet starts.
var errLost = errors.New("lost")

func (r *pieceReader) read(in io.Reader) error {
	reader := capture.NewReader(r.Name, in, r.Format)
	reader.Datagrams = r.readsDatagrams()
	err := r.takeAll(reader)
	if r.Format == capture.Auto && reader.Format() == capture.Raw && r.account.failed && !r.account.anyGood {
		r.guess(Origin{}, "the input is bare packets, since it is neither text nor pcap; if Wireshark opens it, "+pcap.HowToConvert)
	}
	return err
}

func (r *pieceReader) takeAll(reader *capture.Reader) error {
	for {
		piece, err := reader.Next()
		if err == nil {
			err = r.take(piece)
		}
		switch {
		case errors.Is(err, io.EOF):
			r.flushGathered()
			r.finish()
			return nil
		case errors.Is(err, errLost):
			r.giveUp()
			return nil
		case errors.As(err, new(diag.Failure)):
			r.giveUp()
			return r.withoutSecrets(err, r.From)
		case err != nil:
			return err
		}
	}
}

// giveUp reports all that is held, and the input that will not be read.
func (r *pieceReader) giveUp() {
	r.gathered.spoiled = cmp.Or(r.gathered.spoiled, afterDamage)
	r.flushGathered()
	r.eachStream(func(s *stream) {
		r.abandon(s, afterDamage)
		if s.passed.cause == 0 || s.passed.cause == skipped {
			r.passAs(s, Report{Weight: Loss, Rest: true}, "the rest of %s is not read", streamName(s.from))
		}
		s.passed.Rest = true
		r.reportPassed(s)
	})
}

// withoutSecrets keeps a fault in the text from quoting a side that sends secrets. The side may be unknown.
func (r *pieceReader) withoutSecrets(err error, from model.Direction) error {
	if r.secrets.sentBy(cmp.Or(from, model.FromBoth)) {
		return unquoted(err)
	}
	return err
}

func (r *pieceReader) take(piece capture.Piece) error {
	switch piece.Kind {
	case capture.Pause, capture.Stop:
		r.pause(piece.Kind == capture.Stop)
		return nil
	case capture.Doubtful, capture.Cited:
		r.doubt(piece)
		return nil
	case capture.Run, capture.Entry, capture.Buffer, capture.Hidden:
	}
	r.origin.Line, r.label = piece.Line, cmp.Or(piece.Label, r.label)
	from, err := r.senderOf(piece)
	if errors.Is(err, ErrNoSide) && piece.Err != nil {
		return piece.Err
	}
	if err != nil || from == 0 {
		return err
	}
	if piece.Guess != "" {
		r.guess(r.origin, piece.Guess)
	}
	p := Packet{Origin: r.origin, From: from, Bytes: piece.Bytes, Hidden: piece.Kind == capture.Hidden, Blocked: piece.Blocked}
	switch {
	case piece.Kind == capture.Run && (piece.Datagram || r.readsDatagrams()):
		return r.gather(p, piece)
	case piece.Kind == capture.Run || piece.Verb != 0 && piece.Err == nil && !p.Hidden && !r.readsDatagrams():
		return r.streamPiece(p, piece)
	case piece.Err != nil:
		r.reportDamage(piece)
		if piece.Unread > 0 {
			r.tell(Loss, from, piece.Unread, "passed over the entry's %s, %s", count(piece.Unread, "byte"), causes[afterDamage])
		}
		r.pause(true)
	default:
		r.entry(p, piece.Kind)
	}
	return nil
}

func (r *pieceReader) entry(p Packet, kind capture.Kind) {
	switch {
	case p.Hidden:
		r.decode(p)
	case r.readsDatagrams():
		r.datagram(p)
	case kind == capture.Buffer:
		r.buffer(p)
	default:
		r.logEntry(p)
	}
}

// reportDamage quotes no line whose side is only a guess, if either side has secrets.
func (r *pieceReader) reportDamage(piece capture.Piece) {
	from := piece.From
	if from == 0 && piece.Verb == 0 && !piece.Stray {
		from = r.From
	}
	r.report(Report{Weight: Loss, Origin: r.origin, Err: r.withoutSecrets(piece.Err, from)}, "")
}

// pause ends a datagram, and lets a stream that is lost start anew. A stop ends every stream.
func (r *pieceReader) pause(stop bool) {
	r.paused = true
	r.flushGathered()
	r.eachStream(func(s *stream) {
		switch {
		case stop:
			r.end(s)
		case s.lost != 0 && !s.compressed:
			r.drain(s)
			r.reportPassed(s)
			s.lost, s.resumed = 0, true
		}
	})
}

// doubt decodes a number from among words if it makes packets, or stands where earlier bytes did. It says so either way.
func (r *pieceReader) doubt(piece capture.Piece) {
	r.origin.Line = piece.Line
	from, fits := r.fitting(piece)
	if piece.Kind == capture.Doubtful && (fits && piece.Err == nil || from != 0 && piece.Label == r.label) {
		r.guess(r.origin, "a number at the end of a line is bytes where it makes packets, or follows the same word as earlier bytes")
		if piece.Err != nil {
			piece.Bytes, piece.Unread = nil, len(piece.Bytes)
		}
		piece.Kind, piece.Stray, piece.From = capture.Entry, false, cmp.Or(piece.From, from)
		if piece.Verb != 0 {
			piece.From = 0
		}
		_ = r.take(piece) // an entry with a side has no error
		return
	}
	r.tell(Remark, 0, len(piece.Bytes), "a guess: what could be %s here is only words; to decode it, put it on a line of its own", count(len(piece.Bytes), "byte"))
}

func (r *pieceReader) streamPiece(p Packet, piece capture.Piece) error {
	twoSided := piece.Indented && r.From == 0
	if twoSided && !r.whole && r.streams == [len(r.streams)]*stream{} {
		r.startSession()
	}
	s := r.streams[p.From]
	if s == nil {
		s = r.newStream(p.From, 0)
		if !r.skipped[p.From] && (!twoSided || p.From != model.FromServer) {
			s.skip, r.skipped[p.From] = r.Skip, true
		}
	}
	if s.resumed && len(p.Bytes) > 0 {
		r.tell(Remark, s.from, 0, "a guess: the next packet starts on this line")
	}
	s.blocked, s.resumed = p.Blocked, s.resumed && len(p.Bytes) == 0
	r.feed(s, p.Bytes)
	if piece.Err != nil {
		r.drain(s)
		r.reportDamage(piece)
		r.abandon(s, afterDamage)
	}
	if s.lost != 0 && (!s.compressed || s.lost == afterDamage) && !twoSided && !r.paused {
		return errLost
	}
	return nil
}

// gather joins the rows of a dump, or all of a file, into one datagram.
func (r *pieceReader) gather(p Packet, piece capture.Piece) error {
	g := &r.gathered
	if p.From != g.From {
		r.flushGathered()
	}
	if g.size == 0 {
		g.Origin, g.From, g.Blocked = p.Origin, p.From, p.Blocked
	}
	g.size += len(p.Bytes)
	switch {
	case piece.Err != nil:
		r.reportDamage(piece)
		g.spoiled = afterDamage
	case g.size > capture.MaxPacketSize:
		r.report(Report{Weight: Loss, Origin: g.Origin, From: g.From, Size: int64(g.size), Rest: true}, "%v", errTooLong)
		g.size = 0
		return errLost
	default:
		g.Bytes = append(g.Bytes, p.Bytes...)
	}
	return nil
}

func (r *pieceReader) flushGathered() {
	g := r.gathered
	r.gathered = gathered{Packet: Packet{Bytes: g.Bytes[:0], From: g.From}}
	if g.size == 0 {
		return
	}
	r.origin = g.Origin
	if g.spoiled != 0 {
		r.tell(Loss, g.From, g.size, "passed over the packet's %s, %s", count(g.size, "byte"), causes[g.spoiled])
	} else {
		r.datagram(g.Packet)
	}
}
