package traffic

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/capture"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// reading is how bytes become a packet.
type reading struct {
	interp.Codec
	as *model.Packet
}

func (r reading) decode(from model.Direction, b []byte) (interp.Message, error) {
	if r.as == nil {
		return r.Decode(from, b)
	}
	r.Sender = from
	value, err := r.DecodeAs(r.as, b)
	return interp.Message{Packet: r.as, Value: value}, err
}

// NextSize also gives the size of a packet that is only longer or shorter than its frame allows. Decoding it says so.
func (r reading) NextSize(from model.Direction, b []byte) (int, error) {
	size, err := r.Codec.NextSize(from, b)
	var fault *interp.Error
	if errors.As(err, &fault) && 0 < fault.Size && fault.Size <= capture.MaxPacketSize {
		return fault.Size, nil
	}
	return size, err
}

// fill decodes a packet's bytes, and notes what it took to read them.
func (r reading) fill(p *Packet, trace bool) (err error) {
	p.Spans, p.Omitted, p.spanBytes, p.Forgiven = p.Spans[:0], 0, 0, nil
	r.Dropped = func(span interp.Span) { p.addForgiven(span, span.Text) }
	if !trace { // tracing is slow, and without a dump it is needed only to learn what is forgiven
		strict := r
		strict.Strict = true
		p.Message, err = strict.decode(p.From, p.Bytes)
		if err == nil || r.Strict {
			return err
		}
		p.Forgiven = nil
	}
	r.Trace = func(span interp.Span) {
		if span.Lenient != "" {
			p.addForgiven(span, "lenient: "+span.Lenient)
		}
		if trace {
			p.addSpan(span)
		}
	}
	p.Message, err = r.decode(p.From, p.Bytes)
	return err
}

// maxGuesses bounds the work for one bad packet.
const maxGuesses = 32

// otherState names a value of a context in which bytes that failed are a packet that cannot come now. It may return "".
func (r reading) otherState(from model.Direction, b []byte) string {
	if !slices.ContainsFunc(r.Schema.Packets, func(p *model.Packet) bool { return !p.ExistsIn(r.Context) }) {
		return ""
	}
	guesses := 0
	for _, v := range r.Schema.Context {
		for _, value := range namedValues(v) {
			guess := r
			guess.Context = slices.Clone(r.Context)
			guess.Context[v.Index] = value
			if m, err := guess.decode(from, b); err == nil && !m.Packet.ExistsIn(r.Context) {
				return fmt.Sprintf("with --set %s=%s these bytes are %s", v.Name, v.Spell(value), m.Packet.Name)
			}
			guesses++
			if guesses == maxGuesses {
				return ""
			}
		}
	}
	return ""
}

func namedValues(v *model.ContextVar) (values []model.Num) {
	switch t := v.Type.(type) {
	case *model.Bool:
		return []model.Num{model.Uint(0), model.Uint(1)}
	case *model.Int:
		if t.Enum != nil {
			for _, member := range t.Enum.Members {
				values = append(values, member.Value)
			}
		}
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return values
}
