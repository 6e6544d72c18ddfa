package wireshark

import "github.com/pktgen/pktgen/internal/model"

// union writes one use of a union.
func (d *dissector) union(u *model.Union) *luaTable {
	t := table("union").set("union", number(d.unions.of(u.UnionDecl)))
	if d.schema.Encoding.SelfDescribing() {
		return t
	}
	d.parts["binary_unions"] = true
	if u.From != nil {
		return t.set("from", d.formula(u.From)).flag("secret", model.IsSecret(u.From))
	}
	return t.set("tag", d.scalarType(u.Tag))
}

// cases writes what all uses of a union share.
func (d *dissector) cases(u *model.UnionDecl) *luaTable {
	t, byTag := block("").set("name", d.name(u.Name)), table("")
	for i, c := range u.Cases {
		nilAs := null
		if c.Struct.Record.ValueType {
			nilAs = ""
		}
		byTag.put(c.Tag, number(i+1))
		t.add(table("field").set("name", d.name(c.Struct.Record.Name)).set("type", d.typeOf(c.Struct, nilAs)))
	}
	return t.set("by_tag", byTag)
}

func (d *dissector) nullable(t *model.Nullable) *luaTable {
	if d.schema.Encoding.SelfDescribing() {
		return d.typeOf(t.Elem, null)
	}
	d.parts["binary_unions"] = true
	return table("nullable").set("flag", d.scalarType(t.Flag)).set("item", d.typeOf(t.Elem, ""))
}
