package schematest

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// record is a struct or a packet whose fields are being chosen.
type record struct {
	outer    *record // of a struct declared in place
	taken    nameSet
	declared map[string]bool // the same names, as spelled
	members  []variable      // those that a formula can read once the record is whole, in any branch
}

func newRecord(outer *record) *record {
	return &record{outer: outer, taken: nameSet{}, declared: map[string]bool{}}
}

// declarer returns the innermost record that has a field of that name, or nil.
func (r *record) declarer(name string) *record {
	for r != nil && !r.declared[name] {
		r = r.outer
	}
	return r
}

// scope is a place among a record's fields.
type scope struct {
	record  *record
	visible []variable // the fields that are there on every path to this place
	depth   int
	bounded bool   // the block ends where a length says, so its last item may be open-ended
	inZlib  bool   // or in a tree, which cannot have one either
	tree    string // the struct around this place that may hold itself, if any

	changeable bool    // the record must be fit for `changes`
	reads      reading // what its conditions here may read
	inChanges  bool    // the record may be sent whole as a change

	atEnd []func() // to run when the block has all its items
}

func (s *scope) inner(bounded bool) *scope {
	inner := *s
	inner.visible, inner.depth, inner.bounded = slices.Clone(s.visible), s.depth+1, bounded
	inner.atEnd = nil
	return &inner
}

func (s *scope) see(v variable) {
	v.owner = s.record
	s.visible = append(s.visible, v)
	if !v.computed {
		s.record.members = append(s.record.members, v)
	}
}

// own returns what a condition outside can read of the scope's record.
func (s *scope) own() []variable {
	return slices.DeleteFunc(slices.Clone(s.visible), func(v variable) bool { return v.owner != s.record || v.computed })
}

// count is an earlier field that a later extent must use.
type count struct {
	name string
	most uint64
}

const maxDepth = 3

// fieldName declares a field, sometimes with the name of one further out.
func (g *generator) fieldName(s *scope) string {
	var name string
	if len(s.visible) > 0 && g.oneIn(4) {
		name = pick(g, s.visible).root()
	}
	if name == "" || s.record.taken.has(name) {
		name = g.name(s.record.taken)
	}
	s.record.taken.add(name)
	s.record.declared[name] = true
	return name
}

func (g *generator) blankOrName(s *scope) string {
	if g.oneIn(2) {
		return "_"
	}
	return g.fieldName(s)
}

// block returns about n items. One of them uses the count that is owed, if it is not nil.
func (g *generator) block(s *scope, n int, owed *count) (*node, shape) {
	items := sequence()
	var size shape
	add := func(item *node, itemSize shape) {
		items.items, size = append(items.items, item), size.plus(itemSize)
	}
	var debts []*count
	if owed != nil {
		debts = append(debts, owed)
	}
	for n > 0 || len(debts) > 0 {
		g.contextSpent = g.contextTests > 10
		switch {
		case len(debts) > 0 && (n == 0 || g.oneIn(2)):
			i := g.rand.IntN(len(debts))
			debt := debts[i]
			debts = slices.Delete(debts, i, i+1)
			add(g.counted(s, n == 0 && len(debts) == 0, debt))
		case g.oneIn(9):
			n--
			debts = append(debts, &count{name: g.countName(s)})
			add(g.countField(s, debts[len(debts)-1]))
		case !s.changeable && g.oneIn(6):
			n--
			all := g.formulaGroup(s, n == 0 && len(debts) == 0)
			items.items, size = append(items.items, all.items...), size.plus(all.shape)
			n += oneIf(len(all.items) == 0)
		case n == 1 && len(debts) == 0 && s.bounded && g.place == inBytes && g.oneIn(4):
			n--
			var guard *variable
			for range g.between(1, 3) {
				var item *node
				var itemSize shape
				item, itemSize, guard = g.optional(s)
				add(item, itemSize)
			}
			if guard != nil && nameable(guard.name) && !g.oneIn(4) {
				add(g.guarded(s, guard))
			}
		default:
			n--
			add(g.item(s, n == 0 && len(debts) == 0))
		}
	}
	for _, finish := range s.atEnd {
		finish()
	}
	s.atEnd = nil
	return items, size
}

func (g *generator) countName(s *scope) string {
	for {
		if name := g.fieldName(s); nameable(name) && !builtinType.MatchString(name) {
			return name
		}
	}
}

func (g *generator) countField(s *scope, c *count) (*node, shape) {
	if g.place == inBytes && g.oneIn(3) {
		return g.split(s, c)
	}
	n, size, most := g.prefix(g.wireUnsigned(), false)
	c.most = most
	return field(c.name, g.documented(g.lenient(n))), size
}

// counted returns an item that uses a count on every path.
func (g *generator) counted(s *scope, last bool, owed *count) (*node, shape) {
	if s.tree != "" && g.oneIn(2) {
		return g.branches(s, owed, false)
	}
	if s.depth < maxDepth {
		switch choice := g.rand.IntN(8); {
		case choice == 0 && len(g.readable(s)) > 0:
			return g.choice(s, last, owed)
		case choice == 2:
			return g.inPlace(s, false, owed)
		case choice == 7:
			return g.bitsBlock(s, last, owed)
		case g.place != inBytes:
		case choice == 1:
			return g.sized(s, nil, owed)
		case choice < 6 && owed.most > 1000 && last && s.bounded && !s.inZlib:
			return g.zlib(s, owed, nil)
		case choice < 5 && owed.most > 1000:
			return g.sized(s, owed, nil)
		case choice == 6 && last && s.bounded && !s.inZlib:
			return g.zlib(s, nil, owed)
		}
	}
	return g.member(s, g.run(s, 2)(s, owed, false))
}

