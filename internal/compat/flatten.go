package compat

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/pktgen/pktgen/internal/layout"
	"github.com/pktgen/pktgen/internal/model"
)

// cursor is where steps are being added.
type cursor struct {
	*flat
	to     *program
	prefix string
	outer  *unit
	list   *unit // steps are not added to this unit and those around it
	owner  *model.Record
	guard  *guard
	scope  *scope
}

func flatten(h *model.Header) *flat {
	f := &flat{program: &program{}, header: h, units: map[string]*unit{}, variables: map[string]*variable{}}
	cursor{flat: f, to: f.program}.packet(h)
	return f
}

func (c cursor) add(s *step) *step {
	s.index, s.unit, s.guard = len(c.to.steps), c.outer, c.guard
	c.to.steps = append(c.to.steps, s)
	for u := c.outer; u != c.list && s.kind < testStep; u = u.outer {
		u.steps = append(u.steps, s)
	}
	return s
}

func (c cursor) within(decl model.Decl, what string) cursor {
	c.outer = &unit{Decl: decl, path: c.prefix + decl.Name, outer: c.outer, owner: c.owner, what: what}
	return c
}

func (c cursor) withinMember(decl model.Decl, m *model.Member, t model.Type) cursor {
	c = c.within(decl, "")
	c.outer.member, c.outer.typ = m, t
	if c.units[c.outer.path] == nil {
		c.units[c.outer.path] = c.outer
	}
	return c
}

func (c cursor) packet(h *model.Header) {
	c.owner, c.scope = h.Packet.Record, c.scope.inner()
	for _, field := range h.Fields {
		first := len(c.to.steps)
		c.item(field.Item)
		s := c.to.steps[first]
		s.header, s.opcode = h, field == h.Opcode
		if field == h.Length {
			s.kind, s.unit.what = lengthStep, "the length"
		}
	}
	c.items(h.Packet.Items)
}

func (c cursor) items(items []model.Item) {
	for _, item := range items {
		c.item(item)
	}
}

func (c cursor) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		c.withinMember(item.Decl, item.Member, item.Type).value(item.Type, item.Member)
	case *model.Const:
		c.within(item.Decl, "the constant "+layout.ConstValue(item)).
			add(&step{kind: fillerStep, size: 8 * len(item.Bytes), constant: bitsOf(item.Bytes), typ: item.Type})
	case *model.Pad:
		c.within(item.Decl, "padding").add(&step{kind: fillerStep, size: 8 * item.Size})
	case *model.Count:
		c.scope.counts[item] = c.within(item.Decl, "the count").add(number(countStep, item.Int))
	case *model.Split:
		c.split(item)
	case *model.Choice:
		c.choice(item)
	case *model.Sized:
		c.block(item, item.Decl, "the size block", item.Count, item.Items)
	case *model.Zlib:
		c.block(item, item.Decl, "the zlib block", item.Count, item.Items)
	case *model.Tail:
		for _, field := range item.Fields {
			inner := c.withinMember(field.Decl, field.Member, field.Type)
			marker := inner.add(&step{kind: optionalStep})
			inner.value(field.Type, field.Member)
			marker.target = len(c.to.steps)
		}
	}
}

// value adds the steps of a type. The member is nil for a list's item.
func (c cursor) value(t model.Type, m *model.Member) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		c.add(number(valueStep, t)).variable = c.variable(m, t)
	case *model.Struct:
		c.prefix, c.owner, c.scope = c.outer.path+".", t.Record, c.scope.inner()
		c.items(t.Record.Items)
	case *model.Nested:
		c.prefix = c.outer.path + "."
		h := t.Packet.Headers[0]
		if h.Length == nil {
			c.packet(h)
			return
		}
		c.add(&step{kind: openStep, header: h})
		c.packet(h)
		c.add(&step{kind: closeStep, header: h})
	default:
		c.run(t)
	}
}

var plainByte = &model.Int{Member: model.U8, Wire: model.U8, Allowed: model.U8.Range()}

// run adds a text, bytes or list.
func (c cursor) run(t model.Type) {
	s, extent := &step{kind: valueStep, typ: t}, model.ExtentOf(t)
	if size := (model.Sizer{}).Type(t); size.Fixed() {
		s.size = 8 * size.Min
	}
	list, _ := t.(*model.List)
	if extent.Count != nil && !sharesByteWithCount(list) {
		c.counted(s, extent.Count)
	}
	for _, sentinel := range extent.Sentinels {
		s.sentinels = append(s.sentinels, c.variable(sentinel.Member, sentinel.Member.Type))
	}
	c.add(s)
	if _, isText := t.(*model.Text); isText {
		return
	}
	var item model.Type = plainByte
	if list != nil {
		item = list.Item
	}
	holder := c.outer
	s.item = &program{prefix: holder.path + "[]"}
	c.to, c.list, c.guard = s.item, holder, nil
	c.outer = &unit{Decl: holder.Decl, path: s.item.prefix, outer: holder, owner: holder.owner, member: holder.member, typ: item}
	c.outer.Name += "[]"
	c.units[c.outer.path] = c.outer
	c.value(item, nil)
}

