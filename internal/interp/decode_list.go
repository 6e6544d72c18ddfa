package interp

import (
	"bytes"
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

func (d *decoder) list(t *model.List) (model.Value, *Error) {
	start := d.pos
	var n uint64
	if t.Extent.Kind == model.Fixed || t.Extent.Kind == model.Counted {
		var err *Error
		n, err = d.itemCount(t)
		if err != nil {
			return nil, err
		}
	}
	items := make(model.ListValue, 0, n)
	for {
		ended, err := d.listEnds(t.Extent, uint64(len(items)) == n, start)
		if ended || err != nil {
			return items, err
		}
		if len(items) == cap(items) {
			if err := d.spend(start, uint64(len(items)+1), slotCost); err != nil {
				return nil, err
			}
			items = append(make(model.ListValue, 0, 2*len(items)+1), items...)
		}
		d.enterIndex(len(items))
		item, err := d.listItem(t)
		d.leave()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
}

// itemCount reads the count of a fixed or counted list, and checks that there are bytes and memory for it.
func (d *decoder) itemCount(t *model.List) (uint64, *Error) {
	start := d.pos
	n, err := d.length(t.Extent)
	if err != nil {
		return 0, err
	}
	itemSize := (model.Sizer{}).Type(t.Item).Min
	if whole := uint64(d.left() / itemSize); n > whole && (n > whole+1 || d.left()%itemSize == 0 || !d.lastMayBeShort(t)) {
		return 0, d.fail(Truncated, start, "a count of %d needs at least %s an item, with %d left", n, bytesWord(itemSize), d.left())
	}
	return n, d.spend(start, n, slotCost)
}

// listEnds reports whether a list that began at start has no more items, and reads its terminator.
func (d *decoder) listEnds(e model.Extent, hasCount bool, start int) (bool, *Error) {
	switch e.Kind {
	case model.ToEnd:
		return d.left() == 0, nil
	case model.Fixed, model.Counted:
		return hasCount, nil
	case model.Terminated:
		at := d.pos
		switch {
		case d.cutOff(noTerminator):
		case d.left() < len(e.Terminator):
			return false, d.fail(Truncated, start, "the terminator % X is missing", e.Terminator)
		case bytes.HasPrefix(d.b[at:], e.Terminator):
			d.pos += len(e.Terminator)
		default:
			return false, nil
		}
		d.note(at, "end of list")
		return true, nil
	case model.SelfDescribing: // MessagePack only
	}
	panic(model.Unhandled{Case: e.Kind})
}

func (d *decoder) listItem(t *model.List) (model.Value, *Error) {
	if d.left() == 0 && d.lastMayBeShort(t) {
		return nil, d.fail(Truncated, d.pos, "the bytes end before this item")
	}
	return d.value(t.Item)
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
		n = d.counts[d.apart(e.Count)]
		if prefix := e.Count.Int; !e.Count.Apart {
			if d.cutOff(leftOut) {
				d.note(start, "count 0")
				return model.ListValue{}, nil
			}
			if bitsLeft < uint64(prefix.Form.Holds().Bits) {
				return nil, d.fail(Truncated, start, "the bytes end inside the count")
			}
			bits, _ := read(prefix.Form.Holds().Bits)
			count, err := d.fromBits(prefix, bits, start)
			if err != nil {
				return nil, err
			}
			n = count.(model.Num).Bits()
			d.note(start, fmt.Sprint("count ", n))
		}
	}
	width := t.Item.(*model.Int).Form.Holds().Bits
	if n > bitsLeft/uint64(width) {
		return nil, d.fail(Truncated, start, "a count of %d needs %d bits an item, with %d left", n, width, bitsLeft)
	}
	if err := d.spend(start, n, slotCost+valueCost); err != nil {
		return nil, err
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
