package check

import (
	"cmp"
	"slices"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/model"
)

// changesType reads `{changes: Name}`, and returns nil after an error.
func (b *block) changesType(spec *typeSpec) model.Type {
	node := spec.take("changes")
	if !b.binary() {
		b.errorf(spec.pos, "`changes` is for the `bits` blocks of binary schemas")
		return nil
	}
	inner := b.typeSpec(node)
	if inner == nil {
		return nil
	}
	if inner.has("fields") {
		b.errorf(node.Pos, "`changes` needs a struct that is declared under `structs`, not in place")
		return nil
	}
	def := b.named(inner.name, inner.namePos)
	if def != nil && def.kind != structKind || def == nil && (inner.name == "" || isBuiltinType(inner.name)) {
		b.errorf(node.Pos, "`changes` needs the name of a struct")
		return nil
	}
	t := b.valueType(inner, false)
	of := model.RecordOf(t)
	switch {
	case of == nil || b.facts[of].broken:
		return nil
	case !b.facts[of].settled:
		b.errorf(node.Pos, "%s cannot hold its own changes", of.Name)
		return nil
	}
	errorsBefore, l := b.diags.Errors(), b.newLayouts()
	l.layOut(of, usedAt(of, node.Pos))
	l.finish()
	if b.diags.Errors() > errorsBefore {
		return nil
	}
	return b.changesOf(of, node.Pos)
}

// changesOf returns the struct that holds the changes of another, which has been laid out in bits, or nil after an error.
func (b *block) changesOf(of *model.Record, use diag.Pos) model.Type {
	def := b.changes[of]
	if def == nil {
		def = &definition{Decl: model.Decl{Name: of.Name + "Changes", Pos: of.Pos}, kind: structKind}
		b.changes[of] = def
		if i := slices.IndexFunc(b.schema.Structs, func(r *model.Record) bool { return r.Changes != nil && r.Changes.Of == of }); i >= 0 {
			def.record = b.schema.Structs[i] // an import has made it
		} else {
			b.build(def, func() { b.expandChanges(def, of, use) })
		}
	}
	if def.record == nil {
		return nil
	}
	b.hold(def)
	return &model.Struct{Record: def.record, InBits: true}
}

// expansion builds the struct for `{changes: of}`.
type expansion struct {
	*block
	of  *model.Record
	use diag.Pos
}

func (c *checker) expandChanges(def *definition, of *model.Record, use diag.Pos) {
	errorsBefore := c.diags.Errors()
	e := expansion{c.startRecord(def, nil), of, use}
	defer e.finish(errorsBefore)
	e.record.Changes, e.record.ValueType = &model.Changes{Of: of}, of.ValueType
	e.record.Breaks.Merge(of.Breaks)
	if own := c.moduleAt(of.Pos).types[def.Name]; own != nil {
		c.errorf(use, "the changes of %s are called %s, which is already the name of the %s on %v", of.Name, def.Name, own.kind, diag.Related(own.Pos))
	}
	if len(of.Members) == 0 {
		c.errorf(use, "%s has no member that could change", of.Name)
	}
	if name := firstFormula(of); name != "" {
		c.errorf(use, "%s cannot have `changes`: each member is sent by itself there, and %s needs a formula", of.Name, name)
		return
	}
	fields, sent := map[*model.Member][]*model.Field{}, model.SentWhen(of.InBits.Items)
	eachField(of.InBits.Items, func(field *model.Field) { fields[field.Member] = append(fields[field.Member], field) })
	for _, m := range of.Members {
		if e.isExpandable(m, fields[m], sent[m]) {
			e.member(fields[m][0], sent[m])
		}
	}
}

// firstFormula returns the name of a field or a choice of a struct that has more than a plain condition, or "".
func firstFormula(r *model.Record) (name string) {
	model.Walk(r.Items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		case *model.Field:
			model.Formulas(item, func(model.Operand) { name = cmp.Or(name, item.Name) })
		case *model.Choice:
			model.InspectCond(item.Arms[0].When, func(x model.Operand) {
				if model.IsFormula(x) || slices.ContainsFunc(model.PathOf(x), func(m *model.Member) bool { return m.Type != model.NotNull(m.Type) }) {
					name = cmp.Or(name, "the condition on "+item.Name)
				}
			}, nil)
		}
	})
	return name
}

// isExpandable reports whether a member's new value can be sent by itself.
func (e expansion) isExpandable(m *model.Member, fields []*model.Field, when model.Cond) bool {
	if len(fields) == 0 { // a bits block cannot hold it, which has been said
		e.broken = true
		return false
	}
	var cause string
	model.Held(m.Type, func(r *model.Record) {
		if len(r.Captures) > 0 {
			cause = "holds " + r.Name + ", which reads a field outside itself"
		}
	})
	if e.weigh(m.Type, func(*model.Record) bool { return false }).levels > 0 {
		cause = "holds a tree"
	}
	if slices.ContainsFunc(fields, func(f *model.Field) bool {
		return withPrefix(f.Type).String() != withPrefix(fields[0].Type).String() || e.spellings[f.Type].near != e.spellings[fields[0].Type].near
	}) {
		cause = "is sent in different ways in different branches; give those different names"
	}
	if model.ReadsContext(when) && !model.OnContextsAlone(when) {
		cause = "depends on both a field and a context"
	}
	if e.endingOf(m.Type, m.Pos) != nil && model.RecordOf(m.Type) == nil {
		cause = "reads up to the end; give it a `count`"
	}
	if cause != "" {
		e.errorf(e.use, "%s cannot have `changes`: %s on %v %s", e.of.Name, m.Name, diag.Related(m.Pos), cause)
	}
	return cause == ""
}

