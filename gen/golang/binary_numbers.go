package golang

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// typed is an integer expression and the name of its type, so that no needless conversion is printed.
type typed struct {
	code     expr
	typeName string
	compound bool // it needs parentheses to be an operand
}

func (v typed) as(typeName string) *jen.Statement {
	if typeName == v.typeName {
		return v.code()
	}
	return apply(typeName, v.code())
}

func (v typed) to(typeName string) typed {
	if typeName == v.typeName {
		return v
	}
	return typed{code: func() *jen.Statement { return v.as(typeName) }, typeName: typeName}
}

// op returns v with an operator and a constant after it.
func (v typed) op(operator string, constant jen.Code) typed {
	return typed{func() *jen.Statement { return v.operand().Op(operator).Add(constant) }, v.typeName, true}
}

func (v typed) operand() *jen.Statement {
	if v.compound {
		return jen.Parens(v.code())
	}
	return v.code()
}

func (v typed) plus(n int64) typed {
	if n == 0 {
		return v
	}
	return typed{func() *jen.Statement { return plus(v.operand(), n) }, v.typeName, true}
}

func (v typed) shift(operator string, n int) typed {
	if n == 0 {
		return v
	}
	return v.op(operator, jen.Lit(n))
}

func scalarName(s model.Scalar) string {
	if s.Signed {
		return "int" + strconv.Itoa(s.Storage().Bits)
	}
	return "uint" + strconv.Itoa(s.Storage().Bits)
}

// wordName returns the unsigned type of size bytes.
func wordName(size int) string { return scalarName(model.Scalar{Bits: 8 * size}) }

func intName(t *model.Int) string {
	if t.Enum != nil {
		return names.Go(t.Enum.Name)
	}
	return scalarName(t.Member)
}

func intValue(t *model.Int, value expr) typed { return typed{code: value, typeName: intName(t)} }

func hexLiteral(n uint64) *jen.Statement { return number(model.Uint(n), true) }

func byteOrder(e model.Endian) *jen.Statement {
	if e == model.Little {
		return jen.Qual("encoding/binary", "LittleEndian")
	}
	return jen.Qual("encoding/binary", "BigEndian")
}

// from returns the slice from an offset on.
func from(slice expr, offset int) *jen.Statement {
	if offset == 0 {
		return slice()
	}
	return slice().Index(jen.Lit(offset), jen.Empty())
}

// between returns size bytes of a slice.
func between(slice expr, offset, size int) *jen.Statement {
	if offset == 0 {
		return slice().Index(jen.Empty(), jen.Lit(size))
	}
	return slice().Index(jen.Lit(offset), jen.Lit(offset+size))
}

// loadWord returns the word of size bytes at an offset of a slice.
func loadWord(slice expr, offset, size int, e model.Endian) typed {
	return typed{typeName: wordName(size), code: func() *jen.Statement {
		if size == 1 {
			return slice().Index(jen.Lit(offset))
		}
		return byteOrder(e).Dot(fmt.Sprint("Uint", 8*size)).Call(from(slice, offset))
	}}
}

// storeWord returns the statement that writes a word at an offset of a slice.
func storeWord(slice expr, offset, size int, e model.Endian, word jen.Code) jen.Code {
	if size == 1 {
		return slice().Index(jen.Lit(offset)).Op("=").Add(word)
	}
	return byteOrder(e).Dot(fmt.Sprint("PutUint", 8*size)).Call(from(slice, offset), word)
}

// byteCopies gathers the assignments of neighbouring bytes in a loop. The compiler makes
// them one wide move only if they are one statement, since each might change the next's source.
type byteCopies struct{ targets, values []jen.Code }

const maxByteCopies = 4

func (c *byteCopies) add(f *function, target, value jen.Code) {
	if c.targets, c.values = append(c.targets, target), append(c.values, value); len(c.targets) == maxByteCopies {
		c.flush(f)
	}
}

func (c *byteCopies) flush(f *function) {
	if len(c.targets) > 0 {
		f.emit(jen.List(c.targets...).Op("=").List(c.values...))
	}
	*c = byteCopies{}
}

