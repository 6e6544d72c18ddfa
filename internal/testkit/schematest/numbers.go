package schematest

import (
	"fmt"
	"strconv"

	"github.com/pktgen/pktgen/internal/model"
)

// integer is an integer type in code.
type integer struct {
	model.Scalar
	enum *enum // or nil
}

func (t integer) name() string {
	if t.enum != nil {
		return t.enum.name
	}
	return t.String()
}

type enum struct {
	name    string
	base    model.Scalar
	wire    model.Scalar // where a field says nothing else
	varint  bool         // or converted: its width may vary
	flags   bool
	members []enumMember

	converted *converted // its type, if any; wire then has some of the values of that
}

type enumMember struct {
	name  string
	value model.Num
}

func bytesOf(s model.Scalar) int { return s.Bits / 8 }

func (g *generator) unsigned() model.Scalar {
	return model.Scalar{Bits: pick(g, []int{8, 8, 16, 16, 32, 64})}
}

// wireUnsigned is unsigned for a place that also takes the odd widths.
func (g *generator) wireUnsigned() model.Scalar {
	if g.oneIn(6) {
		return model.Scalar{Bits: pick(g, []int{24, 24, 40, 48, 56})}
	}
	return g.unsigned()
}

func (g *generator) wireScalar() model.Scalar {
	if !g.oneIn(3) {
		return g.scalar()
	}
	return pick(g, []model.Scalar{{Bits: 24}, {Bits: 24, Signed: true}, {Bits: 24, Signed: true}, {Bits: 40}, {Bits: 48}, {Bits: 56}})
}

func (g *generator) scalar() model.Scalar {
	return model.Scalar{Bits: g.unsigned().Bits, Signed: g.oneIn(3)}
}

func (g *generator) integer() integer {
	if g.oneIn(3) {
		e := pick(g, g.enums)
		return integer{e.base, e}
	}
	return integer{Scalar: g.scalar()}
}

// within returns a number of the range: mostly a small one or one at an end.
func (g *generator) within(r model.Range) model.Num {
	for {
		var n model.Num
		switch g.rand.IntN(8) {
		case 0:
			n = r.Min
		case 1:
			n = r.Max
		case 2:
			n = model.Uint(g.rand.Uint64() >> g.rand.IntN(64))
		case 3:
			n = model.Signed(int64(g.rand.Uint64()) >> g.rand.IntN(64))
		default:
			n = model.Signed(int64(g.between(-1, 6)))
		}
		if r.Has(n) {
			return n
		}
	}
}

// spell writes a number in any of the language's ways.
func (g *generator) spell(n model.Num) string {
	switch style := g.rand.IntN(8); {
	case n.Negative():
	case style == 0:
		return fmt.Sprintf("0x%X", n.Bits())
	case style == 1 && n.Bits() < 256:
		return fmt.Sprintf("0b%b", n.Bits())
	case style == 2 && n.Bits() >= 1000:
		return fmt.Sprintf("%d_%03d", n.Bits()/1000, n.Bits()%1000)
	}
	return n.String()
}

// literal writes a value of t, by name if it has one.
func (g *generator) literal(t integer, n model.Num) string {
	if t.enum != nil {
		for _, m := range t.enum.members {
			if m.value == n && nameable(m.name) {
				return m.name
			}
		}
	}
	return g.spell(n)
}

// valueOf returns a value of t in the range, often a named one.
func (g *generator) valueOf(t integer, r model.Range) model.Num {
	if t.enum != nil {
		if m := pick(g, t.enum.members); r.Has(m.value) && !g.oneIn(4) {
			return m.value
		}
	}
	return g.within(r)
}

func (g *generator) declareEnums(encoding model.Encoding) {
	enums, flags := table(), table()
	open := g.between(2, 5)
	for i := range open + 2 {
		e := &enum{name: g.typeName(), base: g.scalar(), flags: i%2 == 1}
		section := enums
		if e.flags {
			e.base.Signed, section = false, flags
		}
		e.wire = e.base
		n := typed(e.base.String())
		switch c := g.convertedCount(4, model.U8); {
		case encoding != model.Binary:
		case c != nil:
			e.base, e.wire, e.varint, e.converted = c.integer.Scalar, model.Scalar{Bits: 7}, true, c
			n = typed(c.name)
		case e.base.Bits == 32 && g.oneIn(2):
			e.wire.Bits = 24
			n = typed(e.wire.String())
		case g.oneIn(6):
			e.varint = true
			n.set("stored", word("varint"))
		}
		section.set(e.name, g.documented(n.set("values", g.enumMembers(e))))
		if i < open {
			g.enums = append(g.enums, e)
		} else {
			n.set("closed", word("true"))
			g.closed = append(g.closed, e)
		}
	}
	g.root.set("enums", enums).set("flags", flags)
}

