package binary

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// namedCRC is a CRC and the variable that holds its table.
type namedCRC struct {
	model.CRC
	table string
}

// checksum returns a call that computes a checksum.
func (f *function) checksum(sum lower.Checksum) jen.Code {
	covered := spell.Buffer().Index(f.inPacket(sum.From).Code, jen.Empty())
	if f.Mode != lower.Encode {
		covered = spell.Apply("upToMark", f.whole.use(), f.inPacket(sum.From).Code, f.here(lower.Here{}))
	}
	switch algorithm := sum.Algorithm.(type) {
	case model.CRC:
		return f.codec.crcFunction(algorithm).Call(covered, spell.ByteString(sum.Salt))
	case model.Sum:
		low := spell.Apply(fmt.Sprint("uint", algorithm.Width), spell.Apply("sumOf", covered, spell.ByteString(sum.Salt)))
		return jen.Uint64().Call(finished(algorithm.Finish, low))
	case model.Xor8:
		return spell.Apply("xor8Of", covered, spell.ByteString(sum.Salt))
	}
	panic(model.Unhandled{Case: sum.Algorithm})
}

func finished(finish model.Finish, sum jen.Code) jen.Code {
	switch finish {
	case model.AsIs:
		return sum
	case model.Negated:
		return jen.Op("-").Add(sum)
	case model.Inverted:
		return jen.Op("^").Add(sum)
	}
	panic(model.Unhandled{Case: finish})
}

func (c *printer) crcFunction(crc model.CRC) *jen.Statement {
	if name := crc.String(); name == "crc32" || name == "crc32c" {
		return jen.Id(name + "Of")
	}
	i := slices.IndexFunc(c.crcs, func(known namedCRC) bool { return known.CRC == crc })
	if i < 0 {
		i, c.crcs = len(c.crcs), append(c.crcs, namedCRC{crc, c.global(fmt.Sprint("crc", crc.Width, "Table"))})
	}
	return jen.Id(c.crcs[i].table).Dot("checksum")
}

func (c *printer) crcTables(f *jen.File) {
	for _, crc := range c.crcs {
		spell.Declare(f).Var().Id(crc.table).Op("=").Add(
			spell.Apply("newCRCTable", jen.Lit(crc.Width), spell.Hex(crc.Poly), spell.Hex(crc.Init), spell.Hex(crc.XorOut), jen.Lit(crc.Reflect)))
	}
}
