package traffic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// Origin is where in the input something is.
type Origin struct {
	Line       int       // 0 unless the input is text
	Connection string    // "" unless it is a capture; the client's address, "-" and the server's
	Time       time.Time // in a capture
}

// Packet is one packet, or the bytes where one was expected.
type Packet struct {
	Origin
	Number   int   // from 1
	Offset   int64 // in its stream, after decompression; 0 if it is in none
	From     model.Direction
	Bytes    []byte
	Message  interp.Message
	Context  []Setting     // what the decoder found out by itself
	Sets     []Setting     // the context after it
	Spans    []interp.Span // as many as the limits allow
	Omitted  int           // spans beyond those
	Forgiven []Forgiven    // at most maxForgiven
	Err      error
	Unsized  bool // Err leaves its size unknown, and Bytes are only what was at hand
	Hidden   bool // the log left out its bytes
	Blocked  bool
	Guarded  bool // the bytes that no field explains may hold a secret, which is not to be shown

	spanBytes int
}

// Setting is the value of a context variable.
type Setting struct {
	Variable *model.ContextVar
	Value    model.Num
}

func (s Setting) String() string { return s.Variable.Name + "=" + s.Variable.Spell(s.Value) }

// Forgiven is one lenient reading, or a value that is read as another.
type Forgiven struct {
	Path   string // "" for the packet as a whole
	Offset int
	What   string
	More   int // further fields at that offset of which the same is true
}

// Name returns the name of what was decoded, or failed to be. It is empty if the header did not tell.
func (p *Packet) Name() string { return packetName(p.Message, p.Err) }

// Notes words what was forgiven in a good packet.
func (p *Packet) Notes() (notes []string) {
	for _, f := range p.Forgiven {
		place := strings.TrimSuffix(p.Message.Packet.Name+"."+f.Path, ".")
		if f.More > 0 {
			f.What += ", and so for " + count(f.More, "more field")
		}
		notes = append(notes, fmt.Sprintf("%s at offset %d: %s", place, f.Offset, f.What))
	}
	return notes
}

// These bound the memory for one packet's dump.
const (
	maxSpans     = 100_000
	maxSpanBytes = 8 << 20
	maxForgiven  = 1000
)

// timeLayout is RFC 3339 with a fixed width, so that times sort as text.
const timeLayout = "2006-01-02T15:04:05.000000Z"

func (p *Packet) addForgiven(span interp.Span, what string) {
	switch last := len(p.Forgiven) - 1; {
	case last >= 0 && p.Forgiven[last].Offset == span.Offset && p.Forgiven[last].What == what:
		p.Forgiven[last].More++
	case len(p.Forgiven) < maxForgiven:
		p.Forgiven = append(p.Forgiven, Forgiven{Path: span.Path, Offset: span.Offset, What: what})
	}
}

func (p *Packet) addSpan(span interp.Span) {
	// One row for all of a secret, however many things it has.
	if n := len(p.Spans); n > 0 && span.Secret && p.Spans[n-1].Secret && p.Spans[n-1].Path == span.Path {
		last := &p.Spans[n-1]
		if last.Inflated == span.Inflated {
			last.Size = max(last.Size, span.Offset+span.Size-last.Offset)
			last.Width = endBit(span) - 8*last.Offset - last.Bit
		}
		last.Lenient = cmp.Or(last.Lenient, span.Lenient)
		return
	}
	p.spanBytes += len(span.Path) + len(span.Bytes) + len(span.Text)
	if len(p.Spans) == maxSpans || p.spanBytes > maxSpanBytes {
		p.Omitted++
		return
	}
	if span.Inflated {
		span.Bytes = bytes.Clone(span.Bytes)
	}
	p.Spans = append(p.Spans, span)
}

// endBit returns how many bits lie before the end of a span.
func endBit(span interp.Span) int {
	if span.InBits {
		return 8*span.Offset + span.Bit + span.Width
	}
	return 8 * (span.Offset + span.Size)
}

// place names the origin, for the start of a message.
func (o Origin) place(input string) string {
	switch {
	case o.Line > 0:
		return fmt.Sprintf("%s:%d", input, o.Line)
	case o.Connection != "":
		return fmt.Sprintf("%s: %s, %s", input, o.Time.Format(timeLayout), o.Connection)
	}
	return input
}

// Place says where the packet is, for the start of a message.
func (p *Packet) Place(input string) string {
	if p.Offset <= 0 {
		return fmt.Sprintf("%s: packet %d", p.place(input), p.Number)
	}
	return fmt.Sprintf("%s: packet %d, at byte %d of the stream", p.place(input), p.Number, p.Offset)
}

// SpillJSON appends a good packet as a line of JSON. It writes the start of a long line to w, and returns the rest.
func SpillJSON(w io.Writer, dst []byte, p *Packet) ([]byte, error) {
	dst, err := interp.SpillJSON(w, dst, p.Message, !p.Guarded)
	if err != nil {
		return nil, err
	}
	if len(p.Context) > 0 {
		dst = append(appendContext(append(dst[:len(dst)-1], `,"context":`...), p.Context), '}')
	}
	if p.Connection != "" {
		dst = append(append(dst[:len(dst)-1], `,"from":"`...), p.From.String()...)
		dst = p.Time.AppendFormat(append(dst, `","time":"`...), timeLayout)
		dst = append(append(append(dst, `","connection":"`...), p.Connection...), `"}`...)
	}
	return append(dst, '\n'), nil
}

func appendContext(dst []byte, settings []Setting) []byte {
	separator := '{'
	for _, s := range settings {
		text := s.Variable.Spell(s.Value)
		if s.Variable.IsVersion() || !json.Valid([]byte(text)) {
			text = `"` + text + `"` // names and versions need no escapes
		}
		dst, separator = fmt.Appendf(dst, `%c"%s":%s`, separator, s.Variable.Name, text), ','
	}
	return append(dst, '}')
}

func count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
