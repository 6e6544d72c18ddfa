package traffic

import (
	"errors"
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

// otherState returns a state in which bytes that failed are a packet that cannot come now, and that packet or nil.
func (r reading) otherState(from model.Direction, b []byte) (model.State, *model.Packet) {
	for _, state := range r.Schema.States() {
		guess := r
		guess.Context = slices.Clone(r.Context)
		guess.Context[state.Var.Index] = state.Value
		if m, err := guess.decode(from, b); err == nil && !m.Packet.ExistsIn(r.Context) {
			return state, m.Packet
		}
	}
	return model.State{}, nil
}
