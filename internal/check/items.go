package check

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// fields reads a list of items into the block.
func (b *block) fields(list *syntax.Node) {
	items := b.list(list, "a list of fields, each starting with a dash")
	b.countNames = map[string]bool{}
	findCountNames(items, b.countNames)
	for position, item := range items {
		switch {
		case !b.expect(syntax.Mapping, item, "a field, as in `- name: u8`"):
		case len(item.Pairs) == 0:
			b.errorf(item.Pos, "expected a field, as in `- name: u8`, found {}")
		case len(item.Pairs) > 1:
			b.compound(item)
		case b.binary():
			b.field(item.Pairs[0])
		default:
			b.packedField(item.Pairs[0], position)
		}
	}
}

// inner reads the items of a block inside this one.
func (b *block) inner(list *syntax.Node) *block {
	child := b.newBlock(b)
	child.fields(list)
	return child
}

// findCountNames looks ahead, because a field that counts something is no member.
func findCountNames(items []*syntax.Node, names map[string]bool) {
	add := func(node *syntax.Node) {
		if node != nil && namesField(node) {
			names[node.Text] = true
		}
	}
	for _, item := range items {
		if len(item.Pairs) == 1 {
			for spec := item.Pairs[0].Value; spec != nil; spec = spec.Get("type") {
				add(spec.Get("count"))
			}
			continue
		}
		add(item.Get("size"))
		add(item.Get("zlib"))
		for _, pair := range item.Pairs {
			findCountNames(pair.Value.Items, names)
			for _, arm := range pair.Value.Pairs {
				findCountNames(arm.Value.Items, names)
			}
		}
	}
}

// add appends an item. If it reads up to the end, nothing may follow it.
func (b *block) add(item model.Item, pos diag.Pos, end *ending) {
	if b.ending != nil {
		b.errorf(pos, "nothing can follow %s on line %d, which reads up to the end", b.ending.what, b.ending.pos.Line)
	}
	b.items, b.ending = append(b.items, item), end
}

func (b *block) field(pair syntax.Pair) {
	bound := b.declare(pair.Key.Text, pair.Key.Pos)
	spec := b.typeSpec(pair.Value)
	if bound == nil || spec == nil {
		return
	}
	decl := model.Decl{Name: pair.Key.Text, Doc: spec.doc(), Pos: pair.Key.Pos}
	switch {
	case spec.name == "pad" || spec.has("const"):
		if item := b.fixedItem(decl, spec); item != nil {
			bound.isBroken = false
			b.add(item, decl.Pos, nil)
		}
	case b.countNames[decl.Name]:
		if t := b.countType(spec, false); t != nil {
			count := &model.Count{Decl: decl, Int: t, Apart: true}
			*bound = binding{pos: decl.Pos, count: count}
			b.add(count, decl.Pos, nil)
		}
	default:
		b.memberField(bound, decl, spec)
	}
}

func (b *block) memberField(bound *binding, decl model.Decl, spec *typeSpec) {
	optional, sentinels := spec.flag("optional"), spec.take("sentinel")
	delete(b.names, decl.Name) // a struct declared in place cannot read the field that holds it
	t := b.valueType(spec, true)
	b.names[decl.Name] = bound
	if t == nil {
		return
	}
	if sentinels != nil {
		b.sentinels(t, decl, sentinels, optional)
	}
	member := b.addMember(bound, decl, t, optional)
	if member == nil {
		return
	}
	field := &model.Field{Decl: decl, Member: member, Type: t}
	if optional {
		b.optionalField(field)
	} else {
		b.add(field, decl.Pos, b.endingOf(t, decl.Pos))
	}
}

func (b *block) optionalField(field *model.Field) {
	if extent := model.ExtentOf(field.Type); extent != nil && extent.Kind == model.Counted && extent.Count.Apart {
		b.errorf(field.Pos, "%s is optional, so %s would count nothing when it is left off; give it a prefix count", field.Name, extent.Count.Name)
	} else if b.mayBeEmpty(field.Type) {
		b.errorf(field.Pos, "%s cannot be optional: it may take no bytes, and would then read as left off", field.Name)
	}
	end := cmp.Or(b.endingOf(field.Type, field.Pos), &ending{field.Pos, "the optional field " + field.Name})
	if len(b.items) > 0 {
		tail, ok := b.items[len(b.items)-1].(*model.Tail)
		if ok && b.endingOf(tail.Fields[len(tail.Fields)-1].Type, field.Pos) == nil {
			tail.Fields, b.ending = append(tail.Fields, field), end
			return
		}
	}
	b.add(&model.Tail{Fields: []*model.Field{field}}, field.Pos, end)
}

