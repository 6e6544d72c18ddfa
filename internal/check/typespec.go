package check

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

var scalars = func() map[string]model.Scalar {
	byName := map[string]model.Scalar{}
	for _, bits := range []int{8, 16, 32, 64} {
		for _, s := range []model.Scalar{{Bits: bits}, {Bits: bits, Signed: true}} {
			byName[s.String()] = s
		}
	}
	return byName
}()

// oddScalars are whole bytes that no machine type has. Format 1 reserved only u24, so a schema's own name wins over the others.
var oddScalars = map[string]model.Scalar{
	"u24": {Bits: 24}, "i24": {Bits: 24, Signed: true}, "u40": {Bits: 40}, "u48": {Bits: 48}, "u56": {Bits: 56},
}

var charsets = map[string]model.Charset{
	"ascii": model.ASCII, "cp1251": model.CP1251, "cp1252": model.CP1252,
	"utf8": model.UTF8, "utf16be": model.UTF16BE, "utf16le": model.UTF16LE,
}

var builtinTypes = slices.Concat(
	slices.Sorted(maps.Keys(scalars)), slices.Sorted(maps.Keys(charsets)),
	[]string{"f32", "f64", "bool", "bytes", "pad", "string"},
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

// bitScalar reads u1 to u64, and i2 to i64.
func bitScalar(name string) (model.Scalar, bool) {
	width, err := strconv.Atoi(strings.TrimLeft(name, "ui"))
	scalar := model.Scalar{Bits: width, Signed: strings.HasPrefix(name, "i")}
	return scalar, err == nil && width >= 1 && width <= 64 && scalar.String() == name && name != "i1"
}

// isReservedWidth reports u1 to u32, which format 1 reserved. A schema's own name wins over the other widths.
func isReservedWidth(name string) bool {
	scalar, ok := bitScalar(name)
	return ok && !scalar.Signed && scalar.Bits <= 32
}

func isBuiltinType(name string) bool {
	return isReservedWidth(name) || slices.Contains(builtinTypes, name)
}

var typeKeys = []string{
	"type", "list", "map", "to", "doc", "count", "until", "unit", "nul", "sentinel", "optional", "fields",
	"const", "min", "max", "endian", "stored", "offset", "mask", "role", "key", "default", "nullable", "value",
	"lenient", "secret", "of", "checksum", "from", "array", "keys", "step", "clamp", "near", "changes",
}

// typeSpec is a type as it is written: a name or a mapping. Each reader takes the options that it knows.
type typeSpec struct {
	*mapping
	name    string // empty for a list or map, or if none is given
	namePos diag.Pos
	aliased bool // it was reached through an alias
}

// typeSpec returns nil after an error.
func (c *checker) typeSpec(node *syntax.Node) *typeSpec {
	if node.Kind != syntax.Mapping {
		if node.Kind == syntax.Sequence {
			c.errorf(node.Pos, "expected a type, found a list; a list is written {list: TYPE}")
			return nil
		}
		name, ok := c.text(node, "a type")
		if !ok {
			return nil
		}
		if def := c.named(name, node.Pos); def != nil && def.alias != nil {
			return c.expand(def)
		}
		return &typeSpec{mapping: &mapping{c: c, home: c.moduleAt(node.Pos), pos: node.Pos, what: name}, name: name, namePos: node.Pos}
	}
	spec := &typeSpec{mapping: c.mapping(node, "a type", typeKeys...), namePos: node.Pos}
	if spec.has("list") || spec.has("map") || !spec.has("type") {
		return spec
	}
	inner := c.typeSpec(spec.take("type"))
	if inner == nil {
		return nil
	}
	if inner.aliased && (spec.has("count") || spec.has("until")) {
		inner.take("count")
		inner.take("until")
	}
	for _, pair := range inner.rest {
		if !spec.has(pair.Key.Text) {
			spec.rest = append(spec.rest, pair)
		} else if !inner.aliased { // a use overrides its alias
			c.errorf(pair.Key.Pos, "`%s` is given twice", pair.Key.Text)
		}
	}
	spec.name, spec.namePos, spec.aliased, spec.home = inner.name, inner.namePos, inner.aliased, inner.home
	return spec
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

// scalar reads the name of a plain integer type.
func (c *checker) scalar(node *syntax.Node) (model.Scalar, bool) {
	name, ok := c.text(node, "an integer type")
	scalar, isInt := scalars[name]
	if ok && !isInt {
		c.notAnInteger(name, node.Pos)
	}
	return scalar, ok && isInt
}

// wireScalar is scalar for a place that also takes the odd widths.
func (c *checker) wireScalar(node *syntax.Node) (model.Scalar, bool) {
	if scalar, ok := oddScalars[node.Text]; ok {
		return scalar, true
	}
	return c.scalar(node)
}

func (c *checker) notAnInteger(name string, pos diag.Pos) {
	if isBuiltinType(name) || c.named(name, pos) != nil || oddScalars[name].Bits > 0 {
		c.errorf(pos, "expected an integer type such as u16, found %s", name)
	} else {
		c.unknownType(name, pos)
	}
}
