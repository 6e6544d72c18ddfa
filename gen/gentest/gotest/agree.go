package gotest

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// Exercise compares generated code with the interpreter on a packet's examples, on values that reach
// every branch and on some random ones: as they are, spoiled, cut short and damaged. It returns the first difference.
func (p *Package) Exercise(r *rand.Rand, packet *model.Packet, random int) error {
	for _, c := range trial.Cases(r, p.Schema, packet, random) {
		if err := p.In(c.Context).exercise(r, packet, c); err != nil {
			return err
		}
	}
	return nil
}

func (c Codec) exercise(r *rand.Rand, packet *model.Packet, valid sample.Case) error {
	inputs := trial.Around(r, c.Schema, packet, valid)
	for _, b := range inputs.Damaged {
		if err := c.CheckBytes(b, packet); err != nil {
			return err
		}
	}
	exact := c
	exact.oneFaultIn = packet
	for _, b := range inputs.Exact {
		if err := exact.CheckBytes(b, packet); err != nil {
			return err
		}
	}
	for _, v := range inputs.Spoiled {
		if err := c.CheckValue(interp.Message{Packet: packet, Value: v}); err != nil {
			return err
		}
	}
	if err := c.checkJSON(r, packet, valid.Bytes); err != nil {
		return err
	}
	return c.CheckValue(interp.Message{Packet: packet, Value: valid.Value})
}

func (c Codec) judge() trial.Judge {
	return trial.Judge{Schema: c.Schema, Context: c.Context, OneFaultIn: c.oneFaultIn}
}

func (c Codec) reference() interp.Codec { return c.judge().Reference() }

// CheckValue reports how MarshalBinary, AppendBinary and EncodedSize differ from the interpreter on a value.
func (c Codec) CheckValue(m interp.Message) (err error) {
	m.Value = trial.Dense(c.Schema, m.Packet.Record, m.Value)
	defer c.judge().Explain(&err, func() string { return string(interp.AppendJSON(nil, m)) })
	packet, err := c.build(m)
	if err != nil {
		return err
	}
	want, wantErr := c.reference().Encode(m)
	got, gotErr := bytesResult(c.call(packet, "MarshalBinary"))
	if err := c.judge().CompareErrors("MarshalBinary", gotErr, wantErr); err != nil {
		return err
	}

	// What lies in the spare room must not show through padding.
	const before = "\xA5\xA5\xA5"
	buffer := bytes.Repeat([]byte(before), 1+len(got)%2*len(got))[:len(before)]
	appended, appendErr := bytesResult(c.call(packet, "AppendBinary", reflect.ValueOf(buffer)))
	size := int(c.call(packet, "EncodedSize")[0].Int())
	switch {
	case (appendErr == nil) != (gotErr == nil) || string(appended) != before+string(got):
		return trial.Differs("AppendBinary after A5A5A5", fmt.Sprintf("%X, %v", appended, appendErr), fmt.Sprintf("%X, %v", got, gotErr))
	case !model.EqualValues(readRecord(m.Packet.Record, packet.Elem()), m.Value):
		return errors.New("encoding changed the value")
	case gotErr != nil:
		return nil
	case size != len(got):
		return trial.Differs("EncodedSize", size, len(got))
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
	return trial.Differs("MarshalBinary", fmt.Sprintf("%X", got), fmt.Sprintf("%X", want))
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
	defer c.judge().Explain(&err, func() string { return fmt.Sprintf("%X", b) })
	for _, from := range sides {
		wantSize, wantErr := c.reference().NextSize(from, b)
		size, err := c.NextSize(from, b)
		if trial.IsKind(err, interp.BadValue) && trial.IsKind(wantErr, interp.BadValue) {
			err = wantErr // a short block is a bad value here, so it cannot be told from a second fault; decoding checks the place
		}
		if err := c.judge().CompareErrors("the size from the "+from.String(), err, wantErr); err != nil {
			return err
		}
		if wantErr == nil && size != wantSize {
			return trial.Differs("the size from the "+from.String(), size, wantSize)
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
		return c.judge().CompareErrors(call, gotErr, wantErr)
	}
	want.Value = trial.Dense(c.Schema, want.Packet.Record, want.Value)
	if got.Packet != want.Packet || !model.EqualValues(got.Value, want.Value) {
		return trial.Differs(call, string(interp.AppendJSON(nil, got)), string(interp.AppendJSON(nil, want)))
	}
	return nil
}