func (g *generator) enumMembers(e *enum) *node {
	values, taken, seen := table(), nameSet{}, map[model.Num]bool{}
	for range g.between(1, 6) {
		value := g.within(e.wire.Range())
		if e.flags && !g.oneIn(4) {
			value = model.Uint(1 << g.rand.IntN(pick(g, []int{4, e.wire.Bits})))
		}
		if seen[value] {
			continue
		}
		seen[value] = true
		m := enumMember{g.name(taken), value}
		e.members = append(e.members, m)
		if spelled := word(g.spell(value)); g.oneIn(3) {
			values.set(m.name, g.documented(options("value", spelled)))
		} else {
			values.set(m.name, spelled)
		}
	}
	return values
}

func (g *generator) anyEndian(n *node, width int) *node {
	if width > 8 && g.place == inBytes && g.oneIn(4) {
		n.set("endian", word(pick(g, []string{"big", "little"})))
	}
	return n
}

// limit sometimes narrows the range of a plain integer with min and max.
func (g *generator) limit(n *node, t integer, r model.Range) model.Range {
	if t.enum == nil && g.oneIn(6) {
		r.Min = g.within(r)
		n.set("min", word(g.spell(r.Min)))
	}
	if t.enum == nil && g.oneIn(6) {
		r.Max = g.within(r)
		n.set("max", word(g.spell(r.Max)))
	}
	return r
}

// offset sometimes shifts an integer on its way to the wire. It returns the values that fit.
func (g *generator) offset(n *node, t integer, wire model.Scalar) model.Range {
	if t.Bits <= 32 && wire.Bits <= 32 && (t.enum == nil || !t.enum.flags) && g.oneIn(5) {
		offset := pick(g, []int64{1, -1, 3, 100, -128, 0x8000, -3000000, 1<<31 - 1, 1 - 1<<31})
		fits := t.Range().Intersect(model.Range{Min: wire.Range().Min.Plus(-offset), Max: wire.Range().Max.Plus(-offset)})
		if !fits.Empty() {
			n.set("offset", wordf("%d", offset))
			return fits
		}
	}
	return t.Range().Intersect(wire.Range())
}

// storedInteger returns a wire form of t, its size and the values that fit it.
func (g *generator) storedInteger(t integer) (*node, shape, model.Range) {
	n, wire := typed(t.name()), t.Scalar
	c := g.convertedThat(8, (*converted).isPlain)
	switch {
	case c != nil:
		return n.set("stored", word(c.name)), c.shape, t.Range().Intersect(c.values)
	case g.oneIn(5):
		n.set("stored", word(pick(g, []string{"varint", "zigzag"}[:1+oneIf(t.Signed)])))
		return n, varintShape, g.offset(n, t, wire)
	case g.oneIn(4):
		wire = g.wireScalar()
		if t.enum == nil && wire.Storage() == t.Scalar && wire != t.Scalar {
			n = typed(wire.String())
		} else {
			n.set("stored", word(wire.String()))
		}
	case t.enum != nil && t.enum.converted != nil:
		return n, t.enum.converted.shape, t.enum.converted.values
	case t.enum != nil && t.enum.varint:
		return n, varintShape, g.offset(n, t, wire)
	case t.enum != nil:
		wire = t.enum.wire
	}
	return g.anyEndian(n, wire.Bits), exactly(bytesOf(wire)), g.offset(n, t, wire)
}

var varintShape = shape{least: 1, bulk: 4}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (g *generator) storedBool() (*node, shape) {
	if !g.oneIn(3) {
		return typed("bool"), exactly(1)
	}
	if c := g.convertedThat(3, (*converted).isPlain); c != nil {
		return typed("bool").set("stored", word(c.name)), c.shape
	}
	if g.oneIn(4) {
		return typed("bool").set("stored", word("varint")), varintShape
	}
	wire := g.wireScalar()
	return g.anyEndian(typed("bool").set("stored", word(wire.String())), wire.Bits), exactly(bytesOf(wire))
}

func (g *generator) float(width int) *node {
	n := typed("f" + strconv.Itoa(width))
	if g.oneIn(5) {
		n.set("min", word(pick(g, []string{"0", "-1.5", "-0.1", "-1e30"})))
	}
	if g.oneIn(5) {
		n.set("max", word(pick(g, []string{"1", "0.1", "360", "1e30"})))
	}
	return n
}
