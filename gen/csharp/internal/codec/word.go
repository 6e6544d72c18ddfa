package codec

import (
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// getWord returns an expression for the bits of a word, and its C# type.
func getWord(w model.Word, buffer, index string) (expression, typeName string) {
	bits := w.Scalar.Bits
	switch {
	case bits == 8:
		return buffer + "[" + index + "]", "byte"
	case isOdd(w.Scalar):
		return cs.Call("GetWord"+endianSuffix(w.Endian), buffer, index, w.Bytes()), "ulong"
	}
	return cs.Call(fmt.Sprint("Get", bits, endianSuffix(w.Endian)), buffer, index), wordType(w)
}

// putWord returns a statement that stores bits of the word's wordType.
func putWord(w model.Word, buffer, index, bits string) string {
	switch {
	case w.Scalar.Bits == 8:
		return fmt.Sprintf("%s[%s] = %s;", buffer, index, bits)
	case isOdd(w.Scalar):
		return cs.Call("PutWord"+endianSuffix(w.Endian), buffer, index, w.Bytes(), bits) + ";"
	}
	return cs.Call(fmt.Sprint("Put", w.Scalar.Bits, endianSuffix(w.Endian)), buffer, index, bits) + ";"
}

// wordType is the unsigned type that getWord and putWord deal in.
func wordType(w model.Word) string {
	if isOdd(w.Scalar) {
		return "ulong"
	}
	return unsignedType(w.Scalar)
}

func unsignedType(s model.Scalar) string { return cs.ScalarType(model.Scalar{Bits: s.Bits}) }

// isOdd reports whether C# has no integer of just this width.
func isOdd(s model.Scalar) bool { return s.Storage().Bits != s.Bits }

func endianSuffix(endian model.Endian) string {
	if endian == model.Little {
		return "LE"
	}
	return ""
}

// wordOf returns the big-endian word that some bytes fill.
func wordOf(b []byte) model.Word { return model.Word{Scalar: model.Scalar{Bits: 8 * len(b)}} }

// wordLiteral writes up to eight bytes as one big-endian number.
func wordLiteral(b []byte) string { return cs.Hex(model.Big.Read(b), len(b)) }

// floatName is the part of the helpers' names that gives a float's width.
func floatName(bits int) string {
	if bits == 32 {
		return "Single"
	}
	return "Double"
}

// charsetName is that of the reader's and the writer's method for a charset.
func charsetName(c model.Charset) string {
	return map[model.Charset]string{
		model.ASCII: "Ascii", model.CP1251: "Cp1251", model.CP1252: "Cp1252",
		model.UTF8: "Utf8", model.UTF16BE: "Utf16BE", model.UTF16LE: "Utf16LE",
	}[c]
}

func spellRange(r model.Range) string { return cs.String(fmt.Sprintf("%s to %s", r.Min, r.Max)) }

// checksum returns an expression of type ulong for the checksum of the bytes from start to end.
func (g *Output) checksum(sum *model.Checksum, salt []byte, buffer, start, end string) string {
	arguments := []any{buffer, start, end, byteString(salt)}
	switch algorithm := sum.Algorithm.(type) {
	case model.Sum:
		return fmt.Sprintf("(%s & 0x%X)", finished(algorithm, cs.Call("SumOfBytes", arguments...)), algorithm.Mask())
	case model.Xor8:
		return cs.Call("Xor8", arguments...)
	case model.CRC:
		table := g.need(algorithm, "Crc_"+fmt.Sprint(algorithm.Width), func(p *cs.Printer, name string) {
			p.Gap()
			p.Linef("private static readonly Crc %s = %s; // %s", name, cs.Call("new Crc", algorithm.Width,
				cs.Hex(algorithm.Poly, 1), cs.Hex(algorithm.Init, 1), algorithm.Reflect, cs.Hex(algorithm.XorOut, 1)), algorithm)
		})
		return cs.Call(table+".Of", arguments...)
	}
	panic(model.Unhandled{Case: sum.Algorithm})
}

// finished overflows nothing, since the code may be compiled as checked.
func finished(s model.Sum, sum string) string {
	switch s.Finish {
	case model.AsIs:
		return sum
	case model.Negated:
		return fmt.Sprintf("((~%s & 0x%X) + 1)", sum, s.Mask())
	case model.Inverted:
		return "~" + sum
	}
	panic(model.Unhandled{Case: s.Finish})
}

// byteString writes bytes as a string with a character for each, which costs no allocation.
func byteString(b []byte) string {
	runes := make([]rune, len(b))
	for i := range b {
		runes[i] = rune(b[i])
	}
	return cs.String(string(runes))
}

// bitsMethod returns the name of a helper for the bits of a block, such as PutLowBits.
func bitsMethod(verb string, order model.Endian) string {
	if order.IsBig() {
		return verb + "HighBits"
	}
	return verb + "LowBits"
}