func (g *generator) item(s *scope, last bool) (*node, shape) {
	atEnd, deep := last && s.bounded, s.depth >= maxDepth
	if s.tree != "" && g.oneIn(5) {
		return g.branches(s, nil, atEnd)
	}
	if g.place != inBytes {
		return g.itemForBits(s, last)
	}
	switch choice := g.rand.IntN(22); {
	case choice >= 20 && !deep:
		return g.bitsBlock(s, last, nil)
	case choice < 4 && !deep && len(g.readable(s)) > 0:
		return g.choice(s, last, nil)
	case choice == 4 && !deep:
		return g.sized(s, nil, nil)
	case choice < 7 && !deep:
		return g.inPlace(s, atEnd, nil)
	case choice == 7:
		return g.split(s, nil)
	case choice < 10:
		n, size := g.constant()
		return field(g.blankOrName(s), g.documented(g.lenient(n))), size
	case choice < 12:
		if t, ok := g.namedType(s, atEnd); ok {
			return g.member(s, t.use())
		}
	case choice < 15 && atEnd:
		return g.member(s, g.run(s, 2)(s, nil, true))
	case choice < 18 && atEnd && !deep && !s.inZlib:
		return g.zlib(s, nil, nil)
	}
	return g.member(s, g.form(s, 2)(s))
}

// member declares a field of that type.
func (g *generator) member(s *scope, w wireType) (*node, shape) {
	g.sentinels(s, w)
	name := g.fieldName(s)
	g.expose(s, name, w)
	return field(name, g.documented(g.secret(g.lenient(w.node)))), w.shape
}

// expose lets later conditions read a field, or a few of those inside it.
func (g *generator) expose(s *scope, name string, w wireType) {
	if w.variable != nil {
		w.variable.name, w.variable.decl = name, w.node
		s.see(*w.variable)
	}
	if w.measures != nil {
		s.see(variable{name: name, measures: w.measures, decl: w.node})
	}
	for _, v := range w.inside[:min(len(w.inside), 2)] {
		// After the name of an enum, a dot would mean one of its members.
		if !g.types.has(name) {
			v.name, v.decl = name+"."+v.name, nil
			s.see(v)
		}
	}
}

func (g *generator) lenient(n *node) *node {
	if g.oneIn(8) {
		n.set("lenient", word("true"))
	}
	return n
}

func (g *generator) secret(n *node) *node {
	if g.oneIn(12) {
		n.set("secret", word("true"))
	}
	return n
}

func (g *generator) optional(s *scope) (_ *node, _ shape, guard *variable) {
	w := g.form(s, 2)(s)
	name := g.fieldName(s)
	g.expose(s, name, w)
	return field(name, g.documented(g.lenient(w.node).set("optional", word("true")))), shape{bulk: w.bulk, open: true, zlib: w.zlib}, w.variable
}

// guarded returns a block that follows an optional field, and is sent only if that is there and not zero.
func (g *generator) guarded(s *scope, guard *variable) (*node, shape) {
	fields, size := g.block(s.inner(true), g.between(1, 2), nil)
	size.least = 0
	return options("if", word(guard.name)).set("then", fields), size
}

// inPlace returns a field that declares its struct, alone or as a list's item.
func (g *generator) inPlace(outer *scope, atEnd bool, owed *count) (*node, shape) {
	name, isList := g.typeName(), owed != nil || !g.oneIn(3)
	s := outer.inner(atEnd && !isList && outer.tree == "")
	s.record, s.reads = newRecord(outer.record), readsAny
	fields, size := g.recordFields(s, g.between(1, 3))
	if !isList {
		return g.member(outer, wireType{node: g.valueStruct(typed(name).set("fields", fields)), shape: size, inside: s.own()})
	}
	if size.least == 0 {
		n, constantSize := g.constant()
		fields.items, size = append(fields.items, field("_", n)), size.plus(constantSize)
	}
	list := g.listKind(g.valueStruct(options("list", word(name)).set("fields", fields)))
	return g.member(outer, g.extent(list, size, size.least, owed, owed == nil && atEnd && g.place == inBytes && g.oneIn(2)))
}

// measured returns a size or zlib block. Its length is a prefix, or the earlier field length.
func (g *generator) measured(key string, outer, s *scope, length, owed *count) (*node, shape) {
	fields, size := g.block(s, g.between(1, 3), owed)
	outer.visible = s.visible
	if length != nil {
		return g.documented(options(key, word(length.name)).set("fields", fields)), size
	}
	wire := g.wireUnsigned()
	if size.bulk > 60 {
		wire.Bits = max(wire.Bits, 16)
	}
	prefix, prefixSize, _ := g.prefix(wire, false)
	return g.documented(options(key, prefix).set("fields", fields)), size.plus(prefixSize)
}

func (g *generator) sized(outer *scope, length, owed *count) (*node, shape) {
	n, size := g.measured("size", outer, outer.inner(true), length, owed)
	size.open = false
	return n, size
}

func (g *generator) zlib(outer *scope, length, owed *count) (*node, shape) {
	s := outer.inner(true)
	s.inZlib = true
	n, size := g.measured("zlib", outer, s, length, owed)
	if g.oneIn(2) {
		n.set("max", word(g.spell(model.Uint(uint64(size.bulk+pick(g, []int{8, 200, 70000}))))))
	}
	if g.oneIn(3) {
		n.set("omitEmpty", word("true"))
	}
	return n, shape{bulk: size.bulk + 20, open: true, zlib: true}
}
