package binary

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// cursor is how far a decoder has read. It reads at constant offsets, and reslices b only before something of another size.
type cursor struct {
	offset int  // the bytes at the start of b, or of the window, that have been read
	spent  bool // all of b has been read

	window *local   // in a loop with a stride: the item's bytes, within which the compiler drops all bounds checks
	base   jen.Code // the window's offset
}

// rest returns the input that has not been read. The caller must make b stand for it, or leave.
func (f *function) rest() jen.Code {
	rest := f.spot(lower.Here{}).from()
	if f.spent {
		rest = jen.Nil()
	}
	f.offset, f.spent = 0, false
	return rest
}

// advance makes b the input that has not been read.
func (f *function) advance() {
	switch {
	case f.offset == 0 && !f.spent:
	case f.Mode == lower.Skim:
		f.emit(skimmer("pass", jen.Lit(1), jen.Lit(f.offset)))
		f.offset = 0
	default:
		f.emit(spell.Buffer().Op("=").Add(f.rest()))
	}
}

// skip makes b the input after its first n bytes.
func (f *function) skip(n jen.Code) {
	f.emit(spell.Buffer().Op("=").Add(spell.Buffer()).Index(n, jen.Empty()))
}

// spot is a place in a slice.
type spot struct {
	slice  jen.Code
	index  jen.Code // or nil, for offset
	offset int
}

// spot returns where the bytes at a position are.
func (f *function) spot(position lower.Expr) spot {
	here, isHere := position.(lower.Here)
	offset, isConstant := lower.ConstantOf(here.Offset)
	switch {
	case f.window != nil: // which starts with the item
		return spot{slice: f.window.use(), offset: f.offset + offset}
	case !isHere:
		return spot{slice: spell.Buffer(), index: f.expr(position)}
	case !isConstant:
		return spot{slice: spell.Buffer(), index: f.expr(here.Offset)}
	}
	return spot{slice: spell.Buffer(), offset: f.offset + offset}
}

func (s spot) byte() *jen.Statement {
	if s.index != nil {
		return jen.Add(s.slice).Index(s.index)
	}
	return jen.Add(s.slice).Index(jen.Lit(s.offset))
}

func (s spot) from() *jen.Statement {
	switch {
	case s.index != nil:
		return jen.Add(s.slice).Index(s.index, jen.Empty())
	case s.offset != 0:
		return jen.Add(s.slice).Index(jen.Lit(s.offset), jen.Empty())
	}
	return jen.Add(s.slice)
}

func (s spot) bytes(size int) *jen.Statement {
	if s.offset == 0 {
		return s.from().Index(jen.Empty(), jen.Lit(size))
	}
	return jen.Add(s.slice).Index(jen.Lit(s.offset), jen.Lit(s.offset+size))
}

// compare returns a comparison of the bytes at the spot with constant ones.
func (s spot) compare(operator string, want []byte) *jen.Statement {
	if len(want) == 1 {
		return s.byte().Op(operator).Add(spell.Hex(uint64(want[0])))
	}
	return jen.String().Call(s.bytes(len(want))).Op(operator).Add(spell.ByteString(want))
}

func (s spot) load(word model.Word) *jen.Statement {
	switch {
	case word.Bytes() == 1:
		return s.byte()
	case word.Bytes() == 3:
		return spell.Apply("word24", s.from(), isLittle(word))
	case isOdd(word):
		return spell.Apply("wordOf", s.bytes(word.Bytes()), isLittle(word))
	}
	return byteOrder(word.Endian).Dot(fmt.Sprint("Uint", word.Scalar.Bits)).Call(s.from())
}

func (s spot) store(word model.Word, value jen.Code) jen.Code {
	switch {
	case word.Bytes() == 1:
		return s.byte().Op("=").Add(value)
	case word.Bytes() == 3:
		return spell.Apply("putWord24", s.from(), value, isLittle(word))
	case isOdd(word):
		return spell.Apply("putWord", s.bytes(word.Bytes()), value, isLittle(word))
	}
	return byteOrder(word.Endian).Dot(fmt.Sprint("PutUint", word.Scalar.Bits)).Call(s.from(), value)
}

// isOdd reports whether no integer of Go is as wide as a word.
func isOdd(word model.Word) bool { return word.Scalar.Storage() != word.Scalar }

func isLittle(word model.Word) jen.Code { return jen.Lit(word.Endian == model.Little) }

func byteOrder(e model.Endian) *jen.Statement {
	if e == model.Little {
		return jen.Qual("encoding/binary", "LittleEndian")
	}
	return jen.Qual("encoding/binary", "BigEndian")
}

// here returns a position as a value: an offset of b in an encoder, and a mark in a decoder.
func (f *function) here(position lower.Here) jen.Code {
	offset, isConstant := lower.ConstantOf(position.Offset)
	switch {
	case f.Mode == lower.Encode:
		return jen.Len(spell.Buffer())
	case !isConstant:
		return spell.Apply("at", spell.Buffer(), f.term(position.Offset).Plus(f.offset).Code)
	case f.window != nil:
		return spell.Apply("at", spell.Buffer(), spell.Primary(f.base).Plus(f.offset+offset).Code)
	}
	return spell.Apply("at", spell.Buffer(), jen.Lit(f.offset+offset))
}

// inPacket returns the offset of a place in the header: in b for an encoder, and in whole for a decoder.
func (f *function) inPacket(place model.Place) spell.Term {
	switch {
	case place.After != nil:
		packet, start := spell.Buffer(), f.inPacket(place.After.At).Code
		if f.Mode != lower.Encode {
			packet = f.whole.use()
		}
		if form := model.ConvertedOf(place.After.Form()); form != nil {
			return spell.Primary(spell.Apply("convertedEnd", packet, start, f.codec.converter(form))).Plus(place.Offset)
		}
		return spell.Primary(spell.Apply("varintEnd", packet, start)).Plus(place.Offset)
	case f.Mode == lower.Encode:
		return spell.Primary(f.start.use()).Plus(place.Offset)
	}
	return spell.Primary(jen.Lit(place.Offset))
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
