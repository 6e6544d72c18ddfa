package schematest

// treeItem stands for a struct that is still being chosen, as the item of its own list.
var treeItem = shape{least: 1, bulk: 8}

// limitDepth sometimes gives a tree a limit, which leaves room for the structs that it declares in place.
func (g *generator) limitDepth(n *node) *node {
	if g.oneIn(2) {
		n.set("maxDepth", wordf("%d", pick(g, []int{maxDepth + 1, 5, 9})))
	}
	return n
}

// treeFields returns those of a struct that holds itself, perhaps in branches, blocks and structs declared in place.
func (g *generator) treeFields(s *scope, name string) (*node, shape) {
	s.inZlib, s.tree, s.changeable = true, name, false
	fields, size := g.block(s, g.between(1, 4), nil)
	last, lastSize := g.branches(s, nil, false)
	fields.items = append(fields.items, last)
	return fields, size.plus(lastSize)
}

// branches returns a list of the tree's own struct, which may be empty.
func (g *generator) branches(s *scope, owed *count, atEnd bool) (*node, shape) {
	w := wireType{node: g.listKind(options("list", word(s.tree))), shape: shape{least: 1, bulk: 2 * treeItem.bulk}}
	atEnd = atEnd && g.place == inBytes
	switch {
	case owed != nil || atEnd:
		w = g.extent(w.node, treeItem, 1, owed, atEnd)
	case g.place == inBytes && g.oneIn(4):
		w.node.set("until", field("u8", word("0x6B")))
	default:
		prefix, _, most := g.prefix(g.unsigned(), false)
		w.node.set("count", prefix)
		w.counted = most
	}
	return g.member(s, w)
}

// msgpackTree declares a struct that holds itself in one or two ways.
func (g *generator) msgpackTree() {
	name, isValue := g.typeName(), g.oneIn(4)
	taken := nameSet{}
	n := g.msgpackRecord(g.between(0, 3), !isValue, taken)
	for range g.between(1, 2) {
		self := typed(name)
		if g.oneIn(4) {
			self = typed(g.declareStruct(options("fields", sequence(field(g.name(nameSet{}), self)))))
		}
		switch way := g.rand.IntN(4); {
		case way == 0 && !isValue:
			self.set("nullable", word("true"))
		case way == 1:
			self = options("map", word("string")).set("to", self)
		case way == 2:
			self = typed(g.declareUnion(self.get("type").text))
		default:
			self = g.msgpackList(self)
		}
		fields := n.get("fields")
		if !g.keysAreNames(n) {
			self.set("key", wordf("%d", 25+len(fields.items)))
		}
		fields.items = append(fields.items, field(g.name(taken), self))
	}
	if isValue {
		n.set("value", word("true"))
	}
	g.section("structs").set(name, g.documented(g.limitDepth(n)))
	t := namedType{name: name}
	g.named, g.trees = append(g.named, t), append(g.trees, t)
}

// nextTree returns a tree that no packet holds yet, so that none goes untried.
func (g *generator) nextTree() (t namedType, ok bool) {
	if len(g.trees) == 0 {
		return t, false
	}
	t, g.trees = g.trees[0], g.trees[1:]
	return t, true
}