// sharesByteWithCount reports whether a packed list's prefix differs from a number before it.
func sharesByteWithCount(list *model.List) bool {
	if list == nil || !list.Packed || list.Extent.Count == nil || list.Extent.Count.Apart {
		return false
	}
	return list.Extent.Count.Int.Wire.Bits%8 != 0
}

func (c cursor) counted(user *step, count *model.Count) {
	if user.count = c.scope.counts[count]; !count.Apart {
		user.count = c.add(number(countStep, count.Int))
	}
	user.count.users = append(user.count.users, user)
}

func (c cursor) variable(m *model.Member, t model.Type) *variable {
	var values model.Range
	switch t := t.(type) {
	case *model.Int:
		values = readable(t)
	case *model.Bool:
		values.Max = model.Uint(1)
	default:
		return nil
	}
	if m == nil {
		return nil
	}
	v := c.scope.variables[m]
	if v == nil {
		v = &variable{values: values}
		c.scope.variables[m], c.variables[c.prefix+m.Name] = v, v
	}
	if values.Min.Cmp(v.values.Min) < 0 {
		v.values.Min = values.Min
	}
	if values.Max.Cmp(v.values.Max) > 0 {
		v.values.Max = values.Max
	}
	return v
}

// readable returns the values that a decoder accepts.
func readable(t *model.Int) model.Range { return t.Decoded().Intersect(t.Member.Range()) }

func (c cursor) block(block model.Item, decl model.Decl, what string, count *model.Count, items []model.Item) {
	decl.Name = ""
	edge := c.within(decl, what+" around "+layout.Contents(items))
	open := &step{kind: openStep, block: block}
	edge.counted(open, count)
	edge.add(open)
	c.items(items)
	edge.add(&step{kind: closeStep, block: block})
}

func (c cursor) choice(choice *model.Choice) {
	var jumps []*step
	outer := c.guard
	for _, arm := range choice.Arms {
		c.guard = &guard{outer, choice, arm, c.scope, c.owner}
		test := c.add(&step{kind: testStep})
		c.items(arm.Items)
		jumps = append(jumps, c.add(&step{kind: jumpStep}))
		test.target = len(c.to.steps)
	}
	if choice.Refuses {
		c.guard = &guard{outer, choice, nil, c.scope, c.owner}
		c.add(&step{kind: refuseStep})
	}
	for _, jump := range jumps {
		jump.target = len(c.to.steps)
	}
}

// split adds a word's parts in wire order. Padding and constants are cut into runs of adjacent bits.
func (c cursor) split(word *model.Split) {
	type piece struct {
		start int
		step  *step
		at    cursor
	}
	var pieces []piece
	for _, part := range word.Parts {
		var places []int
		for _, mask := range part.Masks {
			places = append(places, wirePlaces(mask, word.Word.Bits, word.Endian)...)
		}
		start := slices.Min(places)
		s := &step{kind: valueStep, typ: part.Type, size: len(places), part: part, word: word}
		for _, place := range places {
			s.bits = append(s.bits, place-start)
		}
		switch {
		case part.Member != nil:
			s.variable = c.variable(part.Member, part.Type)
			pieces = append(pieces, piece{start, s, c.withinMember(part.Decl, part.Member, part.Type)})
		case part.Count != nil:
			s.kind, s.typ, c.scope.counts[part.Count] = countStep, part.Count.Int, s
			pieces = append(pieces, piece{start, s, c.within(part.Decl, "the count")})
		default:
			at, fixed := c.within(part.Decl, "padding"), ""
			if part.Const != nil {
				at.outer.what = "the constant " + model.Uint(*part.Const).String()
				fixed = bitsOf(word.Endian.Append(nil, part.Place(*part.Const), word.Word.Bytes()))
			}
			slices.Sort(places)
			for i, place := range places {
				if i == 0 || places[i-1] != place-1 {
					s = &step{kind: fillerStep, part: part, word: word}
					pieces = append(pieces, piece{place, s, at})
				}
				if s.size++; fixed != "" {
					s.constant += fixed[place : place+1]
				}
			}
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.start, b.start) })
	for _, p := range pieces {
		p.at.add(p.step)
	}
}

// wirePlaces returns how many bits come before each bit of a mask on the wire, highest bit first.
func wirePlaces(mask uint64, width int, order model.Endian) (places []int) {
	for mask != 0 {
		bit := bits.Len64(mask) - 1
		mask &^= 1 << bit
		if order == model.Little {
			places = append(places, bit/8*8+7-bit%8)
		} else {
			places = append(places, width-1-bit)
		}
	}
	return places
}

func number(kind stepKind, t model.Type) *step {
	width, order := wireForm(t)
	return &step{kind: kind, typ: t, size: width, bits: wirePlaces(model.Scalar{Bits: width}.Mask(), width, order)}
}

// wireForm returns the width and byte order of a number.
func wireForm(t model.Type) (width int, order model.Endian) {
	switch t := t.(type) {
	case *model.Int:
		return t.Wire.Bits, t.Endian
	case *model.Bool:
		return t.Wire.Bits, t.Endian
	case *model.Float:
		return t.Bits, t.Endian
	}
	return 0, model.Big
}

func bitsOf(b []byte) string {
	var text strings.Builder
	for _, octet := range b {
		for i := 7; i >= 0; i-- {
			text.WriteByte('0' + octet>>i&1)
		}
	}
	return text.String()
}
