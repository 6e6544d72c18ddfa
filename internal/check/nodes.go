package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

func (c *checker) errorf(pos diag.Pos, format string, args ...any) {
	c.diags.Errorf(pos, format, args...)
}

func (c *checker) expect(kind syntax.Kind, node *syntax.Node, want string) bool {
	if node.Kind == kind {
		return true
	}
	found := [...]string{syntax.Null: "nothing", syntax.Sequence: "a list", syntax.Mapping: "a mapping"}[node.Kind]
	if node.Kind == syntax.Scalar {
		found = fmt.Sprintf("%.40q", node.Text)
	}
	c.errorf(node.Pos, "expected %s, found %s", want, found)
	return false
}

// pairs returns a mapping's entries. A node that is missing or empty has none.
func (c *checker) pairs(node *syntax.Node, want string) []syntax.Pair {
	if node == nil || node.Kind == syntax.Null || !c.expect(syntax.Mapping, node, want) {
		return nil
	}
	return node.Pairs
}

// list returns a sequence's items. A node that is missing or empty has none.
func (c *checker) list(node *syntax.Node, want string) []*syntax.Node {
	if node == nil || node.Kind == syntax.Null || !c.expect(syntax.Sequence, node, want) {
		return nil
	}
	return node.Items
}

// text returns a scalar's text. The word null is text like any other.
func (c *checker) text(node *syntax.Node, want string) (string, bool) {
	if node.Kind == syntax.Null && node.Text != "" {
		return node.Text, true
	}
	return node.Text, c.expect(syntax.Scalar, node, want)
}

// parse reads a scalar with one of the interpreter's parsers.
func parse[T any](c *checker, node *syntax.Node, want string, parser func(string) (T, error)) (value T, ok bool) {
	text, ok := c.text(node, want)
	if !ok {
		return value, false
	}
	value, err := parser(text)
	if err != nil {
		c.errorf(node.Pos, "%v%s", err, diag.FalseSpaceHint(text))
	}
	return value, err == nil
}

func (c *checker) integer(node *syntax.Node) (model.Num, bool) {
	return parse(c, node, "a number", interp.ParseInt)
}

// bounded reads a number that must lie between least and most.
func (c *checker) bounded(node *syntax.Node, what string, least, most int64) (int, bool) {
	n, ok := c.integer(node)
	if limits := (model.Range{Min: model.Signed(least), Max: model.Signed(most)}); ok && !limits.Has(n) {
		c.errorf(node.Pos, "%s must be from %s, not %s", what, limits, n)
		return 0, false
	}
	return int(n.Int64()), ok
}

// byteCount reads a size such as 4096, 64 KiB or 16 MiB.
func (c *checker) byteCount(node *syntax.Node, what string, least, most int) int {
	n, _ := parse(c, node, "a size such as 16 MiB", func(text string) (int, error) {
		digits, unit := text, 1
		for suffix, bytes := range map[string]int{"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30} {
			if rest, ok := strings.CutSuffix(text, suffix); ok {
				digits, unit = strings.TrimSpace(rest), bytes
			}
		}
		n, err := interp.ParseInt(digits)
		if err != nil {
			return 0, fmt.Errorf("%s is a number of bytes, or one with KiB, MiB or GiB after it, not %.40q", what, text)
		}
		if n.Negative() || n.Bits() > uint64(most/unit) || int(n.Bits())*unit < least {
			return 0, fmt.Errorf("%s must be from %d to %d bytes, not %s", what, least, most, text)
		}
		return int(n.Bits()) * unit, nil
	})
	return cmp.Or(n, most)
}

// word is a choice that the model has no type for.
type word string

func (w word) String() string { return string(w) }

func oneOf[T fmt.Stringer](c *checker, node *syntax.Node, choices ...T) (T, bool) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choice.String()
		if node.Kind == syntax.Scalar && node.Text == names[i] {
			return choice, true
		}
	}
	if text, ok := c.text(node, orList(names)); ok {
		c.errorf(node.Pos, "expected %s, found %q%s", orList(names), text, diag.Hint(text, names))
	}
	return choices[0], false
}

