package schematest

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// group is some items that belong together, such as a computed field and what it is computed from.
type group struct {
	items []*node
	shape
}

func (all *group) add(item *node, size shape) {
	all.items, all.shape = append(all.items, item), all.plus(size)
}

// formulaGroup returns items that use a formula, or none.
func (g *generator) formulaGroup(s *scope, last bool) (all group) {
	deep := s.depth >= maxDepth
	switch choice := g.rand.IntN(16); {
	case choice < 2:
		return g.computedFromEarlier(s)
	case choice < 4:
		return g.computedFromAny(s)
	case choice < 7:
		return g.countedByFormula(s)
	case choice == 7:
		return g.lengthPlus(s)
	case choice == 8:
		return g.sharedCount(s)
	case choice == 9:
		return g.rows(s)
	case choice < 12:
		return g.tagged(s, last && s.bounded)
	case deep:
	case choice == 12:
		return g.presenceFlags(s)
	case choice == 13:
		return g.guardedRead(s)
	case g.place == inBytes:
		return g.measuredByFormula(s, last && s.bounded && !s.inZlib)
	}
	return all
}

// anyNumber returns a number or a bool that a formula can give.
func (g *generator) anyNumber(s *scope) wireType {
	for {
		form := g.numberForm
		if g.place != inBytes {
			form = g.numberFormForBits
		}
		if w := form()(s); w.variable != nil && (w.variable.integer == nil || !slices.Contains(g.closed, w.variable.integer.enum)) {
			return w
		}
	}
}

// smallNumber returns an integer with no enum that holds 0 to 100.
func (g *generator) smallNumber(s *scope) wireType {
	for {
		if w := g.anyNumber(s); w.variable.integer != nil && w.variable.integer.enum == nil && w.variable.values.Covers(model.Range{Max: model.Uint(100)}) {
			return w
		}
	}
}

// computedField returns a field, or a split word with one part, that waits for the `is` of the node in its decl.
func (g *generator) computedField(s *scope, w wireType) (*node, shape, variable) {
	v := *w.variable
	v.name, v.computed, v.decl = g.plainName(s), true, w.node
	if g.place != inBytes || !g.oneIn(4) {
		return field(v.name, g.documented(g.secret(g.lenient(w.node)))), w.shape, v
	}
	v.integer, v.values, v.decl = &integer{Scalar: model.U8}, model.Range{Max: model.Uint(127)}, typed("u8").set("mask", word("0x3F8"))
	otherName, other := g.part(s, model.Scalar{Bits: 3})
	parts := sequence(field(otherName, other.set("mask", word("7"))), field(v.name, v.decl), field("_", typed("pad").set("mask", word("0xFC00"))))
	return g.anyEndian(options("split", word("u16")).set("into", parts), 16), exactly(2), v
}

func (m *formulaMaker) compute(s *scope, v variable) {
	m.forU64 = v.integer != nil && v.integer.Scalar == model.U64
	v.decl.set("is", m.valueFor(v))
	for _, read := range slices.Concat(m.fields, m.contexts) {
		s.record.taken.add(read.root()) // or a later field would hide it
	}
}

func (g *generator) computedFromEarlier(s *scope) (all group) {
	item, size, v := g.computedField(s, g.anyNumber(s))
	if m := g.formulas(s); m != nil {
		m.compute(s, v)
	} else {
		v.decl.set("is", constantFor(v))
	}
	all.add(item, size)
	s.see(v)
	return all
}

func constantFor(v variable) *node {
	if v.integer == nil {
		return word("1")
	}
	return word(v.values.Max.String())
}

// computedFromAny returns a field that reads the record's members up to the end of this block, also those in branches.
func (g *generator) computedFromAny(s *scope) (all group) {
	item, size, v := g.computedField(s, g.anyNumber(s))
	all.add(item, size)
	s.atEnd = append(s.atEnd, func() {
		if m := g.formulasOver(s.record.members); m != nil {
			m.mayLack = true
			m.compute(s, v)
		} else {
			v.decl.set("is", constantFor(v))
		}
	})
	return all
}

