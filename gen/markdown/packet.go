package markdown

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
	"github.com/pktgen/pktgen/internal/text/mdtext"
)

var directions = map[model.Direction]string{
	model.FromServer: "server to client",
	model.FromClient: "client to server",
	model.FromBoth:   "both ways",
}

var withinLimits = layout.Options{WithinLimits: true}

func (p *page) packet(packet *model.Packet) error {
	p.heading(3, packet.Name, packet.Name)
	p.doc(packet.Doc)
	facts := "- Direction: " + directions[packet.From]
	if packet.When != nil {
		facts += "\n- It exists only when " + existence(packet) + "."
	}
	for _, set := range packet.Sets {
		facts += "\n- It sets " + mdtext.Code(set.Var.Name) + " to " + mdtext.Code(assigned(set)) + "."
	}
	for _, replaced := range packet.Replaces {
		facts += "\n- It takes the place of the imported " + mdtext.Code(replaced.Name) + "."
	}
	if p.binary() {
		p.binaryPacket(packet, facts)
	} else {
		if !p.schema.Bare {
			facts += fmt.Sprint("\n- Union key: ", packet.Key)
		}
		p.paragraph(fmt.Sprintf("%s\n- Size: %s", facts, messageSize(p.schema, packet)))
		p.members(packet.Record)
	}
	return p.examples(packet)
}

// assigned spells what a context is set to. A constant is spelled as the context's values are.
func assigned(set model.Assignment) string {
	if constant, ok := set.To.(*model.Literal); ok {
		return set.Var.Spell(constant.Value)
	}
	return set.To.String()
}

func (p *page) binaryPacket(packet *model.Packet, facts string) {
	for _, h := range packet.Headers {
		facts += fmt.Sprintf("\n- Opcode: %s in the frame %s", mdtext.Escape(layout.Opcode(h)), mdtext.Code(h.Frame.Name))
		if h.Senders() != packet.From {
			facts += ", from the " + h.Senders().String()
		}
		facts += "\n- Size" + pick(len(packet.Headers) > 1, " in that frame", "") + ": " + p.sizeText(h)
	}
	if packet.MaxSize > 0 {
		facts += fmt.Sprintf("\n- Its `maxSize` is %d: both sides refuse a packet of more bytes.", packet.MaxSize)
	}
	if packet.Lenient {
		facts += "\n- All its fields are lenient."
	}
	if packet.IgnoreTrailing {
		facts += "\n- Bytes after the last field are ignored."
	}
	p.paragraph(facts)
	first := packet.Headers[0]
	p.fields(layout.Packet(first, withinLimits))
	p.blocks(packet.Items, nil)
	for _, h := range packet.Headers[1:] {
		text := fmt.Sprintf("In the frame %s the header is as follows", mdtext.Code(h.Frame.Name))
		switch {
		case h.Width == first.Width || len(packet.Items) == 0:
		case h.Width.Fixed() && first.Width.Fixed():
			text += fmt.Sprintf(", and the offsets after it change by %+d", h.Width.Min-first.Width.Min)
		default:
			text += ", and the offsets after it change with its size"
		}
		p.paragraph(text + ".")
		p.fields(layout.Header(h))
		if len(h.Trailer) > 0 {
			p.paragraph("That frame ends with this trailer. Offsets are from its start.")
			p.fields(layout.Trailer(h))
		} else if len(first.Trailer) > 0 {
			p.paragraph("That frame has no trailer.")
		}
	}
}

// sizeText gives a size for each context if the context alone decides it, and otherwise a range.
func (p *page) sizeText(h *model.Header) string {
	cases, fixed := h.FixedSizes(p.schema.DefaultContext())
	if !fixed {
		return p.sizes.Packet(h).String()
	}
	var texts []string
	for _, c := range cases {
		text := fmt.Sprint(c.Bytes)
		if c.When != nil {
			text += " if " + mdtext.Code(c.When.String())
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ", else ")
}

func (p *page) fields(rows []layout.Row) {
	t := newTable("Offset", "Size", "Field", "Type", "Sent if", "Description")
	for _, row := range rows {
		name, doc := row.Name, row.Doc
		if name == "_" {
			name = ""
		}
		if row.Member != nil {
			doc = cmp.Or(doc, row.Member.Doc)
		}
		t.add(row.OffsetText(), rowSize(row), mdtext.Code(name), p.typeText(row.Text, cmp.Or(row.Type, row.Number), row.Formulas...),
			mdtext.Code(layout.JoinConditions(row.When)), mdtext.Escape(doc))
	}
	p.table(t)
}

func rowSize(row layout.Row) string {
	size := pick(row.InBits, row.Width, row.Size)
	if !size.Fixed() && row.Size.Max >= math.MaxUint16 {
		size.Max = model.Unbounded // the packet's own size is the limit that matters
	}
	return pick(row.InBits, layout.BitCount(size), size.String())
}

// blocks says what has no layout, and gives the docs of blocks, which have no row.
func (p *page) blocks(items []model.Item, when []string) {
	for _, item := range items {
		switch item := item.(type) {
		case *model.Choice:
			p.blockDoc(item.Doc, "On the branches by "+mdtext.Code(item.Name))
			if item.Refuses {
				refused := append(slices.Clip(when), item.Otherwise().String())
				p.paragraph("It is an error if " + mdtext.Code(layout.JoinConditions(refused)) + ".")
			}
			for _, arm := range item.Arms {
				p.blocks(arm.Items, append(slices.Clip(when), layout.ArmText(item, arm)))
			}
		case *model.Split:
			p.blockDoc(item.Doc, "On the word that holds "+mdtext.Code(item.Parts[0].Name))
		case *model.Sized:
			p.blockDoc(pick(item.Count.Apart, item.Doc, ""), "On the block that "+mdtext.Code(item.Count.Name)+" measures")
			p.blocks(item.Items, when)
		case *model.Zlib:
			p.blocks(item.Items, when)
		case *model.Bits:
			p.blocks(item.Items, when)
		case *model.Field, *model.Const, *model.Pad, *model.Count, *model.Tail: // their rows say it all
		}
	}
}

func (p *page) blockDoc(doc, subject string) {
	if doc != "" {
		p.paragraph(subject + ": " + mdtext.Escape(doc))
	}
}

func (p *page) members(r *model.Record) {
	t := newTable("Key", "Member", "Type", "Default", "Description")
	for _, row := range layout.Members(r) {
		value := ""
		if row.Member.Default != nil {
			value = mdtext.Code(string(interp.AppendValue(nil, row.Type, row.Member.Default)))
		}
		t.add(pick(r.NamedKeys, mdtext.Code(row.OffsetText()), row.OffsetText()), mdtext.Code(row.Name), p.typeText(row.Text, row.Type), value, mdtext.Escape(row.Doc))
	}
	p.table(t)
}
