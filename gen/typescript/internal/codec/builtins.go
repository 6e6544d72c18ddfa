package codec

import (
	"fmt"
	"math/big"
	"math/bits"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (f *function) apply(x lower.Apply) term {
	first := x.Args[0]
	switch x.Function {
	case lower.Len:
		return plain(f.term(first).atLeast(tightest)+".length").within(between(0, maxLength), false)
	case lower.TextUnits:
		return textUnits(x.Charset, f.term(first)).within(between(0, maxLength), false)
	case lower.IsSet:
		return f.isSetAt(first)
	case lower.IsNamed:
		e := first.Type().Enum()
		return called(f.nameTest(e), f.exact(first).as(shape.IsBigEnum(e)))
	case lower.IsNaN:
		return called("Number.isNaN", f.term(first))
	case lower.Floor:
		return called("Math.floor", f.term(first)).within(steps, false)
	case lower.Same:
		if _, isText := first.Type().Model.(*model.Text); isText {
			return join(f.term(first), "===", f.term(x.Args[1]))
		}
		return called("sameBytes", f.term(first), f.term(x.Args[1]))
	case lower.BitOfBool:
		return term{text: f.term(first).atLeast(either) + " ? 1 : 0", span: between(0, 1), narrowed: true}
	case lower.BitsOfFloat:
		return called(fmt.Sprint("bitsOfFloat", x.Result.Scalar.Bits), f.term(first)).within(spanOf(x.Result.Scalar.Range()), x.Result.Scalar.Bits == 64)
	case lower.FloatOfBits:
		return f.floatOf(first, x.Result.Model.(*model.Float).Bits)
	case lower.SignExtend:
		width, _ := lower.ConstantOf(x.Args[1])
		return wrapped(f.low(first, width), model.Scalar{Bits: width, Signed: true})
	case lower.Zigzag:
		n := f.exact(first)
		twice := new(big.Int).Lsh(hull(n.most, new(big.Int).Neg(n.least)).most, 1)
		return eitherHelper("zigzag", n, hull(new(big.Int), twice).clamped(spanOf(model.U64.Range())))
	case lower.Unzigzag:
		word := f.exact(first)
		half := new(big.Int).Rsh(word.most, 1)
		return eitherHelper("unzigzag", word, hull(new(big.Int).Not(half), half))
	case lower.VarintSize:
		return called("varintSize", f.exact(first)).within(between(1, 10), false)
	case lower.SelfCounted:
		return called("selfCounted", f.number(first), f.exact(x.Args[1]).number()).within(between(0, maxLength), false)
	case lower.Min, lower.Max: // of which only a small result is ever taken
		a, b := f.exact(first), f.exact(x.Args[1])
		return called("Math."+string(x.Function), a.number(), b.number()).within(a.union(b.span).clamped(safe), false)
	case lower.UpTo:
		return called("Math.min", arithmetic(f.exact(first), "*", f.exact(x.Args[1])).number(), f.left()).within(positions, false)
	case lower.Distance:
		from, to := f.number(first), f.number(x.Args[1])
		if from.text != "0" {
			to = join(to, "-", from)
		}
		return to.within(positions, false)
	case lower.Choose:
		return f.choose(first, x.Args[1], x.Args[2])
	case lower.Quotient:
		a, b := f.exact(first).bigint(), f.exact(x.Args[1]).bigint()
		return called("floorQuotient", a, b).within(a.eitherSign(), true)
	case lower.Remainder:
		a, b := f.exact(first).bigint(), f.exact(x.Args[1]).bigint()
		return called("floorRemainder", a, b).within(b.eitherSign(), true)
	case lower.ShiftLeft:
		return shiftedLeft(f.exact(first), f.shiftCount(x.Args[1]), 64)
	case lower.ShiftRight:
		return shiftedRight(f.exact(first), f.shiftCount(x.Args[1]))
	case lower.Ones:
		return called("countOnes", f.exact(first)).within(between(0, 64), false)
	case lower.OnesOfAll:
		return called("countAllOnes", f.term(first), f.term(x.Args[1])).within(between(0, 64*maxLength), false)
	case lower.OrZero:
		return f.orZero(first, x.Result)
	case lower.TagOf:
		return f.tagOf(first)
	case lower.GUIDOf:
		return called("guidOf", f.exact(first).bigint(), f.exact(x.Args[1]).bigint())
	case lower.GUIDHigh:
		return called("guidHalf", f.term(first), 0).within(spanOf(model.U64.Range()), true)
	case lower.GUIDLow:
		return called("guidHalf", f.term(first), 1).within(spanOf(model.U64.Range()), true)
	}
	panic(model.Unhandled{Case: x.Function})
}

func textUnits(charset model.Charset, text term) term {
	switch charset {
	case model.UTF8:
		return called("utf8Size", text)
	case model.ASCII, model.CP1251, model.CP1252, model.UTF16BE, model.UTF16LE:
	}
	return plain(text.atLeast(tightest) + ".length")
}

// eitherHelper calls a helper, or its twin for bigints.
func eitherHelper(name string, x term, result span) term {
	big := !x.fits(safe) || !result.fits(safe)
	if big {
		name = "big" + names.Pascal(name)
	}
	return called(name, x.as(big)).within(result, big)
}

func (f *function) floatOf(word lower.Expr, bits int) term {
	if load, ok := word.(lower.Load); ok && load.Word.Scalar.Bits == bits {
		return called(fmt.Sprint(f.view(), ".getFloat", bits), f.number(load.At), little(load.Word))
	}
	return called(fmt.Sprint("float", bits, "Of"), f.exact(word).as(bits == 64))
}

func (f *function) choose(condition, x, y lower.Expr) term {
	test := f.term(condition)
	var first, second term
	arm := func(holds bool, value lower.Expr, into *term) {
		f.supposing(func() {
			f.assume(condition, holds)
			*into = f.exact(value)
		})
	}
	arm(true, x, &first)
	arm(false, y, &second)
	first, second = alike(first, second)
	text := test.atLeast(either) + " ? " + first.atLeast(either) + " : " + second.atLeast(either)
	return term{text: text, span: first.union(second.span), big: first.big, narrowed: true}
}

// shiftCount returns a count of any size as one that does the same to 64 bits.
func (f *function) shiftCount(count lower.Expr) term {
	return called("Math.min", f.exact(count).number(), 64).within(between(0, 64), false)
}

func (f *function) checksum(x lower.Checksum) term {
	data := call("covered", f.cursor, f.inPacket(x.From), f.here(nil), only(len(x.Salt) > 0, shape.Bytes(x.Salt)))
	result := model.Scalar{Bits: x.Algorithm.Bits()}
	switch algorithm := x.Algorithm.(type) {
	case model.Xor8:
		return called("byteXor", data).within(spanOf(result.Range()), false)
	case model.Sum:
		sign := map[model.Finish]string{model.AsIs: "", model.Negated: "-", model.Inverted: "~"}[algorithm.Finish]
		return wrapped(term{text: sign + call("byteSum", data), level: unary, span: safe}, result)
	case model.CRC:
		return f.crc(algorithm, data)
	}
	panic(model.Unhandled{Case: x.Algorithm})
}

// crc keeps its register in the low bits of a word if it is reflected, and otherwise in the high bits.
func (m *module) crc(crc model.CRC, data string) term {
	word, maker := model.U32, "smallCrc"
	if crc.Width > word.Bits {
		word, maker = model.U64, "largeCrc"
	}
	big, unused := word == model.U64, word.Bits-crc.Width
	inRegister := func(n uint64) term {
		if crc.Reflect {
			return integer(model.Uint(bits.Reverse64(n)>>(64-crc.Width)), true)
		}
		return integer(model.Uint(n<<unused), true)
	}
	name := m.declare(crc, fmt.Sprint("crcOf", crc.Width, "Bits"), func(name string) string {
		return fmt.Sprintf("const %s = /* @__PURE__ */ %s;", name, call(maker, inRegister(crc.Poly).bigint(), inRegister(crc.Init).as(big), crc.Reflect))
	})
	result := called(name, data).within(spanOf(word.Range()), big)
	if !crc.Reflect && unused > 0 {
		result = shiftedRight(result, small(unused))
	}
	if crc.XorOut != 0 {
		result = combined(result, "^", integer(model.Uint(crc.XorOut), true), 64)
	}
	return result
}
