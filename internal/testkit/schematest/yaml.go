package schematest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// node is a YAML scalar, sequence or mapping that is still being built.
type node struct {
	text    string // a scalar, or anything else that is already in flow style
	items   []*node
	keys    []string // of a mapping, one for each item
	isMap   bool
	anyWise bool // the order of the keys means nothing, so it is shuffled
}

func word(text string) *node { return &node{text: text} }

func wordf(format string, args ...any) *node { return word(fmt.Sprintf(format, args...)) }

func sequence(items ...*node) *node { return &node{items: items} }

// table returns a mapping whose keys are names, which keep their order.
func table() *node { return &node{isMap: true} }

// options returns a mapping whose keys are the language's own.
func options(key string, value *node) *node {
	return (&node{isMap: true, anyWise: true}).set(key, value)
}

func typed(name string) *node { return options("type", word(name)) }

func field(name string, t *node) *node { return table().set(name, t) }

func (n *node) set(key string, value *node) *node {
	if i := slices.Index(n.keys, key); i >= 0 {
		n.items[i] = value
		return n
	}
	n.keys, n.items = append(n.keys, key), append(n.items, value)
	return n
}

func (n *node) has(key string) bool { return slices.Contains(n.keys, key) }

func (n *node) get(key string) *node { return n.items[slices.Index(n.keys, key)] }

// clone returns a mapping with the same entries, which may then get others.
func (n *node) clone() *node {
	return &node{isMap: true, anyWise: n.anyWise, keys: slices.Clone(n.keys), items: slices.Clone(n.items)}
}

// printer writes nodes in a mixture of block and flow style.
type printer struct {
	strings.Builder
	rand *rand.Rand
}

// settle returns n as it is printed: {type: u8} is mostly u8, and options come in any order.
func (p *printer) settle(n *node) *node {
	if !n.anyWise {
		return n
	}
	if len(n.keys) == 1 && n.keys[0] == "type" && p.rand.IntN(8) > 0 {
		return n.items[0]
	}
	if p.rand.IntN(4) > 0 {
		return n
	}
	shuffled := table()
	for _, i := range p.rand.Perm(len(n.keys)) {
		shuffled.set(n.keys[i], n.items[i])
	}
	return shuffled
}

// block writes the entries of n, the first of them where the line now stands.
func (p *printer) block(n *node, indent string) {
	for i, item := range n.items {
		if i > 0 {
			p.WriteString(indent)
		}
		item = p.settle(item)
		inline := len(item.items) == 0 || n.isMap && item.weight() < 8 && p.rand.IntN(6) > 0
		switch {
		case !n.isMap:
			p.WriteString("- ")
		case inline:
			p.WriteString(n.keys[i] + ": ")
		default:
			p.WriteString(n.keys[i] + ":\n" + indent + "  ")
		}
		if inline {
			p.WriteString(p.flow(item) + "\n")
		} else {
			p.block(item, indent+"  ")
		}
	}
}

func (p *printer) flow(n *node) string {
	if n.text != "" {
		return n.text
	}
	var entries []string
	for i, item := range n.items {
		entry := p.flow(p.settle(item))
		if n.isMap {
			key := n.keys[i]
			if strings.Contains(key, ",") {
				key = `"` + key + `"`
			}
			entry = key + ": " + entry
		}
		entries = append(entries, entry)
	}
	if n.isMap {
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

func (n *node) weight() int {
	weight := 1
	for _, item := range n.items {
		weight += item.weight()
	}
	return weight
}
