package gotest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// Exercise compares generated code with the interpreter on a packet's examples, on values that reach
// every branch and on some random ones: as they are, spoiled, cut short and damaged. It returns the first difference.
func (p *Package) Exercise(r *rand.Rand, packet *model.Packet, random int) error {
	cases := sample.Branches(p.Schema, packet)
	if len(cases) == 0 {
		return nil // no value can be sent as this packet
	}
	for _, example := range packet.Examples {
		cases = append(cases, sample.Case{Context: example.Context, Value: example.Value, Bytes: example.Bytes})
	}
	for range random {
		if c, ok := sample.Random(r, p.Schema, packet); ok {
			cases = append(cases, c)
		}
	}
	for _, c := range cases {
		if err := p.In(c.Context).exercise(r, packet, c); err != nil {
			return err
		}
	}
	return nil
}

func (c Codec) exercise(r *rand.Rand, packet *model.Packet, valid sample.Case) error {
	for range 6 {
		if err := c.CheckBytes(sample.Damage(r, valid.Bytes), packet); err != nil {
			return err
		}
	}
	for _, b := range sample.Miswritten(r, c.Schema, packet, valid) {
		if err := c.CheckBytes(b, packet); err != nil {
			return err
		}
	}
	exact := c
	exact.oneFaultIn = packet
	for _, b := range append(c.withOneFault(r, packet, valid.Bytes), valid.Bytes) {
		if err := exact.CheckBytes(b, packet); err != nil {
			return err
		}
	}
	for range 4 {
		if err := c.CheckValue(interp.Message{Packet: packet, Value: sample.Spoil(r, packet, valid.Value)}); err != nil {
			return err
		}
	}
	edges := append(sample.AtMaxSize(r, c.Schema, packet, valid), sample.OffGrid(r, packet, valid.Value))
	for _, v := range edges {
		if err := c.CheckValue(interp.Message{Packet: packet, Value: v}); err != nil {
			return err
		}
	}
	if err := c.checkJSON(r, packet, valid.Bytes); err != nil {
		return err
	}
	return c.CheckValue(interp.Message{Packet: packet, Value: valid.Value})
}

// withOneFault returns copies of a packet that are too long or too short, or that have a bad value in just one field.
func (c Codec) withOneFault(r *rand.Rand, packet *model.Packet, valid []byte) [][]byte {
	inputs := [][]byte{append(slices.Clone(valid), 0)}
	for range min(3, len(valid)) {
		inputs = append(inputs, valid[:r.IntN(len(valid))])
	}
	var spans []interp.Span
	tracing := c.reference()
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
		_, err := c.reference().DecodeAs(packet, b)
		// A damaged terminator starts another item, which has a path of its own and may have any number of faults.
		if errors.As(err, &failure) && failure.Kind == interp.BadValue && failure.Offset == span.Offset && len(failure.Path) <= len(span.Path) {
			inputs = append(inputs, b)
		}
	}
	return inputs
}

func (c Codec) reference() interp.Codec {
	return interp.Codec{Schema: c.Schema, Context: c.Context, ShowSecrets: true}
}

// explain turns a panic into an error, and adds the input to an error.
func (c Codec) explain(err *error, input func() string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
	if *err == nil {
		return
	}
	*err = fmt.Errorf("%w\n      input: %s", *err, input())
	for i, v := range c.Schema.Context {
		*err = fmt.Errorf("%w %s=%s", *err, v.Name, v.Spell(c.Context[i]))
	}
}

// CheckValue reports how MarshalBinary, AppendBinary and EncodedSize differ from the interpreter on a value.
func (c Codec) CheckValue(m interp.Message) (err error) {
	m.Value = Dense(c.Schema, m.Packet.Record, m.Value)
	defer c.explain(&err, func() string { return string(interp.AppendJSON(nil, m)) })
	packet, err := c.build(m)
	if err != nil {
		return err
	}
	want, wantErr := c.reference().Encode(m)
	got, gotErr := bytesResult(c.call(packet, "MarshalBinary"))
	if err := c.compareErrors("MarshalBinary", gotErr, wantErr); err != nil {
		return err
	}

	// What lies in the spare room must not show through padding.
	const before = "\xA5\xA5\xA5"
	buffer := bytes.Repeat([]byte(before), 1+len(got)%2*len(got))[:len(before)]
	appended, appendErr := bytesResult(c.call(packet, "AppendBinary", reflect.ValueOf(buffer)))
	size := int(c.call(packet, "EncodedSize")[0].Int())
	switch {
	case (appendErr == nil) != (gotErr == nil) || string(appended) != before+string(got):
		return differs("AppendBinary after A5A5A5", fmt.Sprintf("%X, %v", appended, appendErr), fmt.Sprintf("%X, %v", got, gotErr))
	case !model.EqualValues(readRecord(m.Packet.Record, packet.Elem()), m.Value):
		return errors.New("encoding changed the value")
	case gotErr != nil:
		return nil
	case size != len(got):
		return differs("EncodedSize", size, len(got))
	case c.dropsOptional(m.Packet.Record, packet, got):
		return errors.New("a value is dropped without an error when its Has member is false")
	case bytes.Equal(got, want):
		return nil
	case m.Packet.Compressed || c.Schema.LZ4:
		reference := c.reference().ForValue(m.Packet, m.Value)
		sent, _ := reference.DecodeAs(m.Packet, want) // an encoder rounds floats with a step
		if back, err := reference.DecodeAs(m.Packet, got); err == nil && sent != nil && model.EqualValues(back, sent) {
			return nil
		}
	}
	return differs("MarshalBinary", fmt.Sprintf("%X", got), fmt.Sprintf("%X", want))
}

