package traffic

import (
	"cmp"
	"errors"
	"io"

	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/model"
)

// pieceReader decodes any input but a capture: hex, dumps, logs and raw bytes.
type pieceReader struct {
	*link
	column   model.Direction // the first that a two-sided dump showed
	gathered capture.Piece   // the rows of one datagram
}

// errLost ends a run after a bad packet that gives no clue to where the next one starts.
var errLost = errors.New("lost")

func (r *pieceReader) read(in io.Reader) error {
	reader := capture.NewReader(r.Name, in, r.Format)
	reader.Datagrams = r.readsDatagrams()
	for {
		piece, err := reader.Next()
		if err == nil {
			err = r.take(piece)
		}
		switch {
		case errors.Is(err, errLost):
			return nil
		case errors.Is(err, io.EOF):
			r.flushGathered()
			r.finish()
			return nil
		case err != nil:
			r.drainAll()
			return r.withoutSecrets(err, r.From)
		}
	}
}

// withoutSecrets keeps a fault in the text from quoting a side that sends secrets. The side may be unknown.
func (r *pieceReader) withoutSecrets(err error, from model.Direction) error {
	if r.secrets.sentBy(cmp.Or(from, model.FromBoth)) {
		return unquoted(err)
	}
	return err
}

func (r *pieceReader) drainAll() {
	for _, from := range sides {
		if s := r.streams[from]; s != nil {
			r.drain(s)
		}
	}
}

func (r *pieceReader) take(piece capture.Piece) error {
	stated := piece.From
	if piece.Entry && stated != 0 && r.From != 0 && stated != r.From {
		return nil
	}
	if piece.Err != nil {
		r.Fault(r.withoutSecrets(piece.Err, cmp.Or(stated, r.From)))
		return nil //nolint:nilerr // it is reported, and the pieces after it are still read
	}
	if !piece.Entry && stated != 0 && r.From != 0 {
		// Indentation alone is weak evidence, so the option overrules it as long as there is only one.
		r.column = cmp.Or(r.column, stated)
		if r.column != stated {
			return ErrBothSides
		}
	}
	piece.From = cmp.Or(r.From, stated, r.impliedSender())
	if r.Huffman && stated == 0 {
		piece.From = model.FromServer
	}
	r.origin.Line = piece.Line
	switch {
	case piece.From == 0:
		return ErrNoSide
	case piece.Logged && !r.readsDatagrams() || piece.Hidden:
		r.logEntry(piece)
	case piece.Entry:
		r.datagram(piece.From, piece.Bytes)
	case r.readsDatagrams():
		return r.gather(piece)
	default:
		return r.streamPiece(piece, stated)
	}
	return nil
}

func (r *pieceReader) streamPiece(piece capture.Piece, stated model.Direction) error {
	twoSided := stated != 0 && r.From == 0
	if twoSided && r.session == nil && r.streams == [len(r.streams)]*stream{} {
		r.startSession()
	}
	s := r.streams[piece.From]
	if s == nil {
		s = r.newStream(piece.From)
		if !twoSided || stated != model.FromServer {
			s.skip = r.Skip
		}
	}
	r.feed(s, piece.Bytes)
	if s.lost && !s.compressed && !twoSided {
		return errLost
	}
	return nil
}

// gather joins the rows of a dump, or all of a file, into one datagram.
func (r *pieceReader) gather(piece capture.Piece) error {
	g := &r.gathered
	if piece.Restarts || piece.From != g.From {
		r.flushGathered()
	}
	if len(g.Bytes) == 0 {
		g.Line, g.From = piece.Line, piece.From
	}
	g.Bytes = append(g.Bytes, piece.Bytes...)
	if len(g.Bytes) > capture.MaxPacketSize {
		r.report(r.Fault, g.From, "%w", errTooLong)
		return errLost
	}
	return nil
}

func (r *pieceReader) flushGathered() {
	if g := &r.gathered; len(g.Bytes) > 0 {
		r.origin.Line = g.Line
		r.datagram(g.From, g.Bytes)
		g.Bytes = g.Bytes[:0]
	}
}

// impliedSender returns a side that will do for every packet that may come, or zero.
func (d *Decoder) impliedSender() model.Direction {
	if d.Codec.Schema.Encoding == model.MessagePack {
		return model.FromBoth
	}
	packets := d.Codec.Schema.Packets
	if d.Only != nil {
		packets = []*model.Packet{d.Only}
	}
	common := model.FromBoth
	for _, p := range packets {
		common &= p.From
	}
	if common == model.FromBoth {
		return model.FromServer
	}
	return common
}
