package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
)

// foreignTypes are the names that Go, C# and C give to our types.
var foreignTypes = map[string]string{
	"byte": "u8", "uint8": "u8", "uchar": "u8", "sbyte": "i8", "int8": "i8", "char": "i8", "s8": "i8",
	"ushort": "u16", "uint16": "u16", "word": "u16", "short": "i16", "int16": "i16", "s16": "i16",
	"uint": "u32", "uint32": "u32", "dword": "u32", "int": "i32", "int32": "i32", "s32": "i32",
	"ulong": "u64", "uint64": "u64", "qword": "u64", "long": "i64", "int64": "i64", "s64": "i64",
	"float": "f32", "float32": "f32", "single": "f32", "double": "f64", "float64": "f64",
	"boolean": "bool", "padding": "pad", "byte[]": "bytes", "[]byte": "bytes",
	"unicode": "utf16be", "utf16": "utf16be", "windows1251": "cp1251", "windows1252": "cp1252", "latin1": "cp1252",
}

func (c *checker) unknownType(name string, pos diag.Pos) {
	_, isCharset := charsets[name]
	_, isWidth := bitScalar(name)
	plain := strings.NewReplacer("-", "", "_t", "", "_", "").Replace(strings.ToLower(name))
	switch {
	case name == "":
		c.errorf(pos, "this needs a `type`")
	case c.binary() && plain == "string":
		c.errorf(pos, "text in a binary schema is named by its encoding: ascii, cp1251, cp1252, utf8, utf16be or utf16le")
	case isCharset:
		c.errorf(pos, "text in a MessagePack schema is a `string`")
	case name == "pad":
		c.errorf(pos, "padding cannot stand here")
	case c.binary() && (plain == "varint" || plain == "zigzag" || plain == "varlong"):
		c.errorf(pos, "a varint is a way to store an integer, as in {type: i32, stored: varint}; name that under `types` to use it often")
	case c.binary() && (name == "timestamp" || name == "guid"):
		c.errorf(pos, "%s is a type of MessagePack schemas; here, use a number or bytes", name)
	case !c.binary() && oddScalars[name].Bits > 0:
		c.errorf(pos, "%s is a type of binary schemas; MessagePack picks the width itself, so use %s", name, oddScalars[name].Storage())
	case !c.binary() && (plain == "datetime" || plain == "uuid"):
		c.errorf(pos, "unknown type %q; did you mean %q?", name, map[string]string{"datetime": "timestamp", "uuid": "guid"}[plain])
	case isWidth && c.binary():
		c.errorf(pos, "%s is a width for the fields of a `bits` block, and cannot stand here", name)
	case isWidth:
		c.errorf(pos, "%s is a width for the `bits` blocks of binary schemas; MessagePack picks the width itself", name)
	case plain == "list" || plain == "array":
		c.errorf(pos, "a list is written {list: TYPE}")
	case foreignTypes[plain] != "":
		c.errorf(pos, "unknown type %q; did you mean %q?", name, foreignTypes[plain])
	default:
		c.errorf(pos, "unknown type %q%s", name, c.qualifiedHint(name, c.knownTypes))
	}
}

func (c *checker) knownTypes() []string {
	if c.binary() {
		return slices.Concat(c.visibleTypes(), builtinTypes)
	}
	return slices.Concat(c.visibleTypes(), builtinTypes, []string{"timestamp", "guid"})
}
