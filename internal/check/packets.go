package check

import (
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// packet builds a packet. If it has no usable header, its fields are still checked, but it stays out of the model.
func (c *checker) packet(def *definition) {
	errorsBefore := c.diags.Errors()
	m := c.mapping(def.node, "packet "+def.Name, "from", "opcode", "frame", "trailing", "doc", "fields", "examples")
	m.pos, def.Doc, def.examples = def.Pos, m.doc(), m.take("examples")
	b := c.newRecord(def.Decl, nil)
	p := &model.Packet{Record: b.record}
	usable := false
	if node := m.need("from"); node != nil {
		p.From, usable = oneOf(c, node, model.FromServer, model.FromClient, model.FromBoth)
	}
	if c.binary() {
		p.IgnoreTrailing = c.trailingOption(m)
		usable = b.headers(p, m) && usable
	} else {
		usable = c.unionKey(p, m.need("opcode")) && usable
	}
	b.fields(m.take("fields"))
	m.refuseRest("a MessagePack packet")
	if len(p.Headers) > 1 {
		usable = b.frameMember(p) && usable
	}
	if def.record = b.finish(errorsBefore); def.record == nil || !usable {
		return
	}
	def.packet = p
	for _, h := range p.Headers {
		if !c.fitsFrame(h) {
			c.facts[p.Record].broken = true
		}
	}
}

func (c *checker) fitsFrame(h *model.Header) bool {
	p := h.Packet
	if end := c.facts[p.Record].ending; h.Length == nil && end != nil {
		c.errorf(end.pos, "%s needs to know where the packet ends, but frame %s has no field with `role: length`", end.what, h.Frame.Name)
		return false
	}
	if least := h.Size + p.Size.Min; h.Length != nil && h.Length.Count().Int.Allowed.Max.Cmp(model.Signed(int64(least))) < 0 {
		c.errorf(p.Pos, "%s takes at least %d bytes, and the length in frame %s goes up to %s", p.Name, least, h.Frame.Name, h.Length.Count().Int.Allowed.Max)
		return false
	}
	return true
}

// headers gives the packet a header for each of its frames, and reports whether it has them all.
func (b *block) headers(p *model.Packet, m *mapping) bool {
	frames, opcode := b.packetFrames(m), m.take("opcode")
	b.opcodePos[p] = p.Pos
	var perFrame *mapping
	if opcode != nil {
		b.opcodePos[p] = opcode.Pos
		if opcode.Kind == syntax.Mapping && frames != nil {
			perFrame = b.mapping(opcode, "`opcode`", model.Names(frames)...)
		}
	}
	for _, f := range frames {
		own := opcode
		if perFrame != nil {
			own = perFrame.take(f.Name)
		}
		switch {
		case f.opcode < 0 && own != nil:
			b.errorf(own.Pos, "frame %s has no field with `role: opcode`", f.Name)
		case f.opcode >= 0 && own == nil:
			b.errorf(b.opcodePos[p], "packet %s needs an `opcode` for frame %s", p.Name, f.Name)
		case own != nil && own.Text == "else" && len(frames) > 1:
			b.errorf(own.Pos, "a packet with `opcode: else` has one frame")
		default:
			if h := b.header(p, f, own); h != nil {
				p.Headers = append(p.Headers, h)
				continue
			}
		}
		p.Headers = nil
		break
	}
	if p.Headers == nil {
		b.hideFrameMembers()
	}
	return p.Headers != nil
}

// hideFrameMembers keeps conditions quiet about the members that a usable header would have declared.
func (b *block) hideFrameMembers() {
	outer := b.newRecord(model.Decl{}, nil)
	for _, f := range b.frames {
		for _, field := range f.fields {
			outer.names[field.Name] = &binding{isBroken: true}
		}
	}
	b.parent, b.broken = outer, true
}

func (b *block) header(p *model.Packet, f *frame, opcode *syntax.Node) *model.Header {
	h := &model.Header{Frame: f.Decl, Packet: p, Size: f.size}
	for i, field := range f.fields {
		switch item := field.Item.(type) {
		case *model.Count:
			own := *item // a nested packet's length is not its holder's
			field.Item, h.Length = &own, &field
		case *model.Field:
			if i == f.opcode {
				h.Opcode = &field
			}
			if i == f.opcode && opcode.Text != "else" {
				field.Item = b.opcodeConstant(item, opcode)
			} else {
				field.Item = b.headerMember(item)
			}
		}
		if field.Item == nil {
			return nil
		}
		h.Fields = append(h.Fields, &field)
	}
	return h
}

func (b *block) headerMember(field *model.Field) model.Item {
	member := b.members[field.Name] // from an earlier frame of the packet
	if member == nil {
		if member = b.addMember(b.declare(field.Name, field.Pos), field.Decl, field.Type, false); member == nil {
			return nil
		}
	}
	return &model.Field{Decl: field.Decl, Member: member, Type: field.Type}
}

func (b *block) opcodeConstant(field *model.Field, node *syntax.Node) model.Item {
	value, ok := b.member(field.Type.(*model.Int), node)
	if !ok {
		return nil
	}
	data, err := interp.EncodeValue(field.Type, value)
	if err != nil {
		b.errorf(node.Pos, "this opcode cannot be written: %s", err.Detail)
		return nil
	}
	return &model.Const{Decl: field.Decl, Type: field.Type, Value: value, Bytes: data}
}

// frameMember adds the member that says which frame a packet travels in.
func (b *block) frameMember(p *model.Packet) bool {
	if first := b.names["frame"]; first != nil {
		b.errorf(first.pos, "%s has several frames, so `frame` is the name of the member that picks one", p.Name)
		return false
	}
	name := p.Name + "Frame"
	if other := b.types[name]; other != nil {
		b.errorf(other.Pos, "%s has several frames, so %s is the name of the enum that picks one", p.Name, name)
		return false
	}
	enum := &model.Enum{Decl: model.Decl{Name: name, Pos: p.Pos, Doc: "The frames that " + p.Name + " can travel in."}, Base: model.U8}
	for i, h := range p.Headers {
		enum.Members = append(enum.Members, &model.EnumMember{Decl: h.Frame, Value: model.Signed(int64(i))})
	}
	b.schema.Enums = append(b.schema.Enums, enum)
	t := &model.Int{Member: model.U8, Wire: model.U8, Enum: enum, Allowed: model.Range{Max: enum.Members[len(p.Headers)-1].Value}}
	decl := model.Decl{Name: "frame", Pos: p.Pos, Doc: "The header that the packet travels with; " + p.Headers[0].Frame.Name + " by default."}
	p.Frame = b.addMember(&binding{}, decl, t, false)
	return p.Frame != nil
}
