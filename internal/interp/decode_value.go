package interp

import (
	"bytes"

	"github.com/pktgen/pktgen/internal/model"
)

func (d *decoder) value(t model.Type) (model.Value, *Error) {
	if err := d.spend(d.here(), 1, valueCost); err != nil {
		return nil, err
	}
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		return d.scalar(t, model.NumberForm(t))
	case *model.Text:
		return d.text(t)
	case *model.Bytes:
		return d.bytes(t)
	case *model.List:
		if t.Packed {
			var items model.Value
			err := d.inBlock(t.BitOrder, func() (err *Error) {
				items, err = d.list(t.Unpacked())
				return err
			})
			return items, err
		}
		return d.list(t)
	case *model.Nested:
		return d.framed(t.Packet.Headers[0], false)
	case *model.Struct:
		return d.record(t.Record, func() *Error { return d.items(t.Items()) })
	case *model.Nullable:
		return d.nullable(t)
	case *model.Union:
		return d.union(t)
	case *model.GUID:
		return d.guid(t)
	case *model.Map, *model.Timestamp, *model.Any:
		panic(model.Unhandled{Case: t}) // MessagePack only
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (d *decoder) scalar(t model.Type, form model.Form) (model.Value, *Error) {
	start := d.here()
	value, err := d.numberValue(t, form)
	if err == nil {
		d.noteValue(start, t, value)
	}
	return value, err
}

func (d *decoder) numberValue(t model.Type, form model.Form) (model.Value, *Error) {
	if d.numberCutOff(form) {
		return model.Zero(t), nil
	}
	start := d.here()
	word, err := d.number(form)
	if err != nil {
		return nil, err
	}
	return d.fromBits(t, word, start)
}

// fromBits turns a number's bits on the wire into its value.
func (d *decoder) fromBits(t model.Type, bits uint64, start int) (model.Value, *Error) {
	switch t := t.(type) {
	case *model.Bool:
		return model.BoolValue(bits != 0), nil
	case *model.Int:
		n := t.Form.Holds().FromBits(bits).Plus(-t.Offset)
		if !t.Member.Range().Has(n) {
			return nil, d.fail(BadValue, start, "%s does not fit in %s", n, t.Member)
		}
		return n, d.checkLimits(t, n, start)
	case *model.Float:
		if t.Steps != nil {
			return d.fromSteps(t, t.Form.Holds().FromBits(bits), start)
		}
		return model.FloatValue(bits), d.checkLimits(t, model.FloatValue(bits), start)
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		panic(model.Unhandled{Case: t})
	default:
		panic(model.Unhandled{Case: t})
	}
}

func (d *decoder) fromSteps(t *model.Float, n model.Num, start int) (model.Value, *Error) {
	if !model.I64.Range().Has(n) {
		return nil, d.fail(BadValue, start, "%s does not fit in %s", n, model.I64)
	}
	value := t.Dequantize(n.Int64())
	switch {
	case t.Steps.Allowed.Has(n):
	case bool(d.lenient):
		d.forgive(outsideLimits)
	default:
		return nil, d.fail(BadValue, start, "%s is outside %s", AppendValue(nil, t, value), t.SpellLimits())
	}
	return value, nil
}

// data reads the bytes of a text or bytes field, and returns them without prefix or terminator.
func (d *decoder) data(t model.Type) (data []byte, dataStart int, err *Error) {
	start, e := d.here(), model.ExtentOf(t)
	unit, countUnit := 1, 1
	text, isText := t.(*model.Text)
	if isText {
		unit = text.Charset.Unit()
		if !text.CountsBytes {
			countUnit = unit
		}
	}
	size, terminator := uint64(d.left()), 0
	switch e.Kind {
	case model.ToEnd:
	case model.Terminated:
		if at := indexAligned(d.b[d.pos:d.end], e.Terminator, unit); at >= 0 {
			size, terminator = uint64(at), len(e.Terminator)
		} else if !d.mayEnd(noTerminator) {
			return nil, 0, d.fail(Truncated, start, "the terminator % X is missing", e.Terminator)
		}
	case model.Fixed, model.Counted:
		n, err := d.length(*e)
		if err != nil {
			return nil, 0, err
		}
		size = max(n, n*uint64(countUnit)) // max keeps an overflow too large
		if isText && size > uint64(d.left()) && d.mayEnd(cutShort) {
			size = uint64(d.left())
		}
	case model.SelfDescribing:
		panic(model.Unhandled{Case: e.Kind}) // MessagePack only
	}
	dataStart, d.spare = d.pos, 0 // in a bits block, they start on a byte
	data, err = d.take(start, size)
	if err != nil {
		return nil, 0, err
	}
	d.pos += terminator
	return data, dataStart, d.spend(start, size, 1)
}

func (d *decoder) bytes(t *model.Bytes) (model.Value, *Error) {
	d.reachData(t.Extent)
	data, dataStart, err := d.data(t)
	if err != nil {
		return nil, err
	}
	value := model.BytesValue(append([]byte{}, data...))
	d.noteValue(dataStart, t, value)
	return value, nil
}

func (d *decoder) text(t *model.Text) (model.Value, *Error) {
	d.reachData(t.Extent)
	start := d.here()
	data, dataStart, err := d.data(t)
	if err != nil {
		return nil, err
	}
	nul := make([]byte, t.Charset.Unit())
	if t.Nul && !t.Extent.IsFixed() && len(data)%len(nul) == 0 {
		data = bytes.TrimSuffix(data, nul)
	}
	if end := indexAligned(data, nul, len(nul)); end >= 0 && !t.MayHoldNul() {
		switch {
		case t.Extent.IsFixed():
		case bool(d.lenient):
			d.forgive(earlyNul)
		default:
			return nil, d.fail(BadValue, start, "%v", errNul)
		}
		data = data[:end]
	}
	text, flaw := decodeText(t.Charset, data)
	if flaw != nil {
		if !d.lenient {
			return nil, d.fail(BadValue, start, "%v", flaw)
		}
		d.forgive(illFormed)
	}
	d.noteValue(dataStart, t, model.TextValue(text))
	return model.TextValue(text), d.spend(start, uint64(max(0, len(text)-len(data))), 1)
}
