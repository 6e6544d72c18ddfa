// Package traffic turns a capture into packets and JSON lines into bytes, one packet at a time.
package traffic

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Decoder reads one input.
type Decoder struct {
	Codec   interp.Codec
	Name    string // of the input, for messages
	Format  capture.Format
	From    model.Direction // who sent the bytes; in a log, whose packets to keep. It may be zero
	Huffman bool            // the server's stream is compressed
	Skip    int             // bytes to pass over at the start of a stream; of two, the client's
	Trace   bool            // fill in Packet.Spans

	// Emit takes each packet, good or bad. The packet is valid until it returns.
	Emit func(*Packet)
	// Idle is called before each read, which may block. Its error ends the run.
	Idle func() error

	streams map[model.Direction]*stream
	column  capture.Side // the first that a two-sided dump showed
	packet  Packet
}

// Packet is one packet, or the bytes where one was expected.
type Packet struct {
	Number  int   // from 1
	Line    int   // where it starts; 0 in raw input
	Offset  int64 // in its stream, after decompression; -1 in a log
	From    model.Direction
	Bytes   []byte
	Message interp.Message
	Spans   []interp.Span // at most maxSpans
	Omitted int           // spans beyond those
	Err     error
	Unsized bool // Err leaves its size unknown, and Bytes are only what was at hand
	Last    bool // for that reason nothing more of its stream is read
	Hidden  bool // the log left out its bytes
	Blocked bool
}

// maxSpans bounds the memory for one packet's dump.
const maxSpans = 100_000

// Errors that the caller cures with options.
var (
	ErrNoSide    = errors.New("the input does not say who sent it")
	ErrBothSides = errors.New("the dump holds both directions")
)

// errLost ends a run after a bad packet that gives no clue to where the next one starts.
var errLost = errors.New("lost")

// Run decodes all of input. A bad packet goes to Emit; the error is about the input as a whole.
func (d *Decoder) Run(input io.Reader) error {
	d.streams = map[model.Direction]*stream{}
	reader := capture.NewReader(d.Name, beforeRead{input, d.idle}, d.Format)
	for {
		piece, err := reader.Next()
		if err == nil {
			err = d.take(piece)
		}
		switch {
		case errors.Is(err, errLost):
			return nil
		case errors.Is(err, io.EOF):
			return d.finish()
		case err != nil:
			for _, s := range d.openStreams() {
				d.drain(s)
			}
			return err
		}
	}
}

// beforeRead calls a function before each read.
type beforeRead struct {
	io.Reader
	call func() error
}

func (b beforeRead) Read(p []byte) (int, error) {
	if err := b.call(); err != nil {
		return 0, err
	}
	return b.Reader.Read(p)
}

func (d *Decoder) idle() error {
	for _, s := range d.openStreams() {
		d.drain(s)
	}
	if d.Idle == nil {
		return nil
	}
	return d.Idle()
}

var senders = [...]model.Direction{capture.Client: model.FromClient, capture.Server: model.FromServer}

func (d *Decoder) take(piece capture.Piece) error {
	stated := senders[piece.From]
	if piece.Entry && stated != 0 && d.From != 0 && stated != d.From {
		return nil
	}
	if !piece.Entry && stated != 0 && d.From != 0 {
		// Indentation alone is weak evidence, so the option overrules it as long as there is only one.
		if d.column = cmp.Or(d.column, piece.From); d.column != piece.From {
			return ErrBothSides
		}
	}
	from := cmp.Or(d.From, stated, impliedSender(d.Codec.Schema))
	if d.Huffman && stated == 0 {
		from = model.FromServer
	}
	if from == 0 {
		return ErrNoSide
	}
	if piece.Entry {
		d.decode(Packet{Line: piece.Line, Offset: -1, From: from, Bytes: piece.Bytes, Hidden: piece.Hidden, Blocked: piece.Blocked})
		return nil
	}
	s := d.streams[from]
	if s == nil {
		s = &stream{from: from}
		if d.From != 0 || stated != model.FromServer {
			s.skip = d.Skip
		}
		d.streams[from] = s
	}
	d.feed(s, piece)
	if s.lost && !d.compressed(s) && (stated == 0 || d.From != 0) {
		return errLost
	}
	return nil
}

// impliedSender returns a side that will do for every packet of the schema, or zero.
func impliedSender(s *model.Schema) model.Direction {
	if s.Encoding == model.MessagePack {
		return model.FromBoth
	}
	common := model.FromBoth
	for _, p := range s.Packets {
		common &= p.From
	}
	if common == model.FromBoth {
		return model.FromServer
	}
	return common
}

func (d *Decoder) finish() error {
	var err error
	for _, s := range d.openStreams() {
		if d.drain(s); len(s.pending()) > 0 {
			d.refuse(s, nil)
		} else if s.huffman.InPacket() && !s.lost {
			err = fmt.Errorf("%s: the compressed stream ends inside a packet", d.Name)
		}
	}
	return err
}

// decode fills in and emits a packet whose place and bytes are set. An error in it stands unless there is a better one.
func (d *Decoder) decode(p Packet) {
	p.Number, p.Spans = d.packet.Number+1, d.packet.Spans[:0]
	codec := d.Codec
	if d.Trace {
		codec.Trace = d.packet.addSpan
	}
	d.packet = p
	if !p.Hidden {
		message, err := codec.Decode(p.From, p.Bytes)
		if d.packet.Message = message; err != nil && !errors.Is(p.Err, errTooLong) {
			d.packet.Err = err
		}
	}
	d.Emit(&d.packet)
}

func (p *Packet) addSpan(span interp.Span) {
	if len(p.Spans) == maxSpans {
		p.Omitted++
		return
	}
	if span.Inflated {
		span.Bytes = bytes.Clone(span.Bytes)
	}
	p.Spans = append(p.Spans, span)
}

// Place says where the packet is, for the start of a message.
func (p *Packet) Place(input string) string {
	if p.Line > 0 {
		input = fmt.Sprintf("%s:%d", input, p.Line)
	}
	if p.Offset <= 0 {
		return fmt.Sprintf("%s: packet %d", input, p.Number)
	}
	return fmt.Sprintf("%s: packet %d, at byte %d of the stream", input, p.Number, p.Offset)
}