func orList(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// validName reports whether every target can make an identifier of name.
func (c *checker) validName(name string, pos diag.Pos) bool {
	var latin, cyrillic bool
	for i, r := range name {
		switch {
		case r < utf8.RuneSelf && unicode.IsLetter(r):
			latin = true
		case r >= 'Ѐ' && r <= 'џ':
			cyrillic = true
		case i == 0:
			c.errorf(pos, "%q cannot be a name: a name starts with a Latin or Cyrillic letter%s", name, diag.FalseSpaceHint(name))
			return false
		case r != '_' && (r < '0' || r > '9'):
			c.errorf(pos, "%q cannot be a name: it may hold only letters, digits and _, not %q", name, string(r))
			return false
		}
	}
	switch {
	case name == "":
		c.errorf(pos, "a name cannot be empty")
	case utf8.RuneCountInString(name) > maxNameLength:
		c.errorf(pos, "a name has at most %d characters", maxNameLength)
	case latin && cyrillic:
		hint := ""
		if folded := strings.Map(diag.Latin, name); len(folded) == utf8.RuneCountInString(folded) {
			hint = fmt.Sprintf("; did you mean %q?", folded)
		}
		c.errorf(pos, "%q mixes Latin and Cyrillic letters%s", name, hint)
	default:
		return true
	}
	return false
}

// mapping hands out the values of known keys, and remembers which have not been asked for.
type mapping struct {
	c     *checker
	home  *module       // whose defaults hold
	order *model.Endian // that of the list around it, which wins over the module's; or nil
	pos   diag.Pos
	what  string
	rest  []syntax.Pair
	// invalid says that the node was no mapping, so a missing key is not worth a second error.
	invalid bool
}

// mapping reports unknown keys. A misspelt one then stands for the key that was meant.
func (c *checker) mapping(node *syntax.Node, what string, keys ...string) *mapping {
	return c.mappingWithHints(node, what, keys, keyGuide{keys: keys, others: "docs/language.md lists the keys"})
}

func (c *checker) mappingWithHints(node *syntax.Node, what string, keys []string, guide keyGuide) *mapping {
	m := &mapping{c: c, home: c.moduleAt(node.Pos), pos: node.Pos, what: what}
	if name := what[strings.LastIndex(what, " ")+1:]; node.Kind == syntax.Scalar && name != what && slices.Contains(keys, name) {
		c.errorf(node.Pos, "this reads as %s; indent `%s` further than the name that it belongs to", what, name)
		m.invalid = true
	} else if node.Kind != syntax.Null && !c.expect(syntax.Mapping, node, "a mapping for "+what) {
		m.invalid = true
	}
	for _, pair := range node.Pairs {
		if slices.Contains(keys, pair.Key.Text) {
			m.rest = append(m.rest, pair)
			continue
		}
		meant, hint := c.meantKey(pair, keys, guide)
		c.errorf(pair.Key.Pos, "unknown key %q in %s%s", pair.Key.Text, what, hint)
		if meant != "" && node.Get(meant) == nil && !m.has(meant) {
			m.rest = append(m.rest, syntax.Pair{Key: &syntax.Node{Kind: syntax.Scalar, Pos: pair.Key.Pos, Text: meant}, Value: pair.Value})
		}
	}
	return m
}

func (m *mapping) index(key string) int {
	return slices.IndexFunc(m.rest, func(pair syntax.Pair) bool { return pair.Key.Text == key })
}

func (m *mapping) has(key string) bool { return m.index(key) >= 0 }

// take returns a key's value, or nil.
func (m *mapping) take(key string) *syntax.Node {
	i := m.index(key)
	if i < 0 {
		return nil
	}
	value := m.rest[i].Value
	m.rest = slices.Delete(m.rest, i, i+1)
	return value
}

// need is take for a key that must be there.
func (m *mapping) need(key string) *syntax.Node {
	value := m.take(key)
	if value == nil && !m.invalid {
		m.c.errorf(m.pos, "%s needs `%s`", m.what, key)
	}
	return value
}

func (m *mapping) doc() string {
	node := m.take("doc")
	if node == nil || node.Kind == syntax.Null && node.Text == "" {
		return ""
	}
	text, _ := m.c.text(node, "text")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.Join(lines, "\n")
}

func (m *mapping) flag(key string) bool {
	node := m.take(key)
	if node == nil {
		return false
	}
	set, _ := parse(m.c, node, "true or false", interp.ParseBool)
	return set
}

// says reads a key that has one of two words, and reports whether that is the second.
func (m *mapping) says(key string, no, yes word, otherwise bool) bool {
	node := m.take(key)
	if node == nil {
		return otherwise
	}
	choice, _ := oneOf(m.c, node, no, yes)
	return choice == yes
}

// refuseRest reports the keys that nothing has taken.
func (m *mapping) refuseRest(what string) {
	for _, pair := range m.rest {
		m.c.errorf(pair.Key.Pos, "`%s` does not apply to %s", pair.Key.Text, what)
	}
	m.rest = nil
}
