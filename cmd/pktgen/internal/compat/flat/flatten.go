package flat

import (
	"sync"

	"github.com/pktgen/pktgen/cmd/pktgen/internal/compat/logic"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/text/layout"
)

// cursor is where steps are being added.
type cursor struct {
	*Packet
	Style
	to      *Program
	prefix  string
	outer   *Unit
	list    *Unit // steps are not added to this unit and those around it
	owner   *model.Record
	guard   *Guard
	scope   *logic.Scope
	counts  map[*model.Count]*Step // of this use of the record
	frame   *model.Header          // while in a header
	lenient *Leniency
	packing Packing
	changes map[*model.Member]*model.Change // of the owner
	recurs  bool                            // inside a nullable value that may hold its owner again
}

// Use is a struct as a list has it.
type Use struct {
	Record  *model.Record
	Packing Packing
	Phases  Phases
}

// Flatten returns the steps of a packet in one of its frames.
func (s Style) Flatten(h *model.Header) *Packet {
	c := s.start(h)
	c.Scope = c.packet(h, nil)
	c.to.settleCounts()
	return c.Packet
}

// Struct returns the steps of a struct, as if it were a packet with no header.
func (s Style) Struct(use Use, lenient bool) *Packet {
	r := use.Record
	c := s.start(nil).inside(r, nil)
	c.packing, c.to.End = use.Packing, use.Phases
	if lenient {
		c.lenient = &Leniency{Label: r.Name, Owner: r, Pos: r.Pos}
	}
	c.Scope = c.scope
	c.items((&model.Struct{Record: r, InBits: use.Packing.InBits}).Items())
	c.to.settleCounts()
	return c.Packet
}

// Digits returns the steps of a converted number, and the variable of the value that they are worked out from.
func (s Style) Digits(form *model.Converted) (*Packet, *logic.Variable) {
	digits, value := s.Struct(Use{Record: form.Wire, Phases: OnByte}, false), &logic.Variable{Values: form.Values}
	digits.Scope.Variables[form.Wire.Members[0]] = value
	return digits, value
}

func (s Style) start(h *model.Header) cursor {
	f := &Packet{Program: &Program{End: OnByte}, Header: h, units: map[string]*Unit{}, Variables: map[string]*logic.Variable{}}
	return cursor{Packet: f, Style: s, to: f.Program}
}

func (c cursor) add(s *Step) *Step {
	s.Index, s.Unit, s.Guard, s.Lenient = len(c.to.Steps), c.outer, c.guard, c.lenient
	s.Packing, s.Phases = c.packing, c.to.End
	c.to.Steps, c.to.End = append(c.to.Steps, s), s.after(s.Phases)
	for u := c.outer; u != c.list && s.Kind < Test; u = u.Outer {
		u.Steps = append(u.Steps, s)
	}
	return s
}

func (c cursor) within(decl model.Decl, what string) cursor {
	c.outer = &Unit{Decl: decl, Path: c.prefix + decl.Name, Outer: c.outer, Owner: c.owner, What: what, Frame: c.frame}
	return c
}

func (c cursor) withinMember(decl model.Decl, m *model.Member, t model.Type) cursor {
	c = c.within(decl, "")
	c.outer.Member, c.outer.Type, c.outer.Change = m, t, c.changes[m]
	if id := Identity(c.outer.Path); c.units[id] == nil {
		c.units[id] = c.outer
	}
	return c
}

func (c cursor) inside(r *model.Record, holder *model.Member) cursor {
	c.owner, c.scope, c.counts = r, c.scope.Inner(holder), map[*model.Count]*Step{}
	c.changes = changesByMember(r)
	return c
}

// lenientIf makes the current unit lenient, unless something around it is already.
func (c cursor) lenientIf(lenient model.Leniency) cursor {
	if bool(lenient) && c.lenient == nil {
		c.lenient = &Leniency{Label: c.outer.Label(), Owner: c.owner, Pos: c.outer.Pos}
	}
	return c
}

