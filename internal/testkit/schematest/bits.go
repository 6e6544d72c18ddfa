package schematest

import "slices"

// place is where some fields may stand.
type place int

const (
	inBytes  place = iota // outside any bits block
	inEither              // in a struct that is used both inside and outside
	inBits
)

func (p place) suits(use place) bool { return p == use || p == inEither }

// moveTo changes the place of the fields that are chosen, until the result is called.
func (g *generator) moveTo(p place) (back func()) {
	outer := g.place
	g.place = p
	return func() { g.place = outer }
}

func (g *generator) bitOrder() *node { return word(pick(g, []string{"lsb", "msb"})) }

// asBlock returns the shape of a bits block, given that of its fields.
func (a shape) asBlock() shape {
	a.least = min(a.least, 1)
	return a
}

// bitsBlock returns a bits block, one of whose items uses the count that is owed.
func (g *generator) bitsBlock(outer *scope, last bool, owed *count) (*node, shape) {
	s := outer.inner(last && outer.bounded)
	if g.place == inBytes {
		s.tree = "" // the tree has fields that a block cannot hold
	}
	defer g.moveTo(inBits)()
	fields, size := g.block(s, g.between(1, 6), owed)
	outer.visible = s.visible
	return g.documented(options("bits", g.bitOrder()).set("fields", fields)), size.asBlock()
}

// holder returns a field of a struct, in a block of its own if it needs one.
func (g *generator) holder(s *scope, t namedType) (*node, shape) {
	if g.place == inBits || t.place == inBytes || t.place == inEither && g.oneIn(2) {
		return g.member(s, t.use())
	}
	defer g.moveTo(inBits)()
	item, size := g.member(s, t.use())
	return options("bits", g.bitOrder()).set("fields", sequence(item)), size.asBlock()
}

// itemForBits returns an item that a bits block can hold.
func (g *generator) itemForBits(s *scope, last bool) (*node, shape) {
	atEnd, deep := last && s.bounded, s.depth >= maxDepth
	switch choice := g.rand.IntN(24); {
	case choice < 4 && !deep && len(g.readable(s)) > 0:
		return g.choice(s, last, nil)
	case choice == 4 && !deep:
		return g.bitsBlock(s, last, nil)
	case (choice == 5 || choice == 6) && !deep:
		return g.inPlace(s, atEnd, nil)
	case choice == 7 || choice == 8:
		n, size := g.constant()
		return field(g.blankOrName(s), g.documented(g.lenient(n))), size
	case choice == 9 || choice == 10:
		if t, ok := g.namedType(s, atEnd); ok {
			return g.member(s, t.use())
		}
	case choice == 11:
		return g.member(s, g.onlyValue())
	case choice < 15 && atEnd:
		return g.member(s, g.run(s, 2)(s, nil, true))
	case choice > 18:
		return g.member(s, g.numberFormForBits()(s))
	}
	return g.member(s, g.form(s, 2)(s))
}

// reading is what the conditions in a struct with `changes` may read, since no member may depend on both a field and a context.
type reading int

const (
	readsAny reading = iota
	readsFields
	readsContexts
)

func readingOf(v variable) reading {
	if v.owner == nil {
		return readsContexts
	}
	return readsFields
}

func (s *scope) mayRead(v variable) bool {
	isCaptured := v.owner != nil && v.owner != s.record
	return !s.changeable || !isCaptured && (s.reads == readsAny || s.reads == readingOf(v))
}

// recordFields returns about n items of a struct. One that is fit for `changes` starts with a member, of which it needs one.
func (g *generator) recordFields(s *scope, n int) (*node, shape) {
	if !s.changeable {
		return g.block(s, n, nil)
	}
	first, size := g.member(s, pick(g, []form{g.numberFormForBits(), g.numberFormForBits(), g.steppedForm()})(s))
	fields, restSize := g.block(s, n, nil)
	fields.items = slices.Insert(fields.items, 0, first)
	return fields, size.plus(restSize)
}

// always returns a form that is sent in one way only, as `changes` needs of a member in several branches.
func always(w wireType) form {
	return func(*scope) wireType {
		same := w
		same.node = w.node.clone()
		return same
	}
}

// changes returns the type that stands for `{changes: t}`. It has no bit if the context leaves out all members, but t's first is always there.
func (t namedType) changes() namedType {
	return namedType{name: t.name, shape: shape{least: min(t.least, 1), bulk: t.bulk + 2}, place: inBits, isChanges: true}
}
