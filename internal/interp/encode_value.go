package interp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

func (e *encoder) value(t model.Type, v model.Value) *Error {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return e.number(t, v, model.NumberForm(t))
	case *model.Text:
		return e.text(t, string(v.(model.TextValue)))
	case *model.Bytes:
		data := v.(model.BytesValue)
		sent, err := e.sentinel(t.Extent, len(data))
		if sent || err != nil {
			return err
		}
		return e.data(t.Extent, data, len(data), 1)
	case *model.List:
		if t.Packed {
			return e.inBlock(t.BitOrder, func() *Error { return e.list(t.Unpacked(), v.(model.ListValue)) })
		}
		return e.list(t, v.(model.ListValue))
	case *model.Nested:
		return e.framed(t.Packet.Headers[0], v.(*model.StructValue))
	case *model.Struct:
		return e.record(t.Record, v.(*model.StructValue), func() *Error { return e.items(t.Items()) })
	case *model.Nullable:
		return e.nullable(t, v)
	case *model.Union:
		return e.union(t, v)
	case *model.GUID:
		data := inOrder(t, v.(model.GUIDValue))
		e.write(data[:])
		return nil
	case *model.Map, *model.Timestamp, *model.Any:
		panic(model.Unhandled{Case: t}) // MessagePack only
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (e *encoder) number(t model.Type, v model.Value, form model.Form) *Error {
	bits, err := e.bits(t, v, e.faults)
	if err == nil {
		err = e.unsendable(form, bits)
	}
	e.put(form, bits)
	return err
}

// bits checks the limits of a number or bool, and returns it as the wire holds it.
func (p *place) bits(t model.Type, v model.Value, faults Faults) (uint64, *Error) {
	if float := model.WithSteps(t); float != nil {
		return p.quantize(float, v.(model.FloatValue), t == faults.Exceed)
	}
	if t == faults.Exceed {
		v = model.Outside(t)
	} else if fault := pastLimits(t, v); fault != "" {
		return 0, p.refuse("%s", fault)
	}
	if f, ok := v.(model.FloatValue); ok {
		return uint64(f), nil
	}
	if t, ok := t.(*model.Int); ok {
		return v.(model.Num).Plus(t.Offset).Bits(), nil
	}
	return model.NumOf(v).Bits(), nil
}

func (p *place) quantize(t *model.Float, v model.FloatValue, exceed bool) (uint64, *Error) {
	if exceed {
		return model.Outside(t.Integer()).(model.Num).Bits(), nil
	}
	n, ok := t.Quantize(t.Float64(v))
	if !ok {
		return 0, p.refuse("%s is outside %s", AppendValue(nil, t, v), t.SpellLimits())
	}
	return uint64(n), nil
}

// sentinel writes the count of a sentinel that is set, and reports whether there was one.
func (e *encoder) sentinel(extent model.Extent, length int) (bool, *Error) {
	var set *model.Sentinel
	for i, sentinel := range extent.Sentinels {
		switch {
		case e.get(sentinel.Member) != model.BoolValue(true):
		case set != nil:
			return false, e.refuse("%s and %s are both set", set.Member.Name, sentinel.Member.Name)
		case length > 0:
			return false, e.refuse("it must be empty when %s is set", sentinel.Member.Name)
		default:
			set = &extent.Sentinels[i]
		}
	}
	if set != nil {
		e.writeCount(extent.Count, set.Wire.Bits())
	}
	return set != nil, nil
}

// length checks a length against a Fixed or Counted extent, and writes the count.
func (e *encoder) length(extent model.Extent, length int) *Error {
	switch extent.Kind {
	case model.Fixed:
		if length != extent.N {
			return e.refuse("its length must be %d, not %d", extent.N, length)
		}
	case model.Counted:
		for _, sentinel := range extent.Sentinels {
			if sentinel.Value == model.Signed(int64(length)) {
				return e.refuse("a length of %d would be read as %s", length, sentinel.Member.Name)
			}
		}
		return e.count(extent.Count, length)
	case model.ToEnd, model.Terminated, model.SelfDescribing:
	}
	return nil
}

// data writes text or bytes with their count or terminator, which a reader seeks every step bytes.
func (e *encoder) data(extent model.Extent, data []byte, count, step int) *Error {
	if err := e.length(extent, count); err != nil {
		return err
	}
	whole := slices.Concat(data, extent.Terminator)
	if extent.IsTerminated() && indexAligned(whole, extent.Terminator, step) != len(data) {
		return e.refuse("it holds its terminator % X", extent.Terminator)
	}
	e.write(whole)
	return nil
}

func (e *encoder) text(t *model.Text, text string) *Error {
	sent, err := e.sentinel(t.Extent, len(text))
	if sent || err != nil {
		return err
	}
	if !t.MayHoldNul() && strings.ContainsRune(text, 0) {
		return e.refuse("%v", errNul)
	}
	data, unfit := encodeText(t.Charset, text)
	if unfit != nil {
		return e.refuse("%v", unfit)
	}
	unit := t.Charset.Unit()
	if t.Nul {
		data = append(data, make([]byte, unit)...)
	}
	if t.Extent.IsFixed() {
		room := t.Extent.N * unit
		if len(data) > room {
			return e.refuse("the text takes %s, with room for %d", bytesWord(len(data)), room)
		}
		data = append(data, make([]byte, room-len(data))...)
	}
	if t.CountsBytes {
		return e.data(t.Extent, data, len(data), unit)
	}
	return e.data(t.Extent, data, len(data)/unit, unit)
}

func (e *encoder) list(t *model.List, items model.ListValue) *Error {
	sent, err := e.sentinel(t.Extent, len(items))
	if sent || err != nil {
		return err
	}
	if err := e.length(t.Extent, len(items)); err != nil {
		return err
	}
	for i, item := range items {
		e.enterIndex(i)
		err := e.listItem(t, item)
		e.leave()
		if err != nil {
			return err
		}
	}
	if t.Extent.IsTerminated() {
		e.write(t.Extent.Terminator)
	}
	return nil
}

func (e *encoder) listItem(t *model.List, item model.Value) *Error {
	if !t.Extent.IsTerminated() {
		return e.value(t.Item, item)
	}
	written, err := e.aside(func() *Error { return e.value(t.Item, item) })
	e.write(written)
	if err == nil && bytes.HasPrefix(written, t.Extent.Terminator) {
		return e.refuse("the item begins with its list's terminator % X", t.Extent.Terminator)
	}
	return err
}