// packet adds a header and the packet's fields, and returns their scope. Trailers are compared apart, since a reader finds them from the end.
func (c cursor) packet(h *model.Header, holder *model.Member) *logic.Scope {
	c = c.inside(h.Packet.Record, holder)
	c.lenient = nil
	header := c
	header.frame = h
	for _, field := range h.Fields {
		first := len(c.to.Steps)
		header.item(field.Item)
		for _, s := range c.to.Steps[first:] {
			plays := func(role *model.HeaderField) bool {
				return role != nil && role.Item == field.Item && role.Part == s.Part
			}
			s.Header, s.field, s.Opcode = h, field, plays(h.Opcode)
			if plays(h.Length) {
				s.Kind, s.Unit.What = Length, "the length"
			}
		}
	}
	if h.Packet.Lenient {
		c.lenient = &Leniency{Label: h.Packet.Name, Owner: c.owner, Pos: h.Packet.Pos}
	}
	c.items(h.Packet.Items)
	return c.scope
}

func (c cursor) items(items []model.Item) {
	for _, item := range items {
		c.item(item)
	}
}

func (c cursor) item(item model.Item) {
	switch item := item.(type) {
	case *model.Field:
		c.field(item)
	case *model.Const:
		c.constant(item)
	case *model.Pad:
		c.within(item.Decl, "padding").lenientIf(item.Lenient).add(&Step{Kind: Filler, Size: 8 * item.Size})
	case *model.Count:
		c.counts[item] = c.within(item.Decl, "the count").lenientIf(item.Lenient).add(c.count(item.Int))
	case *model.Split:
		c.split(item)
	case *model.Choice:
		c.choice(item)
	case *model.Sized:
		c.block(item, item.Decl, "the size block", item.Count, item.Items)
	case *model.Zlib:
		c.block(item, item.Decl, "the zlib block", item.Count, item.Items)
	case *model.Bits:
		c.inBlock(item.Order, c.owner.Name+"."+item.Name, item.Pos, func(c cursor) { c.items(item.Items) })
	case *model.Tail:
		for _, field := range item.Fields {
			inner := c.withinMember(field.Decl, field.Member, field.Type).lenientIf(field.Lenient)
			marker := inner.add(&Step{Kind: Optional})
			inner.value(field.Type, field.Member)
			marker.Target = len(c.to.Steps)
		}
	default:
		panic(model.Unhandled{Case: item})
	}
}

func (c cursor) field(f *model.Field) {
	if f.Is == nil {
		c.withinMember(f.Decl, f.Member, f.Type).lenientIf(f.Lenient).value(f.Type, f.Member)
		return
	}
	s := c.number(Count, f.Type)
	c.computed(s, f.Decl, f.Member, f.Is).lenientIf(f.Lenient).add(s)
}

// value adds the steps of a type. The member is nil for a list's item.
func (c cursor) value(t model.Type, m *model.Member) {
	switch t := t.(type) {
	case *model.Int, *model.Bool, *model.Float:
		c.add(c.number(Value, t)).Variable = c.variable(m, t)
	case *model.Struct:
		if c.recurs && c.owner.Deepens(t.Record) && len(t.Record.Captures) == 0 {
			c.add(&Step{Kind: Value, Type: t, Recursive: true})
			return
		}
		c.prefix = c.outer.Path + "."
		c.inside(t.Record, m).items(t.Items())
	case *model.Nested:
		c.prefix = c.outer.Path + "."
		h := t.Packet.Headers[0]
		if h.Length == nil && len(h.Trailer) == 0 {
			c.packet(h, m)
			return
		}
		c.add(&Step{Kind: Open, Header: h})
		c.packet(h, m)
		c.add(&Step{Kind: Close, Header: h})
	case *model.Text, *model.Bytes, *model.GUID:
		c.run(t, m)
	case *model.List:
		if t.Packed {
			c.inBlock(t.BitOrder, c.outer.Label(), c.outer.Pos, func(c cursor) { c.run(t.Unpacked(), m) })
		} else {
			c.run(t, m)
		}
	case *model.Nullable:
		c.nullable(t, m)
	case *model.Union:
		c.union(t)
	case *model.Map, *model.Timestamp, *model.Any: // only MessagePack has them
		panic(model.Unhandled{Case: t})
	default:
		panic(model.Unhandled{Case: t})
	}
}

