package compat_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/check"
	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/syntax"
)

// Few and narrow fields often line up by chance after an edit, which is where a wrong pass would hide.
var narrowTypes = []string{
	"bool", "u1", "u2", "u3", "u4", "u5", "u8", "u16", "i3", "Team", "{type: u8, max: 5}", "{type: i8, min: -2, max: 3, near: 2}",
	"{type: f32, min: -1, max: 2, step: 1}", "{type: f32, stored: i4, step: 0.5, near: 2}", "{type: f32, stored: u8, step: 2}",
	"{type: ascii, count: u2}", "{type: bytes, count: 1}", "{list: u4, count: u2}", "{list: u8, count: {type: u8, max: 2}}", "{list: bool, count: 3}",
}

var narrowFillers = []string{"{type: u1, const: 0}", "{type: u3, const: 0}", "{type: u4, const: 3}", "{type: u8, const: 0}", "{type: u8, const: 1}"}

// narrowItem returns an item for a bits block, whose fields may also have some more types.
func (m *mutant) narrowItem(more ...string) string {
	m.edits++
	name := fmt.Sprint("f", m.edits, "x", m.IntN(100))
	switch n := m.IntN(14); {
	case n < 2:
		return "_: " + oneOf(m, narrowFillers...)
	case n == 2:
		return fmt.Sprintf("{if: proto > 1, then: [%s]}", m.narrowItem(more...))
	case n == 3:
		return fmt.Sprintf("{bits: %s, fields: [%s]}", oneOf(m, "lsb", "msb"), m.narrowItem(more...))
	case n < 8 && len(more) > 0:
		return name + ": " + oneOf(m, more...)
	}
	return name + ": " + oneOf(m, narrowTypes...)
}

func (m *mutant) narrowItems(more ...string) string {
	var items []string
	for range 1 + m.IntN(3) {
		items = append(items, m.narrowItem(more...))
	}
	if m.IntN(4) == 0 {
		items = append(items, fmt.Sprintf("on%d: bool, {if: on%[1]d, then: [%s]}", m.IntN(100), m.narrowItem(more...)))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func narrowSchema(_ *testing.T, _ uint64, random *rand.Rand) *syntax.Node {
	for {
		m := &mutant{Rand: random}
		text := header + "datagram: true\ncontext: {proto: {type: u8, default: 1, max: 2}}\n" +
			"enums: {Team: {type: u8, closed: true, values: {none: 0, red: 1, blue: 2}}}\n" +
			"structs: {Item: {fields: " + m.narrowItems() + "}}\n" +
			packetOf(
				fmt.Sprintf("{bits: %s, fields: %s}", oneOf(m, "lsb", "msb"),
					m.narrowItems("Item", "{changes: Item}", "{list: Item, count: u2}", "{list: {changes: Item}, count: 2}")),
				oneOf(m, "last: u8", "_: {type: pad, count: 1}", "last: {list: u3, count: u2}", "{bits: lsb, fields: "+m.narrowItems()+"}",
					"{split: u8, into: [high: {type: u8, mask: 0xE0}, _: {type: pad, mask: 0x1F}]}"))
		diags := &diag.List{}
		if check.Schema("narrow.yaml", []byte(text), diags); diags.Errors() == 0 {
			return parse(text)
		}
	}
}

func isBlock(n *syntax.Node) bool { return n.Get("bits") != nil && n.Get("fields") != nil }

func holdsBlock(n *syntax.Node) bool { return slices.ContainsFunc(n.Items, isBlock) }

var narrowDamages = []func(*mutant){
	edit(isFields, func(m *mutant, n *syntax.Node) {
		n.Items = slices.Insert(n.Items, oneOf(m, len(n.Items), m.IntN(len(n.Items))), tree("[%s]", m.narrowItem()).Items[0])
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) {
		n.Items = append(n.Items, tree("{%s: %s}", m.name(), oneOf(m, "bool", "u2", "u3", "u5")))
	}),
	edit(isFields, func(m *mutant, n *syntax.Node) {
		if field := oneOf(m, n.Items...); len(field.Pairs) == 1 {
			field.Pairs[0].Value = tree("%s", oneOf(m, slices.Concat(narrowTypes, narrowFillers)...))
		}
	}),
	edit(isBlock, func(m *mutant, n *syntax.Node) { put(n, "bits", scalar(oneOf(m, "lsb", "msb"))) }),
	edit(holdsBlock, func(m *mutant, n *syntax.Node) { // a block is cut in two, or its end leaves it
		i := slices.IndexFunc(n.Items, isBlock)
		first, second := n.Items[i].Get("fields"), clone(n.Items[i])
		at := m.IntN(len(first.Items) + 1)
		first.Items, second.Get("fields").Items = first.Items[:at], second.Get("fields").Items[at:]
		n.Items = slices.Insert(n.Items, i+1, pick(m.IntN(2) == 0, []*syntax.Node{second}, second.Get("fields").Items)...)
	}),
	edit(holdsBlock, func(_ *mutant, n *syntax.Node) { // a block is dissolved
		i := slices.IndexFunc(n.Items, isBlock)
		n.Items = slices.Replace(n.Items, i, i+1, n.Items[i].Get("fields").Items...)
	}),
}

// unfoldBits writes out the block that a packet's or a struct's `bits` stands for.
var unfoldBits = edit(func(n *syntax.Node) bool { return isBlock(n) && (n.Get("from") != nil || len(n.Pairs) == 2) }, func(_ *mutant, n *syntax.Node) {
	block := tree("[{bits: %s}]", n.Get("bits").Text)
	put(block.Items[0], "fields", n.Get("fields"))
	put(n, "fields", block)
	if n.Get("from") != nil {
		n.Pairs = slices.DeleteFunc(n.Pairs, func(p syntax.Pair) bool { return p.Key.Text == "bits" })
	}
})

var oddWidth = regexp.MustCompile(`^u[1-7]$`)

// narrowRefactors keep every byte of a narrow schema.
var narrowRefactors = []func(*mutant){
	edit(isFields, func(m *mutant, n *syntax.Node) { // a width becomes a max
		if field := oneOf(m, n.Items...); len(field.Pairs) == 1 && oddWidth.MatchString(field.Pairs[0].Value.Text) {
			width, _ := strconv.Atoi(field.Pairs[0].Value.Text[1:])
			field.Pairs[0].Value = tree("{type: u8, max: %d}", 1<<width-1)
		}
	}),
	edit(has("opcode"), func(_ *mutant, n *syntax.Node) { // whole bytes or a packed list get a block
		if fields := n.Get("fields").Items; fields[len(fields)-1].Get("last") != nil {
			block := tree("{bits: msb, fields: []}")
			block.Get("fields").Items, fields[len(fields)-1] = []*syntax.Node{fields[len(fields)-1]}, block
		}
	}),
	unfoldBits,
}

func TestNoWireBreakMeansOldBitsReadTheSame(t *testing.T) {
	requireTrueVerdicts(t, func(visit func(*testing.T, mutation)) {
		eachMutationOf(t, 60, narrowSchema, slices.Concat(damages, narrowDamages, narrowDamages, narrowDamages, narrowRefactors), visit)
	})
}

func TestRespelledBitsAreNoChange(t *testing.T) {
	respelled := 0
	eachMutationOf(t, 20, narrowSchema, narrowRefactors, func(t *testing.T, m mutation) {
		respelled++
		require.False(t, compat.Breaks(m.findings, compat.Compatible), "%s", m)
	})
	require.Positive(t, respelled)
}
