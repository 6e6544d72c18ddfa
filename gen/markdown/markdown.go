// Package markdown writes a protocol reference: each packet's direction, size, fields and annotated bytes.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

// Generate returns one file, named after the protocol.
func Generate(s *model.Schema, o gen.Options) (files []gen.File, err error) {
	defer model.Catch(&err)
	selection, err := gen.SelectOnly(s, o.Packets)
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
	sizes   model.Sizer
	layouts map[model.Struct]bool // those that the page shows
	needs   *needs
	anchors map[string]string // by the name of a type or packet
	slugs   map[string]int    // how many headings have had each
}

func (p *page) binary() bool { return !p.schema.Encoding.SelfDescribing() }

func (p *page) write() error {
	p.slugs, p.sizes = map[string]int{}, model.SizesWithinLimits(nil)
	p.findLayouts()
	p.needs = p.findNeeds()
	fmt.Fprintf(p, "<!-- %s -->\n", gen.Marker(p.schema, "markdown"))
	p.heading(1, "The "+p.schema.Name+" protocol", "")
	p.doc(p.schema.Doc)
	p.imports()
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
	p.section("Unions", len(p.Unions))
	for _, union := range p.Unions {
		p.union(union)
	}
	p.section("Converted types", len(p.needs.converted))
	for _, form := range p.needs.converted {
		p.converted(form)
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

func (p *page) index() {
	p.section("Index", len(p.Packets))
	t := newTable(pick(p.binary(), "Opcode", "Union key"), "Packet", "From", "When", "Size", "Summary")
	for _, packet := range p.Packets {
		opcodes, size := p.summary(packet)
		t.add(strings.Join(opcodes, ", "), p.link(packet.Name), packet.From.String(), existence(packet), size.String(), mdtext.Escape(firstSentence(packet.Doc)))
	}
	p.table(t)
}

// summary returns a packet's opcodes and its size, over all its frames.
func (p *page) summary(packet *model.Packet) (opcodes []string, size model.Size) {
	if p.schema.Bare {
		return nil, messageSize(p.schema, packet)
	}
	if !p.binary() {
		return []string{fmt.Sprint(packet.Key)}, messageSize(p.schema, packet)
	}
	size = p.sizes.Packet(packet.Headers[0])
	for _, h := range packet.Headers {
		inFrame := p.sizes.Packet(h)
		size = model.Size{Min: min(size.Min, inFrame.Min), Max: max(size.Max, inFrame.Max)}
		opcodes = append(opcodes, mdtext.Escape(layout.Opcode(h)))
	}
	return opcodes, size
}

// existence gives the contexts in which a packet exists, or nothing if that is all of them.
func existence(packet *model.Packet) string {
	if packet.When == nil {
		return ""
	}
	return mdtext.Code(packet.When.String())
}

func (p *page) imports() {
	var names []string
	for _, imported := range p.schema.Imports {
		names = append(names, mdtext.Code(imported.Name))
	}
	if len(names) > 0 {
		p.paragraph("It builds on " + strings.Join(names, ", ") + ". This page has the types that it needs from there, but none of those packets.")
	}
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
	t := newTable("Name", "Type", "Default", "Set by", "Description")
	for _, v := range p.schema.Context {
		typ := "version"
		if !v.IsVersion() {
			typ = p.typeText(v.Type.String(), v.Type)
		}
		if v.Limits != nil {
			typ += ", " + mdtext.Escape(v.SpellRange())
		}
		t.add(mdtext.Code(v.Name), typ, mdtext.Escape(v.Spell(v.Default)), p.setters(v), mdtext.Escape(v.Doc))
	}
	p.table(t)
}

// setters links the packets that change a context.
func (p *page) setters(v *model.ContextVar) string {
	var links []string
	for _, packet := range p.Packets {
		if slices.ContainsFunc(packet.Sets, func(set model.Assignment) bool { return set.Var == v }) {
			links = append(links, p.link(packet.Name))
		}
	}
	return strings.Join(links, ", ")
}

// frames lists each frame with the sizes of its fields. A packet's own table has the values.
func (p *page) frames() {
	t, seen := newTable("Frame", "Header", "Trailer", "Description"), map[string]bool{}
	for _, packet := range p.Packets {
		for _, h := range packet.Headers {
			if seen[h.Frame.Name] {
				continue
			}
			seen[h.Frame.Name] = true
			var fields, trailer []string
			for _, field := range h.Fields {
				fields = append(fields, fmt.Sprintf("%s (%s)", headerNames(field), field.Width))
			}
			for _, field := range h.Trailer {
				trailer = append(trailer, fmt.Sprintf("%s (%d)", mdtext.Code(field.Name), field.Bytes()))
			}
			doc := mdtext.Escape(h.Frame.Doc)
			if h.FrameFrom == model.FromServer || h.FrameFrom == model.FromClient {
				doc = strings.TrimSpace("Only the " + h.FrameFrom.String() + " uses it. " + doc)
			}
			t.add(mdtext.Code(h.Frame.Name), strings.Join(fields, ", "), strings.Join(trailer, ", "), doc)
		}
	}
	p.section("Frames", len(t.rows))
	p.table(t)
}

// headerNames returns a field's name, or those of all the parts of a split word.
func headerNames(field *model.HeaderField) string {
	word, ok := field.Item.(*model.Split)
	if !ok {
		return mdtext.Code(field.Name)
	}
	names := model.Names(word.Parts)
	for i, name := range names {
		names[i] = mdtext.Code(name)
	}
	return strings.Join(names, " + ")
}

func (p *page) enum(e *model.Enum) {
	p.heading(3, e.Name, e.Name)
	p.doc(e.Doc)
	kind, others := pick(e.Flags, "Flags", "An enum"), pick(e.Flags, "Other bits may be set too.", "Other numbers may occur too.")
	if e.Closed {
		others = "It is closed: both sides refuse other " + pick(e.Flags, "bits.", "numbers.")
	}
	p.paragraph(fmt.Sprintf("%s of type %s. %s", kind, e.Base, others))
	t := newTable(pick(e.Flags, "Bits", "Value"), "Name", "Description")
	for _, m := range e.Members {
		value := p.number(m.Value)
		if e.Flags {
			value = fmt.Sprintf("0x%0*X", e.Base.Bits/4, m.Value.Bits())
		}
		t.add(value, mdtext.Code(m.Name), mdtext.Escape(m.Doc))
	}
	p.table(t)
}

// number spells a number as a reader of the bytes meets it too.
func (p *page) number(n model.Num) string {
	if n.Cmp(model.Uint(9)) > 0 && p.binary() {
		return fmt.Sprintf("%s (0x%02X)", n, n.Bits())
	}
	return n.String()
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