// wireOf returns the size and byte order of a number.
func wireOf(t model.Type) (size int, e model.Endian) {
	switch t := t.(type) {
	case *model.Int:
		return t.Wire.Bytes(), t.Endian
	case *model.Bool:
		return t.Wire.Bytes(), t.Endian
	}
	float := t.(*model.Float)
	return float.Bits / 8, float.Endian
}

// extract returns a part's bits, shifted down.
func extract(word typed, wordBits int, masks []uint64) typed {
	var pieces []typed
	below := 0
	for _, mask := range masks {
		below += bits.OnesCount64(mask)
	}
	for _, mask := range masks {
		below -= bits.OnesCount64(mask)
		piece := word
		if bits.Len64(mask) < wordBits {
			piece = piece.op("&", hexLiteral(mask))
		}
		pieces = append(pieces, piece.shift(">>", bits.TrailingZeros64(mask)).shift("<<", below))
	}
	return union(pieces)
}

// place returns a word with the low bits of value in the place of masks. With fits, value has no other bits.
func place(value typed, masks []uint64, fits bool) typed {
	var pieces []typed
	below := 0
	for _, mask := range masks {
		below += bits.OnesCount64(mask)
	}
	for _, mask := range masks {
		below -= bits.OnesCount64(mask)
		piece := value.shift(">>", below).shift("<<", bits.TrailingZeros64(mask))
		if !fits || len(masks) > 1 {
			piece = piece.op("&", hexLiteral(mask))
		}
		pieces = append(pieces, piece)
	}
	return union(pieces)
}

// union returns the bits of all the pieces, whose own operators bind tighter than |.
func union(pieces []typed) typed {
	if len(pieces) == 1 {
		return pieces[0]
	}
	return typed{typeName: pieces[0].typeName, compound: true, code: func() *jen.Statement {
		var operands []jen.Code
		for _, piece := range pieces {
			operands = append(operands, piece.code())
		}
		return joined("|", operands)
	}}
}

// fromWire returns the number that the low bits of a word of wordBits stand for.
func fromWire(t *model.Int, word typed, wordBits int) typed {
	if t.Wire.Signed {
		unused := wordBits - t.Wire.Bits
		word = word.shift("<<", unused).to(scalarName(model.Scalar{Bits: wordBits, Signed: true})).shift(">>", unused)
	}
	if t.Offset != 0 {
		word = word.to("int64").plus(-t.Offset)
	}
	return word
}

// toWire returns a number's bits as a word of size bytes. A negative number sets the bits above its own.
func toWire(t model.Type, value expr, size int) typed {
	switch t := t.(type) {
	case *model.Int:
		word := intValue(t, value)
		if t.Offset != 0 {
			word = word.to("int64").plus(t.Offset)
		}
		return word.to(wordName(size))
	case *model.Bool:
		return typed{code: func() *jen.Statement { return apply("boolByte", value()) }, typeName: "uint8"}.to(wordName(size))
	}
	return typed{typeName: wordName(size), code: func() *jen.Statement {
		return jen.Qual("math", fmt.Sprintf("Float%dbits", 8*size)).Call(value())
	}}
}

// outside returns the condition that a value, known to be possible, is not allowed, or nil if it always is.
func outside(value expr, possible, allowed model.Range) *jen.Statement {
	var tests []jen.Code
	if allowed.Min == allowed.Max && possible != allowed && possible.Has(allowed.Min) {
		return value().Op("!=").Add(number(allowed.Min, false))
	}
	if possible.Min.Cmp(allowed.Min) < 0 {
		tests = append(tests, value().Op("<").Add(number(allowed.Min, false)))
	}
	if possible.Max.Cmp(allowed.Max) > 0 {
		tests = append(tests, value().Op(">").Add(number(allowed.Max, false)))
	}
	if len(tests) == 0 {
		return nil
	}
	return joined("||", tests)
}

// smallCount bounds the numbers that generated code multiplies in an int, which may have 32 bits.
const smallCount = 1 << 20

// countType returns the type of the variable that holds a count.
func countType(t *model.Int) string {
	switch {
	case t.Wire.Bits <= 16 && max(t.Offset, -t.Offset) < smallCount/2:
		return "int"
	case t.Wire.Bits <= 32:
		return "int64"
	}
	return "uint64"
}

// lengths are the values that len can return.
var lengths = model.Range{Max: model.Uint(math.MaxInt64)}
