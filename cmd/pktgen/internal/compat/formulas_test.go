package compat_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// Most edits of a formula spoil a large schema. In these, each formula reads a few small numbers that all records have.

const computingTypes = `
types:
  Char: {type: u8, max: 200, wire: [digit: {type: u8, is: value + 1}], value: digit - 1}
  Other: {type: u8, max: 200, wire: [digit: {type: u8, is: value ^ 1}], value: digit ^ 1}
enums: {Kind: {type: u8, values: {one: 0, two: 1, three: 2}}}
context: {level: {type: u8, default: 1, max: 3}, mood: {type: Kind, default: one}}
`

func (m *mutant) formula(depth int, words ...string) string {
	switch n := m.IntN(6); {
	case depth == 0 || n == 0:
		return oneOf(m, append(words, "a", "b", "a", "len(data)", "ones(b)")...)
	case n == 1:
		return fmt.Sprintf("(%s if %s else %s)", m.formula(depth-1, words...), oneOf(m, "a > b", "a == 1", "b & 1"), oneOf(m, "0", "2", "b"))
	}
	return fmt.Sprintf("(%s %s %s)", m.formula(depth-1, words...), oneOf(m, "+", "*", "/", "%", "|", ">>"), oneOf(m, "1", "2", "Kind.three", m.formula(0, words...)))
}

func (m *mutant) computingItem() string {
	m.edits++
	name, number := fmt.Sprint("f", m.edits), oneOf(m, "u8", "u16", "Char", "Other", "Kind")
	return strings.ReplaceAll(oneOf(m,
		"@: {list: "+number+", count: "+m.formula(1, "level")+"}",
		"@: {type: u8, is: "+m.formula(2, "level")+"}",
		"{if: "+m.formula(2)+" > 1, then: [@: "+number+"]}",
		"{if: b != 0 and a / b == 1, then: [@: u8]}",
		"{switch: "+m.formula(1)+" % 2, cases: {0: [@: u8], 1: []}}",
		"@n: u8, @: {list: u8, count: @n}",
		"@n: u8, @: {type: ascii, count: @n}, {if: @n > 1, then: [@more: u8]}",
		"@n: {type: Char, is: len(@) + 1}, @: {type: bytes, count: @n - 1}",
		"@: {type: "+oneOf(m, number, "Leaf", "Node", "guid")+", nullable: true}",
		"@on: bool, {if: @on, then: [@: "+number+"]}",
		"@: {type: bytes, count: 16}",
		"@: "+oneOf(m, "Node", "{list: Node, count: Char}", "{type: Node, tag: a % 3}"),
		"@kind: Kind, @: {type: Node, tag: @kind}",
	), "@", name)
}

func computingSchema(_ *testing.T, _ uint64, random *rand.Rand) *syntax.Node {
	for {
		m := &mutant{Rand: random}
		fields := func(n int) string {
			items := []string{"a: {type: u8, max: 3}, b: {type: u8, max: 3}, data: {type: bytes, count: {type: u8, max: 2}}"}
			for range n {
				items = append(items, m.computingItem())
			}
			return "[" + strings.Join(items, ", ") + "]"
		}
		text := header + computingTypes +
			"unions: {Node: {tag: " + oneOf(m, "u8", "Char", "Kind") + ", cases: {0: Leaf, 1: Link, 2: Twig}}}\n" +
			"structs: {Leaf: {fields: [x: u8]}, Link: {fields: [next: {type: " + oneOf(m, "Link", "Node") + ", nullable: true}, y: u8]}, Twig: {fields: " + fields(1) + "}}\n" +
			"packets: {P: {from: server, opcode: 1, sets: {level: " + m.formula(1, "level") + " % 4, mood: " + oneOf(m, "two", "a % 3") + "}, fields: " + fields(3) + "}}\n"
		diags := &diag.List{}
		if check.Schema("computing.yaml", []byte(text), diags); diags.Errors() == 0 {
			return parse(text)
		}
	}
}

// formulaKeys are those whose value may be a formula.
var formulaKeys = []string{"if", "switch", "count", "size", "zlib", "is", "tag", "value"}

// formulasOf returns the formulas that a mapping has itself.
func formulasOf(n *syntax.Node) (all []*syntax.Node) {
	for _, pair := range n.Pairs {
		if pair.Key.Text == "sets" {
			for _, set := range pair.Value.Pairs {
				all = append(all, set.Value)
			}
		} else if slices.Contains(formulaKeys, pair.Key.Text) && pair.Value.Kind == syntax.Scalar {
			all = append(all, pair.Value)
		}
	}
	return all
}

func editFormula(change func(*mutant, *syntax.Node)) func(*mutant) {
	return edit(func(n *syntax.Node) bool { return formulasOf(n) != nil }, func(m *mutant, n *syntax.Node) { change(m, oneOf(m, formulasOf(n)...)) })
}

// replaceOne replaces a random match in a scalar.
func (m *mutant) replaceOne(n *syntax.Node, pattern *regexp.Regexp, with func(string) string) {
	if places := pattern.FindAllStringIndex(n.Text, -1); places != nil {
		at := oneOf(m, places...)
		n.Text = n.Text[:at[0]] + with(n.Text[at[0]:at[1]]) + n.Text[at[1]:]
	}
}

var (
	operator = regexp.MustCompile(` ([-+*/%|^&]|<<|>>) `)
	operand  = regexp.MustCompile(`\b([ab]|level|[1-9])\b`)
	guarded  = regexp.MustCompile(`^(.*) and (.*)$`)
)

