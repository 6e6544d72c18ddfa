package check

import (
	"cmp"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// valueType reads a type with all of its options, and returns nil after an error.
// Only a field's own type may take its count from another field.
func (b *block) valueType(spec *typeSpec, ofField bool) model.Type {
	nullable := spec.flag("nullable")
	t := b.bareType(spec, ofField && !nullable)
	if t == nil {
		b.broken = true
		return nil
	}
	spec.doc()
	what := spec.name
	if what == "" {
		what = "a list or map"
	}
	if r := model.RecordOf(t); r != nil && r.Changes != nil {
		what = "`changes`"
	}
	if !ofField {
		what += " here"
	}
	spec.refuseRest(what + " in a " + b.schema.Encoding.String() + " schema")
	if nullable && b.binary() {
		return &model.Nullable{Elem: t, Flag: &model.Bool{Form: model.Byte}}
	}
	if nullable && !keepsNil(t) {
		return &model.Nullable{Elem: t}
	}
	return t
}

// keepsNil reports whether nil is a value of a MessagePack type even without `nullable`.
func keepsNil(t model.Type) bool {
	switch t.(type) {
	case *model.Union, *model.Any:
		return true
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Timestamp, *model.GUID:
	}
	return false
}

func (b *block) bareType(spec *typeSpec, ofField bool) model.Type {
	charset, isText := charsets[spec.name]
	switch {
	case spec.has("list"):
		return b.listType(spec, ofField)
	case spec.has("changes") && spec.name == "":
		return b.changesType(spec)
	case spec.has("map") && b.binary():
		b.errorf(spec.pos, "a binary schema has no maps; use a list of structs")
		return nil
	case spec.has("map"):
		return b.mapType(spec)
	case spec.has("fields") && spec.aliased:
		b.errorf(spec.pos, "`fields` declares a new struct, so the name beside it cannot be an alias")
		return nil
	case spec.has("fields") && !isBuiltinType(spec.name) && spec.name != "":
		return b.inPlaceStruct(spec)
	case isText && b.binary():
		return b.textType(spec, charset, ofField)
	case spec.name == "string" && !b.binary():
		return &model.Text{Charset: model.UTF8}
	case spec.name == "bytes":
		if extent, ok := b.extent(spec, extentSite{what: "bytes", ofField: ofField}); ok {
			return &model.Bytes{Extent: extent}
		}
		return nil
	}
	if t := b.number(spec); t != nil {
		return t
	}
	return b.namedType(spec)
}

func (b *block) namedType(spec *typeSpec) model.Type {
	def := b.named(spec.name, spec.namePos)
	switch {
	case def == nil && spec.name == "any" && !b.binary():
		return &model.Any{}
	case def == nil && spec.name == "timestamp" && !b.binary():
		return &model.Timestamp{}
	case def == nil && spec.name == "guid" && b.binary() && spec.has("endian"):
		return &model.GUID{Order: b.endianOption(spec.mapping)}
	case def == nil && spec.name == "guid":
		return &model.GUID{}
	case def == nil:
		b.unknownType(spec.name, spec.namePos)
		return nil
	case def.inPlace:
		b.errorf(spec.namePos, "%s is declared in place on %v; to use it twice, move it under `structs`", def.Name, diag.Related(def.Pos))
		return nil
	case def.kind == unionKind:
		return b.unionType(def, spec)
	case def.kind == convertedKind: // it has an error
		return nil
	}
	return b.recordType(def, spec.namePos)
}

// recordType returns a struct or a packet as the type of a field, or nil after an error.
func (b *block) recordType(def *definition, pos diag.Pos) model.Type {
	b.resolve(def)
	if def.record == nil {
		return nil
	}
	b.hold(def)
	if def.kind == structKind {
		return &model.Struct{Record: def.record}
	}
	switch p := def.packet; {
	case !b.binary():
		b.errorf(pos, "%s is a packet; a MessagePack field can hold only a struct", def.Name)
	case p == nil:
	case b.moduleAt(def.Pos) != b.module:
		b.errorf(pos, "%s is an imported packet; a field can hold only this schema's own", p.Name)
	case len(p.Headers) > 1 || p.Headers[0].CatchAll() || p.When != nil || len(p.Sets) > 0:
		b.errorf(pos, "%s cannot stand inside a packet: that needs one frame, a fixed opcode, and no `when` or `sets`", def.Name)
	case p.OpenEnded && p.Headers[0].FillsInput:
		b.errorf(pos, "%s cannot stand inside a packet: it reads up to the end of its datagram", def.Name)
	default:
		return &model.Nested{Packet: p}
	}
	return nil
}

func (b *block) inPlaceStruct(spec *typeSpec) model.Type {
	def := b.define(spec.name, spec.namePos, structKind)
	if def == nil {
		return nil
	}
	def.inPlace = true
	b.structure(def, spec.mapping, b, b.diags.Errors())
	if def.record == nil {
		return nil
	}
	b.hold(def)
	return &model.Struct{Record: def.record}
}

// itemSpec reads the type of a list's items or a map's values. `fields` beside it declares that type in place.
func (b *block) itemSpec(spec *typeSpec, node *syntax.Node) *typeSpec {
	item := b.typeSpec(node)
	if item == nil || !spec.has("fields") {
		return item
	}
	for _, key := range []string{"fields", "value", "keys"} {
		if i := spec.index(key); i >= 0 {
			item.rest = append(item.rest, spec.rest[i])
			spec.take(key)
		}
	}
	return item
}

func (b *block) listType(spec *typeSpec, ofField bool) model.Type {
	item := b.itemSpec(spec, spec.take("list"))
	if item == nil {
		return nil
	}
	t, site := &model.List{}, extentSite{what: "a list", ofField: ofField}
	if b.binary() && spec.has("endian") {
		order := b.endianOption(spec.mapping)
		item.order, site.order = &order, &order
		b.spell(t, spelling{ordered: true})
	}
	t.Item = b.valueType(item, false)
	if site.order != nil && t.Item != nil && model.NumberForm(model.NotNull(t.Item)) == nil {
		b.errorf(spec.pos, "`endian` is for a list of numbers; give it to the `count`, or to the numbers inside")
	}
	extent, ok := b.extent(spec, site)
	t.Extent = extent
	t.Array = b.binary()
	if spec.has("array") {
		t.Array = spec.flag("array")
	}
	if ok && t.Item != nil && b.binary() {
		b.packIfOdd(t, *cmp.Or(site.order, &spec.home.endian))
	}
	if !ok || t.Item == nil || b.binary() && !b.onceSettled(t, func() bool { return b.itemsAreDelimited(t, item) }) {
		return nil
	}
	if number, isInt := t.Item.(*model.Int); t.Array && !b.binary() && isInt && number.Enum == nil && number.Member == model.U8 {
		b.errorf(item.namePos, "MessagePack-CSharp sends a byte[] as `bytes`; use that type")
		return nil
	}
	return t
}

// itemsAreDelimited reports whether a reader can tell where each item of a binary list ends.
func (b *block) itemsAreDelimited(t *model.List, item *typeSpec) bool {
	least := model.Sizer{}.Type(t.Item).Min
	switch end := b.endingOf(t.Item, item.namePos); {
	case end != nil:
		b.errorf(end.pos, "%s cannot be a list item: it reads up to the end; put it in a `size` block", end.what)
	case b.mayBeEmpty(t.Item):
		b.errorf(item.namePos, "a list item must take at least one byte, and %s may take none%s", t.Item, emptyCountHint(t.Item))
	case b.sizeIsKnown(t.Item) && least < len(t.Extent.Terminator):
		b.errorf(item.namePos, "the terminator has %d bytes, but an item may have only %d; it cannot be wider than an item", len(t.Extent.Terminator), least)
	default:
		return true
	}
	return false
}

func (b *block) textType(spec *typeSpec, charset model.Charset, ofField bool) model.Type {
	unit, unitNode, nulPos := charset.Unit(), spec.take("unit"), spec.pos
	t := &model.Text{Charset: charset, Nul: spec.flag("nul")}
	if !spec.has("count") && !spec.has("until") {
		t.Extent = model.Extent{Kind: model.Terminated, Terminator: make([]byte, unit)}
	} else if extent, ok := b.extent(spec, extentSite{what: "text", ofField: ofField}); ok {
		t.Extent = extent
	} else {
		return nil
	}
	if len(t.Extent.Terminator)%unit != 0 {
		b.errorf(spec.pos, "the terminator of %s text must be whole code units: u16 or wider", charset)
	}
	if t.Nul && t.Extent.IsTerminated() {
		b.errorf(nulPos, "`nul` needs `count` or `until: end`; text with neither ends in a NUL already")
	}
	if unitNode == nil {
		return t
	}
	_, inBytes := oneOf(b.checker, unitNode, word("bytes"))
	if !inBytes {
		return t
	}
	switch t.Extent.Kind {
	case model.Counted:
		t.CountsBytes = unit > 1
	case model.Fixed:
		if t.Extent.N%unit != 0 {
			b.errorf(unitNode.Pos, "%s text cannot fill an odd number of bytes", charset)
		} else {
			t.Extent.N /= unit
		}
	case model.ToEnd, model.Terminated, model.SelfDescribing:
		b.errorf(unitNode.Pos, "`unit` needs `count`")
	}
	return t
}

// emptyCountHint says how to keep a computed count of an item, or of one of its fields, above zero.
func emptyCountHint(item model.Type) (hint string) {
	fields := []model.Item{&model.Field{Type: item}}
	if r := model.RecordOf(item); r != nil {
		fields = r.Items
	}
	for _, field := range fields {
		if x := formulaOf(model.CountOf(field)); x != nil {
			hint = "; if `" + x.String() + "` is never 0, say so with `min` on what it reads"
		}
	}
	return hint
}
