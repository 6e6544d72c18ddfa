// Package traffic turns a capture into packets and JSON lines into bytes, one packet at a time.
package traffic

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/pktgen/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/capture/pcap"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Decoder reads one input.
type Decoder struct {
	Codec   interp.Codec
	Only    *model.Packet // if set, every packet is read as this one
	Name    string        // of the input, for messages
	Format  capture.Format
	From    model.Direction // who sent the bytes; in a log or a capture, whose packets to keep. It may be zero
	Huffman bool            // the server's stream is compressed
	Skip    int             // bytes to pass over at the start of each line or datagram, or of a stream; of two, the client's
	Ports   []uint16        // the server's, in a capture. With none, connections are told by their bytes
	Trace   bool            // fill in Packet.Spans

	Protocol  Protocol         // may be nil
	Transport func() Unwrapper // may be nil

	// Emit takes each packet, good or bad. The packet is valid until it returns.
	Emit func(*Packet)
	// Fault takes each loss or damage that is no packet's, and Note each remark.
	Fault, Note func(error)
	// Idle is called before each read, which may block. Its error ends the run.
	Idle func() error

	secrets secrets
	packet  Packet
	spare   []byte // a buffer that no stream needs now
	held    int    // bytes that the connections of a capture keep in memory
}

// Errors that the caller cures with options.
var (
	ErrNoSide      = errors.New("the input does not say who sent it")
	ErrBothSides   = errors.New("the dump holds both directions")
	ErrNotACapture = errors.New("the input is not a pcap or pcapng file")
)

// Run decodes all of input. A bad packet goes to Emit; the error is about the input as a whole.
func (d *Decoder) Run(input io.Reader) error {
	d.secrets = secretsOf(d.Codec)
	feed := &pausingReader{Reader: input, idle: d.Idle}
	in := bufio.NewReaderSize(feed, 64<<10)
	if d.Format == capture.Pcap || d.Format == capture.Auto && pcap.Starts(in) {
		err := d.readCapture(in)
		if feed.failed() {
			return feed.err
		}
		return err
	}
	if len(d.Ports) > 0 && !feed.failed() {
		return ErrNotACapture
	}
	pieces := pieceReader{link: d.newLink()}
	feed.catchUp = pieces.drainAll
	return pieces.read(in)
}

// pausingReader prepares for each read to block, and does not read again after an error.
type pausingReader struct {
	io.Reader
	catchUp func()
	idle    func() error
	err     error
}

func (s *pausingReader) Read(p []byte) (n int, err error) {
	if s.catchUp != nil {
		s.catchUp()
	}
	if s.idle != nil && s.err == nil {
		s.err = s.idle()
	}
	if s.err == nil {
		n, s.err = s.Reader.Read(p)
	}
	return n, s.err
}

func (s *pausingReader) failed() bool { return s.err != nil && !errors.Is(s.err, io.EOF) }

// link decodes what two peers send each other: one connection of a capture, or all of any other input.
type link struct {
	*Decoder
	reading    reading
	origin     Origin // of the latest bytes
	session    Session
	streams    [model.FromBoth + 1]*stream
	unwrappers [model.FromBoth + 1]Unwrapper
	relayed    func(port uint16) // may be nil
	unreadable bool
}

func (d *Decoder) newLink() *link { return &link{Decoder: d, reading: reading{d.Codec, d.Only}} }

func (l *link) inCapture() bool { return l.origin.Connection != "" }

// shows reports whether the user wants to hear of a side.
func (l *link) shows(from model.Direction) bool {
	return !l.inCapture() || l.From == 0 || l.From == from
}

// report tells Fault or Note of something that one side sent.
func (l *link) report(to func(error), from model.Direction, format string, args ...any) {
	if l.shows(from) {
		to(fmt.Errorf("%s: %w", l.origin.place(l.Name), fmt.Errorf(format, args...)))
	}
}

// decode fills in and emits a packet whose place and bytes are set. An error in it stands unless there is a better one.
func (l *link) decode(p Packet) {
	p.Number, p.Spans = l.packet.Number, l.packet.Spans[:0]
	l.packet = p
	if !p.Hidden {
		if err := l.read(&l.packet); err != nil && !errors.Is(p.Err, errTooLong) {
			l.packet.Err = err
		}
	}
	if l.session != nil && l.packet.Err == nil && len(p.Bytes) > 0 {
		if port := l.session.Saw(p.From, p.Bytes); port != 0 && l.relayed != nil {
			l.relayed(port)
		}
		l.reading.Context = l.session.Context()
	}
	if l.shows(p.From) {
		l.packet.Number++
		l.packet.Guarded = l.secrets.mayBeIn(&l.packet, l.reading.Codec)
		l.Emit(&l.packet)
	}
	l.packet.Message = interp.Message{} // or two large values would be in memory at once
}

func (l *link) read(p *Packet) error {
	err := l.reading.fill(p, l.Trace)
	if err == nil {
		return nil
	}
	if l.session != nil && !l.reading.Strict && len(p.Bytes) > 0 {
		other, quirk := l.reading, ""
		other.Context, quirk = l.session.Quirk(p.From, p.Bytes)
		if quirk != "" && other.isPacket(p.From, p.Bytes) {
			err = other.fill(p, l.Trace)
			p.Forgiven = append(p.Forgiven, Forgiven{What: quirk})
			return err
		}
	}
	if hint := l.reading.otherState(p.From, p.Bytes); hint != "" {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return err
}

// finish reports what is incomplete when the input or the connection ends.
func (l *link) finish() {
	for _, from := range sides {
		if s := l.streams[from]; s != nil {
			l.end(s)
		}
		l.flushUnwrapper(from)
	}
}

var sides = []model.Direction{model.FromClient, model.FromServer, model.FromBoth}
