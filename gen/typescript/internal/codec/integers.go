package codec

import (
	"math/big"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// The lowering computes in integers of up to 64 bits that wrap around. A bigint can do all of that, but slowly. So each
// term carries its span, is a number wherever that is exact, and is wrapped only if its span leaves its type.

// scalarOf returns the width of an integer, a length or a position.
func scalarOf(t lower.Type) model.Scalar {
	switch t.Kind {
	case lower.IsInteger:
		return t.Scalar
	case lower.IsValue: // a version
		return model.U64
	case lower.IsBool, lower.IsLength, lower.IsPosition:
	}
	return model.I64
}

// exact returns the value of an integer.
func (f *function) exact(x lower.Expr) term {
	scalar := scalarOf(x.Type())
	return wrapped(f.low(x, scalar.Bits), scalar)
}

// number is exact for an integer that is known to be small, such as a count that has been checked.
func (f *function) number(x lower.Expr) term {
	t := f.exact(x).number()
	t.span = t.clamped(lengths)
	return t
}

// low returns an integer whose lowest bits are those of x. Its others may differ.
func (f *function) low(x lower.Expr, bits int) term {
	if bits > scalarOf(x.Type()).Bits {
		return f.exact(x)
	}
	if binary, ok := x.(lower.Binary); ok {
		return f.operation(binary, bits)
	}
	if conversion, ok := x.(lower.Convert); ok {
		return f.converted(conversion, bits)
	}
	return f.term(x)
}

// word returns a number whose lowest bits, up to 32, are those of x.
func (f *function) word(x lower.Expr, bits int) term { return asWord(f.low(x, bits)) }

func asWord(t term) term {
	if !t.fits(safe) {
		return wrapped(t, model.U32)
	}
	return t.number()
}

func (f *function) converted(x lower.Convert, bits int) term {
	load, isLoad := x.X.(lower.Load)
	switch _, isFloat := x.X.Type().Model.(*model.Float); {
	case isFloat:
		return called("Math.trunc", f.term(x.X)).within(steps, false)
	case x.To.Kind == lower.IsLength:
		return f.number(x.X)
	case isLoad && x.To.Scalar.Signed && x.To.Scalar.Bits == load.Word.Scalar.Bits:
		return f.load(load, true)
	}
	return f.low(x.X, bits)
}

// steps holds the integer of any float that can be sent.
var steps = between(-model.MaxSteps-1, model.MaxSteps+1)

// wrapped returns the integer of a type that has the same low bits as t.
func wrapped(t term, to model.Scalar) term {
	all := spanOf(to.Range())
	switch {
	case t.fits(all):
		return t
	case t.literal:
		return integer(to.FromBits(new(big.Int).And(t.least, bigOf(model.Uint(to.Mask()))).Uint64()), !to.Signed)
	case to.Bits > 32 && !to.Signed && t.fits(safe) && t.isNatural():
		return join(t.number(), "%", power(to.Bits)).within(all, false)
	case to.Bits > 32 || !t.fits(safe):
		function := map[bool]string{false: "BigInt.asUintN", true: "BigInt.asIntN"}[to.Signed]
		return called(function, to.Bits, t.bigint()).within(all, true).fastest()
	}
	t, unused := t.number(), small(32-to.Bits)
	switch {
	case to.Signed && to.Bits == 32:
		t = join(t, "|", unused)
	case to.Signed:
		t = join(join(t, "<<", unused), ">>", unused)
	case to.Bits == 32:
		t = join(t, ">>>", unused)
	default:
		t = join(t, "&", integer(model.Uint(to.Mask()), true))
	}
	return t.within(all, false)
}

func (f *function) operation(x lower.Binary, bits int) term {
	width := scalarOf(x.Type()).Bits
	switch x.Op {
	case "+", "-", "*":
		return arithmetic(f.low(x.X, bits), x.Op, f.low(x.Y, bits))
	case "/", "%":
		return divided(f.exact(x.X), x.Op, f.exact(x.Y))
	case "&", "|", "^":
		if mask, ok := x.Y.(lower.Const); ok && x.Op == "&" && !mask.Value.Negative() {
			return masked(f.low(x.X, max(1, bigOf(mask.Value).BitLen())), f.term(mask))
		}
		return combined(f.low(x.X, bits), x.Op, f.low(x.Y, bits), bits)
	}
	count := f.number(x.Y)
	count.span = count.clamped(between(0, int64(width-1)))
	if x.Op == "<<" {
		return shiftedLeft(f.low(x.X, bits), count, bits)
	}
	if needed := bits + int(count.most.Int64()); needed < width {
		return shiftedRight(f.low(x.X, needed), count)
	}
	return shiftedRight(f.exact(x.X), count)
}

// inSafest joins two terms as numbers if they and the result are exact so, and otherwise as bigints.
func inSafest(x term, op string, y term, result span) term {
	big := !result.fits(safe) || !x.fits(safe) || !y.fits(safe)
	return join(x.as(big), op, y.as(big)).within(result, big)
}

var operations = map[string]func(z, x, y *big.Int) *big.Int{"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul}

func arithmetic(x term, op string, y term) term {
	result := inSafest(x, op, y, corners(x.span, y.span, operations[op]))
	mayBeZero := func(t term) bool { return t.least.Sign() <= 0 && t.most.Sign() >= 0 }
	if op == "*" && !result.big && (mayBeZero(x) && !y.isNatural() || mayBeZero(y) && !x.isNatural()) {
		return join(result, "+", small(0)).within(result.span, false) // or it might be -0
	}
	return result
}

// sum leaves out a second term of 0.
func sum(x, y term) term {
	if y.text == "0" {
		return x
	}
	return arithmetic(x, "+", y)
}

// divided divides by a positive number, and drops the fraction.
func divided(x term, op string, y term) term {
	result := hull(x.least, x.most, new(big.Int))
	if op == "%" {
		result = result.clamped(hull(y.most, new(big.Int).Neg(y.most)))
	}
	if !x.isNatural() || !x.fits(safe) || !y.fits(safe) {
		return join(x.bigint(), op, y.bigint()).within(result, true)
	}
	quotient := join(x.number(), op, y.number())
	if op == "/" {
		quotient = called("Math.floor", quotient)
	}
	return quotient.within(result, false)
}

// masked returns the bits of x that a constant has.
func masked(x, mask term) term {
	result, ones := hull(new(big.Int), mask.most), mask.most.BitLen()
	isLowOnes := new(big.Int).Add(mask.most, big.NewInt(1)).BitLen() > ones
	switch {
	case isLowOnes && ones > 0:
		return wrapped(x, model.Scalar{Bits: ones})
	case result.fits(uint31s):
		return join(asWord(x), "&", mask.number()).within(result, false)
	case result.fits(uint32s):
		return join(join(asWord(x), "&", mask.number()), ">>>", small(0)).within(result, false)
	}
	return join(x.bigint(), "&", mask.bigint()).within(result, true)
}

// combined is &, | or ^ for a result of which only the lowest bits count.
func combined(x term, op string, y term, bits int) term {
	all := x.union(y.span)
	top := new(big.Int).Lsh(big.NewInt(1), uint(max(all.least.BitLen(), all.most.BitLen())))
	result := span{new(big.Int), new(big.Int).Sub(top, big.NewInt(1))}
	if !all.isNatural() {
		result.least.Neg(top)
	}
	inWords := join(asWord(x), op, asWord(y))
	switch {
	case result.fits(int32s):
		return inWords.within(result, false)
	case bits <= 32 || all.fits(int32s):
		return inWords.within(int32s, false)
	case result.fits(uint32s):
		return join(inWords, ">>>", small(0)).within(result, false)
	}
	return join(x.bigint(), op, y.bigint()).within(result, true)
}

func shiftedLeft(x, count term, bits int) term {
	result := corners(x.span, count.span, func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) })
	inWord := count.most.Int64() < 32
	switch {
	case inWord && result.fits(int32s):
		return join(x.number(), "<<", count).within(result, false)
	case inWord && bits <= 32:
		return join(asWord(x), "<<", count).within(int32s, false)
	case count.literal && result.fits(safe):
		return arithmetic(x, "*", power(int(count.most.Int64())))
	}
	return join(x.bigint(), "<<", count.bigint()).within(result, true)
}

func shiftedRight(x, count term) term {
	result := corners(x.span, count.span, func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64())) })
	inWord := count.most.Int64() < 32
	switch {
	case inWord && x.fits(int32s):
		return join(x.number(), ">>", count).within(result, false)
	case inWord && x.fits(uint32s):
		return join(x.number(), ">>>", count).within(result, false)
	case count.literal && x.fits(safe):
		return called("Math.floor", join(x.number(), "/", power(int(count.most.Int64())).number())).within(result, false)
	}
	return join(x.bigint(), ">>", count.bigint()).within(result, true)
}
