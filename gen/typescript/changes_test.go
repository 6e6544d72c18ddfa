package typescript_test

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/pktgen/pktgen/gen/gentest/trial"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
)

// changer is the generated functions of one struct of changes.
type changer struct {
	subject
	changes, of *model.Record
	random      *rand.Rand
}

// exerciseChanges tries diff and apply on pairs of values: as a decoder gives them, off their grids and spoiled.
func (s subject) exerciseChanges(r *rand.Rand, changes *model.Record, moves int) error {
	c := changer{s, changes, changes.Changes.Of, r}
	if err := c.checkEmpty(); err != nil {
		return err
	}
	for range moves {
		move, ok := sample.RandomMove(r, s.Schema, changes)
		if !ok {
			return nil // no value of the struct can be sent
		}
		c.Context = move.Context
		rough := sample.Roughened(r, changes, move)
		for _, move := range []sample.Move{move, rough, {From: move.To, To: move.From}, {From: move.To, To: move.To}} {
			if err := c.checkMove(c.held(c.of, move.From), c.held(c.of, move.To)); err != nil {
				return err
			}
		}
		if news, ok := sample.RandomChanges(r, s.Schema, changes, move.Context); ok {
			if err := errors.Join(c.checkApply(news, move.From), c.checkApply(news, rough.From)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c changer) checkEmpty() (err error) {
	c.Context = c.Schema.DefaultContext()
	defer c.Explain(&err, func() string { return "none" })
	a, err := c.in(nil).ask(request{Verb: "compute", Name: names.TypeScriptFunction("empty", c.of.Name)})
	if err != nil {
		return err
	}
	return c.expectHeld("the empty value", c.of, a.Value, c.dense(c.of, model.NewStruct(c.of)))
}

// throughWire returns a value as a decoder gives it, or nil if it cannot be sent.
func (c changer) throughWire(r *model.Record, v *model.StructValue) *model.StructValue {
	alone := sample.Alone(r)
	b, err := c.Reference().Encode(interp.Message{Packet: alone, Value: &model.StructValue{Members: []model.Value{v}}})
	if err != nil {
		return nil
	}
	back, err := c.Reference().DecodeAs(alone, b)
	if err != nil {
		return nil
	}
	return back.Members[0].(*model.StructValue)
}

// argument gives a value with zeros in the branches that it does not take or, as often, with undefined.
func (c changer) argument(r *model.Record, v *model.StructValue) any {
	if sparse := c.throughWire(r, v); sparse != nil && c.random.IntN(2) == 0 && model.EqualValues(c.dense(r, sparse), c.dense(r, v)) {
		v = sparse
	}
	return c.record(r, v)
}

func (c changer) dense(r *model.Record, v *model.StructValue) *model.StructValue {
	return trial.Dense(c.Schema, r, c.held(r, v))
}

// expectHeld lets undefined stand for zero, but not where an encoder would refuse that.
func (c changer) expectHeld(what string, r *model.Record, json any, want *model.StructValue) error {
	got := c.readRecord(r, json, false)
	if err := expectEqual(what, r, c.dense(r, got), c.dense(r, want)); err != nil {
		return err
	}
	sent := c.throughWire(r, want)
	if sent == nil {
		return nil
	}
	has, lacks := map[string]bool{}, ""
	eachMember(r, got, "", func(_ *model.Member, v *model.Value, path string) { has[path] = *v != nil })
	eachMember(r, sent, "", func(m *model.Member, v *model.Value, path string) {
		if *v != nil && !has[path] && !c.isFlag(m) && lacks == "" {
			lacks = path
		}
	})
	if lacks != "" {
		return fmt.Errorf("%s cannot be encoded, since %s is undefined in %s", what, lacks, spelled(r, got))
	}
	return c.checkInPacket(r, got)
}

// checkInPacket encodes a value in some packet that holds its struct, if it finds one.
func (c changer) checkInPacket(r *model.Record, v *model.StructValue) error {
	packet, usage := c.shapes.Packets[c.random.IntN(len(c.shapes.Packets))], model.NewUsage()
	if usage.AddRecord(packet.Record); !usage.Records[r] {
		return nil
	}
	holder, ok := sample.RandomIn(c.random, c.Schema, packet, c.Context)
	if !ok {
		return nil
	}
	holder.Value = trial.Dense(c.Schema, packet.Record, holder.Value) // its own branches may depend on the value
	place, _ := trial.FindStruct(&model.Struct{Record: packet.Record}, holder.Value, r)
	if place == nil {
		return nil
	}
	*place = *v
	_, err := c.checkValue(interp.Message{Packet: packet, Value: holder.Value})
	return err
}

func (c changer) checkMove(from, to *model.StructValue) (err error) {
	defer c.Explain(&err, func() string { return spelled(c.of, from) + " to " + spelled(c.of, to) })
	a, err := c.in(nil).ask(request{Verb: "compute", Name: names.TypeScriptFunction("diff", c.of.Name), Values: []any{c.argument(c.of, from), c.argument(c.of, to)}})
	if err != nil || a.Error != nil {
		return errors.Join(err, a.err())
	}
	want := sample.Diff(c.changes, from, to)
	if err := c.expectHeld("diff", c.changes, a.Value, want); err != nil {
		return err
	}
	return c.checkApply(want, from)
}

func (c changer) checkApply(news, v *model.StructValue) (err error) {
	defer c.Explain(&err, func() string { return spelled(c.changes, news) + " on " + spelled(c.of, v) })
	target := c.argument(c.of, v)
	a, err := c.in(nil).ask(request{Verb: "apply", Name: names.TypeScriptFunction("apply", c.changes.Name), Values: []any{c.argument(c.changes, news), target}})
	if err != nil {
		return err
	}
	want, wantErr := sample.Apply(c.changes, news, v)
	if a.Error == nil && wantErr == nil {
		return c.expectHeld("apply", c.of, a.Value, want)
	}
	var fault *interp.Error
	if !errors.As(wantErr, &fault) || !trial.IsKind(a.err(), fault.Kind) || a.Error.Path != fault.Path || a.Error.Packet != c.changes.Name || a.Error.Offset != -1 {
		return trial.Differs("the error of apply", a.err(), wantErr)
	}
	return expectEqual("the target of refused changes", c.of, c.readRecord(c.of, a.Value, false), c.readRecord(c.of, target, false))
}
