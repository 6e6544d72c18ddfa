package codec

import (
	"fmt"
	"maps"
	"strings"

	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
)

// value returns any expression, and an integer exactly.
func (f *function) value(x lower.Expr) term {
	if isInteger(x.Type()) {
		return f.exact(x)
	}
	return f.term(x)
}

// isInteger is also true of a version, for which its rank stands.
func isInteger(t lower.Type) bool {
	return t.Kind != lower.IsBool && (t.Kind != lower.IsValue || t.Model == nil)
}

// term returns an expression. An integer may not have been wrapped to its type.
func (f *function) term(x lower.Expr) term {
	switch x := x.(type) {
	case *lower.Var, lower.Self, lower.Member, lower.Item, lower.Inside:
		return f.read(x)
	case lower.Has:
		return f.has(x)
	case lower.Const:
		return constant(x)
	case lower.Float:
		return term{text: shape.Float(x.Value), level: unary, narrowed: true}
	case lower.Context:
		return f.variable(x.Var)
	case lower.Frame:
		if x.Header != nil {
			return f.term(lower.FrameValue(x.Header))
		}
		return plain("foundFrame").within(spanOfType(x.Type()), false)
	case lower.Binary:
		return f.binary(x)
	case lower.Not:
		if has, ok := x.X.(lower.Has); ok && !f.decodes() {
			return join(plain(f.unchecked(lower.Member(has))), "===", plain("undefined"))
		}
		return not(f.test(x.X))
	case lower.Convert:
		return f.toFloat(x)
	case lower.Apply:
		return f.apply(x)
	case lower.Left:
		return f.left()
	case lower.Here:
		return f.here(x.Offset)
	case lower.InPacket:
		return f.inPacket(x.Place)
	case lower.Load:
		return f.load(x, false)
	case lower.BitField:
		function := map[bool]string{false: "lowBits", true: "highBits"}[x.Order.IsBig()]
		return called(function, f.cursor, f.number(x.Bit), x.Width).within(spanOf(model.Scalar{Bits: x.Width}.Range()), false)
	case lower.Holds:
		return called("holdsAt", f.cursor, f.number(x.At), shape.Bytes(x.Bytes))
	case lower.Before:
		if f.waits {
			return term{text: "yield* " + call("untilItem", f.cursor, shape.Bytes(x.Terminator)), level: loosest}
		}
		return join(join(f.left(), ">=", small(len(x.Terminator))), "&&", not(f.term(lower.Holds{At: lower.Here{}, Bytes: x.Terminator})))
	case lower.Checksum:
		return f.checksum(x)
	case lower.Bits, lower.SizeOf: // words are narrow, and a writer grows as it goes
	}
	panic(model.Unhandled{Case: x})
}

// test returns a bool for a place where undefined counts as false.
func (f *function) test(x lower.Expr) term {
	t := f.term(x)
	if name, mayLack := strings.CutSuffix(t.text, " ?? false"); mayLack && t.level == loosest && f.mayLack(x) {
		return plain(name)
	}
	return t
}

func constant(x lower.Const) term {
	if x.Of.Kind == lower.IsBool {
		return term{text: fmt.Sprint(!x.Value.IsZero()), level: tightest, narrowed: true}
	}
	t := integer(x.Value, x.Hex || x.Version)
	if name := shape.EnumMember(x.Enum, x.Value); name != "" {
		t.text, t.level, t.literal, t.big = name, tightest, false, shape.IsBigEnum(x.Enum)
	} else if x.Version {
		t.text, t.literal, t.big = fmt.Sprintf("0x%04x_%04x_%04x_%04xn", versionParts(x.Value)...), true, true
	}
	return t
}

func versionParts(rank model.Num) (parts []any) {
	for _, part := range model.UnpackVersion(rank) {
		parts = append(parts, part)
	}
	return parts
}