// dropsOptional tries what a model's value cannot hold: a last optional member that is set, though its Has member is not.
func (c Codec) dropsOptional(r *model.Record, packet reflect.Value, sent []byte) bool {
	for _, m := range slices.Backward(r.Members) {
		if !m.Optional || !packet.Elem().FieldByName(names.GoHas(m)).Bool() {
			continue
		}
		packet.Elem().FieldByName(names.GoHas(m)).SetBool(false)
		isSet := readRecord(r, packet.Elem()).Members[m.Index] != nil
		without, err := bytesResult(c.call(packet, "MarshalBinary"))
		return isSet && err == nil && !bytes.Equal(without, sent) // the same bytes mean that the context leaves it out
	}
	return false
}

// CheckBytes reports how the decoders and stream sizes of both sides differ from the interpreter on some
// bytes. It also tries UnmarshalBinary, into a used value, of the packets that it is given or finds.
func (c Codec) CheckBytes(b []byte, packets ...*model.Packet) (err error) {
	defer c.explain(&err, func() string { return fmt.Sprintf("%X", b) })
	for _, from := range sides {
		wantSize, wantErr := c.reference().NextSize(from, b)
		size, err := c.NextSize(from, b)
		if isKind(err, interp.BadValue) && isKind(wantErr, interp.BadValue) {
			err = wantErr // a short block is a bad value here, so it cannot be told from a second fault; decoding checks the place
		}
		if err := c.compareErrors("the size from the "+from.String(), err, wantErr); err != nil {
			return err
		}
		if wantErr == nil && size != wantSize {
			return differs("the size from the "+from.String(), size, wantSize)
		}

		want, wantErr := c.reference().Decode(from, b)
		got, err := c.Decode(from, b)
		if err := c.compare("decoding from the "+from.String(), got, err, want, wantErr); err != nil {
			return err
		}
		got, err = c.decodeWarm(from, b)
		if err := c.compare("a warm Decoder from the "+from.String(), got, err, want, wantErr); err != nil {
			return err
		}
		if err := c.checkStream(from, b); err != nil {
			return err
		}
		if wantErr == nil && len(packets) == 0 {
			packets = append(packets, want.Packet)
		}
	}
	for _, packet := range packets {
		want, wantErr := c.reference().DecodeAs(packet, b)
		got, err := c.DecodeAs(packet, b)
		if err := c.compare("UnmarshalBinary", interp.Message{Packet: packet, Value: got}, err, interp.Message{Packet: packet, Value: want}, wantErr); err != nil {
			return err
		}
	}
	return nil
}

func (c Codec) compare(call string, got interp.Message, gotErr error, want interp.Message, wantErr error) error {
	if gotErr != nil || wantErr != nil {
		return c.compareErrors(call, gotErr, wantErr)
	}
	want.Value = Dense(c.Schema, want.Packet.Record, want.Value)
	if got.Packet != want.Packet || !model.EqualValues(got.Value, want.Value) {
		return differs(call, string(interp.AppendJSON(nil, got)), string(interp.AppendJSON(nil, want)))
	}
	return nil
}

func (c Codec) compareErrors(call string, gotErr, wantErr error) error {
	var got, want *interp.Error
	switch {
	case gotErr == nil && wantErr == nil:
		return nil
	case !errors.As(gotErr, &got) || !errors.As(wantErr, &want):
	case got.Kind == want.Kind && got.Packet == want.Packet && got.Path == want.Path && got.Offset == want.Offset:
		return nil
	case c.mayBeSecondFault(got, want):
		return nil
	}
	return differs(call, gotErr, wantErr)
}

// mayBeSecondFault reports whether generated code may rightly name another fault than the interpreter, which names
// the first. It checks lengths before what lies within them, and the constants of a run of fields before its members.
func (c Codec) mayBeSecondFault(got, want *interp.Error) bool {
	packet := c.Schema.Packet(got.Packet)
	if packet == nil || packet == c.oneFaultIn && !packet.NeedsSender || got.Packet != want.Packet { // the other side may find more
		return false
	}
	// Every fault inside a zlib block has the block's offset.
	return got.Offset != want.Offset || packet.Compressed && got.Offset >= 0 || got.Kind == interp.TrailingBytes && want.Kind != got.Kind
}

func isKind(err error, kind interp.Kind) bool {
	var failure *interp.Error
	return errors.As(err, &failure) && failure.Kind == kind
}

func differs(call string, got, want any) error {
	return fmt.Errorf("%s differs\n  generated: %.600v\ninterpreter: %.600v", call, fmt.Sprint(got), fmt.Sprint(want))
}
