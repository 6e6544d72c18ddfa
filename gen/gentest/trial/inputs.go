package trial

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// Cases returns values that reach every branch of a packet, its examples, and some random ones.
func Cases(r *rand.Rand, s *model.Schema, packet *model.Packet, random int) []sample.Case {
	cases := sample.Branches(s, packet)
	if len(cases) == 0 {
		return nil // no value can be sent as this packet
	}
	for _, example := range packet.Examples {
		cases = append(cases, sample.Case{Context: example.Context, Value: example.Value, Bytes: example.Bytes})
	}
	for range random {
		if c, ok := sample.Random(r, s, packet); ok {
			cases = append(cases, c)
		}
	}
	return cases
}

// Inputs are what is tried besides a valid case.
type Inputs struct {
	Damaged [][]byte             // with any number of faults
	Exact   [][]byte             // with one fault at most: see Judge.OneFaultIn. The last is the case itself
	Spoiled []*model.StructValue // an encoder may have to refuse or round them
}

// Around returns inputs that are close to a valid case.
func Around(r *rand.Rand, s *model.Schema, packet *model.Packet, valid sample.Case) (inputs Inputs) {
	for range 6 {
		inputs.Damaged = append(inputs.Damaged, sample.Damage(r, valid.Bytes))
	}
	inputs.Damaged = append(inputs.Damaged, sample.Miswritten(r, s, packet, valid)...)
	inputs.Exact = append(Judge{Schema: s, Context: valid.Context}.withOneFault(r, packet, valid.Bytes), valid.Bytes)
	for range 4 {
		inputs.Spoiled = append(inputs.Spoiled, sample.Spoil(r, packet, valid.Value))
	}
	inputs.Spoiled = append(inputs.Spoiled, sample.AtMaxSize(r, s, packet, valid)...)
	inputs.Spoiled = append(inputs.Spoiled, sample.OffGrid(r, packet, valid.Value))
	return inputs
}

// withOneFault returns copies of a packet that are too long or too short, or that have a bad value in just one field.
func (j Judge) withOneFault(r *rand.Rand, packet *model.Packet, valid []byte) [][]byte {
	inputs := [][]byte{append(slices.Clone(valid), 0)}
	for range min(3, len(valid)) {
		inputs = append(inputs, valid[:r.IntN(len(valid))])
	}
	var spans []interp.Span
	tracing := j.Reference()
	tracing.Trace = func(s interp.Span) {
		if !s.Inflated && s.Size > 0 {
			spans = append(spans, s)
		}
	}
	if _, err := tracing.DecodeAs(packet, valid); err != nil || len(spans) == 0 {
		return inputs
	}
	for range 6 {
		span, b := spans[r.IntN(len(spans))], slices.Clone(valid)
		b[span.Offset+r.IntN(span.Size)] ^= []byte{0x01, 0x80, 0xFF}[r.IntN(3)]
		var failure *interp.Error
		_, err := j.Reference().DecodeAs(packet, b)
		// A damaged terminator starts another item, which has a path of its own and may have any number of faults.
		if errors.As(err, &failure) && failure.Kind == interp.BadValue && failure.Offset == span.Offset && len(failure.Path) <= len(span.Path) {
			inputs = append(inputs, b)
		}
	}
	return inputs
}
