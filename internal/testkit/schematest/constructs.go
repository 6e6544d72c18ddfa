package schematest

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// Unreached returns the constructs of the language that none of the schemas uses. They all have one encoding.
func Unreached(schemas ...*model.Schema) []string {
	c := censusOf(schemas)
	return slices.DeleteFunc(constructs(schemas[0].Encoding), func(construct string) bool { return c[construct] })
}

func constructs(encoding model.Encoding) []string {
	both := []string{
		"u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64", "f32", "f64", "bool", "enum", "flags", "min", "max", "float limit",
		"bytes", "list", "list of lists", "struct", "from server", "from client", "from both", "no fields", "doc", "example",
		"tree", "tree of several structs", "maxDepth", "maxMemory", "import", "closed enum", "closed flags", "secret", "lenient field",
	}
	if encoding == model.MessagePack {
		return append(both,
			"utf8", "value struct", "map by number", "map by enum", "map by text", "nullable", "nullable item", "array",
			"default", "key out of place", "named keys", "key renamed", "timestamp", "guid", "any", "map by guid",
			"union", "tree through a union", "no envelope", "lz4",
		)
	}
	return append(slices.Concat(both, bitsConstructs, formulaConstructs),
		"maxSize", "maxSize without a length", "value struct", "array false",
		"little endian", "stored", "stored bool", "offset", "odd width", "i24", "const number", "const bytes", "const text", "pad",
		"varint", "zigzag", "varint bool", "varint const", "varint count", "varint opcode", "varint length",
		"ascii", "cp1251", "cp1252", "utf8", "utf16be", "utf16le", "NUL-terminated", "unit bytes", "nul",
		"fixed count", "prefix count", "count apart", "count offset", "until end", "terminator", "sentinel",
		"count limit", "sentinel below any count", "packed list", "lowest bit first", "nested packet", "in place", "capture", "optional",
		"if", "else error", "switch", "shared case", "switch refuses", "member in several arms",
		"split", "part in pieces", "part const", "part pad", "part count", "part bool",
		"size prefix", "size apart", "zlib prefix", "zlib apart", "zlib max", "omitEmpty",
		"==", "!=", "<", "<=", ">", ">=", "&", "and", "or", "not", "truth", "two fields", "inner field", "optional read",
		"context version", "context bool", "context number", "context limits", "example context", "when",
		"no length", "length offset", "length limit", "header member", "several frames", "a frame for each side", "opcode else", "overlapping headers", "shared header",
		"opcode part", "length part", "of rest", "of body", "trailing ignore", "datagram", "datagram may end",
		"crc", "byte checksum", "checksum from", "salt", "trailer const",
		"lenient packet", "lenient const", "lenient count",
	)
}

// UnreachedWidths returns the widths from 0 to 64 that no number in a bits block of the schemas has.
func UnreachedWidths(schemas ...*model.Schema) (widths []int) {
	c := censusOf(schemas)
	for width := range 65 {
		if !c[fmt.Sprint(width, " bits")] {
			widths = append(widths, width)
		}
	}
	return widths
}

func censusOf(schemas []*model.Schema) census {
	c := census{}
	for _, s := range schemas {
		c.schema(s)
	}
	return c
}
