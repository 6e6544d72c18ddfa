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
	"lenient", "secret", "of", "checksum", "from", "array", "keys", "step", "clamp", "near", "changes", "is", "tag",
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
			c.errorf(node.Pos, "expected a type, found a list; a list is written %s", c.respellBrackets(node))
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
	if node.Get("wire") != nil {
		c.errorf(node.Pos, "a type with `wire` needs a name; declare it under `types`")
		return nil
	}
	spec := &typeSpec{mapping: c.mappingWithHints(node, "a type", typeKeys, c.typeKeyGuide(node)), namePos: node.Pos}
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