func isUnion(n *syntax.Node) bool { return n.Get("cases") != nil && n.Get("switch") == nil }

var formulaDamages = []func(*mutant){
	editFormula((*mutant).changeToken),
	editFormula(func(m *mutant, n *syntax.Node) {
		m.replaceOne(n, operator, func(string) string { return " " + oneOf(m, "+", "-", "*", "/", "%", "|", "^", "&", "<<", ">>") + " " })
	}),
	editFormula(func(m *mutant, n *syntax.Node) {
		m.replaceOne(n, operand, func(string) string { return oneOf(m, "a", "b", "1", "2", "len(data)", "ones(data)") })
	}),
	editFormula(func(_ *mutant, n *syntax.Node) { n.Text = guarded.ReplaceAllString(n.Text, "$2 and $1") }),
	edit(has("wire"), func(m *mutant, n *syntax.Node) { // another conversion that still gives each value back
		other := tree("{wire: [digit: {type: u8, is: value + %d}], value: digit - %[1]d}", m.IntN(3))
		put(n, "wire", other.Get("wire"))
		put(n, "value", other.Get("value"))
	}),
	edit(isUnion, func(m *mutant, n *syntax.Node) { oneOf(m, n.Get("cases").Pairs...).Key.Text = fmt.Sprint(m.IntN(5)) }),
	edit(isUnion, func(m *mutant, n *syntax.Node) { put(n, "tag", scalar(oneOf(m, "u8", "u16", "Char", "Kind"))) }),
	edit(has("type"), func(m *mutant, n *syntax.Node) { put(n, "is", scalar(oneOf(m, "a", "len(data)"))) }),
}

// renameEverywhere gives a new name to something that no other thing shares its name with.
func renameEverywhere(m *mutant) {
	m.edits++
	from, to := oneOf(m, "a", "b", "data", "digit", "Char", "Node", "Leaf", "Link", "level"), m.name()
	each(m.root, func(n *syntax.Node) {
		for _, named := range append(formulasOf(n), n) {
			named.Text = token.ReplaceAllStringFunc(named.Text, func(word string) string { return pick(word == from, to, word) })
		}
		for _, pair := range n.Pairs {
			pair.Key.Text = pick(pair.Key.Text == from, to, pair.Key.Text)
		}
	})
}

// editPair edits a field and the item after it.
func editPair(test func(first syntax.Pair, second *syntax.Node) bool, change func(first syntax.Pair, second *syntax.Node) []*syntax.Node) func(*mutant) {
	at := func(n *syntax.Node) int {
		for i := 0; i+1 < len(n.Items); i++ {
			if len(n.Items[i].Pairs) == 1 && len(n.Items[i+1].Pairs) > 0 && test(n.Items[i].Pairs[0], n.Items[i+1]) {
				return i
			}
		}
		return -1
	}
	return edit(func(n *syntax.Node) bool { return at(n) >= 0 }, func(_ *mutant, n *syntax.Node) {
		i := at(n)
		n.Items = slices.Replace(n.Items, i, i+2, change(n.Items[i].Pairs[0], n.Items[i+1])...)
	})
}

func says(n *syntax.Node, key, text string) bool { return n.Get(key) != nil && n.Get(key).Text == text }

// formulaRefactors keep every byte of a computing schema.
var formulaRefactors = []func(*mutant){
	renameEverywhere,
	renameEverywhere,
	editFormula(func(m *mutant, n *syntax.Node) {
		m.replaceOne(n, operand, func(word string) string { return pick(word[0] <= '9', "0x0"+word, "("+word+")") })
	}),
	edit(isUnion, func(m *mutant, n *syntax.Node) { m.shuffle(n.Get("cases")) }),
	edit(func(n *syntax.Node) bool { return says(n, "count", "16") }, func(_ *mutant, n *syntax.Node) { *n = *scalar("guid") }),
	editPair(func(count syntax.Pair, list *syntax.Node) bool {
		return count.Value.Text == "u8" && says(list.Pairs[0].Value, "count", count.Key.Text)
	}, func(count syntax.Pair, list *syntax.Node) []*syntax.Node {
		return []*syntax.Node{tree("{%s: {type: u8, is: len(%s)}}", count.Key.Text, list.Pairs[0].Key.Text), list}
	}),
	editPair(func(flag syntax.Pair, block *syntax.Node) bool {
		return says(block, "if", flag.Key.Text) && len(block.Pairs) == 2 && len(block.Get("then").Items) == 1 && len(block.Get("then").Items[0].Pairs) == 1
	}, func(_ syntax.Pair, block *syntax.Node) []*syntax.Node {
		field := block.Get("then").Items[0].Pairs[0]
		return []*syntax.Node{tree("{%s: {type: %s, nullable: true}}", field.Key.Text, cmp.Or(field.Value.Text, "u8"))}
	}),
}

func TestNoWireBreakMeansFormulasGiveTheSame(t *testing.T) {
	requireTrueVerdicts(t, func(visit func(*testing.T, mutation)) {
		eachMutationOf(t, 30, computingSchema, slices.Concat(damages, formulaDamages, formulaDamages, formulaRefactors), visit)
	})
}

func TestRespelledFormulasKeepTheWire(t *testing.T) {
	respelled := 0
	eachMutationOf(t, 10, computingSchema, formulaRefactors, func(t *testing.T, m mutation) {
		respelled++
		require.False(t, compat.Breaks(m.findings, compat.Wire), "%s", m)
	})
	require.Positive(t, respelled)
}