// countedRun returns a list, text or bytes whose count is to be set, and the least and the step of the counts that it can have.
func (g *generator) countedRun(s *scope) (w wireType, least, step int) {
	w, step = g.run(s, 1)(s, &count{name: "0", most: 1}, false), 1
	if w.node.has("unit") {
		step = 2
	}
	return w, step * oneIf(w.node.has("nul")), step
}

func (g *generator) countedByFormula(s *scope) (all group) {
	m := g.formulas(s)
	if m == nil {
		return all
	}
	w, least, step := g.countedRun(s)
	isItem := g.oneIn(5)
	var x model.Operand
	for x == nil {
		x = m.inRange(model.Range{Min: model.Signed(int64(oneIf(least > 0))), Max: model.Uint(4)})
		if isItem {
			x = m.step(m.step(x, model.Remainder, constantOf(3)), model.Add, constantOf(1))
		}
		if step > 1 {
			x = m.step(x, model.Multiply, constantOf(step))
		}
	}
	w.node.set("count", spelled(x))
	switch {
	case isItem:
		w = g.extent(options("list", w.node), shape{least: 1, bulk: w.bulk + 1, zlib: w.zlib}, 1, nil, false)
	case g.oneIn(6):
		w = g.nullable(s, w)
	}
	all.add(g.member(s, w))
	return all
}

// namedMember is member with a name that has been declared.
func (g *generator) namedMember(s *scope, name string, w wireType) (*node, shape) {
	g.expose(s, name, w)
	return field(name, g.documented(g.lenient(w.node))), w.shape
}

// plainRun is countedRun for one that may have any count.
func (g *generator) plainRun(s *scope, count string) wireType {
	for {
		if w, least, step := g.countedRun(s); least == 0 && step == 1 {
			w.node.set("count", word(count))
			return w
		}
	}
}

// lengthPlus returns a field that is worked out from the length of a later one, whose count undoes that.
func (g *generator) lengthPlus(s *scope) (all group) {
	item, size, n := g.computedField(s, g.smallNumber(s))
	all.add(item, size)
	s.see(n)
	name := g.plainName(s)
	switch choice := g.rand.IntN(4); {
	case choice == 0 && s.depth < maxDepth:
		text := g.plainName(s)
		n.decl.set("is", wordf("0 if len(%s) > 0 else len(%s) + 1", text, name))
		list, listSize := g.namedMember(s.inner(false), name, g.plainRun(s, n.name+" - 1"))
		named := sequence(field(text, typed("utf8").set("count", word("u8"))))
		all.add(options("if", word(n.name+" == 0")).set("then", named).set("else", sequence(list)), shape{bulk: listSize.bulk + 4, zlib: listSize.zlib})
	case choice == 1 && !g.types.has(name):
		n.decl.set("is", wordf("len(%s.held9q)", name))
		w := g.plainRun(s, n.name)
		all.add(field(name, typed(g.typeName()).set("fields", sequence(field("held9q", w.node)))), w.shape)
	default:
		times, plus := g.between(1, 3), g.between(0, 2)
		n.decl.set("is", wordf("len(%s) * %d + %d", name, times, plus))
		all.add(g.namedMember(s, name, g.plainRun(s, fmt.Sprintf("(%s - %d) / %d", n.name, plus, times))))
	}
	return all
}

// sharedCount returns a count that lies apart, and that a condition reads or a second field uses.
func (g *generator) sharedCount(s *scope) (all group) {
	c := &count{name: g.plainName(s)}
	all.add(g.countField(s, c))
	isRead := g.oneIn(2)
	if isRead {
		test := wordf("%s %s %d", c.name, pick(g, comparisons), g.between(0, 1))
		all.add(options("if", test).set("then", sequence(field(g.fieldName(s), typed("u8")))), shape{bulk: 1})
	}
	all.add(g.member(s, g.run(s, 1)(s, &count{name: c.name, most: 1}, false)))
	if !isRead || g.oneIn(2) {
		all.add(g.member(s, g.plainRun(s, c.name)))
	}
	return all
}

