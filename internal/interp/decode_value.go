package interp

import (
	"bytes"
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

func (d *decoder) value(t model.Type) (model.Value, *Error) {
	switch t := t.(type) {
	case *model.Int:
		return d.number(t, t.Wire, t.Endian)
	case *model.Bool:
		return d.number(t, t.Wire, t.Endian)
	case *model.Float:
		return d.number(t, model.Scalar{Bits: t.Bits}, t.Endian)
	case *model.Text:
		return d.text(t)
	case *model.Bytes:
		data, dataStart, _, err := d.data(t.Extent, 1, 1)
		if err != nil {
			return nil, err
		}
		value := model.BytesValue(append([]byte{}, data...))
		d.noteValue(dataStart, t, value)
		return value, nil
	case *model.List:
		if t.Packed {
			return d.packedList(t)
		}
		return d.list(t)
	case *model.Nested:
		return d.framed(t.Packet.Headers[0])
	}
	record := model.RecordOf(t)
	value := model.NewStruct(record)
	d.values[record] = value
	return value, d.items(record.Items)
}

func (d *decoder) word(wire model.Scalar, order model.Endian) (uint64, *Error) {
	b, err := d.take(d.pos, uint64(wire.Bytes()))
	return order.Read(b), err
}

func (d *decoder) number(t model.Type, wire model.Scalar, order model.Endian) (model.Value, *Error) {
	start := d.pos
	word, err := d.word(wire, order)
	if err != nil {
		return nil, err
	}
	value, err := d.fromBits(t, word, start)
	if err == nil {
		d.noteValue(start, t, value)
	}
	return value, err
}

// fromBits turns a number's bits on the wire into its value.
func (d *decoder) fromBits(t model.Type, bits uint64, start int) (model.Value, *Error) {
	switch t := t.(type) {
	case *model.Bool:
		return model.BoolValue(bits != 0), nil
	case *model.Int:
		n := t.Wire.FromBits(bits).Plus(-t.Offset)
		if !t.Member.Range().Has(n) {
			return nil, d.fail(BadValue, start, "%s does not fit in %s", n, t.Member)
		}
		return n, nil
	}
	return model.FloatValue(bits), nil
}

// length returns the count of a Fixed or Counted extent, and sets its sentinels. A sentinel's count is zero.
func (d *decoder) length(e model.Extent) (uint64, *Error) {
	if e.Kind == model.Fixed {
		return uint64(e.N), nil
	}
	n, err := d.count(e.Count)
	length := n
	for _, sentinel := range e.Sentinels {
		isSet := sentinel.Value == model.Uint(n)
		d.set(sentinel.Member, model.BoolValue(isSet))
		if isSet {
			length = 0
		}
	}
	return length, err
}

// data reads the bytes of a text or bytes field, without prefix or terminator.
// A count is of countUnit bytes, and a terminator is sought every step bytes.
func (d *decoder) data(e model.Extent, countUnit, step int) (data []byte, dataStart, start int, err *Error) {
	start = d.pos
	switch e.Kind {
	case model.ToEnd:
		data, err = d.take(start, uint64(d.left()))
		return data, start, start, err
	case model.Terminated:
		size := indexAligned(d.b[d.pos:d.end], e.Terminator, step)
		if size < 0 {
			return nil, 0, 0, d.fail(Truncated, start, "the terminator % X is missing", e.Terminator)
		}
		d.pos += size + len(e.Terminator)
		return d.b[start : start+size], start, start, nil
	}
	n, err := d.length(e)
	if err != nil {
		return nil, 0, 0, err
	}
	dataStart = d.pos
	data, err = d.take(start, max(n, n*uint64(countUnit))) // max keeps an overflow too large
	return data, dataStart, start, err
}

func (d *decoder) text(t *model.Text) (model.Value, *Error) {
	unit := t.Charset.Unit()
	countUnit := unit
	if t.CountsBytes {
		countUnit = 1
	}
	data, dataStart, start, err := d.data(t.Extent, countUnit, unit)
	if err != nil {
		return nil, err
	}
	nul := make([]byte, unit)
	if t.Extent.Kind == model.Fixed {
		if end := indexAligned(data, nul, unit); end >= 0 {
			data = data[:end]
		}
	} else if t.Nul {
		data = bytes.TrimSuffix(data, nul)
	}
	text, illFormed := decodeText(t.Charset, data)
	if illFormed != nil {
		return nil, d.fail(BadValue, start, "%v", illFormed)
	}
	d.noteValue(dataStart, t, model.TextValue(text))
	return model.TextValue(text), nil
}

func (d *decoder) list(t *model.List) (model.Value, *Error) {
	start, e := d.pos, t.Extent
	var n uint64
	if e.Kind == model.Fixed || e.Kind == model.Counted {
		var err *Error
		if n, err = d.length(e); err != nil {
			return nil, err
		}
		if itemSize := (model.Sizer{}).Type(t.Item).Min; n > uint64(d.left()/itemSize) {
			return nil, d.fail(Truncated, start, "a count of %d needs at least %s an item, with %d left", n, bytesWord(itemSize), d.left())
		}
	}
	items := make(model.ListValue, 0, n)
	for {
		switch e.Kind {
		case model.ToEnd:
			if d.left() == 0 {
				return items, nil
			}
		case model.Terminated:
			if d.left() < len(e.Terminator) {
				return nil, d.fail(Truncated, start, "the terminator % X is missing", e.Terminator)
			}
			if at := d.pos; bytes.HasPrefix(d.b[at:], e.Terminator) {
				d.pos += len(e.Terminator)
				d.note(at, "end of list")
				return items, nil
			}
		default:
			if uint64(len(items)) == n {
				return items, nil
			}
		}
		d.enterIndex(len(items))
		item, err := d.value(t.Item)
		d.leave()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
}

func (d *decoder) packedList(t *model.List) (model.Value, *Error) {
	start, e := d.pos, t.Extent
	bitsLeft, bitPos := uint64(d.left())*8, 0
	// read leaves pos after the last byte that it touches, and returns the first.
	read := func(width int) (value uint64, first int) {
		first = start + bitPos/8
		for range width {
			value = value<<1 | uint64(d.b[start+bitPos/8]>>(7-bitPos%8)&1)
			bitPos++
		}
		bitsLeft -= uint64(width)
		d.pos = start + (bitPos+7)/8
		return value, first
	}
	n := uint64(e.N)
	if e.Kind == model.Counted {
		n = d.counts[e.Count]
		if prefix := e.Count.Int; !e.Count.Apart {
			if bitsLeft < uint64(prefix.Wire.Bits) {
				return nil, d.fail(Truncated, start, "the bytes end inside the count")
			}
			bits, _ := read(prefix.Wire.Bits)
			count, err := d.fromBits(prefix, bits, start)
			if err != nil {
				return nil, err
			}
			n = count.(model.Num).Bits()
			d.note(start, fmt.Sprint("count ", n))
		}
	}
	width := t.Item.(*model.Int).Wire.Bits
	if n > bitsLeft/uint64(width) {
		return nil, d.fail(Truncated, start, "a count of %d needs %d bits an item, with %d left", n, width, bitsLeft)
	}
	items := make(model.ListValue, n)
	for i := range items {
		bits, first := read(width)
		items[i] = model.Uint(bits)
		d.enterIndex(i)
		d.noteValue(first, t.Item, items[i])
		d.leave()
	}
	return items, nil
}
