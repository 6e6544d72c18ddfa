// Package markdown writes a protocol reference: each packet's direction, size, fields and annotated bytes.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/mdtext"
	"github.com/pktgen/pktgen/internal/model"
)

// Generate returns one file, named after the protocol.
func Generate(s *model.Schema, o gen.Options) ([]gen.File, error) {
	selection, err := gen.Select(s, o.Packets)
	if err != nil {
		return nil, err
	}
	// A link may come before its heading, so a first pass collects the anchors.
	draft := &page{Selection: selection, schema: s, anchors: map[string]string{}}
	if err := draft.write(); err != nil {
		return nil, err
	}
	final := &page{Selection: selection, schema: s, anchors: draft.anchors}
	if err := final.write(); err != nil {
		return nil, err
	}
	return []gen.File{{Name: s.Name + ".md", Content: []byte(final.String())}}, nil
}

type page struct {
	strings.Builder
	gen.Selection
	schema  *model.Schema
	anchors map[string]string // by the name of a type or packet
	slugs   map[string]int    // how many headings have had each
}

func (p *page) binary() bool { return p.schema.Encoding == model.Binary }

func (p *page) write() error {
	p.slugs = map[string]int{}
	fmt.Fprintf(p, "<!-- %s -->\n", gen.Marker(p.schema, "markdown"))
	p.heading(1, "The "+p.schema.Name+" protocol", "")
	p.doc(p.schema.Doc)
	p.conventions()
	p.index()
	p.contexts()
	p.frames()
	p.section("Packets", len(p.Packets))
	for _, packet := range p.Packets {
		if err := p.packet(packet); err != nil {
			return err
		}
	}
	p.section("Structs", len(p.Structs))
	for _, record := range p.Structs {
		p.record(record)
	}
	enums := slices.DeleteFunc(slices.Clone(p.Enums), p.listsFrames)
	p.section("Enums and flags", len(enums))
	for _, enum := range enums {
		p.enum(enum)
	}
	return nil
}

// listsFrames reports whether an enum only says which frame a packet is in, which is not on the wire.
func (p *page) listsFrames(e *model.Enum) bool {
	return slices.ContainsFunc(p.schema.Packets, func(packet *model.Packet) bool {
		return packet.Frame != nil && packet.Frame.Type.(*model.Int).Enum == e
	})
}

func (p *page) conventions() {
	if !p.binary() {
		p.paragraph("A packet is the MessagePack array `[union key, [members...]]`, and a struct is an array of its members. " +
			"A member's key is its index in the array; a key that no member has is written as nil. " +
			"A reader gives missing members their defaults and skips extra ones. " +
			"Sizes are in bytes, for the shortest forms.")
		return
	}
	p.paragraph("Offsets and sizes are in bytes. Numbers are big-endian unless their type says otherwise. " +
		"An offset such as `12+` is the least that it can be, because what comes before it varies. " +
		"One such as `z4` is inside a zlib stream, once inflated. " +
		"A count is of items, code units or bytes; if it is a type, that number comes first.")
}

func (p *page) index() {
	p.section("Index", len(p.Packets))
	t := newTable(pick(p.binary(), "Opcode", "Union key"), "Packet", "From", "Size", "Summary")
	for _, packet := range p.Packets {
		opcodes, size := []string{fmt.Sprint(packet.Key)}, messageSize(packet)
		if p.binary() {
			opcodes, size = nil, model.Sizer{}.Packet(packet.Headers[0])
		}
		for _, h := range packet.Headers {
			other := model.Sizer{}.Packet(h)
			opcodes, size = append(opcodes, mdtext.Escape(layout.Opcode(h))), model.Size{Min: min(size.Min, other.Min), Max: max(size.Max, other.Max)}
		}
		t.add(strings.Join(opcodes, ", "), p.link(packet.Name), packet.From.String(), size.String(), mdtext.Escape(firstSentence(packet.Doc)))
	}
	p.table(t)
}

func firstSentence(doc string) string {
	text := strings.Join(strings.Fields(doc), " ")
	if end := strings.Index(text, ". "); end >= 0 {
		return text[:end+1]
	}
	return text
}

func (p *page) contexts() {
	if len(p.schema.Context) == 0 {
		return
	}
	p.heading(2, "Context", "")
	p.paragraph("Both sides know these without sending them, and layouts depend on them.")
	t := newTable("Name", "Type", "Default", "Description")
	for _, v := range p.schema.Context {
		typ := "version"
		if !v.IsVersion() {
			typ = p.typeText(v.Type.String(), v.Type)
		}
		t.add(mdtext.Code(v.Name), typ, mdtext.Escape(v.Spell(v.Default)), mdtext.Escape(v.Doc))
	}
	p.table(t)
}

// frames lists each frame with the sizes of its fields. A packet's own table has the values.
func (p *page) frames() {
	t, seen := newTable("Frame", "Header", "Description"), map[string]bool{}
	for _, packet := range p.Packets {
		for _, h := range packet.Headers {
			if seen[h.Frame.Name] {
				continue
			}
			seen[h.Frame.Name] = true
			var fields []string
			for _, field := range h.Fields {
				fields = append(fields, fmt.Sprintf("%s (%d)", mdtext.Code(field.Name), field.Size))
			}
			t.add(mdtext.Code(h.Frame.Name), strings.Join(fields, ", "), mdtext.Escape(h.Frame.Doc))
		}
	}
	p.section("Frames", len(t.rows))
	p.table(t)
}

func (p *page) enum(e *model.Enum) {
	p.heading(3, e.Name, e.Name)
	p.doc(e.Doc)
	p.paragraph(fmt.Sprintf(pick(e.Flags, "Flags of type %s. Other bits may be set too.", "An enum of type %s. Other numbers may occur too."), e.Base))
	t := newTable(pick(e.Flags, "Bits", "Value"), "Name", "Description")
	for _, m := range e.Members {
		value := m.Value.String()
		if e.Flags {
			value = fmt.Sprintf("0x%0*X", 2*e.Base.Bytes(), m.Value.Bits())
		} else if m.Value.Cmp(model.Uint(9)) > 0 && p.binary() {
			value += fmt.Sprintf(" (0x%02X)", m.Value.Bits())
		}
		t.add(value, mdtext.Code(m.Name), mdtext.Escape(m.Doc))
	}
	p.table(t)
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
