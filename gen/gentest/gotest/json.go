package gotest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
)

// checkJSON reports how a package with JSON methods differs from the interpreter on a valid packet: what
// decode prints, and the bytes that encode writes for that, whole and with some members left out.
func (c Codec) checkJSON(r *rand.Rand, packet *model.Packet, valid []byte) (err error) {
	used, err := c.usedValue(packet)
	if err != nil {
		return err
	}
	marshaler, hasJSON := used.Interface().(json.Marshaler)
	if !hasJSON || c.codec.IsValid() || packet.NeedsSender { // These methods know only the default context, and no sender.
		return nil
	}
	defer c.judge().Explain(&err, func() string { return fmt.Sprintf("%X", valid) })
	value, err := c.reference().DecodeAs(packet, valid)
	if err != nil {
		return err
	}
	if _, err := c.DecodeAs(packet, valid); err != nil {
		return err
	}
	want := valueJSON(packet, value)
	if got, err := marshaler.MarshalJSON(); err != nil || string(got) != string(want) {
		return trial.Differs("MarshalJSON", fmt.Sprintf("%s, %v", got, err), string(want))
	}
	if err := c.checkUnmarshalJSON(packet, value, used); err != nil {
		return err
	}
	return c.checkUnmarshalJSON(packet, thinned(r, value).(*model.StructValue), used)
}

func (c Codec) checkUnmarshalJSON(packet *model.Packet, value *model.StructValue, into reflect.Value) error {
	text := valueJSON(packet, value)
	if err := json.Unmarshal(text, into.Interface()); err != nil {
		return fmt.Errorf("reading %s: %w", text, err)
	}
	want, wantErr := c.reference().Encode(interp.Message{Packet: packet, Value: value})
	got, gotErr := bytesResult(c.call(into, "MarshalBinary"))
	mayDiffer := packet.Compressed || c.Schema.LZ4
	if (gotErr == nil) != (wantErr == nil) || !mayDiffer && string(got) != string(want) {
		return trial.Differs("encoding "+string(text), fmt.Sprintf("%X, %v", got, gotErr), fmt.Sprintf("%X, %v", want, wantErr))
	}
	return nil
}

// valueJSON returns the value in the line that decode prints.
func valueJSON(packet *model.Packet, value *model.StructValue) json.RawMessage {
	line := interp.AppendJSON(nil, interp.Message{Packet: packet, Value: value})
	return line[len(`{"packet":"`+packet.Name+`","value":`) : len(line)-1]
}

// thinned returns a copy of v that lacks some of the members of its structs.
func thinned(r *rand.Rand, v model.Value) model.Value {
	if list, ok := v.(model.ListValue); ok {
		list = slices.Clone(list)
		for i, item := range list {
			list[i] = thinned(r, item)
		}
		return list
	}
	whole, ok := v.(*model.StructValue)
	if !ok {
		return v
	}
	members := make([]model.Value, len(whole.Members))
	for i, member := range whole.Members {
		if r.IntN(4) > 0 {
			members[i] = thinned(r, member)
		}
	}
	return &model.StructValue{Members: members}
}
