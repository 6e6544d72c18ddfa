package schematest

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
)

// union is one of a binary schema.
type union struct {
	namedType       // without its tag
	tag       *node // the type of a field that can hold every key
	tagSize   shape
	hasTag    bool
}

// binaryUnion declares a union and its structs, one of which may lead back to it.
func (g *generator) binaryUnion() {
	u := union{namedType: namedType{name: g.typeName(), isUnion: true, place: pick(g, []place{inBytes, inBytes, inEither, inBits})}, hasTag: !g.oneIn(5)}
	defer g.moveTo(u.place)()
	isTree := u.hasTag && g.oneIn(3)
	u.changeable = !isTree && u.place != inBytes
	cases := table()
	var shapes []shape
	for i, key := range g.unionKeys(&u) {
		name, n := g.typeName(), options("fields", sequence())
		s := &scope{record: newRecord(nil), depth: 2, inZlib: isTree, inChanges: u.changeable}
		s.bounded = u.place == inBytes && !isTree && g.oneIn(8)
		fields, size := g.block(s, g.between(0, 2), nil)
		if s.bounded && !size.open {
			item, itemSize := g.member(s, g.run(s, 1)(s, nil, true))
			fields.items, size = append(fields.items, item), size.plus(itemSize)
		}
		if isTree && (i > 0 || g.oneIn(2)) {
			item, itemSize := g.member(s, g.wayBack(u.name, name, i > 0))
			fields.items, size = append(fields.items, item), size.plus(itemSize)
		} else {
			g.valueStruct(n)
		}
		g.section("structs").set(name, g.documented(n.set("fields", fields)))
		cases.set(key, word(name))
		shapes = append(shapes, size)
	}
	u.shape = either(shapes)
	n := options("cases", cases)
	g.section("unions").set(u.name, g.documented(n))
	g.unions = append(g.unions, u)
	if !u.hasTag {
		return
	}
	n.set("tag", u.tag)
	t := u.namedType
	t.shape = t.plus(u.tagSize)
	g.named = append(g.named, t)
	if !t.open {
		g.trees = append(g.trees, t)
	}
}

// unionKeys picks the type of a union's tag, and returns its keys.
func (g *generator) unionKeys(u *union) (keys []string) {
	w := g.anyNumber(nil)
	for w.variable.integer == nil || w.node.has("near") || !u.hasTag && (w.variable.integer.enum != nil || !model.I64.Range().Covers(w.variable.values)) {
		w = g.anyNumber(nil)
	}
	u.tag, u.tagSize = w.node, w.shape
	var seen []model.Num
	for range g.between(1, 4) {
		if n := g.valueOf(*w.variable.integer, w.variable.values); !slices.Contains(seen, n) {
			seen, keys = append(seen, n), append(keys, g.literal(*w.variable.integer, n))
		}
	}
	return keys
}

// wayBack returns the type of a field that makes a case of a union a tree. It may be the union itself if another case ends the tree.
func (g *generator) wayBack(union, self string, mayBeDirect bool) wireType {
	w := wireType{node: typed(union), shape: treeItem}
	switch choice := g.rand.IntN(5); {
	case choice < 2 && mayBeDirect:
	case choice == 2:
		w.node = options("list", word(union)).set("count", word("u8"))
	case choice == 3:
		w.node.set("nullable", word("true"))
	default:
		w.node = typed(self).set("nullable", word("true"))
	}
	return w
}

// tagged returns a union that takes its tag from an earlier field, or nothing if none may stand here.
func (g *generator) tagged(s *scope, mayBeOpen bool) (all group) {
	fit := slices.DeleteFunc(slices.Clone(g.unions), func(u union) bool { return !g.mayStand(s, u.namedType, mayBeOpen) })
	if len(fit) == 0 {
		return all
	}
	u, kind := pick(g, fit), g.plainName(s)
	all.add(field(kind, g.documented(u.tag.clone())), u.tagSize)
	w := wireType{node: typed(u.name).set("tag", word(kind)), shape: u.shape}
	if g.oneIn(3) {
		all.add(options("if", word(kind)).set("then", sequence(field(g.fieldName(s), typed("u8")))), shape{bulk: 1})
	}
	switch choice := g.rand.IntN(6); {
	case choice == 0:
		w.node.set("tag", word(kind+" ^ 0"))
	case choice == 1:
		w = g.nullable(s, w)
	case choice < 4 && u.least > 0 && !u.open:
		w = g.extent(options("list", w.node), w.shape, 1, nil, false)
	}
	all.add(g.member(s, w))
	return all
}

// nullable returns a type that may also be null.
func (g *generator) nullable(s *scope, w wireType) wireType {
	w.node, w.least, w.bulk, w.inside, w.counted = w.node.clone().set("nullable", word("true")), 1, w.bulk+1, nil, 0
	if w.isNullable = true; s.changeable {
		w.variable = nil
	}
	return w
}

func (g *generator) guid(*scope) wireType {
	n := typed("guid")
	if g.oneIn(2) {
		n.set("endian", word(pick(g, []string{"big", "little", "little"})))
	}
	return wireType{node: n, shape: exactly(model.GUIDSize)}
}
