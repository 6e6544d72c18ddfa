package check

import (
	"strings"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// fields reads a list of items into the block.
func (b *block) fields(list *syntax.Node) {
	items := b.list(list, "a list of fields, each starting with a dash")
	b.countNames, b.tagNames = map[string]int{}, map[string]int{}
	for position, item := range items {
		findNames(item, []string{"count", "size", "zlib"}, func(name string) { b.countNames[name] = position })
		findNames(item, []string{"tag"}, func(name string) { b.tagNames[name] = position })
	}
	for position, item := range items {
		b.position = position
		switch {
		case !b.expect(syntax.Mapping, item, "a field, as in `- name: u8`"):
		case len(item.Pairs) == 0:
			b.errorf(item.Pos, "expected a field, as in `- name: u8`, found {}")
		case len(item.Pairs) > 1:
			b.compound(item)
		default:
			b.anyField(item.Pairs[0])
		}
	}
	b.computeReadCounts()
}

func (b *block) anyField(pair syntax.Pair) {
	if b.binary() {
		b.field(pair)
	} else {
		b.packedField(pair)
	}
}

// inner reads the items of a block inside this one.
func (b *block) inner(list *syntax.Node) *block {
	child := b.newBlock(b)
	child.fields(list)
	return child
}

// findNames looks ahead for the fields that some keys name, because one that is a count or a tag is no member.
// The first key is a type's, and the others are those of blocks.
func findNames(item *syntax.Node, keys []string, found func(name string)) {
	add := func(node *syntax.Node) {
		if node != nil && namesField(node) {
			found(node.Text)
		}
	}
	if len(item.Pairs) == 1 {
		for spec := item.Pairs[0].Value; spec != nil && !saysNullable(spec); spec = spec.Get("type") {
			add(spec.Get(keys[0]))
		}
		return
	}
	for _, key := range keys[1:] {
		add(item.Get(key))
	}
	for _, pair := range item.Pairs {
		inner := pair.Value.Items
		for _, arm := range pair.Value.Pairs {
			inner = append(inner, arm.Value.Items...)
		}
		for _, item := range inner {
			findNames(item, keys, found)
		}
	}
}

func saysNullable(spec *syntax.Node) bool {
	node := spec.Get("nullable")
	return node != nil && strings.EqualFold(node.Text, "true")
}

// countsLater reports whether an item after the present one takes its count from a name.
func (b *block) countsLater(name string) bool { return b.countNames[name] > b.position }

// tagsLater reports whether a union after the present item takes its tag from a name.
func (b *block) tagsLater(name string) bool { return b.tagNames[name] > b.position }

// add appends an item. If it reads up to the end, nothing may follow it.
func (b *block) add(item model.Item, pos diag.Pos, end *ending) {
	if b.ending != nil {
		b.errorf(pos, "nothing can follow %s on %v, which reads up to the end", b.ending.what, diag.Related(b.ending.pos))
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
	lenient := model.Leniency(spec.flag("lenient"))
	switch {
	case spec.name == "pad" || spec.has("const"):
		if item := b.fixedItem(decl, spec, lenient); item != nil {
			bound.isBroken = false
			b.add(item, decl.Pos, nil)
		}
	case spec.has("is") || b.tagsLater(decl.Name):
		b.computedField(bound, decl, spec, spec.take("is"), lenient)
	case b.isWire:
		b.errorf(decl.Pos, "a field of `wire` needs `is`, to say what is sent for a value, or `const`")
	case b.countsLater(decl.Name):
		if t := b.countType(spec); t != nil {
			count := &model.Count{Decl: decl, Int: t, Apart: true, Lenient: lenient}
			b.bindCount(bound, count)
			b.add(count, decl.Pos, nil)
		}
	default:
		b.memberField(bound, decl, spec, lenient)
	}
}

func (b *block) memberField(bound *binding, decl model.Decl, spec *typeSpec, lenient model.Leniency) {
	optional, sentinels, secrecy := spec.flag("optional"), spec.take("sentinel"), secretOption(spec)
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
	secrecy.mark(member)
	field := &model.Field{Decl: decl, Member: member, Type: t, Lenient: lenient}
	if optional {
		b.optionalField(field)
	} else {
		b.add(field, decl.Pos, b.endingOf(t, decl.Pos))
	}
}

// endingOf returns why a value of type t at pos reads up to the end, or nil.
func (c *checker) endingOf(t model.Type, pos diag.Pos) *ending {
	switch t := t.(type) {
	case *model.Text, *model.Bytes, *model.List:
		if model.ExtentOf(t).RunsToEnd() {
			return &ending{pos: pos, what: "`until: end`"}
		}
	case *model.Struct:
		if t.Record.OpenEnded {
			return &ending{pos: pos, what: t.Record.Name + ", with " + c.facts[t.Record].ending.what + ","}
		}
	case *model.Nullable:
		return c.endingOf(t.Elem, pos)
	case *model.Union:
		for _, unionCase := range t.Cases {
			if end := c.endingOf(unionCase.Struct, pos); end != nil {
				return end
			}
		}
	case *model.Int, *model.Bool, *model.Float, *model.Nested, *model.Map, *model.Timestamp, *model.GUID, *model.Any:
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
func (b *block) fixedItem(decl model.Decl, spec *typeSpec, lenient model.Leniency) model.Item {
	if spec.name == "pad" {
		spec.what = "padding"
		node := spec.need("count")
		spec.refuseRest("padding")
		if node == nil {
			return nil
		}
		if size, ok := b.bounded(node, "a fixed count", 1, maxFixedCount); ok {
			return &model.Pad{Decl: decl, Size: size, Lenient: lenient}
		}
		return nil
	}
	node := spec.take("const")
	bare := &model.Bytes{} // as long as its value
	var t model.Type = bare
	if spec.name != "bytes" || len(spec.rest) > 0 {
		t = b.valueType(spec, false)
		if t == nil {
			return nil
		}
	}
	_, isList := t.(*model.List)
	extent := model.ExtentOf(t)
	isData := extent != nil && !isList && !extent.RunsToEnd() && (!extent.IsCounted() || !extent.Count.Apart)
	if !isData && (model.NumberForm(t) == nil || model.WithSteps(t) != nil) {
		b.errorf(node.Pos, "%s cannot be a constant", t)
		return nil
	}
	value := interp.ReadValue(t, node, b.diags)
	if value == nil {
		return nil
	}
	if t == bare {
		bare.Extent = model.Extent{Kind: model.Fixed, N: max(1, len(value.(model.BytesValue)))}
	}
	data, err := interp.EncodeValue(t, value)
	if err != nil {
		b.errorf(node.Pos, "this constant cannot be written: %s", err.Detail)
		return nil
	}
	return &model.Const{Decl: decl, Type: t, Value: value, Bytes: data, Lenient: lenient}
}
