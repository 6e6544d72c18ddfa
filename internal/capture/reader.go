// Package capture reads bytes as people paste, dump and log them. Its memory does not grow with the input.
package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/capture/logs"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// Format is how the input holds its bytes.
type Format string

// The formats.
const (
	Auto  Format = "auto"  // told from how the input starts
	Hex   Format = "hex"   // hex digits and separators
	Lines Format = "lines" // hex with one whole packet on each line
	Dump  Format = "dump"  // rows of an offset, hex and perhaps text: xxd, hexdump -C, Wireshark
	Log   Format = "log"   // entries of a header that names a direction, and rows
	Pcap  Format = "pcap"  // pcap or pcapng, which package pcap reads
	Raw   Format = "raw"   // the bytes themselves
)

// Piece is the next run of bytes. Unless it is an entry, it may begin or end inside a packet.
type Piece struct {
	Bytes    []byte          // valid until the next piece is read
	Line     int             // where it starts; 0 in raw input
	From     model.Direction // zero if the input does not say
	Restarts bool            // the first row of a dump
	Entry    bool            // it starts and ends with a packet: a line, or from a log

	// These are for the entries of a log.
	Logged  bool
	Unsized bool  // no length was stated, so stale bytes may follow the packets
	Hidden  bool  // the logger left out its bytes
	Blocked bool  // Razor did not pass it on
	Err     error // it is damaged, and has no bytes
}

// MaxPacketSize is the most that is held in memory for one packet.
const MaxPacketSize = 4 << 20

// Reader reads pieces from one input.
type Reader struct {
	Datagrams bool // hex that Auto finds has a packet on each line

	name   string
	format Format
	src    *bufio.Reader
	opened bool
	err    error // to return once the bytes before it are delivered

	buf []byte

	text  *hex.Source
	plain hex.Plain
	dump  hex.Dump
	log   logs.Reader
	prose prose
}

// NewReader reads r, which messages call name.
func NewReader(name string, r io.Reader, format Format) *Reader {
	return &Reader{name: name, format: format, src: bufio.NewReaderSize(r, hex.BufferSize), log: logs.Reader{MaxSize: MaxPacketSize}}
}

// Next returns the next piece, or io.EOF. A fault in the text is a diag.Failure; nothing after it is read, unless it is in an entry of a log.
func (r *Reader) Next() (Piece, error) {
	if !r.opened {
		r.open()
	}
	for r.err == nil {
		var piece Piece
		if r.format == Raw {
			piece, r.err = r.nextRaw()
		} else {
			piece, r.err = r.nextText()
		}
		if len(piece.Bytes) > 0 || piece.Hidden || piece.Err != nil {
			return piece, nil //nolint:nilerr // the next call returns r.err
		}
	}
	return Piece{}, r.err
}

func (r *Reader) open() {
	r.opened = true
	if r.format == Auto {
		// Wait for no more than one read: the input may be a pipe that is still being written.
		_, r.err = r.src.Peek(1)
		if head, _ := r.src.Peek(min(r.src.Buffered(), 512)); !isText(head) {
			r.format = Raw
		}
	}
	if r.format != Raw {
		r.text = hex.NewSource(r.name, r.src)
	}
}

// isText tells the start of a text file from that of raw packets.
func isText(head []byte) bool {
	if bytes.HasPrefix(head, []byte("\xFF\xFE")) || bytes.HasPrefix(head, []byte("\xFE\xFF")) || bytes.HasPrefix(head, []byte("\uFEFF")) {
		return true
	}
	isControl := func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r\f", r) }
	hasDigit := func(text []byte) bool { return bytes.ContainsAny(text, "0123456789abcdefABCDEF") }
	if !bytes.ContainsFunc(head, isControl) {
		return utf8.Valid(head) || len(head) == 512 || head[0] < utf8.RuneSelf && hasDigit(head)
	}
	// UTF-16 without a mark.
	text, err := io.ReadAll(plaintext.NewReader(bytes.NewReader(head)))
	return err == nil && len(head) >= 4 && hasDigit(text) &&
		!bytes.ContainsFunc(text, func(r rune) bool { return isControl(r) || r >= utf8.RuneSelf })
}

func (r *Reader) nextRaw() (Piece, error) {
	if r.buf == nil {
		r.buf = make([]byte, hex.BufferSize)
	}
	n, err := r.src.Read(r.buf)
	return Piece{Bytes: r.buf[:n]}, err
}

func (r *Reader) nextText() (Piece, error) {
	err := r.text.Next()
	if errors.Is(err, io.EOF) {
		err = cmp.Or(r.prose.unexplained, r.plain.End(r.text), err)
	}
	if err != nil {
		return Piece{}, err
	}
	if r.format != Log && r.prose.skips(r.text.Text) {
		return Piece{}, nil
	}
	if r.format == Auto {
		err = r.detect()
	}
	switch {
	case r.format == Auto:
		return Piece{}, err
	case r.format == Hex:
		r.buf, err = r.plain.Append(r.buf[:0], r.text)
		return Piece{Bytes: r.buf, Line: r.text.Line}, err
	case r.format == Lines:
		return r.nextPacketLine()
	case r.format == followTCP || r.format == followUDP:
		return r.nextFollowed()
	case r.format == Log || !hex.IsBlankOrComment(r.text.Text) && logs.IsHeader(r.text.Text):
		r.format = Log
		e, err := r.log.Read(r.text)
		return Piece{Bytes: e.Bytes, Line: e.Line, From: e.From, Entry: true, Logged: true, Unsized: e.Unsized, Hidden: e.Hidden, Blocked: e.Blocked, Err: e.Damage}, err
	}
	piece := Piece{Line: r.text.Line}
	piece.Bytes, piece.From, err = r.dump.Append(r.buf[:0], r.text)
	r.buf, piece.Restarts = piece.Bytes, r.dump.Restarted
	return piece, err
}

// nextFollowed reads a line of tshark's raw stream: one segment, after a tab if the server sent it.
func (r *Reader) nextFollowed() (Piece, error) {
	if hex.IsFollowBanner(r.text.Text) {
		return Piece{}, nil
	}
	from := model.FromClient
	if strings.HasPrefix(r.text.Text, "\t") {
		from = model.FromServer
	}
	piece, err := r.nextPacketLine()
	piece.From, piece.Entry = from, r.format == followUDP
	return piece, err
}

func (r *Reader) nextPacketLine() (Piece, error) {
	r.buf = r.buf[:0]
	for {
		var err error
		r.buf, err = r.plain.Append(r.buf, r.text)
		if err != nil {
			return Piece{}, err
		}
		if len(r.buf) > MaxPacketSize {
			return Piece{}, r.text.ErrorAt(0, "the packet is longer than the limit of %d MiB", MaxPacketSize>>20)
		}
		more := r.text.Partial
		if more {
			err = r.text.Next()
		}
		if !more || err != nil {
			return Piece{Bytes: r.buf, Line: r.text.Line, Entry: true}, err
		}
	}
}
