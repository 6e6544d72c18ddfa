package interp

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// countOf returns what a count's bits on the wire stand for. It may be negative, as a sentinel may.
func countOf(c *model.Count, bits uint64) model.Num { return model.Uint(bits).Plus(-c.Int.Offset) }

func (d *decoder) readCount(c *model.Count) (model.Num, *Error) {
	if d.numberCutOff(c.Int.Form) {
		return model.Num{}, nil
	}
	bits, err := d.number(c.Int.Form)
	return countOf(c, bits), err
}

// count returns a count that was read earlier, or reads a prefix. It sets the sentinels, whose count is zero.
func (d *decoder) count(c *model.Count, sentinels ...model.Sentinel) (uint64, *Error) {
	if c.Formula != nil {
		return d.computedCount(c, d.here())
	}
	start, n := d.here(), d.counts[d.apart(c)]
	if !c.Apart {
		var err *Error
		if n, err = d.readCount(c); err != nil {
			return 0, err
		}
	}
	return d.useCount(c, n, start, sentinels)
}

// useCount checks and traces the count n of what begins at start.
func (d *decoder) useCount(c *model.Count, n model.Num, start int, sentinels []model.Sentinel) (uint64, *Error) {
	length, text, isSentinel := n.Bits(), fmt.Sprint("count ", n), false
	for _, sentinel := range sentinels {
		d.set(sentinel.Member, model.BoolValue(sentinel.Value == n))
		if sentinel.Value == n {
			length, text, isSentinel = 0, fmt.Sprintf("0x%X for %s", sentinel.Wire.Bits(), sentinel.Member.Name), true
		}
	}
	if !isSentinel {
		if err := d.checkCount(c, n, start); err != nil {
			return 0, err
		}
	}
	if !c.Apart || d.forgiven != "" {
		d.note(start, text)
	}
	return length, nil
}

// length returns the count of a Fixed or Counted extent.
func (d *decoder) length(e model.Extent) (uint64, *Error) {
	switch e.Kind {
	case model.Fixed:
		return uint64(e.N), nil
	case model.Counted:
		return d.count(e.Count, e.Sentinels...)
	case model.ToEnd, model.Terminated, model.SelfDescribing:
	}
	panic(model.Unhandled{Case: e.Kind})
}
