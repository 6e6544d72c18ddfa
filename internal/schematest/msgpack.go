package schematest

import (
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/internal/model"
)

func (g *generator) msgpackSchema() {
	g.root.set("encoding", word("msgpack"))
	if g.oneIn(2) {
		g.root.set("union", word(g.typeName()))
	}
	g.declareEnums()
	structs := table()
	for range g.between(2, 5) {
		name, isValue := g.typeName(), g.oneIn(3)
		n := options("fields", g.msgpackFields(g.between(0, 5), !isValue))
		if isValue {
			n.set("value", word("true"))
		}
		structs.set(name, g.documented(n))
		g.named = append(g.named, namedType{name: name})
	}
	g.root.set("structs", structs).set("packets", g.packets)

	keys := newOpcodes(model.Scalar{Bits: 31})
	for range g.between(2, 6) {
		n := options("from", g.direction()).set("opcode", word(g.spell(g.freshOpcode(keys))))
		if fields := pick(g, []int{0, 2, 3, 5, 7, 17}); fields > 0 {
			n.set("fields", g.msgpackFields(fields, true))
		}
		g.packets.set(g.typeName(), g.documented(n))
	}
}

// msgpackFields returns n fields whose keys are their positions, or are out of order and have gaps.
func (g *generator) msgpackFields(n int, withDefaults bool) *node {
	var keys []int
	if g.oneIn(3) {
		keys = g.rand.Perm(n + pick(g, []int{0, 2, 20}))
	}
	fields, taken := sequence(), nameSet{}
	for i := range n {
		t, defaults := g.msgpackType(3)
		if withDefaults && g.oneIn(3) {
			t.set("default", word(pick(g, defaults)))
		}
		if keys != nil && keys[i] != i {
			t.set("key", wordf("%d", keys[i]))
		}
		fields.items = append(fields.items, field(g.name(taken), g.documented(t)))
	}
	return fields
}

// msgpackType returns a type and some defaults that it could have.
func (g *generator) msgpackType(depth int) (n *node, defaults []string) {
	switch choice := g.rand.IntN(14); {
	case choice == 0:
		n, defaults = typed("bool"), []string{"true", "false"}
	case choice < 3:
		n, defaults = g.float(pick(g, []int{32, 64})), []string{"0.1", "0"}
		if !n.has("min") && !n.has("max") {
			defaults = slices.Concat(defaults, []string{"-0.0", "-2.5", "1e20", "1e-40", "16777217", "Infinity", "-Infinity", "NaN"})
		}
	case choice < 5:
		n, defaults = typed("string"), []string{`""`, strconv.Quote(g.prose())}
	case choice == 5:
		n, defaults = typed("bytes"), []string{`""`}
	case choice < 8 && depth > 0:
		item, _ := g.msgpackType(depth - 1)
		n, defaults = options("list", item), []string{"[]"}
	case choice == 8 && depth > 0:
		value, _ := g.msgpackType(depth - 1)
		n, defaults = options("map", word(pick(g, []string{"string", g.integer().name()}))).set("to", value), []string{"{}"}
	case choice < 11 && len(g.named) > 0:
		n, defaults = typed(pick(g, g.named).name), []string{"{}"}
	default:
		t := g.integer()
		n = typed(t.name())
		defaults = []string{g.literal(t, g.valueOf(t, g.limit(n, t, t.Range())))}
	}
	if g.oneIn(5) {
		n.set("nullable", word("true"))
	}
	return n, defaults
}
