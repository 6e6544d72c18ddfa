package typescript_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

var sides = []model.Direction{model.FromServer, model.FromClient}

// subject is a generated module in one context. Its methods report how it differs from the interpreter.
type subject struct {
	trial.Judge
	*carrier
	driver *driver
	module string
}

func (s subject) in(context model.Context) subject {
	s.Context = context
	return s
}

func (s subject) ask(r request) (answer, error) {
	r.Module = s.module
	if s.Context != nil {
		r.Context = s.context(s.Schema, s.Context)
	}
	return s.driver.ask(r)
}

// differences exercises every packet and all changes, with about that many random values for each of the two.
func (s subject) differences(random int) (all []error) {
	add := func(name string, err error) {
		if err != nil {
			all = append(all, fmt.Errorf("%s, %s: %w", s.module, name, err))
		}
	}
	for i, packet := range s.Schema.Packets {
		add(packet.Name, s.exercise(rand.New(rand.NewPCG(1, uint64(i))), packet, random/len(s.shapes.Packets)))
	}
	changes := slices.DeleteFunc(slices.Clone(s.shapes.Structs), func(r *model.Record) bool { return r.Changes == nil })
	for i, r := range changes {
		add(r.Name, s.exerciseChanges(rand.New(rand.NewPCG(2, uint64(i))), r, 1+random/len(changes)))
	}
	return all
}

func (s subject) exercise(r *rand.Rand, packet *model.Packet, random int) error {
	check := subject.checkAround
	if s.leavesOut(packet) {
		check, random = subject.checkLeftOut, 0
	}
	for _, valid := range trial.Cases(r, s.Schema, packet, random) {
		if err := check(s.in(valid.Context), r, packet, valid); err != nil {
			return err
		}
	}
	return nil
}

func (s subject) checkAround(r *rand.Rand, packet *model.Packet, valid sample.Case) error {
	inputs, exact := trial.Around(r, s.Schema, packet, valid), s
	exact.OneFaultIn = packet
	for _, v := range append([]*model.StructValue{valid.Value}, inputs.Spoiled...) {
		if _, err := s.checkValue(interp.Message{Packet: packet, Value: v}); err != nil {
			return err
		}
	}
	for _, b := range inputs.Exact {
		if err := exact.checkBytes(r, packet, b, bytes.Equal(b, valid.Bytes)); err != nil {
			return err
		}
	}
	for _, b := range inputs.Damaged {
		if err := s.checkBytes(r, packet, b, false); err != nil {
			return err
		}
	}
	return nil
}

// checkValue tries the encoders and follow. It returns the bytes, or nil if the value is rightly refused.
func (s subject) checkValue(m interp.Message) (got []byte, err error) {
	defer s.Explain(&err, func() string { return string(interp.AppendJSON(nil, m)) })
	values := []any{s.record(m.Packet.Record, m.Value)}
	a, err := s.ask(request{Verb: "encode", Name: names.TypeScriptFunction("encode", m.Packet.Name), Values: values})
	if err != nil {
		return nil, err
	}
	want, wantErr := s.Reference().Encode(m)
	if a.Error != nil || wantErr != nil {
		return nil, s.CompareErrors("encoding", a.err(), wantErr)
	}
	got, _ = hex.DecodeString(marked("bytes", a.Value, "x"))
	if !bytes.Equal(got, want) && !s.meanTheSame(m, got, want) {
		return nil, trial.Differs("encoding", fmt.Sprintf("%X", got), fmt.Sprintf("%X", want))
	}
	return got, s.checkFollow(m, values)
}

// meanTheSame excuses other bytes only for a zlib block, and for the payload of a NaN.
func (s subject) meanTheSame(m interp.Message, got, want []byte) bool {
	if !m.Packet.Compressed && !bytes.Contains(interp.AppendJSON(nil, m), []byte("NaN")) {
		return false
	}
	reference := s.Reference().ForValue(m.Packet, m.Value)
	sent, wantErr := reference.DecodeAs(m.Packet, want)
	back, gotErr := reference.DecodeAs(m.Packet, got)
	return wantErr == nil && gotErr == nil && model.EqualValues(s.held(m.Packet.Record, back), s.held(m.Packet.Record, sent))
}

func (s subject) checkFollow(m interp.Message, values []any) error {
	if len(s.Schema.Settable()) == 0 {
		return nil
	}
	a, err := s.ask(request{Verb: "follow", Name: "follow", Values: values})
	if err != nil {
		return err
	}
	want, wantErr := s.Reference().After(m)
	if a.Error != nil || wantErr != nil {
		return s.CompareErrors("follow", a.err(), wantErr)
	}
	return s.in(want).expectContext("follow", a.Value)
}

// expectContext takes a context that has every variable.
func (s subject) expectContext(call string, json any) error {
	object := as[map[string]any]("a context", json)
	for _, v := range s.Schema.Context {
		got := object[v.Name]
		if !v.IsVersion() && got != nil {
			got = s.value(v.Type, s.read(v.Type, got, place{big: model.IsBigInt(v.Type)}), model.IsBigInt(v.Type))
		}
		if want := s.variable(v, s.Context[v.Index]); got != want || len(object) != len(s.Context) {
			return trial.Differs("the context after "+call, json, fmt.Sprint(v.Name, ":", want))
		}
	}
	return nil
}

