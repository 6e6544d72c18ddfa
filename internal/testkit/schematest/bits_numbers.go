package schematest

import (
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/internal/model"
)

// someBits is the shape of a number that takes at least one bit in a block, and at least one byte outside.
func someBits(width int) shape { return shape{least: 1, bulk: (width + 7) / 8} }

// width deals all widths from 1 to 64 in turn, with narrow ones in between.
func (g *generator) width() int {
	if g.oneIn(3) {
		return g.between(1, 12)
	}
	if len(g.widths) == 0 {
		g.widths = g.rand.Perm(64)
	}
	width := g.widths[0] + 1
	g.widths = g.widths[1:]
	return width
}

// scalarHere returns an integer that may be sent in the present place.
func (g *generator) scalarHere() model.Scalar {
	if g.place != inBits {
		return g.wireScalar()
	}
	width := g.width()
	return model.Scalar{Bits: width, Signed: width > 1 && g.oneIn(3)}
}

// declareOddEnums adds an enum and flags whose type, or whose stored type, has any width.
func (g *generator) declareOddEnums() {
	for _, section := range []string{"enums", "flags"} {
		e := &enum{name: g.typeName(), flags: section == "flags", wire: model.Scalar{Bits: pick(g, []int{4, 5, 7, 12, 33, 63})}}
		e.wire.Signed = !e.flags && g.oneIn(3)
		e.base = e.wire.Storage()
		n := typed(e.wire.String())
		if g.oneIn(3) {
			n = typed(e.base.String()).set("stored", word(e.wire.String()))
		}
		g.section(section).set(e.name, g.documented(n.set("values", g.enumMembers(e))))
		g.odd = append(g.odd, e)
	}
}

// enumsHere returns those of some enums that a bits block can hold as they are.
func enumsHere(enums []*enum) []*enum {
	return slices.DeleteFunc(slices.Clone(enums), func(e *enum) bool { return e.varint })
}

// numberFormForBits is numberForm for a place that is or may be in a bits block.
func (g *generator) numberFormForBits() form {
	open, closed := enumsHere(g.enums), enumsHere(g.closed)
	if g.place == inBits {
		open = append(open, g.odd...)
	}
	closed = slices.DeleteFunc(closed, func(e *enum) bool { return len(e.members) == 1 && e.members[0].value.IsZero() })
	t := integer{Scalar: g.scalarHere().Storage()}
	switch choice := g.rand.IntN(16); {
	case choice == 0:
		width := pick(g, []int{32, 64})
		return func(*scope) wireType { return wireType{node: g.float(width), shape: someBits(width)} }
	case choice < 4:
		return func(*scope) wireType {
			return wireType{node: g.boolForBits(), shape: someBits(8), variable: &variable{}}
		}
	case choice < 6 && len(closed) > 0:
		e := pick(g, closed)
		return always(wireType{node: typed(e.name), shape: someBits(e.wire.Bits), variable: &variable{integer: &integer{e.base, e}, values: e.wire.Range()}})
	case choice < 8 && len(open) > 0:
		e := pick(g, open)
		t = integer{e.base, e}
	}
	return func(*scope) wireType {
		n, values := g.integerForBits(t)
		if t.enum == nil {
			g.near(n)
		}
		return wireType{node: n, shape: someBits(t.Bits), variable: &variable{integer: &t, values: values}}
	}
}

func (g *generator) boolForBits() *node {
	if g.oneIn(6) {
		return typed("bool").set("stored", word(g.scalarHere().String()))
	}
	return typed("bool")
}

// integerForBits returns a wire form of t that takes at least one bit, and the values that fit it.
func (g *generator) integerForBits(t integer) (*node, model.Range) {
	n, wire := typed(t.name()), t.Scalar
	switch choice := g.rand.IntN(8); {
	case choice < 2:
		wire = g.scalarHere()
		n.set("stored", word(wire.String()))
		return n, g.limit(n, t, g.offset(n, t, wire))
	case t.enum != nil:
		return n, t.enum.wire.Range()
	case choice < 5:
		return n, g.ranged(n, t.Range())
	case g.place == inBits:
		for wire.Bits = g.width(); wire.Storage() != t.Scalar || wire.Bits == 1 && wire.Signed; {
			wire.Bits = g.between(t.Bits/2+1, t.Bits)
		}
	}
	n = typed(wire.String())
	if g.oneIn(6) {
		return n, g.ranged(n, wire.Range())
	}
	return n, g.offset(n, t, wire)
}

