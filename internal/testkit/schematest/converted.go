package schematest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// converted is a type with `wire` and `value`.
type converted struct {
	name    string
	integer *integer // nil for a bool
	values  model.Range
	shape
	varies    bool // in width
	hasVarint bool
}

// isPlain reports whether the type is an integer with no enum.
func (c *converted) isPlain() bool { return c.integer != nil && c.integer.enum == nil }

// declareConverted adds a type. decl has its wire and its value.
func (g *generator) declareConverted(c *converted, decl *node) {
	c.name = fmt.Sprintf("%sCode%dq", g.qualifier, len(g.converted))
	decl.set("type", word("bool"))
	if t := c.integer; t != nil {
		decl.set("type", word(t.name()))
		if t.enum == nil && c.values.Min != t.Range().Min {
			decl.set("min", word(g.spell(c.values.Min)))
		}
		if t.enum == nil && c.values.Max != t.Range().Max {
			decl.set("max", word(g.spell(c.values.Max)))
		}
	}
	g.section("types").set(c.name, g.documented(decl))
	g.converted = append(g.converted, c)
}

func wire(value string, digits ...*node) *node {
	return options("wire", sequence(digits...)).set("value", word(quoteIfNeeded(value)))
}

func digit(name string, t *node, is string, args ...any) *node {
	return field(name, t.set("is", word(quoteIfNeeded(fmt.Sprintf(is, args...)))))
}

func sentIf(condition string, digits ...*node) *node {
	return options("if", word(condition)).set("then", sequence(digits...))
}

func upTo(width int, most uint64, size shape) *converted {
	return &converted{integer: &integer{Scalar: model.Scalar{Bits: width}}, values: model.Range{Max: model.Uint(most)}, shape: size, varies: size.least != size.bulk}
}

// declareConvertedIntegers adds a few. Narrow ones have few values, since check tries them all.
func (g *generator) declareConvertedIntegers() {
	makers := []func() (*converted, *node){g.biased, g.inBase, g.oneOrTwoWords, g.byteMask, g.signedDigits, g.splitDigits, g.widthFirst}
	for _, i := range g.rand.Perm(len(makers))[:g.between(0, 4)] {
		g.declareConverted(makers[i]())
	}
}

func (g *generator) biased() (*converted, *node) {
	if g.oneIn(3) {
		return upTo(8, 255, exactly(1)), wire("128 - b & 0xFF", digit("b", typed("u8"), "(128 - value) %% 256"))
	}
	return upTo(8, 252, exactly(1)), wire("b - 1", digit("b", typed("u8"), "value + 1"))
}

// inBase sends each digit plus one, and 0xFE for a leading zero.
func (g *generator) inBase() (*converted, *node) {
	width, base, places := 32, uint64(253), g.between(3, 4)
	if g.oneIn(2) {
		width, base, places = 16, uint64(g.between(16, 30)), 2
	}
	digits, terms, weight := []*node{digit("d0", typed("u8"), "value %% %d + 1", base)}, []string{"d0 - 1"}, base
	for i := 1; i < places; i++ {
		digits = append(digits, digit(fmt.Sprint("d", i), typed("u8"), "0xFE if value < %d else value / %[1]d %% %d + 1", weight, base))
		terms = append(terms, fmt.Sprintf("(0 if d%d == 0xFE else (d%[1]d - 1) * %d)", i, weight))
		weight *= base
	}
	return upTo(width, weight-1, exactly(places)), wire(strings.Join(terms, " + "), digits...)
}

func (g *generator) oneOrTwoWords() (*converted, *node) {
	if g.oneIn(2) {
		first := digit("first", typed("u8"), "value if value < 128 else 0x80 | value >> 8")
		return upTo(16, 700, shape{least: 1, bulk: 2}), wire("first if first < 128 else (first & 0x7F) << 8 | second",
			first, sentIf("first >= 128", digit("second", typed("u8"), "value & 0xFF")))
	}
	// The limit is low, so that real lengths take both widths.
	first := digit("high", g.anyEndian(typed("u16"), 16), "value if value < 24 else 0x8000 | value >> 8")
	return upTo(32, 1<<23-1, shape{least: 2, bulk: 3}), wire("(high ^ 0x8000) * 256 + low if high & 0x8000 else high",
		first, sentIf("high & 0x8000", digit("low", typed("u8"), "value %% 256")))
}

