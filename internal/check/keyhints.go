package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// maxListedKeys is the most keys that a message lists.
const maxListedKeys = 9

// otherNames are what other tools call our keys, as plainWord spells them. Of two keys that fit, the first wins.
var otherNames = []struct{ key, names string }{
	{"count", "length len size num n repeat repeatexpr prefix lengthprefix lengthtype counttype sizetype lengthfield"},
	{"until", "terminator terminatedby terminated delimiter end repeatuntil sizeeos"},
	{"list", "items item element elements elem itemtype elementtype repeated vector"},
	{"to", "values valuetype"},
	{"opcode", "id code op packetid messageid msgid cmd command type tag key"},
	{"type", "kind datatype base underlying repr encoding charset enum struct ref"},
	{"doc", "description desc comment comments docs documentation help summary note notes title"},
	{"values", "members items entries variants options constants cases fields"},
	{"cases", "variants options values members branches types oneof"},
	{"then", "fields do body"},
	{"into", "fields parts bits"},
	{"fields", "members properties props seq attributes body payload data layout items"},
	{"else", "default otherwise"},
	{"from", "direction dir sender side source sentby origin"},
	{"when", "if condition state"},
	{"const", "constant contents magic fixed equals literal expect"},
	{"endian", "endianness endianess byteorder order"},
	{"min", "minimum minvalue lower"},
	{"max", "maximum maxvalue upper limit"},
	{"maxSize", "max maxlength maxlen limit"},
	{"nul", "nullterminated zeroterminated"},
	{"nullable", "null option maybe"},
	{"default", "defaultvalue initial init value"},
	{"key", "id index tag order"},
	{"step", "scale precision resolution factor"},
	{"is", "computed expr expression formula"},
	{"secret", "sensitive hidden redact"},
	{"value", "id number values"},
	{"bytes", "hex data raw"},
	{"pktgen", "version format"},
	{"protocol", "name package namespace"},
	{"import", "include includes use extends"},
	{"packets", "messages msgs commands"},
	{"structs", "records classes models objects"},
	{"types", "aliases typedefs"},
	{"frames", "header headers framing"},
	{"examples", "tests samples"},
	{"poly", "polynomial"},
	{"reflect", "refin refout reflected"},
}

// keyGuide says which keys make sense in a place.
type keyGuide struct {
	keys   []string
	others string // what to say where they are too many to list, or not known
}

// meantKey returns the key that an unknown one stands for, if any, and the end of the message about it.
func (c *checker) meantKey(pair syntax.Pair, keys []string, guide keyGuide) (meant, hint string) {
	key, plain := pair.Key.Text, plainWord(pair.Key.Text)
	holdsFields := slices.Contains(guide.keys, "fields") && !slices.Contains(keys, "type")
	if _, near := diag.Nearest(key, keys); !near && holdsFields && c.looksLikeType(pair.Value) {
		return "", fmt.Sprintf("; a field goes in the list under `fields`, as in `fields: [%s]`", flowPair(pair))
	}
	if slices.Contains(keys, "list") && slices.Contains([]string{"if", "when", "condition"}, plain) && c.binary() {
		return "", fmt.Sprintf("; a condition is a block around the field: `- {if: %s, then: [...]}`", flow(pair.Value))
	}
	for _, other := range otherNames {
		if slices.Contains(guide.keys, other.key) && slices.Contains(keys, other.key) && slices.Contains(strings.Fields(other.names), plain) {
			return other.key, fmt.Sprintf("; did you mean %q?", other.key)
		}
	}
	if hint := diag.Hint(key, keys); hint != "" {
		meant, _ = diag.Nearest(key, keys)
		return meant, hint
	}
	switch value := pair.Value; {
	case slices.Contains(keys, "values") && value.Kind == syntax.Scalar && !startsWithLetter(value.Text):
		return "", fmt.Sprintf("; a member goes under `values`, as in `values: {%s}`", flowPair(pair))
	case slices.Contains(guide.keys, "count") && slices.Contains([]string{"maxlength", "maxlen", "maxcount", "maxitems", "maxsize"}, plain):
		return "", fmt.Sprintf("; a limit goes on the count, as in `count: {type: u16, max: %s}`", flow(value))
	case len(guide.keys) <= maxListedKeys:
		return "", "; expected " + orList(guide.keys)
	}
	return "", "; " + guide.others
}

// typeKeyGuide narrows the keys of a type to those of its kind.
func (c *checker) typeKeyGuide(node *syntax.Node) keyGuide {
	name := ""
	if inner := node.Get("type"); inner != nil {
		name = inner.Text
	}
	_, isText := charsets[name]
	_, isInt := bitScalar(name)
	var keys []string
	switch {
	case node.Get("list") != nil:
		keys = []string{"count", "until", "fields", "endian", "array"}
	case node.Get("map") != nil:
		keys = []string{"to", "fields"}
	case isText:
		keys = []string{"count", "until", "nul", "unit", "const", "secret"}
	case name == "bytes" || name == "string":
		keys = []string{"count", "until", "const", "secret"}
	case name == "pad":
		return keyGuide{keys: []string{"count", "lenient", "doc"}}
	case name == "f32" || name == "f64":
		keys = []string{"min", "max", "step", "stored", "endian", "const"}
	case isInt:
		keys = []string{"min", "max", "const", "stored", "endian", "is"}
	case name == "bool":
		keys = []string{"const", "stored"}
	default:
		return keyGuide{keys: c.keysOfEncoding(typeKeys, name == "" || name == "array" || name == "list"), others: "docs/language.md lists the keys of each type"}
	}
	return keyGuide{keys: c.keysOfEncoding(append(keys, "optional", "nullable", "key", "default", "doc"), false)}
}

// keysOfEncoding drops the keys that only the other encoding has, and `type` where a type is named already.
func (c *checker) keysOfEncoding(keys []string, needsType bool) []string {
	foreign := []string{"count", "until", "nul", "unit", "const", "stored", "endian", "step", "is", "optional"}
	if c.binary() {
		foreign = []string{"key", "default", "map", "to"}
	}
	if !needsType {
		foreign = append(foreign, "type", "list")
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(foreign, key) })
}