func (f *function) binary(x lower.Binary) term {
	switch x.Op {
	case "&&", "||":
		first := f.term(x.X)
		var second term
		f.supposing(func() {
			f.assume(x.X, x.Op == "&&")
			second = f.term(x.Y)
		})
		return join(first, x.Op, second)
	case "==", "!=":
		if a, b := anyFloatIn(x.X), anyFloatIn(x.Y); a != nil && b != nil && x.Op == "!=" { // NaNs have no bits of their own
			return not(called("Object.is", f.term(a), f.term(b)))
		}
		first, second := alike(f.value(x.X), f.value(x.Y))
		if !isConstant(x.Y) {
			second = f.widened(second, x.Y)
		}
		return join(f.widened(first, x.X), x.Op+"=", second)
	case "<", "<=", ">", ">=":
		first, second := f.value(x.X), f.value(x.Y)
		if first.literal || second.literal { // any other number and bigint compare as they are
			first, second = alike(first, second)
		}
		return join(first, x.Op, second)
	}
	if isInteger(x.Type()) {
		return f.exact(x)
	}
	return join(f.term(x.X), x.Op, f.term(x.Y))
}

// alike returns two integers both as numbers or both as bigints, and anything else as it is.
func alike(x, y term) (term, term) {
	big := x.big && (y.literal || !x.fits(safe)) || y.big && (x.literal || !y.fits(safe)) || x.big && y.big
	if x.least == nil {
		return x, y
	}
	return x.as(big), y.as(big)
}

func isConstant(x lower.Expr) bool {
	_, isInteger := x.(lower.Const)
	_, isFloat := x.(lower.Float)
	return isInteger || isFloat
}

// widened returns an operand of === with a type that the compiler takes for any value.
func (f *function) widened(t term, x lower.Expr) term {
	switch {
	case x.Type().Kind == lower.IsBool:
		return cast(t, "boolean")
	case t.narrowed || f.scope.knows(narrowing(t.text)):
		return cast(t, shape.Integer(t.big))
	}
	return t
}

// assume notes what the compiler learns where a condition holds, or does not.
func (f *function) assume(condition lower.Expr, holds bool) {
	if negated, ok := condition.(lower.Not); ok {
		f.assume(negated.X, !holds)
	}
	x, _ := condition.(lower.Binary)
	switch {
	case x.Op == "&&" || x.Op == "||":
		f.assume(x.X, holds)
		f.assume(x.Y, holds)
	case x.Op == "==" && holds, x.Op == "!=" && !holds:
		f.narrow(x.X)
		f.narrow(x.Y)
	}
}

// learn is assume for the rest of the function, since the branches around this one may each learn something and so end narrow too.
func (f *function) learn(condition lower.Expr, holds bool) {
	f.supposing(func() {
		f.assume(condition, holds)
		outermost := f.scope
		for outermost.outer != nil {
			outermost = outermost.outer
		}
		maps.Copy(outermost.facts, f.scope.facts)
	})
}

// narrow notes that the compiler may take a number for one value, if it has a name.
func (f *function) narrow(x lower.Expr) {
	if conversion, ok := x.(lower.Convert); ok {
		f.narrow(conversion.X)
		return
	}
	operation, isOperation := x.(lower.Binary)
	if operation.Op == "&" { // a mask that drops no bit is not printed
		f.narrow(operation.X)
	}
	call, isCall := x.(lower.Apply)
	isCall = isCall && call.Function != lower.Len && call.Function != lower.TextUnits // which are the property length
	_, isLoad := x.(lower.Load)
	if _, isGUID := x.Type().Model.(*model.GUID); !isOperation && !isCall && !isLoad && !isGUID {
		f.scope.facts[narrowing(f.value(x).text)] = true
	}
}

func (f *function) toFloat(x lower.Convert) term {
	to, isFloat := x.To.Model.(*model.Float)
	if !isFloat {
		return f.exact(x)
	}
	const exactIn32Bits = 1 << 24
	from := f.value(x.X)
	isExact := to.Bits == 64 || from.least != nil && from.fits(between(-exactIn32Bits, exactIn32Bits))
	if from = from.number().within(span{}, false); isExact {
		return from
	}
	return called("Math.fround", from)
}

