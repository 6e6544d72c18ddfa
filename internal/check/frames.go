package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// frame is a header before a packet gives it an opcode and members of its own.
type frame struct {
	model.Decl
	from    model.Direction // the sides that use it
	hasFrom bool
	key     string // its name in its own file; Decl's may be qualified
	fields  []frameField
	trailer []trailerField

	opcode, length *role // or nil
	lengthOf       model.Span
	broken         bool
}

// frameField is an item of a header. The members in it belong to no packet yet.
type frameField struct {
	name string
	item model.Item
}

// role is the field, or the part of one, that holds the opcode or the length.
type role struct {
	field int
	part  *model.Part
}

func (r *role) is(field int, part *model.Part) bool { return r != nil && *r == role{field, part} }

func (c *checker) readFrames(section *syntax.Node) {
	for i, pair := range c.pairs(section, "a mapping from names to headers") {
		if i == maxFrames {
			c.errorf(pair.Key.Pos, "a schema has at most %d frames", maxFrames)
			break
		}
		c.frames = append(c.frames, c.frame(pair))
	}
	c.visibleFrames = c.frameNames()
	if c.module == c.main {
		var decls []*model.Decl
		for _, m := range c.modules {
			for _, f := range m.frames {
				decls = append(decls, &f.Decl)
			}
		}
		c.qualify(decls)
	}
}

func (c *checker) frame(pair syntax.Pair) *frame {
	errorsBefore := c.diags.Errors()
	f := &frame{Decl: model.Decl{Name: pair.Key.Text, Pos: pair.Key.Pos}, from: model.FromBoth, key: pair.Key.Text}
	c.validName(f.Name, f.Pos)
	list, trailer := pair.Value, (*syntax.Node)(nil)
	if list.Kind == syntax.Mapping {
		m := c.mapping(list, "frame "+f.Name, "doc", "from", "fields", "trailer")
		f.Doc, list, trailer = m.doc(), m.need("fields"), m.take("trailer")
		if node := m.take("from"); node != nil {
			if from, ok := oneOf(c, node, model.FromServer, model.FromClient, model.FromBoth); ok {
				f.from, f.hasFrom = from, true
			}
		}
	}
	b := c.newRecord(f.Decl, nil)
	b.inFrame = f
	for _, item := range c.list(list, "a list of fields, each starting with a dash") {
		switch {
		case len(item.Pairs) == 1:
			b.headerField(f, item.Pairs[0])
		case blockKind(item) == "split":
			b.headerSplit(f, item)
		default:
			c.errorf(item.Pos, "expected a field, as in `- id: {type: u8, role: opcode}`; a frame has no blocks but `split`")
		}
	}
	if len(f.fields) == 0 && !b.isBrokenSince(errorsBefore) {
		c.errorf(f.Pos, "a frame needs at least one field")
	}
	b.trailer(f, trailer)
	f.broken = b.isBrokenSince(errorsBefore)
	return f
}

func (b *block) headerSplit(f *frame, node *syntax.Node) {
	before := len(b.items)
	b.compound(node)
	if len(b.items) > before {
		split := b.items[before].(*model.Split)
		f.fields = append(f.fields, frameField{split.Parts[0].Name, split})
	}
}

func (b *block) headerField(f *frame, pair syntax.Pair) {
	spec := b.typeSpec(pair.Value)
	if b.declare(pair.Key.Text, pair.Key.Pos) == nil || spec == nil {
		return
	}
	decl := model.Decl{Name: pair.Key.Text, Doc: spec.doc(), Pos: pair.Key.Pos}
	var item model.Item
	switch {
	case spec.has("role"):
		item = b.roleItem(decl, spec)
	case spec.name == "pad" || spec.has("const"):
		item = b.fixedItem(decl, spec, false)
	default:
		item = b.headerNumber(decl, spec)
	}
	b.broken = b.broken || item == nil // the error of its type may be an earlier one
	if item != nil && b.suitsHeader(decl, item) {
		f.fields = append(f.fields, frameField{decl.Name, item})
	}
}

// suitsHeader refuses the numbers that only a packet's own fields can be.
func (b *block) suitsHeader(decl model.Decl, item model.Item) bool {
	if field, ok := item.(*model.Field); ok && model.WithSteps(field.Type) != nil {
		b.errorf(decl.Pos, "a frame cannot hold a float with a `step`; make %s a field of the packets", decl.Name)
		return false
	}
	form := (&model.HeaderField{Item: item}).Form()
	if converted := model.ConvertedOf(form); converted != nil && hasVarint(converted) {
		b.errorf(decl.Pos, "a frame cannot hold %s, which has a varint in its `wire`; use `stored: varint`, if need be with an `offset`", form)
		return false
	}
	if model.IsBitForm(form) {
		b.errorf(decl.Pos, "%s is sent as %s, and a frame holds whole bytes; for some bits of a word, use `split`", decl.Name, form)
		return false
	}
	return true
}

// headerNumber reads a field that each packet of the frame holds as a member, and returns nil after an error.
func (b *block) headerNumber(decl model.Decl, spec *typeSpec) model.Item {
	member := &model.Member{Decl: decl, Secret: spec.flag("secret")}
	t := b.valueType(spec, false)
	if t == nil {
		return nil
	}
	if model.NumberForm(t) == nil {
		b.errorf(decl.Pos, "a frame holds only numbers, constants and padding, not %s", t)
		return nil
	}
	return &model.Field{Decl: decl, Member: member, Type: t}
}

