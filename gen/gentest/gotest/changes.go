package gotest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// changer is the generated methods of one struct of changes.
type changer struct {
	Codec
	record, of *model.Record
	used       reflect.Value // a pointer that every Diff writes into
}

// ExerciseChanges compares Diff and Apply of a struct of changes with the reference, on some random pairs
// of values: as a decoder gives them, off their grids and spoiled. It returns the first difference.
func (p *Package) ExerciseChanges(r *rand.Rand, changes *model.Record, random int) error {
	goType, known := p.types[goName(changes.Name)]
	if !known {
		return fmt.Errorf("the API's Types lack %s", changes.Name)
	}
	c := changer{record: changes, of: changes.Changes.Of, used: reflect.New(goType)}
	for range random {
		move, ok := sample.RandomMove(r, p.Schema, changes)
		if !ok {
			return nil // no value of the struct can be sent
		}
		c.Codec = p.In(move.Context)
		rough := sample.Roughened(r, changes, move)
		for _, move := range []sample.Move{move, rough, {From: move.To, To: move.From}, {From: move.To, To: move.To}} {
			if err := c.checkMove(r, move.From, move.To); err != nil {
				return err
			}
		}
		if news, ok := sample.RandomChanges(r, p.Schema, changes, move.Context); ok {
			if err := errors.Join(c.checkApply(news, move.From), c.checkApply(news, rough.From)); err != nil {
				return err
			}
		}
	}
	return nil
}

func spelled(r *model.Record, v *model.StructValue) string {
	return string(interp.AppendValue(nil, &model.Struct{Record: r}, v))
}

// pointerTo returns a new struct that holds a dense value.
func (c changer) pointerTo(r *model.Record, v *model.StructValue) reflect.Value {
	pointer := reflect.New(c.types[goName(r.Name)])
	c.types.writeRecord(r, pointer.Elem(), v)
	return pointer
}

// expectHeld reports how a struct differs from a dense value.
func expectHeld(what string, r *model.Record, pointer reflect.Value, want *model.StructValue) error {
	if got := readRecord(r, pointer.Elem()); !model.EqualValues(got, want) {
		return trial.Differs(what, spelled(r, got), spelled(r, want))
	}
	return nil
}

func (c changer) checkMove(r *rand.Rand, from, to *model.StructValue) (err error) {
	defer c.judge().Explain(&err, func() string { return spelled(c.of, from) + " to " + spelled(c.of, to) })
	before, after, want := c.pointerTo(c.of, from), c.pointerTo(c.of, to), sample.Diff(c.record, from, to)
	c.used.MethodByName("Diff").Call([]reflect.Value{before, after})
	err = errors.Join(expectHeld("Diff", c.record, c.used, want), expectHeld("from, after Diff,", c.of, before, from), expectHeld("to, after Diff,", c.of, after, to))
	if err != nil {
		return err
	}
	scribble(before.Elem())
	scribble(after.Elem())
	if err := errors.Join(expectHeld("Diff, once its arguments have changed,", c.record, c.used, want), c.checkApply(want, from)); err != nil {
		return err
	}
	return c.checkThroughWire(r, from, to, want)
}

// checkThroughWire reports how a receiver that has from, and is sent the changes, differs from one that is sent to.
func (c changer) checkThroughWire(r *rand.Rand, from, to, news *model.StructValue) error {
	baseline, sendsFrom := sample.Carried(c.Schema, c.Context, c.of, from)
	want, sendsTo := sample.Carried(c.Schema, c.Context, c.of, to)
	if !sendsFrom || !sendsTo {
		return nil
	}
	received, err := c.send(r, news)
	if err != nil {
		return err
	}
	target := c.pointerTo(c.of, baseline)
	if err := errorOf(c.pointerTo(c.record, received).MethodByName("Apply").Call([]reflect.Value{target})); err != nil {
		return fmt.Errorf("the changes are refused: %w", err)
	}
	return expectHeld("Apply of what Diff gave", c.of, target, want)
}

// send returns some changes as they arrive: in a packet of generated code if it finds one for them, and otherwise through the interpreter.
func (c changer) send(r *rand.Rand, news *model.StructValue) (*model.StructValue, error) {
	want, ok := sample.Carried(c.Schema, c.Context, c.record, news)
	if !ok {
		return nil, errors.New("both values can be sent, but not their changes")
	}
	packet := c.Schema.Packets[r.IntN(len(c.Schema.Packets))]
	usage := model.NewUsage()
	if usage.AddRecord(packet.Record); !usage.Records[c.record] {
		return want, nil
	}
	carrier, ok := sample.RandomIn(r, c.Schema, packet, c.Context)
	if !ok {
		return want, nil
	}
	place, path := trial.FindStruct(&model.Struct{Record: packet.Record}, carrier.Value, c.record)
	if place == nil {
		return want, nil
	}
	*place = *news
	m := interp.Message{Packet: packet, Value: carrier.Value}
	if err := c.CheckValue(m); err != nil {
		return nil, err
	}
	b, err := c.Encode(m)
	if err != nil {
		return want, nil //nolint:nilerr // The interpreter refuses it too, as when it passes a maxSize.
	}
	if packet.NeedsSender {
		sent, err := c.Decode(packet.HeaderOf(m.Value).Sender(), b)
		if err != nil {
			return nil, err
		}
		return trial.StructAt(sent.Value, path), nil
	}
	back, err := c.DecodeAs(packet, b)
	if err != nil {
		return nil, err
	}
	return trial.StructAt(back, path), nil
}

func (c changer) checkApply(news, v *model.StructValue) (err error) {
	defer c.judge().Explain(&err, func() string { return spelled(c.record, news) + " on " + spelled(c.of, v) })
	changes, target := c.pointerTo(c.record, news), c.pointerTo(c.of, v)
	baseline := reflect.New(target.Type().Elem()) // a plain copy, as a receiver keeps of the value that it has acknowledged
	baseline.Elem().Set(target.Elem())
	gotErr := errorOf(changes.MethodByName("Apply").Call([]reflect.Value{target}))
	want, wantErr := sample.Apply(c.record, news, v)
	var got, wanted *interp.Error
	if gotErr != nil || wantErr != nil {
		if !errors.As(gotErr, &got) || !errors.As(wantErr, &wanted) || got.Kind != wanted.Kind || got.Path != wanted.Path {
			return trial.Differs("the error of Apply", gotErr, wantErr)
		}
		want = v
	}
	err = errors.Join(expectHeld("Apply", c.of, target, want), expectHeld("the changes, after Apply,", c.record, changes, news),
		expectHeld("a copy of the value, after Apply,", c.of, baseline, v))
	if err != nil {
		return err
	}
	scribble(changes.Elem())
	return expectHeld("Apply, once the changes have changed,", c.of, target, want)
}

// scribble changes every number and bool that a value holds, so that memory which it shares with another shows.
func scribble(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			scribble(v.Field(i))
		}
	case kind == reflect.Slice:
		for i := range v.Len() {
			scribble(v.Index(i))
		}
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case kind == reflect.String:
		v.SetString("scribbled")
	case v.CanInt():
		v.SetInt(^v.Int())
	case v.CanUint():
		v.SetUint(^v.Uint())
	case v.CanFloat():
		v.SetFloat(-v.Float())
	}
}