// checkBytes tries the decoder of one packet, and the decoder and the reader of a side. They
// share most of their code, and each call takes a trip to Node, so it picks one unless all are asked for.
func (s subject) checkBytes(r *rand.Rand, packet *model.Packet, b []byte, all bool) (err error) {
	defer s.Explain(&err, func() string { return fmt.Sprintf("%X", b) })
	var checks []func() error
	for _, from := range sides {
		if packet.From.Has(from) || all || r.IntN(8) == 0 {
			checks = append(checks,
				func() error { return s.checkDecode(from, b) },
				func() error { return s.checkStream(from, b) },
				func() error { return s.checkDecodeAs(packet, from, b) },
			)
		}
	}
	if !all {
		return checks[r.IntN(len(checks))]()
	}
	for _, check := range checks {
		err = errors.Join(err, check())
	}
	return err
}

func (s subject) decode(from model.Direction, b []byte) (answer, error) {
	return s.ask(request{Verb: "decode", Name: "decode" + names.Pascal(from.String()), Bytes: hex.EncodeToString(b)})
}

func (s subject) checkDecode(from model.Direction, b []byte) error {
	a, err := s.decode(from, b)
	if err != nil {
		return err
	}
	want, wantErr := s.Reference().Decode(from, b)
	return s.compare("decoding from the "+from.String(), a.outcome, want, wantErr)
}

func (s subject) checkDecodeAs(packet *model.Packet, sender model.Direction, b []byte) error {
	call, reference := request{Verb: "decode", Name: names.TypeScriptFunction("decode", packet.Name), Bytes: hex.EncodeToString(b)}, s.Reference()
	if packet.NeedsSender {
		call.Sender, reference.Sender = sender.String(), sender
	}
	a, err := s.ask(call)
	if err != nil {
		return err
	}
	want, wantErr := reference.DecodeAs(packet, b)
	return s.compare(call.Name, a.outcome, interp.Message{Packet: packet, Value: want}, wantErr)
}

func (s subject) compare(call string, got outcome, want interp.Message, wantErr error) error {
	if got.Error != nil && s.isOfLeftOut(want.Packet, wantErr) || s.isCutInTheSameByte(got.Error, wantErr) || isHarmlessDamage(got, wantErr) {
		return nil
	}
	if got.Error != nil || wantErr != nil {
		return s.CompareErrors(call, got.err(), wantErr)
	}
	r := want.Packet.Record
	return expectEqual(call, r, s.readRecord(r, got.Value, true), s.held(r, want.Value))
}

// isHarmlessDamage excuses fflate, which overlooks damage to bits of a stream that it has no use for. The size and the sum were right.
func isHarmlessDamage(got outcome, wantErr error) bool {
	return got.Error == nil && wantErr != nil && strings.Contains(wantErr.Error(), "flate: corrupt input")
}

// isCutInTheSameByte excuses a second fault that its offset does not show: in a bits block, the input ends just after a bad value.
func (s subject) isCutInTheSameByte(got *packetError, wantErr error) bool {
	var want *interp.Error
	return s.OneFaultIn == nil && got != nil && errors.As(wantErr, &want) && want.Kind == interp.BadValue &&
		got.Kind == interp.Truncated.String() && got.Packet == want.Packet && got.Offset == want.Offset && got.Path != want.Path
}

func expectEqual(what string, r *model.Record, got, want *model.StructValue) error {
	if !model.EqualValues(got, want) {
		return trial.Differs(what, spelled(r, got), spelled(r, want))
	}
	return nil
}

func (s subject) leavesOut(packet *model.Packet) bool {
	return packet != nil && !slices.Contains(s.shapes.Packets, packet)
}

// isOfLeftOut reports whether the interpreter's answer is about a packet that the module does not have, or a header that may start one.
func (s subject) isOfLeftOut(packet *model.Packet, err error) bool {
	var fault *interp.Error
	if !errors.As(err, &fault) {
		return s.leavesOut(packet)
	}
	return s.leavesOut(s.Schema.Packet(fault.Packet)) || fault.Packet == "" && len(s.shapes.Packets) < len(s.Schema.Packets)
}

// checkLeftOut asks that a packet which --packets has left out is unknown, and never taken for another.
func (s subject) checkLeftOut(_ *rand.Rand, packet *model.Packet, valid sample.Case) (err error) {
	defer s.Explain(&err, func() string { return fmt.Sprintf("%X", valid.Bytes) })
	for _, from := range sides {
		if m, err := s.Reference().Decode(from, valid.Bytes); err != nil || m.Packet != packet {
			continue
		}
		a, err := s.decode(from, valid.Bytes)
		if err != nil {
			return err
		}
		if !trial.IsKind(a.err(), interp.UnknownOpcode) {
			return trial.Differs("decoding a packet that is left out", a.outcome, interp.UnknownOpcode)
		}
		if err := s.checkStream(from, valid.Bytes); err != nil {
			return err
		}
	}
	return nil
}
