package traffic

import (
	"cmp"
	"fmt"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/logs"
	"github.com/pktgen/pktgen/internal/model"
)

// senders is what text has shown so far of who sent its bytes.
type senders struct {
	column model.Direction // the first that a two-sided dump showed
	writer model.Direction // of a log that says "send" and "recv"
}

func opposite(side model.Direction) model.Direction { return model.FromBoth &^ side }

// senderOf returns who sent a piece. It returns zero for one that it has reported.
func (r *pieceReader) senderOf(piece capture.Piece) (model.Direction, error) {
	size := len(piece.Bytes) + piece.Unread
	switch {
	case piece.Verb != 0:
		return r.senderByVerb(piece)
	case piece.From == 0:
	case r.From == 0 || r.From == piece.From && !piece.Indented:
		return piece.From, nil
	case !piece.Indented && len(r.settable) > 0:
		r.filtered = true
		return piece.From, nil
	case !piece.Indented:
		r.tell(Asked, piece.From, size, "--from leaves it out")
		return 0, nil
	default:
		// Indentation alone is weak evidence, so the option overrules it as long as there is only one.
		r.senders.column = cmp.Or(r.senders.column, piece.From)
		if r.senders.column != piece.From {
			return 0, ErrBothSides
		}
	}
	from := r.unstatedSender()
	switch {
	case piece.Stray && from == 0:
		if piece.Err != nil {
			r.reportDamage(piece)
		}
		r.tell(Loss, 0, size, "passed over %s that no header says the sender of; add --from", count(size, "byte"))
	case from == 0:
		return 0, ErrNoSide
	case piece.Stray && from != model.FromBoth:
		r.guess(r.origin, fmt.Sprintf("bytes that have no header, as here, are the %s's", from))
	}
	return from, nil
}

// unstatedSender returns a side for bytes that have none, or zero.
func (d *Decoder) unstatedSender() model.Direction {
	if d.Huffman {
		return model.FromServer
	}
	return cmp.Or(d.From, d.impliedSender())
}

// senderByVerb lets the first bytes settle who wrote the log: by the option, or by whose packets they make.
func (r *pieceReader) senderByVerb(piece capture.Piece) (model.Direction, error) {
	if r.senders.writer == 0 {
		first := r.From
		if first == 0 {
			first = r.likelierSender(piece)
		}
		if first == 0 {
			return 0, fmt.Errorf("%s: %w, since either side may have written the log", r.origin.place(r.Name), ErrNoSide)
		}
		r.senders.writer = bySide(piece.Verb, first)
		if r.From == 0 {
			r.guess(r.origin, fmt.Sprintf("the %s sent these bytes, and so the %s wrote the log; if not, add --from %s", first, r.senders.writer, opposite(first)))
		}
	}
	return bySide(piece.Verb, r.senders.writer), nil
}

// bySide turns the writer of a log into the sender of some bytes, and back.
func bySide(verb logs.Verb, side model.Direction) model.Direction {
	if verb == logs.Received {
		return opposite(side)
	}
	return side
}

// likelierSender returns the side whose packets a piece starts with, or zero if that does not tell.
func (r *pieceReader) likelierSender(piece capture.Piece) model.Direction {
	client, server := r.fit(model.FromClient, piece.Bytes), r.fit(model.FromServer, piece.Bytes)
	switch implied := r.impliedSender(); {
	case r.Huffman:
		return model.FromServer
	case client > server:
		return model.FromClient
	case server > client:
		return model.FromServer
	case implied != 0 || client == fitsWhole && r.isSameFromBoth(piece.Bytes):
		return bySide(piece.Verb, model.FromClient)
	}
	return 0
}

// How well bytes fit a side.
const (
	fitsNot = iota
	fitsSoFar
	fitsWhole
)

func (d *Decoder) fit(from model.Direction, b []byte) int {
	read := reading{d.Codec, d.As}
	if d.readsDatagrams() {
		if len(b) > d.Skip && d.holdsPacket(from, b[d.Skip:]) {
			return fitsWhole
		}
		return fitsNot
	}
	switch r := read.run(from, b); {
	case r.isConvincing():
		return fitsWhole
	case r.open && r.bad == 0:
		return fitsSoFar
	}
	return fitsNot
}

func (r *pieceReader) isSameFromBoth(b []byte) bool {
	name := func(from model.Direction) string {
		return packetName(r.reading.decode(from, b[:r.sizeWithin(from, b)]))
	}
	p := r.Codec.Schema.Packet(name(model.FromClient))
	return name(model.FromClient) == name(model.FromServer) && (p == nil || !p.Sided())
}

// fitting reports whether a piece is whole packets, and whose.
func (r *pieceReader) fitting(piece capture.Piece) (from model.Direction, fits bool) {
	switch {
	case piece.Verb == 0:
		from = cmp.Or(piece.From, r.unstatedSender())
	case r.senders.writer != 0:
		from = bySide(piece.Verb, r.senders.writer)
	default:
		from = cmp.Or(r.From, r.likelierSender(piece))
	}
	return from, from != 0 && r.fit(from, piece.Bytes) == fitsWhole
}

// impliedSender returns a side that will do for every packet that may come, or zero.
func (d *Decoder) impliedSender() model.Direction {
	if d.Codec.Schema.Encoding.SelfDescribing() {
		return model.FromBoth
	}
	packets := d.Codec.Schema.Packets
	if d.As != nil {
		packets = []*model.Packet{d.As}
	}
	common := model.FromBoth
	for _, p := range packets {
		if p.Sided() {
			return 0
		}
		common &= p.From
	}
	if common == model.FromBoth {
		return model.FromServer
	}
	return common
}
