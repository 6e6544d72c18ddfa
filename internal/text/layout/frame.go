package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

func (t *table) packet(h *model.Header, p place) {
	t.header(h, p)
	p = p.after(h.Width)
	t.items(h.Packet.Items, p)
	p = p.after(t.sizes.Record(h.Packet.Record))
	if h.Packet.IgnoreTrailing && (h.Length != nil || h.FillsInput) {
		p.at.Max = model.Unbounded
	}
	t.trailer(h, p)
}

func (t *table) header(h *model.Header, p place) {
	for _, field := range h.Fields {
		first := len(t.rows)
		t.item(field.Item, p)
		p = p.after(field.Width)
		// row returns that of a role, which may be one part of the field.
		row := func(role *model.HeaderField) *Row {
			if role.Part == nil {
				return &t.rows[first]
			}
			return &t.rows[first+slices.Index(role.Item.(*model.Split).Parts, role.Part)]
		}
		if h.Length != nil && h.Length.Item == field.Item {
			row(h.Length).Text += ", the length of " + covered(h.Length.Covers.Of)
		}
		if h.CatchAll() && h.Opcode.Item == field.Item {
			row(h.Opcode).Text += ", any other opcode"
		}
	}
}

func covered(of model.Span) string {
	switch of {
	case model.OfPacket:
		return "the packet"
	case model.OfRest:
		return "all that follows it"
	case model.OfBody:
		return "the body"
	}
	panic(model.Unhandled{Case: of})
}

func (t *table) trailer(h *model.Header, p place) {
	for _, field := range h.Trailer {
		size := model.Exactly(field.Bytes())
		if field.Const != nil {
			t.item(field.Const, p)
		} else {
			t.add(p, field.Decl, size, checksumText(field.Checksum, h.Packet.Salt))
		}
		p = p.after(size)
	}
}

func checksumText(c *model.Checksum, salt []byte) string {
	text := c.Form.String()
	if c.Form.Endian == model.Little {
		text += " (little-endian)"
	}
	text += fmt.Sprintf(", the %s of all before it", c.Algorithm)
	if c.FromName != "" {
		text += " from " + c.FromName + " on"
	}
	if len(salt) > 0 {
		text += fmt.Sprintf(", and then of % X, which is not sent", salt)
	}
	return text
}

// Opcode spells what tells a packet from others: its header's constants, or that it takes the rest.
func Opcode(h *model.Header) string {
	var parts []string
	for _, field := range h.Fields {
		switch item := field.Item.(type) {
		case *model.Split:
			parts = append(parts, opcodeParts(h, item)...)
		case *model.Const:
			parts = append(parts, ConstValue(item))
		case *model.Field, *model.Pad, *model.Count, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
			if field == h.Opcode {
				parts = append(parts, "else")
			}
		}
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, "/")
}

func opcodeParts(h *model.Header, word *model.Split) (parts []string) {
	for _, part := range word.Parts {
		if part.Const != nil {
			parts = append(parts, fmt.Sprintf("0x%X", *part.Const))
		} else if h.Opcode != nil && part == h.Opcode.Part {
			parts = append(parts, "else")
		}
	}
	return parts
}
