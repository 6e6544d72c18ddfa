// Package traffic turns a capture into packets and JSON lines into bytes, one packet at a time.
package traffic

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/pcap"
)

// Decoder reads one input.
type Decoder struct {
	Codec   interp.Codec
	As      *model.Packet // if set, every packet is read as this one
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
	// Report takes all bytes that are in no packet, and each guess.
	Report func(Report)
	// Idle is called before each read, which may block. Its error ends the run.
	Idle func() error

	settable  []*model.ContextVar
	filtered  bool // From has left out a part of a log, which is still decoded for what it sets
	secrets   secrets
	account   account
	packet    Packet
	spare     []byte // a buffer that no stream needs now
	decrypted []byte
}

// Errors that the caller cures with options.
var (
	ErrNoSide      = errors.New("the input does not say who sent it")
	ErrBothSides   = errors.New("the dump holds both directions")
	ErrNotACapture = errors.New("the input is not a pcap or pcapng file")
)

// Run decodes all of input. The error is [ErrFailed] if Emit or Report has had all that is wrong.
func (d *Decoder) Run(input io.Reader) error {
	d.secrets, d.account = secretsOf(d.Codec), account{guessed: map[string]bool{}}
	d.settable, d.filtered = d.Codec.Schema.Settable(), false
	if err := d.read(&pausingReader{Reader: input, idle: d.Idle}); err != nil {
		return err
	}
	return d.verdict()
}

func (d *Decoder) read(feed *pausingReader) (err error) {
	in := bufio.NewReaderSize(feed, 64<<10)
	isCapture := d.Format == capture.Pcap
	if d.Format == capture.Auto {
		isCapture, err = pcap.Starts(in)
	}
	switch {
	case err != nil:
		err = fmt.Errorf("%s: %w", d.Name, err)
	case isCapture:
		err = d.readCapture(in, func() bool { return feed.drained })
	case len(d.Ports) > 0:
		err = ErrNotACapture
	default:
		pieces := pieceReader{link: d.newLink()}
		feed.catchUp = func() { pieces.eachStream(pieces.drain) }
		return pieces.read(in)
	}
	if feed.failed() {
		return feed.err
	}
	return err
}

// pausingReader prepares for each read to block, and does not read again after an error.
type pausingReader struct {
	io.Reader
	catchUp func()
	idle    func() error
	drained bool // the last read took all that there was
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
		s.drained = n < len(p)
	}
	return n, s.err
}

func (s *pausingReader) failed() bool { return s.err != nil && !errors.Is(s.err, io.EOF) }

// link decodes what two peers send each other: one connection of a capture, or all of any other input.
type link struct {
	*Decoder
	reading    reading
	changes    []change
	origin     Origin  // of the latest bytes
	session    Session // nil without a Protocol
	whole      bool    // the session has both sides of a connection
	encryption encryption
	streams    [model.FromBoth + 1]*stream
	unwrapper  Unwrapper
	heard      model.Direction   // the sides that it has had datagrams from
	relayed    func(port uint16) // may be nil
	unreadable bool
}

func (d *Decoder) newLink() *link {
	l := &link{Decoder: d, reading: reading{d.Codec, d.As}}
	if d.Protocol != nil {
		l.session = d.Protocol.NewSession(false)
	}
	return l
}

func (l *link) eachStream(do func(*stream)) {
	for _, from := range []model.Direction{model.FromClient, model.FromServer, model.FromBoth} {
		if s := l.streams[from]; s != nil {
			do(s)
		}
	}
}

// decode fills in and shows a packet whose place and bytes are set. An error in it stands unless there is a better one.
func (l *link) decode(p Packet) {
	p.Spans = l.packet.Spans[:0]
	l.packet = p
	if !p.Hidden {
		if err := l.read(&l.packet); err != nil && !errors.Is(p.Err, errTooLong) {
			l.packet.Err = err
		}
	}
	l.packet.Guarded = l.secrets.mayBeIn(&l.packet, l.reading.Codec)
	if m := l.packet.Message; l.packet.Err == nil && !p.Hidden && len(m.Packet.Sets) > 0 {
		l.packet.Err = l.follow(&l.packet)
	}
	l.show(&l.packet)
	if l.session != nil && l.packet.Err == nil && len(p.Bytes) > 0 {
		if port := l.session.Saw(p.From, p.Bytes); port != 0 && l.relayed != nil {
			l.relayed(port)
		}
		l.followSession()
	}
	l.packet.Message = interp.Message{} // or two large values would be in memory at once
}

func (l *link) followSession() {
	l.reading.Context = l.withChanges(l.session.Context())
	if guess := l.session.Guess(); guess != "" {
		l.guess(l.origin, guess)
	}
}

// found lists the variables that are not as the user gave them, and those that packets set and that are not at their defaults.
func (d *Decoder) found(context model.Context) (settings []Setting) {
	for _, v := range d.Codec.Schema.Context {
		if value := context[v.Index]; value != d.Codec.Context[v.Index] || value != v.Default && slices.Contains(d.settable, v) {
			settings = append(settings, Setting{v, value})
		}
	}
	return settings
}

func (l *link) read(p *Packet) error {
	p.Context = l.found(l.reading.Context)
	err := l.reading.fill(p, l.Trace)
	if err == nil {
		return nil
	}
	if l.session != nil && !l.reading.Strict && len(p.Bytes) > 0 {
		other, quirk := l.reading, ""
		other.Context, quirk = l.session.Quirk(p.From, p.Bytes)
		if quirk != "" {
			other.Context = l.withChanges(other.Context)
		}
		if quirk != "" && other.isPacket(p.From, p.Bytes) {
			err = other.fill(p, l.Trace)
			p.Context, p.Forgiven = l.found(other.Context), append(p.Forgiven, Forgiven{What: "lenient: " + quirk})
			return err
		}
	}
	if hint := l.stateHint(p.From, p.Bytes); hint != "" {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return err
}

// finish reports what is incomplete when the input or the connection ends.
func (l *link) finish() {
	l.eachStream(l.end)
	l.flushUnwrapper()
}