// ranged gives an integer a min, a max or both, which leave it at least two values.
func (g *generator) ranged(n *node, all model.Range) model.Range {
	r := all
	for tries := 0; tries == 0 || r.Min.Cmp(r.Max) >= 0; tries++ {
		r = all
		ends := g.rand.IntN(4)
		if ends != 0 {
			r.Max = g.within(all)
		}
		if ends != 1 {
			r.Min = g.within(all)
		}
	}
	if r.Min != all.Min || g.oneIn(4) {
		n.set("min", word(g.spell(r.Min)))
	}
	if r.Max != all.Max || !n.has("min") {
		n.set("max", word(g.spell(r.Max)))
	}
	return r
}

// onlyValue returns an integer that can have just one value, and so takes no bit in a block.
func (g *generator) onlyValue() wireType {
	t := integer{Scalar: g.scalar()}
	value := g.within(t.Range())
	n := typed(t.name()).set("min", word(g.spell(value))).set("max", word(g.spell(value)))
	return wireType{node: g.near(n), shape: shape{bulk: bytesOf(t.Scalar)}, variable: &variable{integer: &t, values: model.Range{Min: value, Max: value}}}
}

func (g *generator) near(n *node) *node {
	if g.oneIn(2) {
		n.set("near", wordf("%d", pick(g, []int{2, 3, 4, 6, 8, 10, g.between(2, 62), 62})))
	}
	return n
}

// prefixForBits is prefix for a place that is or may be in a bits block.
func (g *generator) prefixForBits(narrow bool) (*node, shape, uint64) {
	wire := g.wireUnsigned()
	if g.place == inBits && !g.oneIn(3) {
		wire.Bits = max(2, g.width())
	}
	n, most := typed(wire.String()), wire.Mask()
	switch choice := g.rand.IntN(8); {
	case choice < 3:
		most = min(most, uint64(pick(g, []int{2, 3, 5, 8, 40, 64, 1000})))
		n.set("max", wordf("%d", most))
		if narrow && g.oneIn(3) {
			n.set("min", word("1"))
		}
	case choice == 3 && wire.Bits <= 32:
		n.set("offset", word("1"))
		most--
	case choice == 4:
		n = typed(wire.Storage().String()).set("stored", word(wire.String()))
		if g.oneIn(2) {
			n.set("max", word("2"))
			most = 2
		}
	}
	return g.aliased(n), someBits(wire.Bits), most
}

// constantForBits returns a constant number that a bits block can hold.
func (g *generator) constantForBits() (*node, shape) {
	switch g.rand.IntN(6) {
	case 0:
		return typed(pick(g, []string{"f32", "f64"})).set("const", word("-1.5")), someBits(64)
	case 1:
		return g.boolForBits().set("const", wordf("%t", g.oneIn(2))), someBits(8)
	}
	t := integer{Scalar: g.scalarHere().Storage()}
	n, values := g.integerForBits(t)
	return n.set("const", word(g.spell(g.within(values)))), someBits(t.Bits)
}

// steppedForm is a float with a step, for any place but a frame.
func (g *generator) steppedForm() form {
	name := pick(g, []string{"f32", "f32", "f64"})
	return func(*scope) wireType {
		step := pick(g, []float64{1, 0.5, 0.1, 0.01, 0.001953125, 0.3, 2.5, 1000})
		n := typed(name).set("step", decimal(step))
		if g.oneIn(2) {
			g.storedSteps(n, step)
		} else {
			least := pick(g, []float64{0, 0, -1, 0.1, -180, 7.25, -1000.5})
			steps := pick(g, []float64{1, 2, 100, 255, 255.4, 255.6, 359, 65535, 1e6, 1 << 26, 1 << 40})
			g.anyEndian(n.set("min", decimal(least)).set("max", decimal(least+float64(steps*step))), 16)
		}
		if g.oneIn(3) {
			n.set("clamp", word("true"))
		}
		return wireType{node: g.near(n), shape: someBits(32)}
	}
}

func (g *generator) storedSteps(n *node, step float64) {
	wire := g.scalarHere()
	if c := g.convertedThat(3, (*converted).isPlain); c != nil {
		wire = model.Scalar{Bits: 7}
		n.set("stored", word(c.name))
	} else if g.place == inBytes && g.oneIn(3) {
		wire = model.Scalar{Bits: 32, Signed: true}
		n.set("stored", word(pick(g, []string{"varint", "zigzag"})))
	} else {
		g.anyEndian(n.set("stored", word(wire.String())), wire.Bits)
	}
	held := wire.Range().Intersect(model.Range{Min: model.Signed(-5000), Max: model.Signed(5000)})
	if g.oneIn(3) {
		held.Min = g.within(held)
		n.set("min", decimal(float64(held.Min.Int64())*step))
	}
	if g.oneIn(3) {
		n.set("max", decimal(float64(g.within(held).Int64())*step))
	}
}

func decimal(f float64) *node { return word(strconv.FormatFloat(f, 'f', -1, 64)) }
