// Package layout lists what a packet or struct puts on the wire, as the rows of a table.
package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
)

// Row is one field, constant, count or run of padding.
type Row struct {
	model.Decl // Name is a path, such as stages[].hue; it is "_" or empty for what has no name

	// Offset is where it may start. In a MessagePack schema it is the member's key, and Size is zero.
	Offset, Size model.Size
	Inflated     bool // Offset counts from the start of a zlib block's contents

	Member *model.Member // or nil
	Type   model.Type    // with a member: its form here
	Text   string        // the type, or what else the row is
	When   []string      // conditions that must all hold for it to be sent
}

// OffsetText returns the offset, with a plus if what comes before may be longer.
func (r Row) OffsetText() string {
	text := strconv.Itoa(r.Offset.Min)
	if !r.Offset.Fixed() {
		text += "+"
	}
	if r.Inflated {
		return "z" + text
	}
	return text
}

// Options say how much a table shows.
type Options struct {
	Context model.Context // leave out the branches that it rules out; nil for none
	Expand  bool          // follow each struct, and each list of them, by its fields
}

// Packet returns the rows of a binary packet, header included.
func Packet(h *model.Header, o Options) []Row {
	t := newTable(o)
	t.packet(h, place{})
	return t.rows
}

// Header returns the rows of a header alone.
func Header(h *model.Header) []Row {
	t := newTable(Options{})
	t.header(h, place{})
	return t.rows
}

// Record returns the rows of a binary struct or of a packet's body, which starts at the given offset.
func Record(r *model.Record, start int, o Options) []Row {
	t := newTable(o)
	t.items(r.Items, place{at: model.Exactly(start)})
	return t.rows
}

// Members returns the rows of a MessagePack record, in the order of their keys.
func Members(r *model.Record) []Row {
	rows := make([]Row, len(r.Members))
	for i, m := range r.Members {
		rows[i] = Row{Decl: m.Decl, Offset: model.Exactly(m.Key), Member: m, Type: m.Type, Text: m.Type.String()}
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Compare(a.Offset.Min, b.Offset.Min) })
	return rows
}

type table struct {
	Options
	sizes model.Sizer
	rows  []Row
}

// place is where the next row goes.
type place struct {
	at       model.Size
	inflated bool
	prefix   string
	when     []string
}

func (p place) after(size model.Size) place {
	p.at = p.at.Plus(size)
	return p
}

func (p place) under(condition string) place {
	p.when = append(slices.Clip(p.when), condition)
	return p
}

func newTable(o Options) *table { return &table{Options: o, sizes: model.SizesIn(o.Context)} }

func (t *table) add(p place, decl model.Decl, size model.Size, text string) *Row {
	decl.Name = p.prefix + cmp.Or(decl.Name, "_")
	t.rows = append(t.rows, Row{Decl: decl, Offset: p.at, Size: size, Inflated: p.inflated, Text: text, When: p.when})
	return &t.rows[len(t.rows)-1]
}

func (t *table) packet(h *model.Header, p place) {
	t.header(h, p)
	t.items(h.Packet.Items, p.after(model.Exactly(h.Size)))
}

func (t *table) header(h *model.Header, p place) {
	for _, field := range h.Fields {
		t.item(field.Item, p.after(model.Exactly(field.Offset)))
		row := &t.rows[len(t.rows)-1]
		switch {
		case field == h.Length:
			row.Text = CountType(field.Count()) + ", the length of the packet"
		case field == h.Opcode && h.CatchAll():
			row.Text += ", any other opcode"
		}
	}
}

func (t *table) items(items []model.Item, p place) {
	users := countUsers(items)
	for _, item := range items {
		first := len(t.rows)
		t.item(item, p)
		switch item.(type) {
		case *model.Count, *model.Split:
			for i := range t.rows[first:] {
				row := &t.rows[first+i]
				row.Text += users[strings.TrimPrefix(row.Name, p.prefix)]
			}
		}
		p = p.after(t.sizes.Item(item))
	}
}

// countUsers says, by the name of each count that stands apart, what it measures.
func countUsers(items []model.Item) map[string]string {
	users := map[string]string{}
	note := func(count *model.Count, text string) {
		if count != nil && count.Apart && users[count.Name] == "" {
			users[count.Name] = ", " + text
		}
	}
	model.Walk(items, func(item model.Item) {
		switch item := item.(type) {
		case *model.Field:
			if extent := model.ExtentOf(item.Type); extent != nil {
				note(extent.Count, "the count of "+item.Name)
			}
		case *model.Sized:
			note(item.Count, "the size of "+Contents(item.Items))
		case *model.Zlib:
			note(item.Count, "the inflated size of "+Contents(item.Items))
		}
	})
	return users
}

