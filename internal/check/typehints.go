package check

import (
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// foreignTypes are the names that Go, C# and C give to our types.
var foreignTypes = map[string]string{
	"byte": "u8", "uint8": "u8", "uchar": "u8", "sbyte": "i8", "int8": "i8", "char": "i8", "s8": "i8",
	"ushort": "u16", "uint16": "u16", "word": "u16", "short": "i16", "int16": "i16", "s16": "i16",
	"uint": "u32", "uint32": "u32", "dword": "u32", "int": "i32", "int32": "i32", "s32": "i32",
	"ulong": "u64", "uint64": "u64", "qword": "u64", "long": "i64", "int64": "i64", "s64": "i64",
	"float": "f32", "float32": "f32", "single": "f32", "double": "f64", "float64": "f64",
	"boolean": "bool", "padding": "pad", "byte[]": "bytes", "[]byte": "bytes", "blob": "bytes", "buffer": "bytes", "binary": "bytes",
	"integer": "i32", "unsignedchar": "u8", "unsignedshort": "u16", "unsignedint": "u32", "unsigned": "u32", "uuid": "guid",
	"unicode": "utf16be", "utf16": "utf16be", "windows1251": "cp1251", "windows1252": "cp1252", "latin1": "cp1252",
}

// foreignText are other names for text, whose own name depends on the encoding.
var foreignText = []string{"string", "str", "strz", "text", "cstring", "cstr", "varchar"}

// plainWord drops what spellings of one word differ in: uint8_t, UInt8 and uint-8 are all uint8.
func plainWord(word string) string {
	return wordSeparators.Replace(strings.TrimSuffix(strings.ToLower(word), "_t"))
}

var wordSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

func (c *checker) unknownType(name string, pos diag.Pos) {
	_, isCharset := charsets[name]
	_, isWidth := bitScalar(name)
	plain := plainWord(name)
	isText := slices.Contains(foreignText, plain)
	switch {
	case name == "":
		c.errorf(pos, "this needs a `type`")
	case c.binary() && isText:
		c.errorf(pos, "text in a binary schema is named by its encoding: ascii, cp1251, cp1252, utf8, utf16be or utf16le")
	case isCharset || isText:
		c.errorf(pos, "text in a MessagePack schema is a `string`")
	case name == "pad":
		c.errorf(pos, "padding cannot stand here")
	case c.binary() && (plain == "varint" || plain == "zigzag" || plain == "varlong"):
		c.errorf(pos, "a varint is a way to store an integer, as in {type: i32, stored: varint}; name that under `types` to use it often")
	case c.binary() && (name == "timestamp" || name == "any"):
		c.errorf(pos, "%s is a type of MessagePack schemas; here, use a number or bytes", name)
	case name == "guid":
		c.errorf(pos, "a guid cannot stand here")
	case !c.binary() && oddScalars[name].Bits > 0:
		c.errorf(pos, "%s is a type of binary schemas; MessagePack picks the width itself, so use %s", name, oddScalars[name].Storage())
	case !c.binary() && plain == "datetime":
		c.errorf(pos, "unknown type %q; did you mean %q?", name, "timestamp")
	case isWidth && c.binary():
		c.errorf(pos, "%s is a width for the fields of a `bits` block, and cannot stand here", name)
	case isWidth:
		c.errorf(pos, "%s is a width for the `bits` blocks of binary schemas; MessagePack picks the width itself", name)
	case plain == "list" || plain == "array":
		c.errorf(pos, "a list is written {list: TYPE}")
	case !c.binary() && slices.Contains(mapWords, plain):
		c.errorf(pos, "a map is written {map: KEY, to: TYPE}")
	case foreignTypes[plain] != "":
		c.errorf(pos, "unknown type %q; did you mean %q?", name, foreignTypes[plain])
	default:
		hint := c.notationHint(name)
		if hint == "" {
			hint = c.qualifiedHint(name, c.knownTypes)
		}
		c.errorf(pos, "unknown type %q%s", name, hint)
	}
}

// looksLikeType reports whether a value is a type's name, ours or another language's.
func (c *checker) looksLikeType(node *syntax.Node) bool {
	return node.Kind == syntax.Scalar &&
		(isBuiltinType(node.Text) || foreignTypes[node.Text] != "" || c.named(node.Text, node.Pos) != nil)
}

func (c *checker) knownTypes() []string {
	if c.binary() {
		return slices.Concat(c.visibleTypes(), builtinTypes, []string{"guid"})
	}
	return slices.Concat(c.visibleTypes(), builtinTypes, []string{"timestamp", "guid", "any"})
}
