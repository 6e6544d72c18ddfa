package compat

import "math"

// set is a set of assignments to boolean variables: a node of a reduced, ordered binary
// decision diagram. Equal sets are equal numbers, however their conditions were written.
type set int32

const (
	never set = iota
	always
)

// These bound the operations for one packet, and the memory of a whole comparison.
// A case of a switch takes about as many nodes as its selector has bits, times three.
const (
	maxWork  = 1 << 21
	maxNodes = 1 << 23
)

type node struct {
	level     int32
	low, high set
}

// diagram holds the nodes of all sets. Once it is exhausted, its answers mean nothing.
type diagram struct {
	nodes  []node
	unique map[node]set
	chosen map[[3]set]set
	levels int32
}

func newDiagram() *diagram {
	leaf := node{level: math.MaxInt32}
	return &diagram{nodes: []node{leaf, leaf}, unique: map[node]set{}, chosen: map[[3]set]set{}}
}

func (d *diagram) exhausted() bool { return len(d.chosen) >= maxWork || len(d.nodes) >= maxNodes }

// renew starts on another packet.
func (d *diagram) renew() {
	if !d.exhausted() && len(d.chosen) > maxWork/64 {
		d.chosen = map[[3]set]set{}
	}
}

// newBit returns the set in which a new variable is true.
func (d *diagram) newBit() set {
	d.levels++
	return d.intern(node{d.levels, never, always})
}

func (d *diagram) intern(n node) set {
	if n.low == n.high {
		return n.low
	}
	s, ok := d.unique[n]
	if !ok {
		s = set(len(d.nodes))
		d.nodes = append(d.nodes, n)
		d.unique[n] = s
	}
	return s
}

// choose returns yes where test holds, and no elsewhere.
func (d *diagram) choose(test, yes, no set) set {
	switch {
	case test == always || yes == no:
		return yes
	case test == never:
		return no
	case yes == always && no == never:
		return test
	}
	key := [3]set{test, yes, no}
	if s, ok := d.chosen[key]; ok || d.exhausted() {
		return s
	}
	level := min(d.nodes[test].level, d.nodes[yes].level, d.nodes[no].level)
	low, high := key, key
	for i, s := range key {
		if n := d.nodes[s]; n.level == level {
			low[i], high[i] = n.low, n.high
		}
	}
	s := d.intern(node{level, d.choose(low[0], low[1], low[2]), d.choose(high[0], high[1], high[2])})
	d.chosen[key] = s
	return s
}

func (d *diagram) not(a set) set        { return d.choose(a, never, always) }
func (d *diagram) and(a, b set) set     { return d.choose(a, b, never) }
func (d *diagram) or(a, b set) set      { return d.choose(a, always, b) }
func (d *diagram) without(a, b set) set { return d.choose(b, never, a) }
func (d *diagram) meet(a, b set) bool   { return d.and(a, b) != never }
func (d *diagram) within(a, b set) bool { return d.without(a, b) == never }