func (t *table) item(item model.Item, p place) {
	size := t.sizes.Item(item)
	switch item := item.(type) {
	case *model.Field:
		row := t.add(p, item.Decl, size, item.Type.String())
		row.Member, row.Type = item.Member, item.Type
		t.expand(item.Name, item.Type, p)
	case *model.Const:
		t.add(p, item.Decl, size, fmt.Sprintf("%s, always %s", item.Type, ConstValue(item)))
	case *model.Pad:
		t.add(p, item.Decl, size, "padding")
	case *model.Count:
		t.add(p, item.Decl, size, CountType(item))
	case *model.Split:
		t.split(item, size, p)
	case *model.Choice:
		t.choice(item, p)
	case *model.Sized:
		t.items(item.Items, t.prefix(item.Decl, item.Count, "the size of "+Contents(item.Items), p))
	case *model.Zlib:
		t.zlib(item, size, p)
	case *model.Tail:
		for _, field := range item.Fields {
			t.item(field, p.under("bytes remain"))
			p = p.after(t.sizes.Item(field))
		}
	}
}

func (t *table) expand(name string, typ model.Type, p place) {
	if !t.Expand {
		return
	}
	if list, ok := typ.(*model.List); ok {
		if count := list.Extent.Count; count != nil {
			p = p.after(model.Exactly(count.PrefixBytes()))
		}
		t.expand(name+"[]", list.Item, p)
		return
	}
	p.prefix += name + "."
	switch typ := typ.(type) {
	case *model.Struct:
		t.items(typ.Record.Items, p)
	case *model.Nested:
		t.packet(typ.Packet.Headers[0], p)
	}
}

func (t *table) split(word *model.Split, size model.Size, p place) {
	for _, part := range word.Parts {
		where := Masks(part, word)
		switch {
		case part.Member != nil:
			row := t.add(p, part.Decl, size, partType(part.Type)+" in "+where)
			row.Member, row.Type = part.Member, part.Type
		case part.Const != nil:
			t.add(p, part.Decl, size, fmt.Sprintf("always %d in %s", *part.Const, where))
		case part.Count != nil:
			t.add(p, part.Decl, size, partType(part.Count.Int)+" in "+where)
		default:
			t.add(p, part.Decl, size, "padding in "+where)
		}
	}
}

// partType spells a part's type without its width and byte order, which its masks and word give.
func partType(typ model.Type) string {
	number, ok := typ.(*model.Int)
	if !ok {
		return "bool"
	}
	var options []string
	natural := number.Decoded().Intersect(number.Member.Range())
	if number.Offset != 0 {
		options = append(options, fmt.Sprint("offset ", number.Offset))
	}
	if number.Allowed.Min != natural.Min {
		options = append(options, fmt.Sprint("min ", number.Allowed.Min))
	}
	if number.Allowed.Max != natural.Max {
		options = append(options, fmt.Sprint("max ", number.Allowed.Max))
	}
	name := number.Member.String()
	if number.Enum != nil {
		name = number.Enum.Name
	}
	if len(options) == 0 {
		return name
	}
	return name + " (" + strings.Join(options, ", ") + ")"
}

func (t *table) choice(c *model.Choice, p place) {
	arms := c.Reachable(t.Context)
	for _, arm := range arms {
		if holds, known := model.Decide(arm.When, t.Context); len(arms) == 1 && holds && known {
			t.items(arm.Items, p)
		} else {
			t.items(arm.Items, p.under(ArmText(c, arm)))
		}
	}
}

func (t *table) prefix(block model.Decl, count *model.Count, what string, p place) place {
	if count.Apart {
		return p
	}
	size := model.Exactly(count.PrefixBytes())
	block.Name = ""
	t.add(p, block, size, CountType(count)+", "+what)
	return p.after(size)
}

func (t *table) zlib(block *model.Zlib, size model.Size, p place) {
	contents := Contents(block.Items)
	outer := p
	if block.OmitEmpty {
		outer = p.under("the contents are not empty")
	}
	outer = t.prefix(block.Decl, block.Count, "the inflated size of "+contents, outer)
	size.Min = max(0, size.Min-block.Count.PrefixBytes())
	t.add(outer, model.Decl{Pos: block.Pos, Doc: block.Doc}, size,
		fmt.Sprintf("zlib stream of %s, at most %d bytes inflated", contents, block.Max))
	p.at, p.inflated = model.Size{}, true
	t.items(block.Items, p)
}