// withPrefix returns a type whose count, if it lay apart, stands just before what it counts.
func withPrefix(t model.Type) model.Type {
	extent := model.ExtentOf(t)
	if extent == nil || !extent.IsCounted() || !extent.Count.Apart {
		return t
	}
	prefixed := model.Extent{Kind: model.Counted, Count: &model.Count{Decl: model.Decl{Pos: extent.Count.Pos}, Int: extent.Count.Int}}
	switch t := t.(type) {
	case *model.Text:
		text := *t
		text.Extent = prefixed
		return &text
	case *model.List:
		return &model.List{Item: t.Item, Extent: prefixed, Array: t.Array}
	case *model.Bytes:
		return &model.Bytes{Extent: prefixed}
	case *model.Int, *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}

// member adds the bit for one member of the original, and what follows if that is set.
func (e expansion) member(original *model.Field, when model.Cond) {
	m, t := original.Member, withPrefix(original.Type)
	sent := t
	if inner := model.RecordOf(t); inner != nil {
		if sent = e.changesOf(inner, e.use); sent == nil {
			e.broken = true
			return
		}
	}
	field := func(suffix, doc string, t model.Type) *model.Field {
		decl := model.Decl{Name: m.Name + suffix, Doc: doc, Pos: m.Pos}
		if suffix != "" && e.of.Member(decl.Name) != nil {
			e.errorf(e.use, "%s cannot have `changes`: they need the name %s for %s, and it is taken on %v",
				e.of.Name, decl.Name, m.Name, diag.Related(e.of.Member(decl.Name).Pos))
		}
		member := &model.Member{Decl: decl, Owner: e.record, Index: len(e.record.Members), Type: t, Secret: m.Secret}
		e.record.Members = append(e.record.Members, member)
		e.names[decl.Name] = &binding{pos: m.Pos, member: member, carries: true, mayLack: suffix != "Changed" || model.ReadsContext(when)}
		return &model.Field{Decl: decl, Member: member, Type: t, Lenient: original.Lenient}
	}
	flag := func(suffix, doc string) *model.Field {
		bit := field(suffix, doc, e.exactly(&model.Bool{Form: model.BitField{Scalar: model.Scalar{Bits: 1}}}))
		bit.Member.Secret, bit.Lenient = false, false
		return bit
	}
	change, changed := &model.Change{Of: m, Type: t}, flag("Changed", "")
	var news []model.Item
	if width := e.spellings[original.Type].near; width > 0 {
		wire := model.Scalar{Bits: width, Signed: true}
		near := flag("Near", "The difference is sent in place of the value.")
		by := field("By", "The difference of the integers on the wire.",
			e.exactly(&model.Int{Member: wire.Storage(), Narrow: narrowBits(wire), Form: model.BitField{Scalar: wire}, Allowed: wire.Range()}))
		value := field("", m.Doc, sent)
		change.Near, change.By, change.Value = near.Member, by.Member, value.Member
		news = []model.Item{near, ifSet(near, []model.Item{by}, value)}
	} else {
		value := field("", m.Doc, sent)
		change.Value, news = value.Member, []model.Item{value}
	}
	change.Changed = changed.Member
	items := []model.Item{changed, ifSet(changed, news)}
	if model.ReadsContext(when) {
		choice := ifElse(m.Decl, when, items)
		choice.ByContext, items = true, []model.Item{choice}
	} else if when != nil {
		change.When, change.Comes = when, !sendsZero(t)
	}
	e.items, e.record.Changes.Members = append(e.items, items...), append(e.record.Changes.Members, change)
}

// exactly keeps a packer from changing a type's form.
func (e expansion) exactly(t model.Type) model.Type {
	e.spellings[t] = spelling{stored: true}
	return t
}

func ifSet(flag *model.Field, then []model.Item, otherwise ...model.Item) *model.Choice {
	return ifElse(flag.Decl, &model.Truth{X: &model.MemberRef{Member: flag.Member}}, then, otherwise...)
}

func ifElse(decl model.Decl, when model.Cond, then []model.Item, otherwise ...model.Item) *model.Choice {
	return &model.Choice{Decl: model.Decl{Name: decl.Name, Pos: decl.Pos}, Arms: []*model.Arm{
		{When: when, Items: then, Absent: model.Carried(otherwise)},
		{Items: otherwise, Absent: model.Carried(then)},
	}}
}

// sendsZero reports whether the value of an absent member can be sent, and is then read as the same.
func sendsZero(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int:
		return t.Takes(model.Num{})
	case *model.Bool:
		return true
	case *model.Float:
		return t.Takes(0) && (t.Steps == nil || t.Dequantize(int64(t.Steps.Round(0))) == 0)
	case *model.Text:
		return !t.Extent.IsCounted() || t.Extent.Count.Int.Allowed.Min.IsZero()
	case *model.Bytes, *model.List:
		extent := model.ExtentOf(t)
		return extent.IsTerminated() || extent.IsCounted() && extent.Count.Int.Allowed.Min.IsZero()
	case *model.Struct:
		sends := true
		model.Walk(t.Items(), func(item model.Item) {
			switch item := item.(type) {
			case *model.Field:
				sends = sends && sendsZero(item.Type)
			case *model.Choice:
				sends = sends && !item.Refuses
			case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
			}
		})
		return sends
	case *model.Nullable, *model.GUID:
		return true
	case *model.Union:
		return false
	case *model.Nested, *model.Map, *model.Timestamp, *model.Any:
	}
	panic(model.Unhandled{Case: t})
}
