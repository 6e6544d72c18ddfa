package logic

import (
	"errors"
	"math"
)

// Set is a set of assignments to boolean variables: a node of a reduced, ordered binary
// decision diagram. Equal sets are equal numbers, however their conditions were written.
type Set int32

const (
	Never Set = iota
	Always
)

// These bound the operations for one packet, and the memory of a whole comparison.
// A case of a switch takes about as many nodes as its selector has bits, times three.
const (
	maxWork   = 1 << 22
	maxNodes  = 1 << 23
	maxChosen = 1 << 18
)

// ErrIntricate is the result of work that went past those bounds.
var ErrIntricate = errors.New("its conditions are too intricate")

// exhausted is the panic that leaves such work.
type exhausted struct{}

type node struct {
	level     int32
	low, high Set
}

// diagram holds the nodes of all sets. It has hash tables of its own, since with maps it spends most of its time in them.
type diagram struct {
	nodes   []node
	buckets []Set    // the latest node with each hash
	earlier []Set    // for each node, the one before it with its hash
	chosen  []choice // by hash; one replaces another
	levels  int32
	work    int  // since Try began
	bounded bool // inside Try
}

type choice struct {
	key    [3]Set
	result Set
}

func newDiagram() *diagram {
	leaf := node{level: math.MaxInt32}
	d := &diagram{nodes: []node{leaf, leaf}}
	d.grow()
	return d
}

// slot returns a place in a table whose size is a power of two.
func slot(a, b, c Set, size int) int {
	const golden = 0x9E3779B97F4A7C15
	return int(((uint64(a)*golden+uint64(b))*golden+uint64(c))*golden>>33) & (size - 1)
}

func (d *diagram) bucket(n node) *Set {
	return &d.buckets[slot(Set(n.level), n.low, n.high, len(d.buckets))]
}

func (d *diagram) link(s Set) {
	latest := d.bucket(d.nodes[s])
	d.earlier, *latest = append(d.earlier, *latest), s
}

func (d *diagram) grow() {
	size := max(1<<10, 4*len(d.buckets))
	d.buckets, d.earlier, d.chosen = make([]Set, size), []Set{Never, Never}, make([]choice, min(size, maxChosen))
	for s := Always + 1; int(s) < len(d.nodes); s++ {
		d.link(s)
	}
}

// forget drops the nodes from a number on, and all remembered results.
func (d *diagram) forget(from int) {
	for s := len(d.nodes) - 1; s >= from; s-- {
		*d.bucket(d.nodes[s]) = d.earlier[s]
	}
	d.nodes, d.earlier = d.nodes[:from], d.earlier[:from]
	clear(d.chosen)
}

// newBit returns the set in which a new variable is true.
func (d *diagram) newBit() Set {
	d.levels++
	return d.intern(node{d.levels, Never, Always})
}

func (d *diagram) intern(n node) Set {
	if n.low == n.high {
		return n.low
	}
	for s := *d.bucket(n); s != Never; s = d.earlier[s] {
		if d.nodes[s] == n {
			return s
		}
	}
	if len(d.nodes) == len(d.buckets) {
		d.grow()
	}
	s := Set(len(d.nodes))
	d.nodes = append(d.nodes, n)
	d.link(s)
	return s
}

// choose returns yes where test holds, and no elsewhere.
func (d *diagram) choose(test, yes, no Set) Set {
	switch {
	case test == Always || yes == no:
		return yes
	case test == Never:
		return no
	case yes == Always && no == Never:
		return test
	}
	key := [3]Set{test, yes, no}
	if known := d.chosen[slot(test, yes, no, len(d.chosen))]; known.key == key {
		return known.result
	}
	d.work++
	if d.bounded && (d.work >= maxWork || len(d.nodes) >= maxNodes) {
		panic(exhausted{})
	}
	level := min(d.nodes[test].level, d.nodes[yes].level, d.nodes[no].level)
	low, high := key, key
	for i, s := range key {
		if n := d.nodes[s]; n.level == level {
			low[i], high[i] = n.low, n.high
		}
	}
	s := d.intern(node{level, d.choose(low[0], low[1], low[2]), d.choose(high[0], high[1], high[2])})
	d.chosen[slot(test, yes, no, len(d.chosen))] = choice{key, s}
	return s
}

// restrict returns a set with the variables of some levels known.
func (d *diagram) restrict(s Set, known map[int32]bool, done map[Set]Set) Set {
	if s <= Always {
		return s
	}
	result, ok := done[s]
	if ok {
		return result
	}
	n := d.nodes[s]
	switch isSet, isKnown := known[n.level]; {
	case !isKnown:
		result = d.intern(node{n.level, d.restrict(n.low, known, done), d.restrict(n.high, known, done)})
	case isSet:
		result = d.restrict(n.high, known, done)
	default:
		result = d.restrict(n.low, known, done)
	}
	done[s] = result
	return result
}

func (d *diagram) not(a Set) Set { return d.choose(a, Never, Always) }

// And returns what is in both sets.
func (d *diagram) And(a, b Set) Set { return d.choose(a, b, Never) }

// Or returns what is in either set.
func (d *diagram) Or(a, b Set) Set { return d.choose(a, Always, b) }

// Without returns what is in a but not in b.
func (d *diagram) Without(a, b Set) Set { return d.choose(b, Never, a) }

// Meet reports whether the sets have anything in common.
func (d *diagram) Meet(a, b Set) bool { return d.And(a, b) != Never }

// Within reports whether all of a is in b.
func (d *diagram) Within(a, b Set) bool { return d.Without(a, b) == Never }