func (g *generator) byteMask() (*converted, *node) {
	return upTo(64, 1<<64-1, shape{least: 1, bulk: 9}), wire("b0 | b1 << 8 | b2 << 32",
		digit("mask", typed("u8"), "(value & 0xFF != 0) | (value >> 8 & 0xFFFFFF != 0) << 1 | (value >> 32 != 0) << 2"),
		sentIf("mask & 1", digit("b0", typed("u8"), "value & 0xFF")),
		sentIf("mask & 2", digit("b1", typed("u24"), "value >> 8 & 0xFFFFFF")),
		sentIf("mask & 4", digit("b2", typed("u32"), "value >> 32")))
}

func (g *generator) signedDigits() (*converted, *node) {
	t, varint := &integer{Scalar: model.Scalar{Bits: 32, Signed: true}}, typed("u32").set("stored", word("varint"))
	c := &converted{integer: t, values: t.Range(), shape: varintShape, varies: true, hasVarint: true}
	switch g.rand.IntN(4) {
	case 0:
		c.values.Min = model.Signed(-1)
		return c, wire("n - 1", digit("n", varint, "value + 1"))
	case 1:
		return c, wire("n >> 1 ^ -(n & 1)", digit("n", varint, "value << 1 ^ value >> 31"))
	case 2:
		t.Bits = 64
		return &converted{integer: t, values: t.Range(), shape: exactly(8)},
			wire("high * 0x100000000 + low", digit("low", typed("u32"), "value %% 0x100000000"), digit("high", typed("i32"), "value / 0x100000000"))
	}
	t.Bits = 8
	return &converted{integer: t, values: t.Range(), shape: exactly(2)},
		wire("-size if negative else size", digit("negative", typed("bool"), "value < 0"), digit("size", typed("u8"), "-value if value < 0 else value"))
}

func (g *generator) splitDigits() (*converted, *node) {
	parts := sequence(
		digit("high", typed("u8").set("mask", word("0x7F")), "value >> 3"),
		field("_", typed("u8").set("mask", word("0xF80")).set("const", word("5"))),
		field("_", typed("pad").set("mask", word("0x1000"))),
		digit("low", typed("u8").set("mask", word("0xE000")), "value & 7"))
	mark := field("_", typed("u8").set("const", word("0x7E")))
	return upTo(16, 1023, exactly(3)), wire("high * 8 + low", g.anyEndian(options("split", word("u16")).set("into", parts), 16), mark)
}

func (g *generator) widthFirst() (*converted, *node) {
	cases := table()
	for _, width := range []int{8, 16, 32} {
		cases.set(fmt.Sprint(width/8), sequence(digit("n", typed("u32").set("stored", wordf("u%d", width)), "value")))
	}
	return upTo(32, 1<<32-1, shape{least: 1, bulk: 5}), wire("n",
		digit("width", typed("u8"), "0 if value == 0 else 1 if value < 20 else 2 if value <= 0xFFFF else 4"),
		options("switch", word("width")).set("cases", cases.set("0", sequence())))
}

// declareConvertedOthers adds a bool and an enum, once there are enums.
func (g *generator) declareConvertedOthers() {
	if g.oneIn(3) {
		g.declareConverted(&converted{shape: exactly(1)}, wire(pick(g, []string{"c != 0x4E", "c - 0x4E"}), digit("c", typed("u8"), "0x4F if value else 0x4E")))
	}
	if e := pick(g, g.enums); e.converted == nil && e.base.Bits != 16 && !g.isEnumMember("value") && !g.isEnumMember("d") && g.oneIn(2) {
		c := &converted{integer: &integer{e.base, e}, values: e.wire.Range(), shape: exactly(bytesOf(e.base))}
		g.declareConverted(c, wire("d ^ 0x55", digit("d", typed(e.base.String()), "value ^ 0x55")))
	}
}

// convertedThat sometimes picks a converted type that suits a use outside bits blocks, and otherwise returns nil.
func (g *generator) convertedThat(oneIn int, suits func(*converted) bool) *converted {
	fit := slices.DeleteFunc(slices.Clone(g.converted), func(c *converted) bool { return !suits(c) || c.hasVarint && g.inFrame })
	if len(fit) == 0 || g.place != inBytes || !g.oneIn(oneIn) {
		return nil
	}
	return pick(g, fit)
}

// convertedCount is convertedThat for a count, a length or an opcode.
func (g *generator) convertedCount(oneIn int, wire model.Scalar) *converted {
	return g.convertedThat(oneIn, func(c *converted) bool {
		return c.isPlain() && !c.integer.Signed && c.values.Max.Bits() >= min(wire.Mask()-5, 60000)
	})
}
