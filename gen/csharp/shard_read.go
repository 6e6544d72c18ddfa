package csharp

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// readMethod prints the method that reads a record from `r`.
type readMethod struct {
	method
	counts map[*model.Count]string // the local that holds each count that lies apart
}

func (g *shard) newReadMethod(p *printer, r *model.Record) *readMethod {
	return &readMethod{g.newMethod(p, r), map[*model.Count]string{}}
}

func (m *readMethod) begin(parameters string) {
	name := m.Type(m.record.Name)
	m.gap()
	m.open("private static %s Read%s(ref %s r%s)", name, names.Pascal(m.record.Name), m.Support("Reader"), parameters+m.extraParameters())
	m.linef("var value = new %s();", name)
}

func (m *readMethod) end() {
	m.line("return value;")
	m.close()
}

func (g *shard) readStruct(p *printer, r *model.Record) {
	m := g.newReadMethod(p, r)
	m.begin("")
	m.items(r.Items)
	m.end()
}

func (g *shard) readPacket(p *printer, packet *model.Packet) {
	m := g.newReadMethod(p, packet.Record)
	if packet.Frame == nil {
		m.begin("")
	} else {
		m.begin(", " + g.typeName(packet.Frame.Type) + " frame")
		m.linef("%s = frame;", m.member(packet.Frame))
	}
	m.do("r.NamePacket", label(packet.Name))
	var outerEnd string
	if slices.ContainsFunc(packet.Headers, func(h *model.Header) bool { return h.Length != nil }) {
		outerEnd = m.locals.add("", "OuterEnd")
		m.linef("int %s = r.End;", outerEnd)
	}
	m.eachFrame(packet, "", m.header)
	m.gap()
	m.items(packet.Items)
	m.gap()
	if packet.IgnoreTrailing && outerEnd != "" {
		m.do("r.SkipRest")
	}
	if !packet.IgnoreTrailing || outerEnd != "" {
		m.do("r.EndPacket", outerEnd)
	}
	m.end()
}

func (m *readMethod) header(h *model.Header) {
	for _, field := range h.Fields {
		if opcode, ok := field.Item.(*model.Const); ok && field == h.Opcode {
			m.do("r.ExpectOpcode", wordLiteral(opcode.Bytes), len(opcode.Bytes), label(opcode.Name))
		} else {
			m.item(field.Item)
		}
	}
	if h.Length != nil {
		m.do("r.LimitPacket", m.counts[h.Length.Count()], h.Size, h.Length.Offset, label(h.Length.Name))
	}
}

func (m *readMethod) items(items []model.Item) {
	for _, item := range items {
		m.item(item)
	}
}

func (m *readMethod) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		m.value(m.member(item.Member), item.Name, item.Type)
	case *model.Const:
		if len(item.Bytes) > 8 {
			m.do("r.ExpectBytes", byteString(item.Bytes), label(item.Name))
		} else {
			m.do("r.Expect", wordLiteral(item.Bytes), len(item.Bytes), label(item.Name))
		}
	case *model.Pad:
		m.do("r.Skip", item.Size, label(item.Name))
	case *model.Count:
		m.declareCount(item, m.number(item.Int, item.Name))
	case *model.Split:
		m.split(item)
	case *model.Choice:
		isEmpty := func(arm *model.Arm) bool { return len(arm.Items) == 0 }
		m.choose(item, "throw "+call("r.NoLayout", label(item.Name))+";", isEmpty, func(arm *model.Arm) { m.items(arm.Items) })
	case *model.Sized:
		size, field := m.count(item.Count, item.Name)
		m.block(item.Name, call("r.BeginBlock", size, field), item.Items, "r.EndBlock")
	case *model.Zlib:
		m.zlib(item)
	case *model.Tail:
		for _, field := range item.Fields {
			m.gap()
			m.open("if (r.Remaining > 0)")
			m.linef("value.%s = true;", m.Has(field.Member))
			m.item(field)
			m.close()
			m.gap()
		}
	}
}

func (m *readMethod) declareCount(c *model.Count, expression string) {
	role := ""
	if names.Camel(c.Name) == "" {
		role = "Count"
	}
	m.counts[c] = m.locals.add(c.Name, role)
	m.linef("%s %s = %s;", m.typeName(c.Int), m.counts[c], expression)
}

// count returns an expression for a count, and the label that the next call needs. Reading a prefix starts the field itself.
func (m *readMethod) count(c *model.Count, field string) (expression, nextLabel string) {
	if c.Apart {
		return m.counts[c], label(field)
	}
	return m.number(c.Int, field), ""
}

func (m *readMethod) split(s *model.Split) {
	if !slices.ContainsFunc(s.Parts, func(part *model.Part) bool { return part.Type != nil }) {
		m.do("r.Skip", s.Word.Bytes(), label(s.Parts[0].Name))
		return
	}
	word := m.locals.add("", "Word")
	m.gap()
	defer m.gap()
	read := call("r.Read"+wireMethod(s.Word, s.Endian), label(s.Parts[0].Name))
	m.linef("%s %s = %s;", splitWordType(s), word, read)
	for _, part := range s.Parts {
		m.part(part, s, word)
	}
}

func (m *readMethod) part(part *model.Part, s *model.Split, word string) {
	bits, from := extractPart(word, s.Word.Bits, part), splitWordType(s)
	if part.Const != nil {
		m.do("r.ExpectPart", bits, hexLiteral(*part.Const, 1), label(part.Name))
		return
	}
	switch t := part.Type.(type) {
	case *model.Bool:
		m.linef("%s = (%s & %s) != 0;", m.member(part.Member), word, hexLiteral(part.Place(t.Wire.Mask()), s.Word.Bytes()))
	case *model.Int:
		if t.Wire.Signed {
			bits, from = call(m.Support("Reader")+".SignExtend", bits, t.Wire.Bits), "long"
		}
		if number := m.fromWire(t, bits, from, part.Name); part.Count != nil {
			m.declareCount(part.Count, number)
		} else {
			m.linef("%s = %s;", m.member(part.Member), number)
		}
	}
}

func (m *readMethod) block(name, begin string, items []model.Item, end string) {
	outerEnd := m.locals.add("", "OuterEnd")
	m.gap()
	m.linef("int %s = %s;", outerEnd, begin)
	m.items(items)
	m.do(end, outerEnd, stringLiteral(name))
	m.gap()
}

func (m *readMethod) zlib(block *model.Zlib) {
	length, field := m.count(block.Count, block.Name)
	begin := call("r.BeginZlib", length, block.Max, field)
	if block.OmitEmpty {
		omitted := "r.Remaining == 0"
		if block.Count.Apart {
			omitted += " && " + length + " == 0"
		}
		begin = fmt.Sprintf("%s ? r.BeginEmptyZlib(%s) : %s", omitted, stringLiteral(block.Name), begin)
	}
	m.block(block.Name, begin, block.Items, "r.EndZlib")
}
