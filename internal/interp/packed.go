package interp

import "github.com/pktgen/pktgen/internal/model"

// bitPlace returns where the next bit of a packed list lies in its byte, and in a number of some width.
// The list has had inList bits so far, and the number inNumber.
func bitPlace(order model.Endian, inList, inNumber, width int) (inByte, inValue int) {
	if order == model.Little {
		return inList % 8, inNumber
	}
	return 7 - inList%8, width - 1 - inNumber
}

// bitReader reads a packed list that began at start. It keeps the decoder after the last byte that it has touched.
type bitReader struct {
	*decoder
	order       model.Endian
	start, bits int
}

func (r *bitReader) bitsLeft() uint64 { return uint64(r.end-r.start)*8 - uint64(r.bits) }

// read returns a number, and the offset of its first byte.
func (r *bitReader) read(width int) (value uint64, first int) {
	first = r.start + r.bits/8
	for i := range width {
		inByte, inValue := bitPlace(r.order, r.bits, i, width)
		value |= uint64(r.b[r.start+r.bits/8]>>inByte&1) << inValue
		r.bits++
	}
	r.pos = r.start + (r.bits+7)/8
	return value, first
}

func (r *bitReader) length(e model.Extent) (uint64, *Error) {
	if e.IsFixed() || e.Count.Apart || r.cutOff(leftOut) {
		return r.decoder.length(e)
	}
	width := e.Count.Int.Form.Holds().Bits
	if r.bitsLeft() < uint64(width) {
		return 0, r.fail(Truncated, r.start, "the bytes end inside the count")
	}
	bits, _ := r.read(width)
	return r.useCount(e.Count, countOf(e.Count, bits), r.start, nil)
}

func (d *decoder) packedList(t *model.List) (model.Value, *Error) {
	r := &bitReader{decoder: d, order: t.BitOrder, start: d.pos}
	n, err := r.length(t.Extent)
	if err != nil {
		return nil, err
	}
	width := t.Item.(*model.Int).Form.Holds().Bits
	if n > r.bitsLeft()/uint64(width) {
		return nil, d.fail(Truncated, r.start, "a count of %d needs %d bits an item, with %d left", n, width, r.bitsLeft())
	}
	if err := d.spend(r.start, n, slotCost+valueCost); err != nil {
		return nil, err
	}
	items := make(model.ListValue, n)
	for i := 0; err == nil && i < len(items); i++ {
		bits, first := r.read(width)
		items[i] = model.Uint(bits)
		d.enterIndex(i)
		if err = d.checkLimits(t.Item, items[i], first); err == nil {
			d.noteValue(first, t.Item, items[i])
		}
		d.leave()
	}
	return items, err
}

func (e *encoder) packedList(t *model.List, items model.ListValue) *Error {
	written := 0
	write := func(value uint64, width int) {
		for i := range width {
			if written%8 == 0 {
				e.tail = append(e.tail, 0)
			}
			inByte, inValue := bitPlace(t.BitOrder, written, i, width)
			e.tail[len(e.tail)-1] |= byte(value>>inValue&1) << inByte
			written++
		}
	}
	if count := t.Extent.Count; count != nil && !count.Apart {
		bits, err := e.countBits(count, len(items))
		if err != nil {
			return err
		}
		write(bits, count.Int.Form.Holds().Bits)
	} else if err := e.length(t.Extent, len(items)); err != nil {
		return err
	}
	for i, item := range items {
		e.enterIndex(i)
		bits, err := e.bits(t.Item, item, e.faults)
		e.leave()
		if err != nil {
			return err
		}
		write(bits, t.Item.(*model.Int).Form.Holds().Bits)
	}
	return nil
}
