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
	Inflated     bool   // Offset counts from the start of a zlib block's contents
	KeyName      string // the member's key, if keys are names

	// InBits says that it is in a bits block. Offset is then that of the byte with its first bit, and Size the bytes that it touches.
	InBits bool
	Bit    int        // how many bits of the byte at Offset.Min come before it, at the least
	Width  model.Size // in bits, with any zeros that lead up to a byte
	shifts bool       // the bits before it vary, if only within one byte

	Member *model.Member // or nil
	Type   model.Type    // with a member: its form here
	Text   string        // the type, or what else the row is
	When   []string      // conditions that must all hold for it to be sent

	Number   model.Type      // of a count or a constant
	Formulas []model.Operand // those that Text spells, in its order
}

// Shifts reports whether what comes before may be longer.
func (r Row) Shifts() bool { return r.shifts || !r.Offset.Fixed() }

// OffsetText returns the offset, with a plus if what comes before may be longer. A key that is a name is quoted.
func (r Row) OffsetText() string {
	if r.KeyName != "" {
		return strconv.Quote(r.KeyName)
	}
	text := strconv.Itoa(r.Offset.Min)
	if r.InBits {
		text = bitOffset(r.Offset.Min, r.Bit)
	}
	if r.Shifts() {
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
	Expand  bool          // follow each struct by its fields, also in a list or a union; those of a tree or a union only once
	// WithinLimits narrows sizes and offsets to what the limits of counts let through.
	WithinLimits bool
}

// Packet returns the rows of a binary packet, header and trailer included.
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

// Trailer returns the rows of a trailer alone, with offsets from its own start.
func Trailer(h *model.Header) []Row {
	t := newTable(Options{})
	t.trailer(h, place{})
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
		rows[i] = Row{Decl: m.Decl, Offset: model.Exactly(m.Key), KeyName: m.KeyName, Member: m, Type: m.Type, Text: m.Type.String() + lenient(m.Lenient) + secret(m)}
		if m.Required() {
			rows[i].Text += ", required"
		}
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
	bitPlace
	at       model.Size // in a bits block, of the block
	inflated bool
	prefix   string
	when     []string
	expanded map[any]bool // the structs of trees, and the unions, that the outermost field has shown
}

func (p place) after(size model.Size) place {
	p.at = p.at.Plus(size)
	return p
}

func (p place) under(condition string) place {
	p.when = append(slices.Clip(p.when), condition)
	return p
}

func (p place) inside(field string) place {
	p.prefix += field + "."
	return p
}

func newTable(o Options) *table {
	if o.WithinLimits {
		return &table{Options: o, sizes: model.SizesWithinLimits(o.Context)}
	}
	return &table{Options: o, sizes: model.SizesIn(o.Context)}
}

func (t *table) add(p place, decl model.Decl, size model.Size, text string) *Row {
	decl.Name = p.prefix + cmp.Or(decl.Name, "_")
	t.rows = append(t.rows, Row{Decl: decl, Offset: p.at, Size: size, Inflated: p.inflated, Text: text, When: p.when})
	return &t.rows[len(t.rows)-1]
}

// addItem adds the row of a whole item, in bits or in bytes.
func (t *table) addItem(p place, decl model.Decl, item model.Item, text string) *Row {
	if p.inBits {
		return t.addBits(p, decl, t.sizes.ItemsInBits([]model.Item{item}), text)
	}
	return t.add(p, decl, t.sizes.Item(item), text)
}

// past returns the place after an item.
func (t *table) past(p place, item model.Item) place {
	if p.inBits {
		return p.afterBits(t.sizes.ItemsInBits([]model.Item{item}))
	}
	return p.after(t.sizes.Item(item))
}

func (t *table) items(items []model.Item, p place) {
	users := countUsers(items)
	for _, item := range items {
		first := len(t.rows)
		t.item(item, p)
		switch item.(type) {
		case *model.Field, *model.Const, *model.Pad, *model.Choice, *model.Sized, *model.Zlib, *model.Bits, *model.Tail:
		case *model.Count, *model.Split:
			for i := range t.rows[first:] {
				row := &t.rows[first+i]
				row.Text += users[strings.TrimPrefix(row.Name, p.prefix)]
			}
		}
		p = t.past(p, item)
	}
}

// countUsers says, by the name of each count that stands apart, what it measures.
func countUsers(items []model.Item) map[string]string {
	users := map[string]string{}
	note := func(count *model.Count, text string) {
		if count != nil && count.Apart && count.Formula == nil && users[count.Name] == "" {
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
		case *model.Const, *model.Pad, *model.Count, *model.Split, *model.Choice, *model.Bits, *model.Tail:
		}
	})
	return users
}

func (t *table) item(item model.Item, p place) {
	switch item := item.(type) {
	case *model.Field:
		row := t.addItem(p, item.Decl, item, typeText(item.Type)+lenient(item.Lenient)+secret(item.Member))
		row.carry(item.Member, item.Type, item.Is)
		t.expand(item.Name, item.Type, p)
	case *model.Const:
		t.addItem(p, item.Decl, item, constText(item)+lenient(item.Lenient)).Number = item.Type
	case *model.Pad:
		t.addItem(p, item.Decl, item, "padding"+lenient(item.Lenient))
	case *model.Count:
		t.addItem(p, item.Decl, item, CountType(item)+lenient(item.Lenient)).Number = item.Int
	case *model.Split:
		t.split(item, t.sizes.Item(item), p)
	case *model.Choice:
		t.choice(item, p)
	case *model.Sized:
		t.sized(item, p)
	case *model.Zlib:
		t.zlib(item, t.sizes.Item(item), p)
	case *model.Bits:
		t.bits(item, p)
	case *model.Tail:
		for _, field := range item.Fields {
			t.item(field, p.under("bytes remain"))
			p = t.past(p, field)
		}
	default:
		panic(model.Unhandled{Case: item})
	}
}

func lenient(is model.Leniency) string {
	if is {
		return ", lenient"
	}
	return ""
}

func secret(m *model.Member) string {
	if m.Secret {
		return ", secret"
	}
	return ""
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
	size := count.PrefixSize()
	block.Name = ""
	t.add(p, block, size, CountType(count)+", "+what).Number = count.Int
	return p.after(size)
}

func (t *table) sized(block *model.Sized, p place) {
	contents := Contents(block.Items)
	if size := block.Count.Formula; size != nil {
		t.addItem(p, model.Decl{Pos: block.Pos}, block, "block of "+contents).say("its size is", size)
	}
	t.items(block.Items, t.prefix(block.Decl, block.Count, "the size of "+contents, p))
}

func (t *table) zlib(block *model.Zlib, size model.Size, p place) {
	contents := Contents(block.Items)
	outer := p
	if block.OmitEmpty {
		outer = p.under("the contents are not empty")
	}
	outer = t.prefix(block.Decl, block.Count, "the inflated size of "+contents, outer)
	size.Min = max(0, size.Min-block.Count.PrefixSize().Min)
	t.add(outer, model.Decl{Pos: block.Pos, Doc: block.Doc}, size,
		fmt.Sprintf("zlib stream of %s, at most %d bytes inflated", contents, block.Max)).say("its inflated size is", block.Count.Formula)
	p.at, p.inflated = model.Size{}, true
	t.items(block.Items, p)
}
