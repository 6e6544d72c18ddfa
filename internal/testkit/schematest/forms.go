package schematest

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/internal/model"
)

// shape is what the rules of the language need to know about some fields.
type shape struct {
	least int  // no value takes fewer bytes or, in a bits block, bits
	bulk  int  // about what a small value takes in the largest branch
	open  bool // nothing may follow
	zlib  bool
}

func exactly(n int) shape { return shape{least: n, bulk: n} }

func (a shape) plus(b shape) shape {
	return shape{a.least + b.least, a.bulk + b.bulk, a.open || b.open, a.zlib || b.zlib}
}

func either(shapes []shape) shape {
	all := shapes[0]
	for _, s := range shapes[1:] {
		all = shape{min(all.least, s.least), max(all.bulk, s.bulk), all.open || s.open, all.zlib || s.zlib}
	}
	return all
}

// wireType is a type with its options.
type wireType struct {
	node *node
	shape
	variable   *variable        // nil unless a condition can read it
	measures   []model.Function // what a formula can tell of a list, text or bytes
	inside     []variable       // what a condition can read of a struct
	isNullable bool
	counted    uint64 // the greatest count on the wire, or zero if there is none
}

// form is a type in code. Each call puts it on the wire in a new way.
type form func(*scope) wireType

// namedType is a struct or a packet that a field can hold.
type namedType struct {
	name string
	shape
	inside  []variable
	isUnion bool

	place      place
	changeable bool
	isChanges  bool // it stands for the changes of that struct
}

func (t namedType) use() wireType {
	if t.isChanges {
		return wireType{node: options("changes", word(t.name)), shape: t.shape}
	}
	return wireType{node: typed(t.name), shape: t.shape, inside: t.inside}
}

var charsets = []string{"ascii", "cp1251", "cp1252", "utf8", "utf16be", "utf16le"}

// form picks a type that takes at least one byte and has an end of its own.
func (g *generator) form(s *scope, depth int) form {
	plain, isNullable := g.plainForm(s, depth), g.oneIn(10)
	return func(s *scope) wireType {
		w := plain(s)
		if isNullable {
			w = g.nullable(s, w)
		}
		w.node = g.aliased(w.node)
		return w
	}
}

func (g *generator) plainForm(s *scope, depth int) form {
	switch choice := g.rand.IntN(12); {
	case choice < 3:
		if t, ok := g.namedType(s, false); ok && t.least > 0 {
			return func(*scope) wireType { return t.use() }
		}
	case choice < 7:
		run := g.run(s, depth)
		return func(s *scope) wireType { return run(s, nil, false) }
	case choice == 7:
		return g.steppedForm()
	case choice == 8 && (s.changeable || g.oneIn(3)):
		return g.guid
	}
	if g.place != inBytes {
		return g.numberFormForBits()
	}
	return g.numberForm()
}

func (g *generator) numberForm() form {
	t, width := g.integer(), pick(g, []int{32, 64})
	if c := g.convertedThat(6, func(*converted) bool { return true }); c != nil {
		return func(*scope) wireType {
			w := wireType{node: typed(c.name), shape: c.shape, variable: &variable{integer: c.integer, values: c.values}}
			if c.integer != nil {
				w.variable.values = g.limit(w.node, *c.integer, c.values)
			}
			return w
		}
	}
	switch g.rand.IntN(9) {
	case 8:
		e := pick(g, g.closed)
		size := exactly(bytesOf(e.wire))
		if e.varint {
			size = varintShape
		}
		return func(*scope) wireType {
			return wireType{node: typed(e.name), shape: size, variable: &variable{integer: &integer{e.base, e}, values: e.wire.Range()}}
		}
	case 0:
		return func(*scope) wireType {
			return wireType{node: g.anyEndian(g.float(width), width), shape: exactly(width / 8)}
		}
	case 1, 2:
		return func(*scope) wireType {
			n, size := g.storedBool()
			return wireType{node: n, shape: size, variable: &variable{}}
		}
	}
	return func(*scope) wireType {
		n, size, values := g.storedInteger(t)
		return wireType{node: n, shape: size, variable: &variable{integer: &t, values: g.limit(n, t, values)}}
	}
}

