package compat_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
	"github.com/pktgen/pktgen/internal/sample"
	"github.com/pktgen/pktgen/internal/syntax"
	"github.com/pktgen/pktgen/internal/testkit/schematest"
)

// declaredNames returns the keys that name fields, packets, structs, enums and their members.
func (m *mutant) declaredNames() (groups [][]*syntax.Node) {
	keys := func(nodes ...*syntax.Node) (all []*syntax.Node) {
		for _, n := range nodes {
			if n == nil {
				continue
			}
			for _, pair := range n.Pairs {
				all = append(all, pair.Key)
			}
		}
		return all
	}
	var fields []*syntax.Node
	each(m.root, func(n *syntax.Node) {
		for _, item := range n.Items {
			if len(item.Pairs) == 1 {
				fields = append(fields, item.Pairs[0].Key)
			}
		}
		groups = append(groups, keys(n.Get("values")))
	})
	groups = append(groups, fields, fields, fields, keys(m.root.Get("packets")), keys(m.root.Get("structs"), m.root.Get("unions")), keys(m.root.Get("enums"), m.root.Get("flags")))
	return slices.DeleteFunc(groups, func(group []*syntax.Node) bool { return len(group) == 0 })
}

func (m *mutant) respelled(name string) string {
	return oneOf(m, names.Pascal(name), names.Camel(name), names.Go(name), strings.Join(names.Words(names.Pascal(name)), "_"))
}

// respell gives a name another spelling wherever it is used.
func respell(m *mutant) {
	from := oneOf(m, oneOf(m, m.declaredNames()...)...).Text
	to := m.respelled(from)
	replace := func(n *syntax.Node) {
		n.Text = token.ReplaceAllStringFunc(n.Text, func(word string) string {
			return pick(word == from && names.Go(to) == names.Go(from) && to != "", to, word)
		})
	}
	each(m.root, func(n *syntax.Node) {
		if n.Get("const") != nil || n.Get("default") != nil {
			return
		}
		if !n.Quoted {
			replace(n)
		}
		for _, pair := range n.Pairs {
			replace(pair.Key)
		}
	})
}

// swapNames exchanges two names of a kind, wherever they are declared, and may respell them.
func swapNames(m *mutant) {
	group := oneOf(m, m.declaredNames()...)
	a, b := oneOf(m, group...), oneOf(m, group...)
	a.Text, b.Text = oneOf(m, b.Text, m.respelled(b.Text)), oneOf(m, a.Text, m.respelled(a.Text))
}

// reuseName renames one thing, and may give its old name to another.
func reuseName(m *mutant) {
	group := oneOf(m, m.declaredNames()...)
	a, b := oneOf(m, group...), oneOf(m, group...)
	b.Text = oneOf(m, a.Text, m.respelled(a.Text))
	a.Text = oneOf(m, a.Text, m.name())
}

// ungroup puts a struct's fields in its place, with or without its name before theirs.
var ungroup = edit(isFields, func(m *mutant, n *syntax.Node) {
	i := m.IntN(len(n.Items))
	holder := n.Items[i].Pairs[0]
	fields := cmp.Or(holder.Value.Get("fields"), m.root.Get("structs").Get(holder.Value.Text).Get("fields"))
	if fields == nil || holder.Value.Get("list") != nil || m.root.Get("frames") == nil {
		return
	}
	fields, prefix := clone(fields), oneOf(m, "", holder.Key.Text+"_")
	for _, field := range fields.Items {
		if len(field.Pairs) == 1 {
			field.Pairs[0].Key.Text = prefix + field.Pairs[0].Key.Text
		}
	}
	n.Items = slices.Replace(n.Items, i, i+1, fields.Items...)
})

// regroup moves some adjacent fields into a new struct.
var regroup = edit(isFields, func(m *mutant, n *syntax.Node) {
	from := m.IntN(len(n.Items))
	to := from + 1 + m.IntN(len(n.Items)-from)
	inner := &syntax.Node{Kind: syntax.Sequence, Items: slices.Clone(n.Items[from:to])}
	if m.root.Get("frames") != nil && !m.isRead(inner) && !m.isShared(inner) && !m.takesCount(inner) {
		field := tree("{%s: {type: Struct%[1]s}}", m.name())
		put(field.Pairs[0].Value, "fields", inner)
		n.Items = slices.Replace(n.Items, from, to, field)
	}
})

// takesCount reports whether something in an item may have a field as its count or tag. In another struct, that would become a member.
func (m *mutant) takesCount(item *syntax.Node) (takes bool) {
	declared := slices.Concat(m.declaredNames()...)
	each(item, func(n *syntax.Node) {
		for _, key := range []string{"count", "size", "zlib", "tag"} {
			takes = takes || n.Get(key) != nil && slices.ContainsFunc(declared, func(name *syntax.Node) bool { return says(n, key, name.Text) })
		}
	})
	return takes
}

// nameEdits keep the bytes, and change what they are called.
var nameEdits = []func(*mutant){respell, swapNames, reuseName, ungroup, regroup}

// Where all fields have one type, only names can show that a value changed owners.
const (
	lookalikeTypes = `
enums: {move_kind: {type: u16, values: {idle: 0, fast_walk: 1, run: 2}}}
flags: {state: {type: u16, values: {can_fly: 1, can_swim: 2}}}
structs:
  point: {fields: [pos_x: u16, pos_y: u16]}
  vitals: {fields: [hit_points: u16, user_id: u16]}
packets:
  buy_item: {from: both, opcode: 1, fields: [item_id: u16, amount: u16]}
  sell_item: {from: both, opcode: 2, fields: [item_id: u16, amount: u16]}
  step: {from: both, opcode: 3, fields: [src: point, dst: point, own: vitals, mana: u16, how: move_kind, can: state]}
`
	lookalikeBranches = `
  act:
    from: both
    opcode: 4
    fields:
      - kind: u8
      - {switch: kind, cases: {1: [serial: u16, hue: u16], 2: [serial: u16, target: u16]}}
      - path: {list: point, count: u8}
      - has_tail: u16
      - tail_id: {type: u16, optional: true}
frames: {main: [id: {type: u8, role: opcode}, length: {type: u16, role: length}]}
`
)

func TestNoEditOfNamesHidesAChangeOfValue(t *testing.T) {
	var passed, failed int
	for _, seed := range schematest.Seeds(pick(testing.Short(), 2, 8)) {
		random := rand.New(rand.NewPCG(seed, 7))
		root := parse("pktgen: 1\nprotocol: test" + lookalikeTypes + pick(seed%4 == 1, "encoding: msgpack", lookalikeBranches))
		m := mutation{oldText: format(root, ""), cases: map[*model.Packet][]sample.Case{}}
		m.old = load(t, "old.yaml", m.oldText)
		for range 3 * mutantsPerSchema {
			m.newText, m.new = mutate(random, root, nameEdits)
			if m.new == nil {
				continue
			}
			m.findings = compat.Compare(m.old, m.new)
			if compat.Breaks(m.findings, compat.Wire) {
				failed++
				continue
			}
			passed++
			requireSameReading(t, m)
			requireSameTypeScript(t, m)
		}
	}
	t.Logf("%d edits passed, and %d were wire breaks", passed, failed)
	require.Positive(t, passed)
	require.Positive(t, failed)
}
