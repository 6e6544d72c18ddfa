// Package capture reads bytes as people paste, dump and log them. Its memory does not grow with the input.
package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture/hex"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// Format is how the input holds its bytes.
type Format string

// The formats.
const (
	Auto  Format = "auto"  // told from how the input starts, and text from each line
	Hex   Format = "hex"   // hex digits and separators
	Lines Format = "lines" // hex with one whole packet on each line
	Dump  Format = "dump"  // rows of an offset, hex and perhaps text: xxd, hexdump -C, Wireshark
	Log   Format = "log"   // entries of a header that names a direction, and rows
	Pcap  Format = "pcap"  // pcap or pcapng, which package pcap reads
	Raw   Format = "raw"   // the bytes themselves
)

// Reader reads pieces from one input.
type Reader struct {
	Datagrams bool // each line of plain hex is a datagram, unless the format is Hex

	name   string
	format Format
	src    *bufio.Reader
	opened bool
	err    error // to return once the pieces before it are delivered

	raw  []byte
	text text
	next int // in text.out
}

// NewReader reads r, which messages call name.
func NewReader(name string, r io.Reader, format Format) *Reader {
	return &Reader{name: name, format: format, src: bufio.NewReaderSize(r, hex.BufferSize)}
}

// Next returns the next piece, or io.EOF. Damage in the text is a piece too.
func (r *Reader) Next() (Piece, error) {
	if !r.opened {
		r.open()
	}
	for r.next == len(r.text.out) && r.err == nil {
		r.text.out, r.next = r.text.out[:0], 0
		if r.format == Raw {
			r.err = r.readRaw()
		} else {
			r.err = r.readLine()
		}
	}
	if r.next == len(r.text.out) {
		return Piece{}, r.err
	}
	r.next++
	return r.text.out[r.next-1], nil
}

// Format returns how the input is being read.
func (r *Reader) Format() Format { return r.format }

func (r *Reader) open() {
	r.opened = true
	// Wait for no more than one read: the input may be a pipe that is still being written.
	_, r.err = r.src.Peek(1)
	head, _ := r.src.Peek(r.src.Buffered())
	if r.format == Auto && !isText(head[:min(len(head), 512)]) {
		r.format = Raw
	}
	if r.format == Raw {
		return
	}
	if bytes.IndexByte(head[:min(len(head), 2)], 0) >= 0 {
		start := diag.Pos{File: diag.NewFile(r.name, ""), Line: 1, Col: 1}
		r.err = diag.Failure{{Pos: start, Message: plaintext.HasNUL + ", or use --input raw for a binary file"}}
		return
	}
	r.text = text{src: hex.NewSource(r.name, r.src), format: r.format, datagrams: r.Datagrams}
	if r.format == Log || hasEntry(head) {
		r.text.logged, r.text.out = true, []Piece{{Kind: Pause}}
	}
}

// hasEntry looks ahead for a header with bytes, since a paste from a log may start inside an entry.
func hasEntry(head []byte) bool {
	ahead := Reader{text: text{src: hex.NewSource("", bytes.NewReader(head)), format: Auto}}
	for !ahead.text.logged && ahead.readLine() == nil {
		ahead.text.out = ahead.text.out[:0]
	}
	return ahead.text.logged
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
	return wideASCII.Match(head) && hasDigit(head)
}

// wideASCII is text too, if only to be refused: as raw bytes, it might decode to packets that nobody sent.
var wideASCII = regexp.MustCompile(`^([\s -~]\x00){2,}$|^(\x00[\s -~]){2,}$`)

func (r *Reader) readRaw() error {
	if r.raw == nil {
		r.raw = make([]byte, hex.BufferSize)
	}
	n, err := r.src.Read(r.raw)
	if n > 0 {
		r.text.out = append(r.text.out, Piece{Bytes: r.raw[:n]})
	}
	return err
}

func (r *Reader) readLine() error {
	err := r.text.src.Next()
	switch {
	case errors.Is(err, io.EOF):
		return cmp.Or(r.text.end(), err)
	case err != nil:
		r.text.endEntry()
		return err
	}
	return r.text.read()
}