// namedType picks an earlier struct or packet that may stand here.
func (g *generator) namedType(s *scope, mayBeOpen bool) (namedType, bool) {
	fit := slices.DeleteFunc(slices.Clone(g.named), func(t namedType) bool { return !g.mayStand(s, t, mayBeOpen) })
	if len(fit) == 0 {
		return namedType{}, false
	}
	t := pick(g, fit)
	if t.changeable && !t.isUnion && g.place == inBits && !s.changeable && !s.inChanges && g.oneIn(2) {
		return t.changes(), true
	}
	return t, true
}

func (g *generator) mayStand(s *scope, t namedType, mayBeOpen bool) bool {
	return (!t.open || mayBeOpen) && (!t.zlib || !s.inZlib) && t.bulk <= 80 && t.place.suits(g.place) && (t.changeable || !s.changeable && !s.inChanges)
}

// run is a form of text, bytes or a list. Its extent is the count that is owed, or else the end if toEnd is set.
type run func(s *scope, owed *count, toEnd bool) wireType

func (g *generator) run(s *scope, depth int) run {
	switch choice := g.rand.IntN(10); {
	case choice == 0:
		return func(_ *scope, owed *count, toEnd bool) wireType {
			w := g.extent(typed("bytes"), exactly(1), 8, owed, toEnd)
			w.measures = append(w.measures, model.Ones)
			return w
		}
	case choice == 1:
		return g.packedList()
	case choice < 6 && depth > 0:
		item, kind := g.form(s, depth-1), g.listKind(options("list", nil))
		return func(s *scope, owed *count, toEnd bool) wireType {
			w := item(s)
			list := g.extent(kind.clone().set("list", w.node), w.shape, w.least, owed, toEnd && g.place == inBytes)
			if w.variable != nil && w.variable.integer != nil && !w.isNullable {
				list.measures = append(list.measures, model.Ones, model.Ones)
			}
			return list
		}
	}
	return g.text
}

// listKind sometimes asks for a List<T> in C#.
func (g *generator) listKind(n *node) *node {
	if g.oneIn(3) {
		n.set("array", word(pick(g, []string{"false", "false", "true"})))
	}
	return n
}

func (g *generator) text(_ *scope, owed *count, toEnd bool) wireType {
	charset := g.rand.IntN(len(charsets))
	n, unit := typed(charsets[charset]), model.Charset(charset).Unit()
	if owed == nil && !toEnd && g.oneIn(4) {
		return wireType{node: n, shape: shape{least: unit, bulk: 4 * unit}, measures: []model.Function{model.Len}}
	}
	w := g.extent(n, exactly(unit), 4, owed, toEnd)
	if n.has("count") && w.counted > 0 && g.oneIn(3) {
		n.set("unit", word("bytes"))
	}
	if (n.has("count") || toEnd) && g.oneIn(3) {
		n.set("nul", word("true"))
	}
	return w
}

func (g *generator) packedList() run {
	width := pick(g, []int{1, 3, 7, 9, 12, 12, 17, 24, 31})
	return func(_ *scope, owed *count, _ bool) wireType {
		item := typed(fmt.Sprint("u", width))
		if g.place == inBytes { // elsewhere, limits could leave it no bit
			g.limit(item, integer{}, model.Scalar{Bits: width}.Range())
		}
		w := wireType{node: g.anyEndian(options("list", item), 16), shape: shape{bulk: width}, measures: []model.Function{model.Len, model.Ones}}
		switch {
		case owed != nil:
			w.node.set("count", word(owed.name))
		case g.oneIn(3):
			w.node.set("count", wordf("%d", g.between(1, 9)))
			w.least = 1
		default:
			prefix := typed(fmt.Sprint("u", pick(g, []int{3, 4, 8, 12, 16, 21, 32})))
			if g.oneIn(4) {
				prefix.set("max", word("6"))
			}
			w.node.set("count", prefix)
			w.least = 1
		}
		return w
	}
}