// PlainByte is an item of bytes, which are compared as a list.
var PlainByte = &model.Int{Member: model.U8, Form: model.Byte, Allowed: model.U8.Range()}

// AsRun returns the bytes that a GUID is compared as, or else the type itself.
func AsRun(t model.Type) model.Type {
	if _, isGUID := t.(*model.GUID); isGUID {
		return &model.Bytes{Extent: model.Extent{Kind: model.Fixed, N: model.GUIDSize}}
	}
	return t
}

// run adds a text, bytes, list or GUID.
func (c cursor) run(t model.Type, m *model.Member) {
	s := &Step{Kind: Value, Type: t, Variable: c.variable(m, t)}
	t = AsRun(t)
	extent := model.ExtentOf(t)
	if extent.Count != nil {
		c.counted(s, extent.Count)
	}
	if _, isList := t.(*model.List); !isList {
		c.align(c.outer.Pos)
		c.packing = Packing{}
	}
	if extent.IsFixed() {
		s.Size = c.fixedBits(t)
	}
	for _, sentinel := range extent.Sentinels {
		s.Sentinels = append(s.Sentinels, c.variable(sentinel.Member, sentinel.Member.Type))
	}
	c.add(s)
	var item model.Type
	switch t := t.(type) {
	case *model.Text:
		return
	case *model.Bytes:
		item = PlainByte
	case *model.List:
		item = t.Item
	case *model.Int, *model.Bool, *model.Float, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		panic(model.Unhandled{Case: t})
	}
	s.Recursive = c.deepens(item)
	s.item = sync.OnceValue(func() *Program { return c.listItem(item, s.ItemPhases()) })
}

// deepens reports whether a value of a type may hold the current record again.
func (c cursor) deepens(t model.Type) (deepens bool) {
	model.Held(t, func(r *model.Record) { deepens = deepens || c.owner.Deepens(r) })
	return deepens
}

// fixedBits returns the bits that a value takes here, or 0 if that varies.
func (c cursor) fixedBits(t model.Type) int {
	if c.packing.InBits {
		if size := (model.Sizer{}).TypeInBits(t).Anywhere(); size.Fixed() {
			return size.Min
		}
	} else if size := (model.Sizer{}).Type(t); size.Fixed() {
		return 8 * size.Min
	}
	return 0
}

func (c cursor) listItem(item model.Type, start Phases) *Program {
	holder := c.outer
	c.to, c.list, c.guard = &Program{Prefix: holder.Path + "[]", End: start}, holder, nil
	c.outer = &Unit{Decl: holder.Decl, Path: c.to.Prefix, Outer: holder, Owner: holder.Owner, Member: holder.Member, Change: holder.Change, Type: item}
	c.outer.Name += "[]"
	c.units[Identity(c.outer.Path)] = c.outer
	c.recurs = false
	c.value(item, nil)
	c.to.settleCounts()
	return c.to
}

func (c cursor) block(block model.Item, decl model.Decl, what string, count *model.Count, items []model.Item) {
	decl.Name = ""
	edge := c.within(decl, what+" around "+layout.Contents(items))
	open := &Step{Kind: Open, Block: block}
	edge.counted(open, count)
	edge.add(open)
	c.items(items)
	edge.add(&Step{Kind: Close, Block: block})
}

func (c cursor) choice(choice *model.Choice) {
	var jumps []*Step
	outer, start, end := c.guard, c.to.End, Phases(0)
	for _, arm := range choice.Arms {
		c.guard = &Guard{outer, choice, arm, c.scope, c.owner, false}
		test := c.add(&Step{Kind: Test})
		c.items(arm.Items)
		jumps = append(jumps, c.add(&Step{Kind: Jump}))
		test.Target = len(c.to.Steps)
		end, c.to.End = end|c.to.End, start
	}
	if choice.Refuses {
		c.guard = &Guard{outer, choice, nil, c.scope, c.owner, false}
		c.add(&Step{Kind: Refuse})
	}
	for _, jump := range jumps {
		jump.Target = len(c.to.Steps)
	}
	c.to.End = end
}
