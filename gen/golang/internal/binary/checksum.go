package binary

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/internal/model"
)

// namedCRC is a CRC and the variable that holds its table.
type namedCRC struct {
	model.CRC
	table string
}

// checksumOf returns a call that computes a checksum of data and a packet's salt.
func (c *binaryPrinter) checksumOf(sum *model.Checksum, data jen.Code, salt []byte) typed {
	var function *jen.Statement
	switch algorithm := sum.Algorithm.(type) {
	case model.CRC:
		function = c.crcFunction(algorithm)
	case model.Sum8:
		function = jen.Id("sum8Of")
	case model.Xor8:
		function = jen.Id("xor8Of")
	default:
		panic(model.Unhandled{Case: algorithm})
	}
	return typed{code: func() *jen.Statement { return jen.Add(function).Call(data, spell.ByteString(salt)) }, typeName: "uint64"}
}

func (c *binaryPrinter) crcFunction(crc model.CRC) *jen.Statement {
	if name := crc.String(); name == "crc32" || name == "crc32c" {
		return jen.Id(name + "Of")
	}
	i := slices.IndexFunc(c.crcs, func(known namedCRC) bool { return known.CRC == crc })
	if i < 0 {
		i, c.crcs = len(c.crcs), append(c.crcs, namedCRC{crc, c.global(fmt.Sprint("crc", crc.Width, "Table"))})
	}
	return jen.Id(c.crcs[i].table).Dot("checksum")
}

func (c *binaryPrinter) crcTables(f *jen.File) {
	for _, crc := range c.crcs {
		spell.Declare(f).Var().Id(crc.table).Op("=").Add(
			spell.Apply("newCRCTable", jen.Lit(crc.Width), spell.Hex(crc.Poly), spell.Hex(crc.Init), spell.Hex(crc.XorOut), jen.Lit(crc.Reflect)))
	}
}

// trailer writes what follows a packet's fields.
func (w *writer) trailer(h *model.Header) {
	for _, field := range h.Trailer {
		if field.Const != nil {
			w.constant(field.Const.Bytes)
			continue
		}
		w.flush()
		covered := spell.Buffer().Index(offsetIn(spell.Buffer, w.start.use, field.Checksum.From), jen.Empty())
		sum := spell.Ident(w.name(field.Name, "sum"))
		w.emit(sum().Op(":=").Add(w.codec.checksumOf(field.Checksum, covered, h.Packet.Salt).code()))
		w.word(field.Checksum.Form, typed{code: sum, typeName: "uint64"})
	}
	w.flush()
}

// trailer reads what follows a packet's fields. The packet starts whole.
func (r *reader) trailer(h *model.Header, whole spell.Expr) {
	for _, field := range h.Trailer {
		if field.Const != nil {
			r.constant(field.Const, field.Name)
			continue
		}
		r.word(field.Checksum.Form, field.Name, func(found typed, place spell.Expr) {
			covered := spell.Apply("upToMark", whole(), offsetIn(whole, nil, field.Checksum.From), place())
			sum := spell.Ident(r.name(field.Name, "sum"))
			r.emit(sum().Op(":=").Add(r.codec.checksumOf(field.Checksum, covered, h.Packet.Salt).code()))
			r.failIf(found.as("uint64").Op("!=").Add(sum()), spell.Apply("wrongChecksum", place(), jen.Lit(field.Name), found.as("uint64"), sum()))
		})
	}
	r.flush()
}