// extent gives n a length. Its terminator is no wider than widest.
func (g *generator) extent(n *node, item shape, widest int, owed *count, toEnd bool) wireType {
	w := wireType{node: n, shape: shape{bulk: 3 * item.bulk, zlib: item.zlib}, measures: []model.Function{model.Len}}
	switch choice := g.rand.IntN(8); {
	case owed != nil:
		n.set("count", word(owed.name))
		w.counted = owed.most
	case toEnd:
		n.set("until", word("end"))
		w.open = true
	case choice < 2:
		items := g.between(1, max(2, 12/item.bulk))
		n.set("count", wordf("%d", items))
		w.least, w.bulk = items*item.least, items*item.bulk
	case choice < 4 && (g.place == inBytes || n.has("type")):
		terminator := g.unsigned()
		for bytesOf(terminator) > widest {
			terminator.Bits /= 2
		}
		if n.has("type") {
			terminator.Bits = max(terminator.Bits, 8*item.least)
		}
		value := pick(g, []model.Num{{}, terminator.Range().Max, g.within(terminator.Range())})
		n.set("until", table().set(terminator.String(), word(g.spell(value))))
		w.shape = w.plus(exactly(bytesOf(terminator)))
	default:
		prefix, size, most := g.prefix(g.wireUnsigned(), true)
		n.set("count", prefix)
		w.shape, w.counted = w.plus(size), most
	}
	return w
}

// prefix returns the type of a count, its size and the greatest count that it takes.
func (g *generator) prefix(wire model.Scalar, narrow bool) (*node, shape, uint64) {
	if g.place != inBytes {
		return g.prefixForBits(narrow)
	}
	n, size, most := g.anyEndian(typed(wire.String()), wire.Bits), exactly(bytesOf(wire)), wire.Mask()
	if c := g.convertedCount(4, wire); c != nil {
		n, size, most, wire = typed(c.name), c.shape, c.values.Max.Bits(), c.integer.Scalar
	} else if wire == wire.Storage() && g.oneIn(3) {
		n, size = g.varint(wire), varintShape
	}
	if wire.Bits <= 32 && g.oneIn(5) {
		offset := pick(g, []int{1, 4, -1})
		if !narrow {
			offset = max(offset, 2)
		}
		n.set("offset", wordf("%d", offset))
		most -= uint64(max(offset, 0))
	}
	if narrow && g.oneIn(8) {
		n.set("min", wordf("%d", g.between(1, 2)))
	}
	if narrow && g.oneIn(8) {
		n.set("max", wordf("%d", g.between(2, 40)))
	}
	if n.get("type").text == "varint" {
		return n, size, most // an alias that ends up unused is checked as a field's type, which this is not
	}
	return g.aliased(n), size, most
}

// varint returns an unsigned varint for a count or a length.
func (g *generator) varint(wire model.Scalar) *node {
	if wire == model.U32 && !g.oneIn(4) {
		return typed("varint")
	}
	return typed(wire.String()).set("stored", word("varint"))
}

// sentinels sometimes gives special meanings to some of a field's counts.
func (g *generator) sentinels(s *scope, w wireType) {
	if g.place != inBytes || w.counted < 7 || !g.oneIn(4) {
		return
	}
	sentinels := table()
	first := pick(g, []uint64{w.counted, w.counted, 4, 1}) // with an offset, a low one stands for no count at all
	for i := range g.between(1, 2) {
		name := g.fieldName(s)
		value := word(g.spell(model.Uint(first - uint64(i))))
		if g.oneIn(3) {
			value = g.documented(options("value", value))
		}
		sentinels.set(name, value)
		s.see(variable{name: name, isSentinel: true})
	}
	w.node.set("sentinel", sentinels)
}

// constant returns padding or a constant, which are not members.
func (g *generator) constant() (*node, shape) {
	size := g.between(1, 5)
	switch choice := g.rand.IntN(8); {
	case g.place != inBytes && choice != 2 && choice != 3:
		return g.constantForBits()
	case choice < 2:
		return typed("pad").set("count", wordf("%d", size)), exactly(size)
	case choice == 2:
		hex := fmt.Sprintf("% X", model.Big.Append(nil, g.rand.Uint64(), size))
		return typed("bytes").set("const", word(strconv.Quote(hex))), exactly(size)
	case choice == 3:
		text := pick(g, []string{`PK`, `a"b\`, `*/ <&`})
		return typed("ascii").set("count", wordf("%d", len(text))).set("const", word(strconv.Quote(text))), exactly(len(text))
	case choice == 4:
		if g.oneIn(2) {
			return typed("f32").set("const", word("-1.5")), exactly(4)
		}
		n, size := g.storedBool()
		return n.set("const", wordf("%t", g.oneIn(2))), size
	}
	t := g.integer()
	n, shape, values := g.storedInteger(t)
	return n.set("const", word(g.literal(t, g.valueOf(t, values)))), shape
}
