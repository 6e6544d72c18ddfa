package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/syntax"
)

// This file puts other languages' notations for types, such as u8[] and Option<T>, into ours. It serves only messages.

const maxNotationLength = 200

var (
	listWords = []string{
		"list", "ilist", "ireadonlylist", "arraylist", "ienumerable", "array", "vec", "vector", "slice", "seq", "sequence",
		"repeated", "set", "hashset",
	}
	mapWords      = []string{"map", "dict", "dictionary", "idictionary", "hashmap", "btreemap", "unorderedmap", "record"}
	nullableWords = []string{"option", "optional", "nullable", "maybe"}

	countAfter   = regexp.MustCompile(`^(.+?) *[\[(] *(\w*) *[\])]$`)                    // u8[], u8[4], string(16)
	countBefore  = regexp.MustCompile(`^\[(\w*)\] *(.+)$`)                               // []u8, [4]u8
	countInside  = regexp.MustCompile(`^\[(.+?)(?:; *(\w+))?\]$`)                        // [u8], [u8; 4]
	goMap        = regexp.MustCompile(`^map\[(\w+)\](.+)$`)                              // map[string]u8
	generic      = regexp.MustCompile(`^(?:\w+(?:::|\.))*(\w+) *[<\[(] *(.+?) *[>\])]$`) // List<u8>, dict[str, int]
	wordBefore   = regexp.MustCompile(`^(\w+) (?:of )?(.+)$`)                            // repeated u8, list of u8
	endianSuffix = regexp.MustCompile(`^(\w+?)_?(?i:(le|be))$`)                          // u16le
)

// respelled is a type in our notation.
type respelled struct {
	name    string   // or "" if the options say it all
	options []string // each is "key: value"
}

func (t respelled) with(key, value string) respelled {
	return respelled{t.name, append(slices.Clip(t.options), key+": "+value)}
}

func (t respelled) String() string {
	switch {
	case len(t.options) == 0:
		return t.name
	case t.name == "":
		return "{" + strings.Join(t.options, ", ") + "}"
	}
	return "{type: " + t.name + ", " + strings.Join(t.options, ", ") + "}"
}

// notationHint returns the end of a message about a type in another notation, or "".
func (c *checker) notationHint(text string) string {
	if strings.Count(text, "<") > strings.Count(text, ">") {
		text += ">" // inside brackets, YAML cuts Map<K, V> at its comma
	}
	t := c.respell(text)
	if len(t.options) == 0 {
		return ""
	}
	hint := "; write " + t.String()
	if strings.Contains(hint, "count: u16") && !strings.Contains(text, "[u16]") {
		hint += ", where `count` is the type of the count before it, a fixed number or an earlier field"
	}
	if t.options[0] == "list: u8" {
		hint += "; for raw data, " + respelled{"bytes", t.options[1:]}.String()
	}
	return hint
}

// respellBrackets is for [u8] and [u8; 4], which YAML reads as lists.
func (c *checker) respellBrackets(list *syntax.Node) string {
	if len(list.Items) == 1 && list.Items[0].Kind == syntax.Scalar {
		if t := c.respell("[" + list.Items[0].Text + "]"); len(t.options) > 0 {
			return t.String()
		}
	}
	return "{list: TYPE}"
}

// respell returns text as a name if it knows no better.
func (c *checker) respell(text string) respelled {
	text = strings.TrimSpace(text)
	if len(text) > maxNotationLength {
		return respelled{name: "TYPE"}
	}
	if inner := strings.Trim(text, "?*"); inner != text && inner != "" {
		return c.respell(inner).with("nullable", "true")
	}
	if m := goMap.FindStringSubmatch(text); m != nil {
		return c.respellMap(m[1], m[2])
	}
	for _, form := range []*regexp.Regexp{generic, wordBefore} {
		if m := form.FindStringSubmatch(text); m != nil && isBalanced(m[2]) {
			if t, ok := c.respellGeneric(plainWord(m[1]), m[2]); ok {
				return t
			}
		}
	}
	if m := countBefore.FindStringSubmatch(text); m != nil {
		return c.respellList(m[2], m[1])
	}
	for _, form := range []*regexp.Regexp{countAfter, countInside} {
		if m := form.FindStringSubmatch(text); m != nil {
			return c.respellList(m[1], m[2])
		}
	}
	return c.respellName(text)
}

// isBalanced tells List<A> from List<A>[], whose last bracket is not the pair of its first.
func isBalanced(text string) bool {
	depth := 0
	for _, r := range text {
		if depth += bracketStep(r); depth < 0 {
			return false
		}
	}
	return depth == 0
}

func bracketStep(r rune) int {
	switch r {
	case '<', '[', '(':
		return 1
	case '>', ']', ')':
		return -1
	}
	return 0
}

// cutArguments cuts at the first comma outside brackets.
func cutArguments(text string) (first, second string) {
	depth := 0
	for i, r := range text {
		if depth += bracketStep(r); depth == 0 && r == ',' {
			return text[:i], strings.TrimSpace(text[i+1:])
		}
	}
	return text, ""
}

func (c *checker) respellGeneric(word, arguments string) (respelled, bool) {
	first, second := cutArguments(arguments)
	switch {
	case slices.Contains(listWords, word):
		return c.respellList(first, second), true
	case slices.Contains(mapWords, word):
		return c.respellMap(first, cmp.Or(second, "TYPE")), true
	case slices.Contains(nullableWords, word):
		return c.respell(first).with("nullable", "true"), true
	}
	return respelled{}, false
}

func (c *checker) respellList(item, count string) respelled {
	t := c.respell(item)
	_, isText := charsets[t.name]
	switch {
	case item == "char" && c.binary():
		t = respelled{name: "ascii"}
	case item == "char":
		t = respelled{name: "string"}
	case item == "byte":
		t = respelled{name: "bytes"}
	case count != "" && len(t.options) == 0 && (isText || t.name == "string" || t.name == "bytes" || t.name == "pad"): // the count is its own
	default:
		t = respelled{}.with("list", t.String())
	}
	return c.withCount(t, count)
}

func (c *checker) withCount(t respelled, count string) respelled {
	if !c.binary() {
		return t
	}
	return t.with("count", cmp.Or(count, "u16"))
}

func (c *checker) respellMap(key, value string) respelled {
	k, v := c.respell(key).String(), c.respell(value).String()
	if !c.binary() {
		return respelled{}.with("map", k).with("to", v)
	}
	return c.withCount(respelled{}.with("list", "Entry"), "").with("fields", fmt.Sprintf("[key: %s, value: %s]", k, v))
}

func (c *checker) respellName(name string) respelled {
	plain := plainWord(name)
	isText := slices.Contains(foreignText, plain)
	switch {
	case isText && c.binary():
		return respelled{name: "utf8"}
	case isText:
		return respelled{name: "string"}
	case foreignTypes[plain] != "":
		return respelled{name: foreignTypes[plain]}
	}
	if m := endianSuffix.FindStringSubmatch(name); m != nil && c.binary() {
		number := cmp.Or(foreignTypes[plainWord(m[1])], m[1])
		if _, isInt := bitScalar(number); isInt || number == "f32" || number == "f64" {
			return respelled{name: number}.with("endian", map[string]string{"le": "little", "be": "big"}[strings.ToLower(m[2])])
		}
	}
	return respelled{name: name}
}