// takeRole gives the spec's role to the field that is being read, or to a part of it.
func (b *block) takeRole(spec *typeSpec, part *model.Part) (isLength, ok bool) {
	f, node := b.inFrame, spec.take("role")
	name, known := oneOf(b.checker, node, word("opcode"), word("length"))
	holder := &f.opcode
	if name == "length" {
		holder = &f.length
		if of := spec.take("of"); of != nil {
			f.lengthOf, _ = oneOf(b.checker, of, model.OfPacket, model.OfRest, model.OfBody)
		}
	}
	if known && *holder != nil {
		b.errorf(node.Pos, "frame %s already has a field with the role %s", f.Name, name)
		return false, false
	}
	*holder = &role{len(f.fields), part}
	return name == "length", true
}

func (b *block) roleItem(decl model.Decl, spec *typeSpec) model.Item {
	switch isLength, ok := b.takeRole(spec, nil); {
	case !ok:
	case isLength:
		t := b.countType(spec)
		if t != nil && model.ConvertedOf(t.Form) != nil && !t.Form.Size().Fixed() && b.inFrame.lengthOf.IsWholePacket() {
			b.errorf(decl.Pos, "the width of %s varies, so it cannot count its own bytes; say `of: rest`", t.Form)
		} else if t != nil {
			return &model.Count{Decl: decl, Int: t, Apart: true}
		}
	default:
		if t := b.valueType(spec, false); t != nil && b.isOpcodeType(t, spec) {
			return &model.Field{Decl: decl, Member: &model.Member{Decl: decl}, Type: t}
		}
	}
	return nil
}

func (c *checker) isOpcodeType(t model.Type, spec *typeSpec) bool {
	_, isInt := t.(*model.Int)
	if !isInt {
		c.errorf(spec.namePos, "an opcode is an integer or an enum, not %s", t)
	}
	return isInt
}

// members returns the frame's fields and parts that each packet holds as members.
func (f *frame) members() []*model.Field {
	var fields []*model.Field
	for i, field := range f.fields {
		if member, ok := field.item.(*model.Field); ok && !f.opcode.is(i, nil) {
			fields = append(fields, member)
		}
		for _, part := range field.parts() {
			if part.Member != nil && !f.opcode.is(i, part) {
				fields = append(fields, &model.Field{Decl: part.Decl, Type: part.Type})
			}
		}
	}
	return fields
}

func (f frameField) parts() []*model.Part {
	if split, ok := f.item.(*model.Split); ok {
		return split.Parts
	}
	return nil
}

// names returns the field's name, or those of its parts.
func (f frameField) names() []string { return append(model.Names(f.parts()), f.name) }

// usedFrame is a frame under the name that a packet gives it.
type usedFrame struct {
	*frame
	written string
}

// packetFrames reads a packet's `frame`. It returns nil if they are not all usable.
func (c *checker) packetFrames(p *model.Packet, m *mapping) []usedFrame {
	node, pos := m.take("frame"), m.pos
	var frames []usedFrame
	switch visible := c.visibleFrames; {
	case node != nil:
		frames, pos = c.namedFrames(node), node.Pos
	case len(c.frames) == 1 || len(visible) == 1:
		frames = []usedFrame{{c.frameNamed(visible[0]), visible[0]}}
	case len(visible) == 0:
		c.errorf(c.Pos, "a binary schema needs `frames`, with a header such as `main: [id: {type: u8, role: opcode}]`")
	case p.From == 0: // which has been reported
	case len(c.framesFor(p.From)) == 0:
		c.errorf(m.pos, "%s is from the %s, and no frame is for that side", p.Name, p.From)
	default:
		if frames = c.impliedFrames(p.From); frames == nil {
			c.errorf(m.pos, "%s needs `frame`: %s", m.what, orList(c.framesFor(p.From)))
		}
	}
	sameMember := func(a, b *model.Field) bool { return a.Name == b.Name && model.SameInCode(a.Type, b.Type) }
	for _, f := range frames {
		if f.broken {
			return nil
		}
		if !slices.EqualFunc(frames[0].members(), f.members(), sameMember) {
			c.errorf(pos, "frames %s and %s must give the packet the same members", frames[0].written, f.written)
			return nil
		}
	}
	if frames != nil && p.From != 0 && !c.framesSuitSenders(p, frames, pos) {
		return nil
	}
	return frames
}

func (c *checker) namedFrames(node *syntax.Node) []usedFrame {
	nodes := []*syntax.Node{node}
	if len(node.Items) > 0 {
		nodes = node.Items
	}
	var frames []usedFrame
	for _, item := range nodes {
		name, ok := c.text(item, "the name of a frame")
		switch f := (usedFrame{c.frameNamed(name), name}); {
		case !ok:
		case f.frame == nil:
			c.errorf(item.Pos, "unknown frame %q%s", name, c.qualifiedHint(name, c.frameNames))
		case slices.Contains(frames, f):
			c.errorf(item.Pos, "frame %s is listed twice", name)
		default:
			frames = append(frames, f)
			continue
		}
		return nil
	}
	return frames
}

func (m *module) frameNamed(name string) *frame {
	owner, name := m.qualified(name)
	if i := slices.IndexFunc(owner.frames, func(f *frame) bool { return f.key == name }); i >= 0 {
		return owner.frames[i]
	}
	return nil
}

func (m *module) frameNames() []string {
	return m.withImported(func(m *module) (names []string) {
		for _, f := range m.frames {
			names = append(names, f.key)
		}
		return names
	})
}

// hasVaryingOpcode reports an opcode of a converted type whose width varies. Dispatch knows each such opcode by its bytes.
func (f *frame) hasVaryingOpcode() bool {
	form := (&model.HeaderField{Item: f.fields[f.opcode.field].item}).Form()
	return model.ConvertedOf(form) != nil && !form.Size().Fixed()
}
