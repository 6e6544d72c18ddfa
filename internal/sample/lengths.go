package sample

import "github.com/pktgen/pktgen/internal/model"

// maxLength is that of the longest list, text or bytes that a count may ask for.
const maxLength = 1 << 16

// maxOverdraft bounds the values past the budget, as lists inside lists that share a long count would have.
const maxOverdraft = 1 << 13

// lengthEdges returns where a count changes its width or overflows.
func lengthEdges(extent model.Extent) []int {
	if extent.IsCounted() && !extent.Count.Int.Form.Size().Fixed() {
		return []int{126, 127, 128, 129}
	}
	return []int{15, 16, 31, 32, 254, 255, 256}
}

// length picks the number of items, code units or bytes. If a formula gives it, fits says which the value can have.
func (b *builder) length(extent model.Extent, form, usual int, fits func(int) bool) int {
	n, isComputed := usual, extent.IsCounted() && extent.Count.Formula != nil
	switch {
	case extent.IsFixed():
		return extent.N
	case form == empty:
		n = 0
	case b.budget <= 0 || b.thrift > 0:
		n = 1
	case b.plain:
	case !isComputed && b.budget > valueBudget/2 && b.random.IntN(12) == 0:
		n = pick(b.random, lengthEdges(extent))
		b.budget -= n
	default:
		n = 1 + b.random.IntN(2*usual)
	}
	if extent.IsCounted() {
		n = int(min(clamp(model.Signed(int64(n)), extent.Count.Int.Allowed).Bits(), maxLength))
	}
	if isComputed {
		return b.computedLength(extent.Count.Formula, n, fits)
	}
	return n
}

func anyLength(int) bool { return true }

// computedLength steers a formula to about the length that is wanted, or else to a short one, and returns its result.
func (b *builder) computedLength(formula model.Operand, wanted int, fits func(int) bool) int {
	between := func(least, most int) func(model.Num) bool {
		return func(n model.Num) bool {
			return n.Bits() >= uint64(least) && n.Bits() <= uint64(most) && fits(int(n.Bits()))
		}
	}
	target := wanted
	for !fits(target) {
		target++
	}
	if b.budget >= -maxOverdraft {
		for _, good := range []func(model.Num) bool{between(min(target, 1), 2*target), between(0, 2*target+16), between(0, maxResize), between(0, maxLength)} {
			if b.reach(formula, model.Signed(int64(target)), good) {
				b.pinResult(formula)
				return int(b.env().Value(formula).Bits())
			}
		}
	}
	b.stuck = true
	return 0
}
