package lower

import (
	"math"

	"github.com/pktgen/pktgen/internal/model"
)

// smallCount bounds the counts that are multiplied as a Length, which may have 32 bits.
const smallCount = 1 << 20

// countType returns the type of the variable that holds a count.
func countType(t *model.Int) Type {
	switch bits := t.Form.Holds().Bits; {
	case bits > 32 || t.Offset == 0 && !t.Form.Size().Fixed():
		return Uint64
	case bits <= 16 && max(t.Offset, -t.Offset) < smallCount/2:
		return Length
	}
	return Int64
}

// mostOf returns the largest number that a decoder may find for a count.
func mostOf(c *model.Count) model.Num {
	if c.Formula != nil {
		return model.RangeOf(c.Formula).Max
	}
	return c.Int.Decoded().Max
}

// countFrom returns the count that a number stands for. Whatever uses it must check it: it may be negative.
func countFrom(t *model.Int, number Expr) Expr { return plus(As(number, countType(t)), -t.Offset) }

// countOnWire undoes countFrom.
func countOnWire(t *model.Int, count Expr) Expr {
	if t.Offset == 0 {
		return count
	}
	return plus(As(count, countType(t)), t.Offset)
}

// exceeds returns the condition that the bytes left cannot hold count things of unit bytes.
func exceeds(count Expr, unit int) Expr {
	most, isConstant := ConstantOf(count)
	if !isConstant {
		most = smallCount
	}
	if count.Type() == Length && unit <= math.MaxInt32/most {
		return Binary{"<", Left{}, times(count, unit)}
	}
	return Binary{">", count, As(over(Left{}, unit), count.Type())}
}

// textCount returns what the count of a text says, with Target.MeasuresText, unless that is a sentinel.
func textCount(t *model.Text, value Expr) Expr {
	perUnit := t.Charset.Unit() / countUnit(t)
	count := times(textUnits(t, value), perUnit)
	if t.Nul {
		return plus(count, int64(perUnit))
	}
	return count
}

// countOf is textCount for any Counted value.
func countOf(t model.Type, value Expr) Expr {
	if text, ok := t.(*model.Text); ok {
		return textCount(text, value)
	}
	return lengthOf(value)
}

func sentinelCount(sentinel model.Sentinel, count *Var) Expr {
	return Const{Literal: model.Literal{Value: sentinel.Value, Hex: true}, Of: count.Of}
}

// noSentinel returns the condition that none of an extent's sentinels is set.
func (s scope) noSentinel(e model.Extent) (none Expr) {
	for _, sentinel := range e.Sentinels {
		none = join("&&", none, Not{s.member(sentinel.Member)})
	}
	return none
}

// countUnit returns the bytes that one of a text's count stands for.
func countUnit(t *model.Text) int {
	if t.CountsBytes {
		return 1
	}
	return t.Charset.Unit()
}
