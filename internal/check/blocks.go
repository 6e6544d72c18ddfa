package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

var blockKeys = map[string][]string{
	"if":     {"if", "then", "else", "doc"},
	"switch": {"switch", "cases", "else", "doc"},
	"split":  {"split", "into", "endian", "doc"},
	"size":   {"size", "fields", "doc"},
	"bits":   {"bits", "fields", "doc"},
	"zlib":   {"zlib", "fields", "max", "omitEmpty", "doc"},
}

// blockKind tells a block by its own key or, so that a misspelt one gets a hint, by the key beside it.
func blockKind(item *syntax.Node) string {
	kinds := []string{"if", "switch", "split", "zlib", "size", "bits"}
	if i := slices.IndexFunc(kinds, func(kind string) bool { return item.Get(kind) != nil }); i >= 0 {
		return kinds[i]
	}
	for _, kind := range kinds {
		if item.Get(blockKeys[kind][1]) != nil && slices.ContainsFunc(item.Pairs, func(pair syntax.Pair) bool {
			_, near := diag.Nearest(pair.Key.Text, []string{kind})
			return near || blockKeys[kind][1] != "fields"
		}) {
			return kind
		}
	}
	return ""
}

// compound reads an item with several keys.
func (b *block) compound(item *syntax.Node) {
	kind := blockKind(item)
	if kind == "" || isMisshapenField(item, kind) {
		b.misshapenField(item)
		return
	}
	if !b.binary() {
		b.errorf(item.Pos, "a MessagePack schema has no `%s` blocks", kind)
		return
	}
	if b.isWire && kind != "if" && kind != "switch" && kind != "split" {
		b.errorf(item.Pos, "`wire` cannot hold a `%s` block; it has numbers, `split`, `if` and `switch`", kind)
		return
	}
	m := b.mapping(item, "this `"+kind+"` block", blockKeys[kind]...)
	decl := model.Decl{Doc: m.doc(), Pos: item.Pos}
	switch kind {
	case "if":
		b.ifBlock(decl, m)
	case "switch":
		b.switchBlock(decl, m)
	case "split":
		b.split(decl, m)
	case "size":
		count, contents := b.counted(&decl, m, "size")
		if count != nil {
			b.add(&model.Sized{Decl: decl, Count: count, Items: contents.items}, decl.Pos, nil)
		}
	case "zlib":
		b.zlib(decl, m)
	case "bits":
		b.bitsBlock(decl, m.need("bits"), m.need("fields"))
	}
}

// counted reads the length and the contents of a sized or zlib block, and names it.
func (b *block) counted(decl *model.Decl, m *mapping, key string) (count *model.Count, contents *block) {
	if node := m.need(key); node != nil {
		count = b.count(node, extentSite{ofField: true})
	}
	contents = b.inner(m.need("fields"))
	b.absorb(contents)
	decl.Name = key
	if members := model.Carried(contents.items); count != nil && count.Apart && count.Formula == nil {
		decl.Name = count.Name
	} else if len(members) > 0 {
		decl.Name = members[0].Name
	}
	return count, contents
}

func (b *block) zlib(decl model.Decl, m *mapping) {
	count, contents := b.counted(&decl, m, "zlib")
	block := &model.Zlib{Decl: decl, Count: count, Max: defaultInflated, OmitEmpty: m.flag("omitEmpty"), Items: contents.items}
	if node := m.take("max"); node != nil {
		block.Max, _ = b.bounded(node, "the inflated size", 1, maxInflated)
	}
	facts := b.facts[b.record]
	facts.checks = append(facts.checks, func() bool { // a bits block has no size until then
		least := model.Sizer{}.Items(block.Items).Min
		if block.Max > 0 && least > block.Max {
			b.errorf(decl.Pos, "the fields take at least %d bytes, and `max` is %d", least, block.Max)
		}
		return true
	})
	if contents.compressed {
		b.errorf(decl.Pos, "a zlib block cannot hold another")
	}
	b.compressed = true
	b.needBudget(budgetFor(block))
	if count != nil {
		b.add(block, decl.Pos, &ending{pos: decl.Pos, what: "the zlib block"})
	}
}

func (c *checker) needBudget(bytes int) {
	c.budget = max(c.budget, bytes)
	if !c.schema.SetsBudget {
		c.schema.Budget = max(c.schema.Budget, bytes)
	}
}

// budgetFor returns room for a full block, for the copy that its fields hold, and for the rest of the packet.
func budgetFor(block *model.Zlib) int { return 2*block.Max + model.DefaultBudget/4 }
