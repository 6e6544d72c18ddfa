package interp

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// These are the binary forms of a nullable value, a union and a GUID.

func (d *decoder) nullable(t *model.Nullable) (model.Value, *Error) {
	start := d.here()
	flag, err := d.numberValue(t.Flag, t.Flag.Form)
	if err != nil {
		return nil, err
	}
	if model.NumOf(flag).IsZero() {
		d.note(start, "null")
		return model.NullValue{}, nil
	}
	d.note(start, "not null")
	return d.value(t.Elem)
}

func (e *encoder) nullable(t *model.Nullable, v model.Value) *Error {
	_, isNull := v.(model.NullValue)
	if err := e.value(t.Flag, model.BoolValue(!isNull)); err != nil || isNull {
		return err
	}
	return e.value(t.Elem, v)
}

func (d *decoder) union(t *model.Union) (model.Value, *Error) {
	start := d.here()
	tag, err := d.tag(t)
	if err != nil {
		return nil, err
	}
	chosen := t.ByTag(tag)
	if chosen == nil {
		return nil, d.fail(BadValue, start, "%s has no case for the tag %s", t.Name, d.spellTag(t, tag))
	}
	name := chosen.Struct.Record.Name
	if t.From == nil {
		d.note(start, fmt.Sprint("tag ", tag, " for ", name))
	}
	d.enter(name)
	defer d.leave()
	value, err := d.value(t.StructOf(chosen))
	if err != nil {
		return nil, err
	}
	return model.UnionValue{Case: chosen, Value: value.(*model.StructValue)}, nil
}

func (d *decoder) tag(t *model.Union) (model.Num, *Error) {
	if t.From == nil {
		tag, err := d.numberValue(t.Tag, t.Tag.Form)
		return model.NumOf(tag), err
	}
	tag, fault := d.work(t.From)
	if fault != "" {
		return tag, d.fail(BadValue, d.here(), "%s", fault)
	}
	return tag, nil
}

func (p *place) spellTag(t *model.Union, tag model.Num) string {
	if t.From != nil && model.IsSecret(t.From) && !p.showSecrets {
		return "that a secret gives"
	}
	return tag.String()
}

func (e *encoder) union(t *model.Union, v model.Value) *Error {
	chosen, ok := v.(model.UnionValue)
	if !ok {
		return e.refuse("%s", t.Unset())
	}
	if t.From == nil {
		if err := e.value(t.Tag, chosen.Case.Tag); err != nil {
			return err
		}
	} else if tag, fault := e.work(t.From); fault != "" {
		return e.refuse("%s", fault)
	} else if tag != chosen.Case.Tag {
		return e.refuse("%s", t.WrongTag(chosen.Case))
	}
	return e.within(chosen.Case.Struct.Record.Name, func() *Error { return e.value(t.StructOf(chosen.Case), chosen.Value) })
}

func (d *decoder) guid(t *model.GUID) (model.Value, *Error) {
	d.spare = 0
	start := d.pos
	data, err := d.take(start, model.GUIDSize)
	if err != nil {
		return nil, err
	}
	value := inOrder(t, model.GUIDValue(data))
	d.noteValue(start, t, value)
	return value, nil
}

// inOrder turns a GUID into its bytes on the wire, and back.
func inOrder(t *model.GUID, g model.GUIDValue) model.GUIDValue {
	if !t.Order.IsBig() {
		slices.Reverse(g[:4])
		slices.Reverse(g[4:6])
		slices.Reverse(g[6:8])
	}
	return g
}
