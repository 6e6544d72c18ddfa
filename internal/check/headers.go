package check

import (
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
)

// headers gives the packet a header for each of its frames, and reports whether it has them all.
func (b *block) headers(p *model.Packet, m *mapping) bool {
	frames, opcode := b.packetFrames(p, m), m.take("opcode")
	b.opcodePos[p] = p.Pos
	var perFrame *mapping
	if opcode != nil {
		b.opcodePos[p] = opcode.Pos
		if opcode.Kind == syntax.Mapping && frames != nil {
			var names []string
			for _, f := range frames {
				names = append(names, f.written)
			}
			perFrame = b.mapping(opcode, "`opcode`", names...)
		}
	}
	for _, f := range frames {
		own := opcode
		if perFrame != nil {
			own = perFrame.take(f.written)
		}
		switch {
		case f.opcode == nil && own != nil:
			b.errorf(own.Pos, "frame %s has no field with `role: opcode`", f.written)
		case f.opcode != nil && own == nil:
			b.errorf(b.opcodePos[p], "packet %s needs an `opcode` for frame %s", p.Name, f.written)
		case own != nil && own.Text == "else" && len(frames) > 1:
			b.errorf(own.Pos, "a packet with `opcode: else` has one frame")
		case own != nil && own.Text == "else" && f.hasVaryingOpcode():
			b.errorf(own.Pos, "`opcode: else` needs an opcode that is a varint or has one width, and that of frame %s is neither", f.written)
		default:
			if h := b.header(p, f.frame, own); h != nil {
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
	for _, name := range b.frameNames() {
		for _, field := range b.frameNamed(name).fields {
			for _, name := range field.names() {
				outer.names[name] = &binding{isBroken: true}
			}
		}
	}
	b.parent, b.broken = outer, true
}

// headerBuilder copies a frame for one packet.
type headerBuilder struct {
	*block
	from   *frame
	opcode *syntax.Node
	h      *model.Header
}

// header returns nil after an error.
func (b *block) header(p *model.Packet, f *frame, opcode *syntax.Node) *model.Header {
	h := &model.Header{Frame: f.Decl, Packet: p, FillsInput: b.datagram && f.length == nil}
	if f.hasFrom {
		h.FrameFrom = f.from
	}
	builder := headerBuilder{b, f, opcode, h}
	var at model.Place
	for i, template := range f.fields {
		field := &model.HeaderField{Name: template.name, At: at, Width: model.Sizer{}.Item(template.item), Item: template.item}
		if form := field.Form(); form != nil && model.ConvertedOf(form) == nil {
			field.Width = form.Size() // the same for every opcode, even as a varint
		}
		if !builder.own(i, field) {
			return nil
		}
		if model.ConvertedOf(field.Form()) != nil {
			field.Width = model.Sizer{}.Item(field.Item) // a constant is just its bytes
		}
		h.Fields, h.Width, at = append(h.Fields, field), h.Width.Plus(field.Width), field.End()
	}
	f.addTrailer(h)
	switch length := h.Length; f.lengthOf {
	case model.OfPacket:
	case model.OfRest:
		length.Covers = model.Coverage{Of: model.OfRest, From: h.Fields[f.length.field].End()}
	case model.OfBody:
		length.Covers = model.Coverage{Of: model.OfBody, From: h.End(), After: h.TrailerBytes()}
	}
	return h
}

// own replaces the frame's item in a field with the packet's.
func (b headerBuilder) own(index int, field *model.HeaderField) bool {
	switch item := field.Item.(type) {
	case *model.Count:
		own := *item // a nested packet's length is not its holder's
		field.Item, b.h.Length = &own, field
	case *model.Field:
		if b.from.opcode.is(index, nil) {
			b.h.Opcode = field
		}
		if b.h.Opcode == field && b.opcode.Text != "else" {
			field.Item = b.opcodeConstant(item, b.opcode)
			return field.Item != nil
		}
		member := b.headerMember(item.Member, item.Type)
		field.Item = &model.Field{Decl: item.Decl, Member: member, Type: item.Type}
		return member != nil
	case *model.Split:
		own := &model.Split{Decl: item.Decl, Form: item.Form}
		field.Item = own
		for _, template := range item.Parts {
			part := b.ownPart(index, field, template)
			if part == nil {
				return false
			}
			own.Parts = append(own.Parts, part)
		}
	case *model.Const, *model.Pad:
	case *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		panic(model.Unhandled{Case: item})
	}
	return true
}

func (b headerBuilder) ownPart(index int, word *model.HeaderField, template *model.Part) *model.Part {
	part := *template
	alone := &model.HeaderField{Name: part.Name, At: word.At, Width: word.Width, Item: word.Item, Part: &part}
	if b.from.opcode.is(index, template) {
		b.h.Opcode = alone
	}
	switch errorsBefore := b.diags.Errors(); {
	case part.Count != nil:
		count := *part.Count
		part.Count, b.h.Length = &count, alone
	case b.h.Opcode == alone && b.opcode.Text != "else":
		part.Member, part.Const = nil, b.partConstant(part.Type, b.opcode)
		if b.diags.Errors() > errorsBefore {
			return nil
		}
	case part.Member != nil:
		part.Member = b.headerMember(part.Member, part.Type)
		if part.Member == nil {
			return nil
		}
	}
	return &part
}

// headerMember returns the packet's own member for one of a frame.
func (b *block) headerMember(template *model.Member, t model.Type) *model.Member {
	member := b.members[template.Name] // from an earlier frame of the packet
	if member == nil {
		member = b.addMember(b.declare(template.Name, template.Pos), template.Decl, t, false)
	}
	if member != nil && template.Secret {
		member.Secret = true
	}
	return member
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
	for _, h := range p.Headers {
		enum.Members = append(enum.Members, &model.EnumMember{Decl: h.Frame, Value: h.FrameValue()})
	}
	b.schema.Enums = append(b.schema.Enums, enum)
	t := &model.Int{Member: model.U8, Form: model.Byte, Enum: enum, Allowed: model.Range{Max: enum.Members[len(p.Headers)-1].Value}}
	decl := model.Decl{Name: "frame", Pos: p.Pos, Doc: "The header that the packet travels with; " + p.Headers[0].Frame.Name + " by default."}
	if p.Sided() {
		decl.Doc = "The header that the packet travels with: " + p.FrameChoices(func(h *model.Header) string { return h.Frame.Name }) +
			". It has no default, but an encoder that knows its side picks that side's."
	}
	p.Frame = b.addMember(&binding{}, decl, t, false)
	return p.Frame != nil
}
