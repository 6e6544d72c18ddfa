package model

import "math/bits"

// ArithmeticOp is an operator on whole numbers, spelled as a schema does.
type ArithmeticOp string

// The operators. Division rounds down, so a remainder has the sign of the divisor.
// Those on bits take a negative number as its two's complement, however wide.
const (
	Add        ArithmeticOp = "+"
	Subtract   ArithmeticOp = "-"
	Multiply   ArithmeticOp = "*"
	Divide     ArithmeticOp = "/"
	Remainder  ArithmeticOp = "%"
	BitAnd     ArithmeticOp = "&"
	BitOr      ArithmeticOp = "|"
	BitXor     ArithmeticOp = "^"
	ShiftLeft  ArithmeticOp = "<<"
	ShiftRight ArithmeticOp = ">>"
)

// opTraits is what the rest of a step needs to know of its operator.
type opTraits struct{ subtracts, multiplies, divides, shifts, masks bool }

func (op ArithmeticOp) traits() opTraits {
	switch op {
	case Subtract:
		return opTraits{subtracts: true}
	case Multiply:
		return opTraits{multiplies: true}
	case Divide, Remainder:
		return opTraits{divides: true}
	case ShiftLeft, ShiftRight:
		return opTraits{shifts: true}
	case BitAnd:
		return opTraits{masks: true}
	case Add, BitOr, BitXor:
		return opTraits{}
	}
	panic(Unhandled{op})
}

// Divides reports whether the second operand may not be zero.
func (op ArithmeticOp) Divides() bool { return op.traits().divides }

// Shifts reports whether the second operand may not be negative.
func (op ArithmeticOp) Shifts() bool { return op.traits().shifts }

// Masks reports whether the operator only drops bits, so that its operands need not fit its type.
func (op ArithmeticOp) Masks() bool { return op.traits().masks }

// Apply returns the exact result. It reports false for a division by zero, a shift
// by a negative count, and a result whose magnitude needs more than 64 bits.
func (op ArithmeticOp) Apply(x, y Num) (Num, bool) {
	switch op {
	case Add:
		return x.add(y)
	case Subtract:
		return x.add(withSign(!y.negative, y.magnitude))
	case Multiply:
		high, low := bits.Mul64(x.magnitude, y.magnitude)
		return withSign(x.negative != y.negative, low), high == 0
	case Divide:
		quotient, _ := x.divide(y)
		return quotient, !y.IsZero()
	case Remainder:
		_, remainder := x.divide(y)
		return remainder, !y.IsZero()
	case BitAnd:
		return fromComplement(x.negative && y.negative, x.Bits()&y.Bits())
	case BitOr:
		return fromComplement(x.negative || y.negative, x.Bits()|y.Bits())
	case BitXor:
		return fromComplement(x.negative != y.negative, x.Bits()^y.Bits())
	case ShiftLeft:
		shifted := x.magnitude << y.magnitude
		return withSign(x.negative, shifted), !y.negative && shifted>>y.magnitude == x.magnitude
	case ShiftRight:
		if x.negative {
			return Num{true, (x.magnitude-1)>>y.magnitude + 1}, !y.negative
		}
		return Uint(x.magnitude >> y.magnitude), !y.negative
	}
	panic(Unhandled{op})
}

func withSign(negative bool, magnitude uint64) Num { return Num{negative && magnitude > 0, magnitude} }

func fromComplement(negative bool, word uint64) (Num, bool) {
	if negative {
		return withSign(true, -word), word != 0
	}
	return Uint(word), true
}

func (n Num) add(m Num) (Num, bool) {
	switch {
	case n.negative == m.negative:
		sum, carry := bits.Add64(n.magnitude, m.magnitude, 0)
		return withSign(n.negative, sum), carry == 0
	case n.magnitude > m.magnitude:
		return Num{n.negative, n.magnitude - m.magnitude}, true
	}
	return withSign(m.negative, m.magnitude-n.magnitude), true
}

func (n Num) divide(m Num) (quotient, remainder Num) {
	if m.IsZero() {
		return Num{}, Num{}
	}
	whole, rest := n.magnitude/m.magnitude, n.magnitude%m.magnitude
	if n.negative != m.negative && rest != 0 {
		whole, rest = whole+1, m.magnitude-rest
	}
	return withSign(n.negative != m.negative, whole), withSign(m.negative, rest)
}

// Union returns the smallest range that covers both.
func (r Range) Union(other Range) Range {
	if other.Min.Cmp(r.Min) < 0 {
		r.Min = other.Min
	}
	if other.Max.Cmp(r.Max) > 0 {
		r.Max = other.Max
	}
	return r
}

// beyond is further from zero than any step may go.
var beyond = Range{Num{true, 1<<64 - 1}, Uint(1<<64 - 1)}

// Over returns a range that has each result for operands in two ranges, and reports whether all of those are in it.
// Where one needs more than 64 bits, the range goes as far as it can. It leaves out division by zero and negative shifts.
func (op ArithmeticOp) Over(x, y Range) (results Range, whole bool) {
	switch op {
	case Add, Subtract, Multiply:
		return op.atCorners(x, y)
	case ShiftLeft, ShiftRight:
		return op.atCorners(x, y.atLeast(Num{}))
	case Divide:
		if !y.Min.negative {
			return op.atCorners(x, y.atLeast(Uint(1)))
		}
		size := max(x.Min.magnitude, x.Max.magnitude)
		return Range{withSign(true, size), Uint(size)}, true
	case Remainder:
		results = Range{y.Min.Plus(1), y.Max.Plus(-1)}.Union(Range{})
		if !x.Min.negative && !y.Min.negative {
			results = results.Intersect(Range{Max: x.Max})
		}
		return results, true
	case BitAnd, BitOr, BitXor:
		return op.ofBits(x, y), true
	}
	panic(Unhandled{op})
}

func (r Range) atLeast(least Num) Range {
	if r = r.Intersect(Range{least, beyond.Max}); r.Empty() {
		return Range{least, least}
	}
	return r
}

// atCorners is Over for an operator whose result moves one way with each operand.
func (op ArithmeticOp) atCorners(x, y Range) (results Range, whole bool) {
	results, whole = Range{beyond.Max, beyond.Min}, true
	for _, a := range []Num{x.Min, x.Max} {
		for _, b := range []Num{y.Min, y.Max} {
			corner, ok := op.Apply(a, b)
			if !ok {
				corner, whole = Num{a.negative != (op.traits().multiplies && b.negative), beyond.Max.magnitude}, false
			}
			results = results.Union(Range{corner, corner})
		}
	}
	return results, whole
}

func (op ArithmeticOp) ofBits(x, y Range) Range {
	switch {
	case op.Masks() && !x.Min.negative && !y.Min.negative:
		return Range{Max: x.Max}.Intersect(Range{Max: y.Max})
	case op.Masks() && !x.Min.negative:
		return Range{Max: x.Max}
	case op.Masks() && !y.Min.negative:
		return Range{Max: y.Max}
	}
	var used uint64
	for _, edge := range []Num{x.Min, x.Max, y.Min, y.Max} {
		if edge.negative {
			edge.magnitude--
		}
		used |= edge.magnitude
	}
	results := Range{Max: Uint(1<<bits.Len64(used) - 1)}
	if x.Min.negative || y.Min.negative {
		results.Min = Num{true, max(results.Max.magnitude+1, results.Max.magnitude)}
	}
	return results
}
