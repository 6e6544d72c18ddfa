package interp

import (
	"bytes"
	"cmp"

	"github.com/pktgen/pktgen/internal/model"
)

func (d *decoder) list(t *model.List) (model.Value, *Error) {
	start := d.here()
	var n uint64
	switch t.Extent.Kind {
	case model.Fixed, model.Counted:
		var err *Error
		n, err = d.itemCount(t)
		if err != nil {
			return nil, err
		}
	case model.ToEnd, model.Terminated, model.SelfDescribing:
	}
	items := make(model.ListValue, 0, n)
	for {
		ended, err := d.listEnds(t.Extent, uint64(len(items)) == n, start)
		if ended || err != nil {
			return items, err
		}
		if len(items) == cap(items) {
			room := 2*len(items) + 1
			if err := d.spend(start, uint64(room), slotCost); err != nil {
				return nil, err
			}
			items = append(make(model.ListValue, 0, room), items...)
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
	start := d.here()
	n, err := d.length(t.Extent)
	if err != nil {
		return 0, err
	}
	if d.inBits {
		return n, cmp.Or(d.roomInBits(t, n, start), d.spend(start, n, slotCost))
	}
	itemSize := (model.Sizer{}).Type(t.Item).Min
	if whole := uint64(d.left() / itemSize); n > whole && (n > whole+1 || d.left()%itemSize == 0 || !d.lastMayBeShort(t)) {
		return 0, d.fail(Truncated, start, "a count of %d needs at least %s an item, with %d left", n, bytesWord(itemSize), d.left())
	}
	return n, d.spend(start, n, slotCost)
}

// roomInBits checks a count against the bits left. Not even a lenient list may have a last item that is too short.
func (d *decoder) roomInBits(t *model.List, n uint64, start int) *Error {
	if least := (model.Sizer{}).TypeInBits(t.Item).Anywhere().Min; n > d.bitsLeft()/uint64(least) {
		return d.fail(Truncated, start, "a count of %d needs at least %s an item, with %d left", n, bitsWord(least), d.bitsLeft())
	}
	return nil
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
	if d.bitsLeft() == 0 && d.lastMayBeShort(t) {
		return nil, d.fail(Truncated, d.pos, "the bytes end before this item")
	}
	return d.value(t.Item)
}
