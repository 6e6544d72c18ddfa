// Package capture reads bytes as people paste, dump and log them. Its memory does not grow with the input.
package capture

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/plaintext"
)

// Format is how the input holds its bytes.
type Format string

// The formats.
const (
	Auto  Format = "auto"  // told from how the input starts
	Hex   Format = "hex"   // hex digits and separators
	Lines Format = "lines" // hex with one whole packet on each line
	Dump  Format = "dump"  // rows of an offset, hex and perhaps text: xxd, hexdump -C, Wireshark
	Log   Format = "log"   // ClassicUO's or Razor's packet log
	Raw   Format = "raw"   // the bytes themselves
)

// Side is who sent some bytes.
type Side uint8

// The sides.
const (
	Unstated Side = iota
	Client
	Server
)

// Piece is the next run of bytes. Unless it is an entry, it may begin or end inside a packet.
type Piece struct {
	Bytes   []byte // valid until the next piece is read
	Line    int    // where it starts; 0 in raw input
	From    Side
	Entry   bool // one whole packet, from a log or a line
	Hidden  bool // an entry whose bytes the logger left out
	Blocked bool // an entry that Razor did not pass on
}

// MaxPacketSize is the most that is held in memory for one packet.
const MaxPacketSize = 4 << 20

// bufferSize is the most that is read at once. A longer line can only be plain hex.
const bufferSize = 64 << 10

// Reader reads pieces from one input.
type Reader struct {
	name   string
	format Format
	src    *bufio.Reader
	opened bool
	err    error // to return once the bytes before it are delivered

	line    int    // the number of the line in text
	col     int    // how many runes of that line came before text
	text    string // a line without its end, or a part of a long one
	partial bool   // the line goes on after text
	carry   string // the start of the next part
	buf     []byte

	comment  commentKind // that plain hex is in
	dump     dumpState
	sawEntry bool
}

// NewReader reads r, which messages call name.
func NewReader(name string, r io.Reader, format Format) *Reader {
	return &Reader{name: name, format: format, src: bufio.NewReaderSize(r, bufferSize)}
}

// Next returns the next piece, or io.EOF. A fault in the text is a [diag.Failure]; nothing after it is read.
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
		if len(piece.Bytes) > 0 || piece.Hidden {
			return piece, nil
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
		r.src = bufio.NewReaderSize(plaintext.NewReader(r.src), bufferSize)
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
		r.buf = make([]byte, bufferSize)
	}
	n, err := r.src.Read(r.buf)
	return Piece{Bytes: r.buf[:n]}, err
}

func (r *Reader) nextText() (Piece, error) {
	if err := r.readLine(); errors.Is(err, io.EOF) && r.comment == blockComment {
		return Piece{}, r.errorAt(0, `a comment that starts with "/*" is never closed`)
	} else if err != nil {
		return Piece{}, err
	}
	r.buf = r.buf[:0]
	if r.format == Auto {
		r.detect()
	}
	if r.format == Hex || r.format == Auto {
		err := r.scanHex()
		return Piece{Bytes: r.buf, Line: r.line}, err
	}
	if r.format == Lines {
		return r.readPacketLine()
	}
	if header, ok := parseLogHeader(r.text); ok {
		r.format = Log
		return r.readEntry(header)
	}
	if r.format == Log {
		return Piece{}, r.skipLogLine()
	}
	return r.readRow()
}

// detect sets the format at the first line that shows it.
func (r *Reader) detect() {
	_, isHeader := parseLogHeader(r.text)
	switch {
	case r.comment != noComment || isBlankOrComment(r.text):
	case isHeader || strings.Contains(r.text, razorBanner):
		r.format = Log
	case isRuler(r.text) || startsDump(r.text):
		r.format = Dump
	default:
		r.format = Hex
	}
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

// readLine sets text to the next line, or to the next part of a long one.
func (r *Reader) readLine() error {
	if r.partial {
		r.col += utf8.RuneCountInString(r.text)
	} else {
		r.line, r.col = r.line+1, 0
	}
	data, err := r.src.ReadSlice('\n')
	text := r.carry + string(data)
	r.text, r.carry, r.partial = strings.TrimSuffix(text, "\n"), "", errors.Is(err, bufio.ErrBufferFull)
	switch {
	case r.partial:
		cut := safeCut(text)
		r.text, r.carry = text[:cut], text[cut:]
	case errors.Is(err, plaintext.ErrBadUTF16):
		return r.errorAt(len(r.text), "%v", err)
	case errors.Is(err, io.EOF) && text != "":
	case err != nil:
		return err
	}
	return nil
}

// errorAt reports a fault at a byte of text.
func (r *Reader) errorAt(at int, format string, args ...any) error {
	quoted := r.text
	if r.col > 0 {
		quoted = "" // the start of the line is gone
	}
	pos := diag.Pos{File: diag.NewExcerpt(r.name, r.line, quoted), Line: r.line, Col: r.col + utf8.RuneCountInString(r.text[:at]) + 1}
	return diag.Failure{{Pos: pos, Message: fmt.Sprintf(format, args...)}}
}
