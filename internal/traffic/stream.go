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
	from    model.Direction
	skip    int
	huffman huffman.Decoder

	buf    []byte
	start  int    // of the next packet in buf
	offset int64  // of that packet in the stream
	marks  []mark // the lines that the pending bytes came from
	tried  int    // how many bytes were pending when they last held no whole packet
	lost   bool   // the start of the next packet is unknown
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
	return s.marks[0].line
}

func (s *stream) advance(n int) {
	s.start, s.offset, s.tried = s.start+n, s.offset+int64(n), 0
	s.line()
}

func (d *Decoder) openStreams() []*stream {
	var open []*stream
	for _, from := range []model.Direction{model.FromClient, model.FromServer, model.FromBoth} {
		if s := d.streams[from]; s != nil {
			open = append(open, s)
		}
	}
	return open
}

func (d *Decoder) compressed(s *stream) bool { return d.Huffman && s.from == model.FromServer }

func (d *Decoder) feed(s *stream, piece capture.Piece) {
	skipped := min(s.skip, len(piece.Bytes))
	rest := piece.Bytes[skipped:]
	s.skip, s.offset = s.skip-skipped, s.offset+int64(skipped)
	if s.start > 0 {
		s.buf, s.start = s.buf[:copy(s.buf, s.pending())], 0
	}
	s.marks = append(s.marks, mark{s.offset + int64(len(s.buf)), piece.Line})
	s.line()
	if !d.compressed(s) {
		s.buf = append(s.buf, rest...)
		// Finding a size may mean reading all that is pending, so a long packet is not tried at every row.
		if n := len(s.buf); n < 1024 || n > s.tried+s.tried/4 {
			d.drain(s)
		}
		return
	}
	for len(rest) > 0 {
		var ended bool
		s.buf, rest, ended = s.huffman.Next(s.buf, rest)
		if ended {
			d.drain(s)
			s.lost = false // compression marks the end of a packet, even of an unknown one
		}
	}
}

// drain emits the whole packets that are pending.
func (d *Decoder) drain(s *stream) {
	for b := s.pending(); len(b) > s.tried; b = s.pending() {
		if s.lost {
			s.advance(len(b))
			return
		}
		size, err := d.Codec.NextSize(s.from, b)
		var fault *interp.Error
		short := size > len(b) || errors.As(err, &fault) && fault.Kind == interp.Truncated
		switch {
		case size > capture.MaxPacketSize || short && len(b) > capture.MaxPacketSize:
			d.refuse(s, errTooLong)
		case short:
			s.tried = len(b)
		case err != nil:
			d.refuse(s, err)
		default:
			d.decode(Packet{Line: s.line(), Offset: s.offset, From: s.from, Bytes: b[:size]})
			s.advance(size)
		}
	}
}

// refuse emits the pending bytes as a bad packet. A nil err means that the input ended inside it.
func (d *Decoder) refuse(s *stream, err error) {
	b := s.pending()
	p := Packet{Line: s.line(), Offset: s.offset, From: s.from, Bytes: b, Err: err, Unsized: err != nil, Last: err != nil && !d.compressed(s)}
	if err == nil {
		p.Err = &interp.Error{Kind: interp.Truncated, Offset: len(b), Detail: "the input ends inside the packet"}
	}
	d.decode(p)
	s.advance(len(b))
	s.lost = true
}