// rows returns a list of lists, all of which have the length that one member says.
func (g *generator) rows(s *scope) (all group) {
	width, values := g.plainName(s), model.Range{Min: model.Uint(1), Max: model.Uint(4)}
	v := &variable{integer: &integer{Scalar: model.U8}, values: values}
	all.add(g.namedMember(s, width, wireType{node: typed("u8").set("min", word("1")).set("max", word("4")), shape: someBits(8), variable: v}))
	row := g.plainRun(s, width)
	all.add(g.member(s, g.extent(options("list", row.node), shape{least: 1, bulk: row.bulk + 1, zlib: row.zlib}, 1, nil, false)))
	return all
}

// presenceFlags returns a field whose bits say which of the next two are not empty.
func (g *generator) presenceFlags(s *scope) (all group) {
	item, size, has := g.computedField(s, g.smallNumber(s))
	all.add(item, size)
	s.see(has)
	text, number := g.plainName(s), g.plainName(s)
	has.decl.set("is", wordf("(len(%s) > 0) | (2 if %s else 0)", text, number))
	data := wireType{node: typed(pick(g, []string{"bytes", "utf8", "utf16le"})).set("count", word("u8")), shape: shape{bulk: 5}}
	for i, w := range []wireType{data, g.smallNumber(s)} {
		item, size := g.namedMember(s.inner(false), []string{text, number}[i], w)
		all.add(options("if", wordf("%s & %d", has.name, i+1)).set("then", sequence(item)), shape{bulk: size.bulk})
	}
	return all
}

// guardedRead returns a field under a condition, and a later condition that reads it where the first is known to hold.
func (g *generator) guardedRead(s *scope) (all group) {
	gate, name, key := g.plainName(s), g.plainName(s), g.between(0, 3)
	all.add(g.namedMember(s, gate, g.smallNumber(s)))
	guard, inner := fmt.Sprintf("%s %s %d", gate, pick(g, comparisons), key), s.inner(false)
	item, size := g.namedMember(inner, name, g.smallNumber(s))
	all.add(options("if", word(guard)).set("then", sequence(item)), shape{bulk: size.bulk})
	fields, size := g.block(inner, 1, nil)
	size.least = 0
	if g.oneIn(2) {
		all.add(options("if", wordf("%s and %s > %d", guard, name, key)).set("then", fields), size)
	} else {
		all.add(options("if", word(guard)).set("then", sequence(options("if", wordf("%s %% 2", name)).set("then", fields))), size)
	}
	return all
}

// measuredByFormula returns a size or zlib block, and the field that its formula reads.
func (g *generator) measuredByFormula(s *scope, mayCompress bool) (all group) {
	name := g.plainName(s)
	if g.oneIn(3) {
		rest := g.plainName(s)
		all.add(field(name, typed("u16").set("is", wordf("len(%s) + 3", rest))), exactly(2))
		fields := sequence(field(g.fieldName(s), typed("u16")), field(rest, typed("bytes").set("until", word("end"))))
		all.add(options("size", word(name+" - 1")).set("fields", fields), shape{least: 2, bulk: 6})
		return all
	}
	all.add(field(name, typed(pick(g, []string{"u32", "i32", "u64", "i64"}))), shape{least: 4, bulk: 8})
	length := &count{name: name + pick(g, []string{" - 2", " / 2", " ^ 1", " >> 1", " - 0"})}
	if mayCompress {
		all.add(g.zlib(s, length, nil))
	} else {
		// Each target has its own compressor, so no one value could say the size of a zlib block for all.
		inner := s.inner(true)
		inner.inZlib = true
		block, size := g.measured("size", s, inner, length, nil)
		size.open = false
		all.add(block, size)
	}
	return all
}
