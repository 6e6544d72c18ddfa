package check

import (
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// frame is a header before a packet gives it an opcode and members of its own.
type frame struct {
	model.Decl
	fields         []model.HeaderField // a *Field here has no Member yet
	size           int
	opcode, length int // indexes into fields, or -1
	broken         bool
}

func (c *checker) readFrames(section *syntax.Node) {
	for i, pair := range c.pairs(section, "a mapping from names to headers") {
		if i == maxFrames {
			c.errorf(pair.Key.Pos, "a schema has at most %d frames", maxFrames)
			return
		}
		c.frames = append(c.frames, c.frame(pair))
	}
}

func (c *checker) frame(pair syntax.Pair) *frame {
	errorsBefore := c.diags.Errors()
	f := &frame{Decl: model.Decl{Name: pair.Key.Text, Pos: pair.Key.Pos}, opcode: -1, length: -1}
	c.validName(f.Name, f.Pos)
	list := pair.Value
	if list.Kind == syntax.Mapping {
		m := c.mapping(list, "frame "+f.Name, "doc", "fields")
		f.Doc, list = m.doc(), m.need("fields")
	}
	b := c.newRecord(f.Decl, nil)
	for _, item := range c.list(list, "a list of fields, each starting with a dash") {
		if len(item.Pairs) != 1 {
			c.errorf(item.Pos, "expected a field, as in `- id: {type: u8, role: opcode}`; a frame has no blocks")
		} else {
			b.headerField(f, item.Pairs[0])
		}
	}
	if f.size == 0 && !b.isBrokenSince(errorsBefore) {
		c.errorf(f.Pos, "a frame needs at least one field")
	}
	f.broken = b.isBrokenSince(errorsBefore)
	return f
}

func (b *block) headerField(f *frame, pair syntax.Pair) {
	spec := b.typeSpec(pair.Value)
	if b.declare(pair.Key.Text, pair.Key.Pos) == nil || spec == nil {
		return
	}
	decl := model.Decl{Name: pair.Key.Text, Doc: spec.doc(), Pos: pair.Key.Pos}
	var item model.Item
	if role := spec.take("role"); role != nil {
		item = b.roleItem(f, decl, spec, role)
	} else if spec.name == "pad" || spec.has("const") {
		item = b.fixedItem(decl, spec)
	} else if t := b.valueType(spec, false); t != nil && (model.ExtentOf(t) != nil || model.RecordOf(t) != nil) {
		b.errorf(decl.Pos, "a frame holds only numbers, constants and padding, not %s", t)
	} else if t != nil {
		item = &model.Field{Decl: decl, Type: t}
	}
	if item != nil {
		size := model.Sizer{}.Item(item).Min
		f.fields = append(f.fields, model.HeaderField{Name: decl.Name, Offset: f.size, Size: size, Item: item})
		f.size += size
	}
}

func (b *block) roleItem(f *frame, decl model.Decl, spec *typeSpec, node *syntax.Node) model.Item {
	role, ok := oneOf(b.checker, node, word("opcode"), word("length"))
	index := &f.opcode
	if role == "length" {
		index = &f.length
	}
	if ok && *index >= 0 {
		b.errorf(node.Pos, "frame %s already has a field with the role %s", f.Name, role)
		return nil
	}
	*index = len(f.fields)
	if role == "length" {
		if t := b.countType(spec, false); t != nil {
			return &model.Count{Decl: decl, Int: t, Apart: true}
		}
	} else if t := b.valueType(spec, false); t != nil {
		if _, isInt := t.(*model.Int); isInt {
			return &model.Field{Decl: decl, Type: t}
		}
		b.errorf(spec.namePos, "an opcode is an integer or an enum, not %s", t)
	}
	return nil
}

// members returns the frame's fields that each packet holds as members.
func (f *frame) members() []*model.Field {
	var fields []*model.Field
	for i, field := range f.fields {
		if member, ok := field.Item.(*model.Field); ok && i != f.opcode {
			fields = append(fields, member)
		}
	}
	return fields
}

// packetFrames reads a packet's `frame`. It returns nil if they are not all usable.
func (c *checker) packetFrames(m *mapping) []*frame {
	node := m.take("frame")
	var frames []*frame
	switch {
	case node != nil:
		frames = c.namedFrames(node)
	case len(c.frames) == 1:
		frames = c.frames
	case len(c.frames) == 0:
		c.errorf(c.schema.Pos, "a binary schema needs `frames`, with a header such as `main: [id: {type: u8, role: opcode}]`")
	default:
		c.errorf(m.pos, "%s needs `frame`: %s", m.what, orList(c.frameNames()))
	}
	sameMember := func(a, b *model.Field) bool { return a.Name == b.Name && model.SameInCode(a.Type, b.Type) }
	for _, f := range frames {
		if f.broken {
			return nil
		}
		if !slices.EqualFunc(frames[0].members(), f.members(), sameMember) {
			c.errorf(node.Pos, "frames %s and %s must give the packet the same members", frames[0].Name, f.Name)
			return nil
		}
	}
	return frames
}

func (c *checker) namedFrames(node *syntax.Node) []*frame {
	nodes := []*syntax.Node{node}
	if len(node.Items) > 0 {
		nodes = node.Items
	}
	var frames []*frame
	for _, item := range nodes {
		name, ok := c.text(item, "the name of a frame")
		switch i := slices.Index(c.frameNames(), name); {
		case !ok:
		case i < 0:
			c.errorf(item.Pos, "unknown frame %q%s", name, c.hint(name, c.frameNames))
		case slices.Contains(frames, c.frames[i]):
			c.errorf(item.Pos, "frame %s is listed twice", name)
		default:
			frames = append(frames, c.frames[i])
			continue
		}
		return nil
	}
	return frames
}

func (c *checker) frameNames() []string { return model.Names(c.frames) }