// here returns the position of the cursor, plus an offset that may be nil.
func (f *function) here(offset lower.Expr) term {
	n, isConstant := lower.ConstantOf(offset)
	switch {
	case !isConstant:
		return arithmetic(f.here(nil), "+", f.number(offset))
	case f.cell != nil:
		return f.past(n)
	}
	return plain(f.cursor+".at").within(positions, false).plus(n)
}

func (f *function) left() term {
	return join(plain(f.cursor+".end"), "-", f.here(nil)).within(positions, false)
}

func (f *function) inPacket(place model.Place) term {
	switch {
	case place.After == nil && f.start == "":
		return small(place.Offset)
	case place.After == nil:
		return plain(f.start).within(positions, false).plus(place.Offset)
	}
	start := f.inPacket(place.After.At)
	if form := model.ConvertedOf(place.After.Form()); form != nil {
		return join(start, "+", plain(call(f.peeker(form), f.cursor, start)+"[1]")).within(positions, false).plus(place.Offset)
	}
	return called("varintEnd", f.cursor, start).within(positions, false).plus(place.Offset)
}

// accessor returns what follows get or set in the name of a DataView's method, or nothing for a word that it lacks.
func accessor(word model.Word, signed bool) string {
	kind := map[bool]string{false: "Uint", true: "Int"}[signed]
	switch word.Bytes() {
	case 1, 2, 4:
		return fmt.Sprint(kind, word.Scalar.Bits)
	case 8:
		return fmt.Sprint("Big", kind, word.Scalar.Bits)
	}
	return ""
}

func little(word model.Word) string { return only(!word.Endian.IsBig(), "true") }

func (f *function) view() string {
	if f.cell != nil && f.cell.view != "" {
		return f.cell.view
	}
	return f.cursor + ".view"
}

func (f *function) load(x lower.Load, signed bool) term {
	word, at := x.Word, f.number(x.At)
	var t term
	switch method := accessor(word, signed); {
	case method != "":
		t = called(f.view()+".get"+method, at, little(word))
	case word.Scalar.Bits > model.SafeBits:
		t = called("getUint56", f.view(), at, !word.Endian.IsBig())
	default:
		t = called("getOddWord", f.view(), at, word.Bytes(), !word.Endian.IsBig())
	}
	return t.within(spanOf(model.Scalar{Bits: word.Scalar.Bits, Signed: signed}.Range()), word.Scalar.Bits > model.SafeBits)
}

func (f *function) store(word model.Word, at term, value lower.Expr) {
	bits := word.Scalar.Bits
	if float := floatIn(value, bits); float != nil {
		f.line("%s;", call(fmt.Sprint(f.view(), ".setFloat", bits), at, f.term(float), little(word)))
		return
	}
	number := f.low(value, bits)
	if bits > model.SafeBits {
		number = number.bigint()
	} else if !number.fits(safe) {
		number = wrapped(number, model.Scalar{Bits: bits})
	}
	switch method := accessor(word, false); {
	case method != "":
		f.line("%s;", call(f.view()+".set"+method, at, number.as(bits > model.SafeBits), little(word)))
	case bits > model.SafeBits:
		f.line("%s;", call("setUint56", f.view(), at, number, !word.Endian.IsBig()))
	default:
		f.line("%s;", call("setOddWord", f.view(), at, word.Bytes(), number.number(), !word.Endian.IsBig()))
	}
}

func anyFloatIn(x lower.Expr) lower.Expr { return floatIn(x, x.Type().Scalar.Bits) }

// floatIn returns the float of a width whose bits an expression is, or nil.
func floatIn(x lower.Expr, bits int) lower.Expr {
	if bitsOf, ok := x.(lower.Apply); ok && bitsOf.Function == lower.BitsOfFloat && bitsOf.Result.Scalar.Bits == bits {
		return bitsOf.Args[0]
	}
	return nil
}