// endingOf returns why a value of type t at pos reads up to the end, or nil.
func (c *checker) endingOf(t model.Type, pos diag.Pos) *ending {
	if extent := model.ExtentOf(t); extent != nil && extent.Kind == model.ToEnd {
		return &ending{pos, "`until: end`"}
	}
	if s, ok := t.(*model.Struct); ok && s.Record.OpenEnded {
		return &ending{pos, s.Record.Name + ", with " + c.facts[s.Record].ending.what + ","}
	}
	return nil
}

func (c *checker) mayBeEmpty(t model.Type) bool {
	return c.sizeIsKnown(t) && model.Sizer{}.Type(t).Min == 0
}

func (c *checker) sizeIsKnown(t model.Type) bool {
	known := true
	model.WalkType(t, func(inner model.Type) {
		if r := model.RecordOf(inner); r != nil && c.facts[r].broken {
			known = false
		}
	})
	return known
}

// fixedItem reads padding or a constant, and returns nil after an error.
func (b *block) fixedItem(decl model.Decl, spec *typeSpec) model.Item {
	if spec.name == "pad" {
		spec.what = "padding"
		node := spec.need("count")
		spec.refuseRest("padding")
		if node == nil {
			return nil
		}
		if size, ok := b.bounded(node, "a fixed count", 1, maxFixedCount); ok {
			return &model.Pad{Decl: decl, Size: size}
		}
		return nil
	}
	node := spec.take("const")
	var t model.Type = &model.Bytes{}
	if spec.name != "bytes" || len(spec.rest) > 0 {
		if t = b.valueType(spec, false); t == nil {
			return nil
		}
	}
	_, isList := t.(*model.List)
	if isList || model.RecordOf(t) != nil || b.endingOf(t, decl.Pos) != nil {
		b.errorf(node.Pos, "%s cannot be a constant", t)
		return nil
	}
	value := interp.ReadValue(t, node, b.diags)
	if value == nil {
		return nil
	}
	if raw, ok := t.(*model.Bytes); ok && raw.Extent.Kind == model.SelfDescribing {
		raw.Extent = model.Extent{Kind: model.Fixed, N: max(1, len(value.(model.BytesValue)))}
	}
	data, err := interp.EncodeValue(t, value)
	if err != nil {
		b.errorf(node.Pos, "this constant cannot be written: %s", err.Detail)
		return nil
	}
	return &model.Const{Decl: decl, Type: t, Value: value, Bytes: data}
}

var blockKeys = map[string][]string{
	"if":     {"if", "then", "else", "doc"},
	"switch": {"switch", "cases", "else", "doc"},
	"split":  {"split", "into", "endian", "doc"},
	"size":   {"size", "fields", "doc"},
	"zlib":   {"zlib", "fields", "max", "omitEmpty", "doc"},
}

// blockKind tells a block by its own key or, so that a misspelt one gets a hint, by the key beside it.
func blockKind(item *syntax.Node) string {
	kinds := []string{"if", "switch", "split", "zlib", "size"}
	if i := slices.IndexFunc(kinds, func(kind string) bool { return item.Get(kind) != nil }); i >= 0 {
		return kinds[i]
	}
	for _, kind := range kinds {
		if item.Get(blockKeys[kind][1]) != nil && slices.ContainsFunc(item.Pairs, func(pair syntax.Pair) bool {
			_, near := diag.Nearest(pair.Key.Text, []string{kind})
			return near || kind != "zlib" && kind != "size"
		}) {
			return kind
		}
	}
	return ""
}

// compound reads an item with several keys.
func (b *block) compound(item *syntax.Node) {
	kind := blockKind(item)
	if kind == "" {
		first, second := item.Pairs[0].Key, item.Pairs[1].Key
		b.errorf(second.Pos, "a field has one key, but %q stands beside %q; start a new field with a dash, or write `%s: {type: ..., %s: ...}`",
			second.Text, first.Text, first.Text, second.Text)
		b.declare(first.Text, first.Pos)
		return
	}
	if !b.binary() {
		b.errorf(item.Pos, "a MessagePack schema has no `%s` blocks", kind)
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
	}
}

// counted reads the length and the contents of a sized or zlib block, and names it.
func (b *block) counted(decl *model.Decl, m *mapping, key string) (count *model.Count, contents *block) {
	if node := m.need(key); node != nil {
		count = b.count(node, true, false)
	}
	contents = b.inner(m.need("fields"))
	b.absorb(contents)
	decl.Name = key
	if members := model.Carried(contents.items); count != nil && count.Apart {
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
	if least := (model.Sizer{}).Items(block.Items).Min; block.Max > 0 && least > block.Max {
		b.errorf(decl.Pos, "the fields take at least %d bytes, and `max` is %d", least, block.Max)
	}
	if contents.compressed {
		b.errorf(decl.Pos, "a zlib block cannot hold another")
	}
	b.compressed = true
	if count != nil {
		b.add(block, decl.Pos, &ending{decl.Pos, "the zlib block"})
	}
}
