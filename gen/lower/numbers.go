package lower

import (
	"math/bits"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// This file is all that the lowering, and so any printer, knows of the forms of a number. A form is sent as a word, as
// a varint, or converted to several of those. A new one says in readNumber what the bits stand for, in sent which bits a number has, and in Raw
// whether they are the number itself. In a bits block, fromBits and toBits do the same.

// readNumber reads a number that stands alone, and has use make something of its two's complement and its position.
func (r reader) readNumber(form model.Form, use func(number, at Expr) []Op) []Op {
	switch form := form.(type) {
	case model.Word:
		if r.peek != nil {
			return r.peek.word(form, use)
		}
		return run(Cell{Size: form.Bytes(), Site: r.site(nil), Body: use(Load{form, Here{}}, Here{})})
	case *model.Converted:
		return r.readConverted(form, use)
	case model.Varint:
		op := &Varint{Value: r.local("", Uint64), Bits: form.Scalar.Bits, Site: r.site(Here{})}
		if form.Zigzag {
			op.Body = use(apply(Unzigzag, Uint64, op.Value), Here{})
		} else {
			op.Body = use(op.Value, Here{})
		}
		return do(op)
	case model.BitField, model.BitRange, model.Token:
	}
	panic(model.Unhandled{Case: form})
}

// sent returns the word in which a number is sent, or nil for a varint, and its bits there. The form can hold the number.
func sent(form model.Form, number Expr) (word *model.Word, bits Expr) {
	switch form := form.(type) {
	case model.Word:
		return &form, As(number, unsigned(form.Scalar.Bits))
	case model.Varint:
		if form.Zigzag {
			return nil, apply(Zigzag, Uint64, As(number, Int64))
		}
		if form.Scalar.Signed {
			number = As(number, unsigned(form.Scalar.Bits))
		}
		return nil, As(number, Uint64)
	case model.BitField, model.BitRange, model.Token, *model.Converted:
	}
	panic(model.Unhandled{Case: form})
}

// Raw returns the word of a form whose bits are its number or, for a varint, nil and its width. For a converted one it returns neither.
// Dispatch, and a stream that sizes a packet, read a header's numbers in no other way.
func Raw(form model.Form) (word *model.Word, varintBits int) {
	switch form := form.(type) {
	case model.Word:
		return &form, 0
	case model.Varint:
		return nil, form.Scalar.Bits
	case *model.Converted:
		return nil, 0
	case model.BitField, model.BitRange, model.Token:
	}
	panic(model.Unhandled{Case: form})
}

// wordOf returns the form of some unsigned bytes.
func wordOf(size int, order model.Endian) model.Word {
	if size == 1 {
		return model.Byte
	}
	return model.Word{Scalar: model.Scalar{Bits: 8 * size}, Endian: order}
}

// isSignExtended reports whether the bits above a number's own count for nothing in fromWire.
func isSignExtended(form model.Form) bool {
	switch form := form.(type) {
	case model.BitField:
		return form.Scalar.Signed
	case model.BitRange, model.Word, model.Varint, model.Token, *model.Converted:
	}
	return false
}

// fromBits returns the two's complement of the number that a Uint64 in a bits block stands for.
func (r reader) fromBits(form model.Form, bits, at Expr) (checks []Op, number Expr) {
	switch form := form.(type) {
	case model.BitField:
		return nil, bits
	case model.BitRange:
		if form.Bits == 0 {
			return nil, constant(form.Min, integer(form.Scalar))
		}
		if span := form.Range().Span(); span < (model.Scalar{Bits: form.Bits}).Mask() {
			words := Complaint{form.Min.String() + " + ", bits, " does not fit in " + form.Scalar.String()}
			checks = r.refuse(Binary{">", bits, hex(span, Uint64)}, words, at)
		}
		if fitsInt64(form.Range()) {
			return checks, plus(As(bits, Int64), form.Min.Int64())
		}
		return checks, Binary{"+", bits, hex(form.Min.Bits(), Uint64)}
	case model.Word, model.Varint, model.Token, *model.Converted:
	}
	panic(model.Unhandled{Case: form})
}

// toBits returns the Uint64 that stands for a number in a bits block. The form can hold the number.
func toBits(form model.Form, number Expr) Expr {
	switch form := form.(type) {
	case model.BitField:
		if form.Scalar.Signed && form.Scalar.Bits < 64 {
			return mask(As(number, Uint64), form.Scalar.Mask())
		}
		return As(number, Uint64)
	case model.BitRange:
		if fitsInt64(form.Range()) {
			return As(plus(As(number, Int64), -form.Min.Int64()), Uint64)
		}
		return Binary{"-", As(number, Uint64), hex(form.Min.Bits(), Uint64)}
	case model.Word, model.Varint, model.Token, *model.Converted:
	}
	panic(model.Unhandled{Case: form})
}

// fromWire returns the value that an integer's bits stand for, which may not fit its type in code.
func fromWire(t *model.Int, number Expr) Expr {
	if held := t.Form.Holds(); held.Signed && held == held.Storage() {
		number = As(number, integer(held))
	} else if held.Signed {
		number = apply(SignExtend, integer(model.Scalar{Bits: number.Type().Scalar.Bits, Signed: true}), number, length(held.Bits))
	}
	if t.Offset != 0 {
		number = plus(As(number, Int64), -t.Offset)
	}
	return number
}

// BitsOf returns a bool, an integer or a float as an integer that is zero just if that is not set.
func BitsOf(value Expr) Expr {
	if float, ok := value.Type().Model.(*model.Float); ok {
		return toWire(float, value)
	}
	if value.Type() == Bool {
		return toWire(&model.Bool{}, value)
	}
	return value
}

// toWire returns the number that is sent for an integer, a bool or a float.
func toWire(t model.Type, value Expr) Expr {
	switch t := t.(type) {
	case *model.Int:
		if t.Offset != 0 {
			return plus(As(value, Int64), t.Offset)
		}
		return value
	case *model.Bool:
		return apply(BitOfBool, unsigned(8), value)
	case *model.Float:
		return apply(BitsOfFloat, unsigned(t.Bits), value)
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested,
		*model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// checkLimits refuses a value outside the limits of its type. An integer is known to lie in the range that possible gives.
func (s scope) checkLimits(t model.Type, value Expr, possible func(*model.Int) model.Range, at Expr) (checks []Op) {
	check := func(when Expr, bound Bound) {
		checks = append(checks, s.refuse(when, OutOfRange{value, t, bound}, at)...)
	}
	switch t := t.(type) {
	case *model.Int:
		check(outside(value, possible(t), t.Allowed), Range)
		if t.Closed() && !namesAll(t.Enum, t.Allowed) {
			check(Not{apply(IsNamed, Bool, value)}, Names)
		}
	case *model.Float:
		isNaN := apply(IsNaN, Bool, value)
		if t.Min != nil {
			check(join("||", isNaN, Binary{"<", value, Float{*t.Min, t}}), AtLeast)
			isNaN = nil
		}
		if t.Max != nil {
			check(join("||", isNaN, Binary{">", value, Float{*t.Max, t}}), AtMost)
		}
	case *model.Bool, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested,
		*model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	return checks
}

// namesAll reports whether a closed enum takes every number of a range.
func namesAll(e *model.Enum, r model.Range) bool {
	if e.Flags {
		return e.NamedBits()&(e.NamedBits()+1) == 0 && r.Max.Bits() <= e.NamedBits()
	}
	named := uint64(0)
	for _, m := range e.Members {
		if r.Has(m.Value) {
			named++
		}
	}
	return named > r.Span()
}

// piece is one run of a part's bits. In the value they are word & mask >> inWord << inValue.
type piece struct {
	mask                   uint64
	width, inWord, inValue int
}

// piecesOf returns the runs of a part, from the value's highest bits down.
func piecesOf(part *model.Part) []piece {
	pieces := make([]piece, len(part.Masks))
	below := 0
	for i, mask := range slices.Backward(part.Masks) {
		pieces[i] = piece{mask, bits.OnesCount64(mask), bits.TrailingZeros64(mask), below}
		below += pieces[i].width
	}
	return pieces
}

// extract returns a part's bits of a word of wordBits, shifted down.
func extract(word Expr, wordBits int, part *model.Part) (value Expr) {
	for _, p := range piecesOf(part) {
		bits := word
		if p.inWord+p.width < wordBits {
			bits = mask(bits, p.mask)
		}
		value = join("|", value, shift(shift(bits, ">>", p.inWord), "<<", p.inValue))
	}
	return value
}

// place returns a word with the low bits of a number in a part's place. With fits, the number has no other bits.
func place(number Expr, word model.Word, part *model.Part, fits bool) (placed Expr) {
	for _, p := range piecesOf(part) {
		bits := shift(shift(As(number, unsigned(word.Scalar.Bits)), ">>", p.inValue), "<<", p.inWord)
		if !fits || len(part.Masks) > 1 {
			bits = mask(bits, p.mask)
		}
		placed = join("|", placed, bits)
	}
	return placed
}
