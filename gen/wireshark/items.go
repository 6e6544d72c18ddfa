package wireshark

import (
	"github.com/pktgen/pktgen/internal/model"
)

// items lists items in a table.
func (d *dissector) items(t *luaTable, items []model.Item) *luaTable {
	for _, item := range items {
		t.add(d.item(item).flag("lenient", model.IsLenient(item)))
	}
	return t
}

func (d *dissector) item(item model.Item) *luaTable {
	switch item := item.(type) {
	case *model.Field:
		return d.field(item)
	case *model.Const:
		return d.constant(item)
	case *model.Pad:
		return table("pad").set("name", quote(item.Name)).set("size", number(item.Size))
	case *model.Count:
		return table("count").set("name", d.name(item.Name)).set("type", d.scalarType(item.Int)).doc(item.Doc)
	case *model.Split:
		return d.split(item)
	case *model.Choice:
		return d.choice(item)
	case *model.Sized:
		return d.items(block("sized").set("name", quote(item.Name)).set("count", d.count(item.Count)), item.Items)
	case *model.Zlib:
		d.parts["zlib"] = true
		t := block("zlib").set("name", quote(item.Name)).set("count", d.count(item.Count)).set("max", number(item.Max))
		return d.items(t.flag("omit_empty", item.OmitEmpty), item.Items)
	case *model.Bits:
		return d.withinBits(func() *luaTable { return d.items(withOrder(block("bits_block"), item.Order), item.Items) })
	case *model.Tail:
		t := block("optional")
		for _, field := range item.Fields {
			d.items(t, []model.Item{field})
		}
		return t
	default:
		panic(model.Unhandled{Case: item})
	}
}

func (d *dissector) choice(c *model.Choice) *luaTable {
	t, cases := block("choice").set("name", quote(c.Name)), table("")
	if c.Selector != nil {
		t.set("selector", d.formula(c.Selector)).set("cases", cases)
	}
	for i, arm := range c.Arms {
		items := block("")
		switch {
		case arm.When == nil && c.Selector != nil:
			t.set("default", number(i+1))
		case arm.When != nil && c.Selector == nil:
			items.set("when", d.test(arm.When))
		}
		for _, value := range arm.Values {
			cases.put(value.Value, number(i+1))
		}
		t.add(d.items(items, arm.Items))
	}
	return t
}

// withinBits returns what write makes of something that stands in a bits block.
func (d *dissector) withinBits(write func() *luaTable) *luaTable {
	defer func(outer bool) { d.inBits = outer }(d.inBits)
	d.inBits = true
	return write()
}

func withOrder(t *luaTable, order model.Endian) *luaTable {
	return t.set("order", quote(model.BitOrderName(order)))
}

func (d *dissector) field(f *model.Field) *luaTable {
	t := table("field").set("name", d.name(f.Name))
	if f.Member.Owner.NamedKeys {
		t.set("key", quote(f.Member.KeyName))
	} else if d.schema.Encoding.SelfDescribing() {
		t.set("key", number(f.Member.Key))
	}
	t.flag("secret", f.Member.Secret).flag("lenient", bool(f.Member.Lenient))
	return t.set("type", d.typeOf(f.Type, "")).doc(f.Doc)
}

func (d *dissector) constant(c *model.Const) *luaTable {
	t := table("const").set("name", d.name(c.Name))
	if form := model.NumberForm(c.Type); model.IsBitForm(form) {
		t.set("width", number(model.Width(form))).set("pattern", num(model.Uint(c.Bits)))
	} else {
		t.set("bytes", quoteBytes(c.Bytes))
	}
	if form, ok := c.Varint(); ok {
		t.set("varint", number(form.Scalar.Bits))
	}
	if integer, ok := c.Type.(*model.Int); ok {
		t.set("type", d.scalarType(integer).flag("hex", true)).set("value", num(c.Value.(model.Num)))
	}
	return t
}

func (d *dissector) split(s *model.Split) *luaTable {
	t := block("split").set("word", d.bare(s.Form))
	for _, p := range s.Parts {
		part := table("").set("name", d.name(p.Name)).set("runs", runs(p.Masks...)).flag("member", p.Member != nil).
			flag("secret", p.Member != nil && p.Member.Secret)
		if p.Type != nil {
			part.set("type", d.scalarType(p.Type))
		}
		if p.Const != nil {
			part.set("const", num(model.Uint(*p.Const)))
		}
		t.add(part.doc(p.Doc))
	}
	return t
}
