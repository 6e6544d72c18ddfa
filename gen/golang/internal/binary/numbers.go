package binary

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// typed is an integer expression and the name of its type, so that no needless conversion is printed.
type typed struct {
	code     spell.Expr
	typeName string
	compound bool // it needs parentheses to be an operand
}

func (v typed) as(typeName string) *jen.Statement {
	if typeName == v.typeName {
		return v.code()
	}
	return spell.Apply(typeName, v.code())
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

// wordName returns the unsigned type that holds the bits of a form.
func wordName(form model.Form) string { return scalarName(model.Scalar{Bits: form.Holds().Bits}) }

func intName(t *model.Int) string {
	if t.Enum != nil {
		return names.Go(t.Enum.Name)
	}
	return scalarName(t.Member)
}

func intValue(t *model.Int, value spell.Expr) typed { return typed{code: value, typeName: intName(t)} }

func byteOrder(e model.Endian) *jen.Statement {
	if e == model.Little {
		return jen.Qual("encoding/binary", "LittleEndian")
	}
	return jen.Qual("encoding/binary", "BigEndian")
}

// from returns the slice from an offset on.
func from(slice spell.Expr, offset int) *jen.Statement {
	if offset == 0 {
		return slice()
	}
	return slice().Index(jen.Lit(offset), jen.Empty())
}

// between returns size bytes of a slice.
func between(slice spell.Expr, offset, size int) *jen.Statement {
	if offset == 0 {
		return slice().Index(jen.Empty(), jen.Lit(size))
	}
	return slice().Index(jen.Lit(offset), jen.Lit(offset+size))
}

// isOdd reports whether no integer of Go is as wide as a word.
func isOdd(word model.Word) bool { return word.Scalar.Storage() != word.Scalar }

func isLittle(word model.Word) jen.Code { return jen.Lit(word.Endian == model.Little) }

// toVarint returns the number that a varint sends for the two's complement of a value.
func toVarint(form model.Varint, value typed) *jen.Statement {
	if form.Zigzag {
		return spell.Apply("zigzag", value.to(scalarName(form.Scalar)).as("int64"))
	}
	return value.to(wordName(form)).as("uint64")
}

// fromVarint undoes toVarint.
func fromVarint(form model.Varint, sent spell.Expr) typed {
	word := typed{code: sent, typeName: "uint64"}
	if form.Zigzag {
		word.code = func() *jen.Statement { return spell.Apply("unzigzag", sent()) }
	}
	return word.to(wordName(form))
}

// loadWord returns the word at an offset of a slice.
func loadWord(slice spell.Expr, offset int, word model.Word) typed {
	return typed{typeName: wordName(word), code: func() *jen.Statement {
		if word.Bytes() == 1 {
			return slice().Index(jen.Lit(offset))
		}
		if word.Bytes() == 3 {
			return spell.Apply("word24", from(slice, offset), isLittle(word))
		}
		if isOdd(word) {
			return spell.Apply("wordOf", between(slice, offset, word.Bytes()), isLittle(word))
		}
		return byteOrder(word.Endian).Dot(fmt.Sprint("Uint", word.Scalar.Bits)).Call(from(slice, offset))
	}}
}

// storeWord returns the statement that writes a word at an offset of a slice.
func storeWord(slice spell.Expr, offset int, word model.Word, value jen.Code) jen.Code {
	if word.Bytes() == 1 {
		return slice().Index(jen.Lit(offset)).Op("=").Add(value)
	}
	if word.Bytes() == 3 {
		return spell.Apply("putWord24", from(slice, offset), value, isLittle(word))
	}
	if isOdd(word) {
		return spell.Apply("putWord", between(slice, offset, word.Bytes()), value, isLittle(word))
	}
	return byteOrder(word.Endian).Dot(fmt.Sprint("PutUint", word.Scalar.Bits)).Call(from(slice, offset), value)
}

// formOf returns how a number lies on the wire. A float is a word of its bits.
func formOf(t model.Type) model.Form {
	switch t := t.(type) {
	case *model.Int:
		return t.Form
	case *model.Bool:
		return t.Form
	case *model.Float:
		return model.Word{Scalar: model.Scalar{Bits: t.Bits}, Endian: t.Endian}
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}

// byteCopies gathers the assignments of neighbouring bytes in a loop. The compiler makes
// them one wide move only if they are one statement, since each might change the next's source.
type byteCopies struct{ targets, values []jen.Code }

const maxByteCopies = 4

func (c *byteCopies) add(f *function, target, value jen.Code) {
	c.targets, c.values = append(c.targets, target), append(c.values, value)
	if len(c.targets) == maxByteCopies {
		c.flush(f)
	}
}

func (c *byteCopies) flush(f *function) {
	if len(c.targets) > 0 {
		f.emit(jen.List(c.targets...).Op("=").List(c.values...))
	}
	*c = byteCopies{}
}

// extract returns a part's bits, shifted down.
func extract(word typed, wordBits int, part *model.Part) typed {
	var pieces []typed
	for _, piece := range plan.Pieces(part) {
		value := word
		if !piece.AtTop(wordBits) {
			value = value.op("&", spell.Hex(piece.Mask))
		}
		pieces = append(pieces, value.shift(">>", piece.InWord).shift("<<", piece.InValue))
	}
	return union(pieces)
}

// place returns a word with the low bits of value in a part's place. With fits, value has no other bits.
func place(value typed, part *model.Part, fits bool) typed {
	var pieces []typed
	for _, piece := range plan.Pieces(part) {
		word := value.shift(">>", piece.InValue).shift("<<", piece.InWord)
		if !fits || len(part.Masks) > 1 {
			word = word.op("&", spell.Hex(piece.Mask))
		}
		pieces = append(pieces, word)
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
		return spell.Joined("|", operands)
	}}
}

// fromWire returns the number that the low bits of a word of wordBits stand for.
func fromWire(t *model.Int, word typed, wordBits int) typed {
	if held := t.Form.Holds(); held.Signed {
		unused := wordBits - held.Bits
		word = word.shift("<<", unused).to(scalarName(model.Scalar{Bits: wordBits, Signed: true})).shift(">>", unused)
	}
	if t.Offset != 0 {
		word = word.to("int64").plus(-t.Offset)
	}
	return word
}

// toWire returns a number's bits in the unsigned type of a form. A negative number sets the bits above its own.
func toWire(t model.Type, value spell.Expr, form model.Form) typed {
	switch t := t.(type) {
	case *model.Int:
		word := intValue(t, value)
		if t.Offset != 0 {
			word = word.to("int64").plus(t.Offset)
		}
		return word.to(wordName(form))
	case *model.Bool:
		return typed{code: func() *jen.Statement { return spell.Apply("boolByte", value()) }, typeName: "uint8"}.to(wordName(form))
	case *model.Float:
		return typed{typeName: wordName(form), code: func() *jen.Statement {
			return jen.Qual("math", fmt.Sprintf("Float%dbits", t.Bits)).Call(value())
		}}
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}

// smallCount bounds the numbers that generated code multiplies in an int, which may have 32 bits.
const smallCount = 1 << 20

// countType returns the type of the variable that holds a count.
func countType(t *model.Int) string {
	switch bits := t.Form.Holds().Bits; {
	case bits <= 16 && max(t.Offset, -t.Offset) < smallCount/2:
		return "int"
	case bits <= 32:
		return "int64"
	}
	return "uint64"
}

// lengths are the values that len can return.
var lengths = model.Range{Max: model.Uint(math.MaxInt64)}
