// Package syntax turns YAML and JSON into a tree that has a position on every node.
// Scalars stay text: what 010 or 7.10 means is for the reader of the tree to say.
package syntax

import (
	"sort"

	"github.com/pktgen/pktgen/internal/diag"
)

// Kind is the shape of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota // nothing was written, or an unquoted null or ~ as a value
	Scalar
	Sequence
	Mapping
)

// Node is a value in a document.
type Node struct {
	Kind   Kind
	Pos    diag.Pos // of the first character; for a quoted scalar, of the quote
	Text   string   // a scalar's source text, with quotes and escapes resolved; for Null, what was written
	Quoted bool     // the scalar was in quotes or a block, so it is text whatever it looks like
	Items  []*Node  // of a sequence
	Pairs  []Pair   // of a mapping, in source order; no two keys have the same text
	wraps  []wrap   // of a key after a "?"
}

// wrap is where a scalar's text goes on in another line.
type wrap struct {
	offset int // in runes of the text
	pos    diag.Pos
}

// TextPos returns the place of a key's rune at offset. An escape before it in its line shifts that a little.
func (n *Node) TextPos(offset int) diag.Pos {
	if i := sort.Search(len(n.wraps), func(i int) bool { return n.wraps[i].offset > offset }); i > 0 {
		return n.wraps[i-1].pos.Plus(offset - n.wraps[i-1].offset)
	}
	if n.Quoted {
		offset++
	}
	return n.Pos.Plus(offset)
}

// Pair is one entry of a mapping. Key is always a Scalar.
type Pair struct {
	Key, Value *Node
}

// Get returns the value of a mapping's key, or nil. It is safe on a nil node.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, pair := range n.Pairs {
		if pair.Key.Text == key {
			return pair.Value
		}
	}
	return nil
}
