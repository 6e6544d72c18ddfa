package schematest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

func (g *generator) msgpackSchema() {
	g.root.set("encoding", word("msgpack"))
	if g.oneIn(2) {
		g.root.set("union", word(strings.TrimPrefix(g.typeName(), g.qualifier)))
	}
	isBare := g.oneIn(3)
	if isBare {
		g.root.set("envelope", word("none"))
	}
	if g.oneIn(3) {
		g.root.set("compression", word("lz4"))
	}
	if g.oneIn(3) {
		g.namedKeys = true
		g.root.set("keys", word("names"))
	}
	g.declareEnums(model.MessagePack)
	for i := range g.between(2, 5) {
		if i == 2 {
			g.closeLibrary()
		}
		if g.oneIn(4) {
			g.msgpackTree()
			continue
		}
		isValue := g.oneIn(3)
		n := g.msgpackRecord(g.between(0, 5), !isValue, nameSet{})
		if isValue {
			n.set("value", word("true"))
		}
		name := g.declareStruct(n)
		g.named, g.structs = append(g.named, namedType{name: name}), append(g.structs, name)
		if g.oneIn(2) {
			g.named = append(g.named, namedType{name: g.declareUnion(name), isUnion: true})
		}
	}
	g.closeLibrary()
	g.root.set("packets", g.packets)

	keys := newOpcodes(model.Scalar{Bits: 31})
	for range g.between(2, 6) {
		n := g.msgpackRecord(pick(g, []int{0, 2, 3, 5, 7, 17}), true, nameSet{}).set("from", g.direction())
		if !isBare || g.oneIn(3) {
			n.set("opcode", word(g.spell(g.freshOpcode(keys))))
		}
		g.packets.set(g.typeName(), g.documented(n))
	}
	if g.entries != nil && !isBare {
		g.replaceFirst()
	}
}

func (g *generator) declareStruct(n *node) (name string) {
	name = g.typeName()
	g.section("structs").set(name, g.documented(n))
	return name
}

// declareUnion declares one of a struct and of some earlier ones.
func (g *generator) declareUnion(first string) (name string) {
	cases, keys := table(), newOpcodes(model.Scalar{Bits: 32, Signed: true})
	cases.set(g.spell(g.freshOpcode(keys)), word(first))
	for _, other := range g.structs {
		if other != first && !g.oneIn(3) {
			cases.set(g.spell(g.freshOpcode(keys)), word(other))
		}
	}
	name = g.typeName()
	g.section("unions").set(name, g.documented(cases))
	return name
}

func (g *generator) keysAreNames(record *node) bool { return g.namedKeys != record.has("keys") }

// awkwardKeys are string keys that a target must escape, or that share their first bytes or their length.
var awkwardKeys = []string{"k", "hit_points_", "hit_points_max_", `"quoted\`, "ключ ", "a key that is longer than a short string can be "}

// msgpackRecord returns a struct or a packet of n fields. Their keys are names, or are their positions, or are out of order and have gaps.
func (g *generator) msgpackRecord(n int, withDefaults bool, taken nameSet) *node {
	fields := sequence()
	record := options("fields", fields)
	if g.oneIn(4) {
		record.set("keys", word([]string{"names", "indexes"}[oneIf(g.namedKeys)]))
	}
	var keys []int
	if g.oneIn(3) {
		keys = g.rand.Perm(n + pick(g, []int{0, 2, 20}))
	}
	for i := range n {
		t, defaults := g.msgpackType(3)
		if g.oneIn(8) {
			t, defaults = g.lenientNumbers()
		}
		if g.root.has("packets") && len(g.trees) > 0 {
			tree, _ := g.nextTree()
			t, defaults = typed(tree.name), []string{"{}"}
		}
		if withDefaults && g.oneIn(3) {
			t.set("default", word(pick(g, defaults)))
		}
		switch {
		case keys == nil || keys[i] == i:
		case g.keysAreNames(record):
			t.set("key", word(strconv.Quote(pick(g, awkwardKeys)+strconv.Itoa(i)+"q")))
		default:
			t.set("key", wordf("%d", keys[i]))
		}
		fields.items = append(fields.items, field(g.name(taken), g.documented(g.secret(t))))
	}
	return record
}

// lenientNumbers returns a lenient field's type, which holds no struct, and some defaults.
func (g *generator) lenientNumbers() (n *node, defaults []string) {
	n, defaults = g.closedEnum()
	if g.oneIn(2) {
		n, defaults = options("list", typed("i16").set("min", word("1"))), []string{"[]"}
	}
	return n.set("lenient", word("true")), defaults
}

func (g *generator) closedEnum() (n *node, defaults []string) {
	e := pick(g, g.closed)
	return typed(e.name), []string{g.spell(pick(g, e.members).value)}
}

func (g *generator) msgpackList(item *node) *node {
	n := options("list", item)
	// A byte[] would be bytes, and an alias may stand for a byte.
	mayBeByte := item.has("type") && (item.get("type").text == "u8" || strings.Contains(item.get("type").text, "Alias"))
	if !mayBeByte && g.oneIn(3) {
		n.set("array", word("true"))
	}
	return n
}

// msgpackType returns a type and some defaults that it could have.
func (g *generator) msgpackType(depth int) (n *node, defaults []string) {
	switch choice := g.rand.IntN(14); {
	case g.oneIn(7):
		n, defaults = typed("timestamp"), []string{`"0001-01-01T00:00:00Z"`}
		if g.oneIn(2) {
			n, defaults = typed("guid"), []string{`"00000000-0000-0000-0000-000000000000"`}
		}
	case choice == 13:
		n, defaults = g.closedEnum()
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
		n, defaults = typed(pick(g, []string{"bytes", "any"})), []string{`""`}
	case choice < 8 && depth > 0:
		item, _ := g.msgpackType(depth - 1)
		n, defaults = g.msgpackList(item), []string{"[]"}
	case choice == 8 && depth > 0:
		value, _ := g.msgpackType(depth - 1)
		n, defaults = options("map", word(pick(g, []string{"string", "guid", g.integer().name(), pick(g, g.closed).name}))).set("to", value), []string{"{}"}
	case choice < 11 && len(g.named) > 0:
		t := pick(g, g.named)
		n, defaults = typed(t.name), []string{"{}"}
		if t.isUnion {
			defaults = []string{"null"}
		}
	default:
		t := g.integer()
		n = typed(t.name())
		defaults = []string{g.literal(t, g.valueOf(t, g.limit(n, t, t.Range())))}
	}
	if g.oneIn(5) {
		n.set("nullable", word("true"))
	}
	return g.aliased(n), defaults
}
