package codec

import (
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// A list of plain numbers in a bits block has a quick loop too, in both directions. The reader asks only once, at its end, whether
// the input had all the bits. The writer stores whole words with no branch, into room for the longest items and some to spare.

// spareRoom is what a quick writer may need beyond its items: the word that it is given, and the last that it stores.
const spareRoom = 16

// hasBits reports whether a packet has a bits block, at any depth.
func hasBits(packet *model.Packet) (has bool) {
	for r := range gen.Held(packet.Record) {
		model.Walk(r.Items, func(item model.Item) {
			switch item := item.(type) {
			case *model.Bits:
				has = true
			case *model.Field:
				model.WalkType(item.Type, func(t model.Type) {
					list, isList := t.(*model.List)
					has = has || isList && list.Packed
				})
			case *model.Const, *model.Count, *model.Pad, *model.Split, *model.Choice, *model.Sized, *model.Zlib, *model.Tail:
			}
		})
	}
	return has
}

// isQuickInBits reports whether a loop in a bits block has only numbers, which depend on no field outside their item.
func isQuickInBits(loop *lower.Each) bool {
	r := model.RecordOf(model.NotNull(loop.Of.Item))
	quick := loop.InBits && (r == nil || len(r.Captures) == 0)
	lower.Walk(loop.Body, func(op lower.Op) {
		_, puts := op.(*lower.PutBits)
		_, branches := op.(*lower.If)
		quick = quick && (puts || branches || lower.Stays(op))
	})
	return quick
}

// quickLoop has a method printed for a loop, or finds one with the same text. It returns its name and its argument for the context.
func (m *method) quickLoop(verb string, loop *lower.Each, print func(q *method, name, contextParameter string)) (name, context string) {
	what, r := "Numbers", model.RecordOf(model.NotNull(loop.Of.Item))
	if r != nil {
		what = names.Pascal(r.Name)
	}
	parameter, context := m.requiredContext(r != nil && lower.UsesContext(r))
	write := func(p *cs.Printer, name string) {
		q := m.newMethod(&lower.Func{Key: lower.Key{Mode: m.Mode}})
		q.Printer, q.quick = p, true
		p.Gap()
		p.Line(noInline)
		print(q, name, parameter)
	}
	type text string
	var draft cs.Printer
	write(&draft, "")
	return m.need(text(draft.File("").Content), "Quick_"+verb+what, write), context
}

// quickItem names the item `i` of the array or list `items`.
func (m *method) quickItem(loop *lower.Each) {
	item := lower.Item{List: loop.List, Index: loop.Index}
	m.items[item] = m.locals.Add("item", "")
	switch {
	case m.Mode == lower.Encode && (!loop.Of.Array || model.RecordOf(loop.Of.Item) == nil):
		m.Linef("var %s = items[i];", m.items[item])
	case !loop.Of.Array:
		m.Linef("var %s = default(%s);", m.items[item], m.TypeName(loop.Of.Item))
	case m.Target.hasSpans():
		m.Linef("ref var %s = ref items[i];", m.items[item])
	default:
		m.items[item] = "items[i]"
	}
}

// readBitsQuickly reads a list that has been made, and prints the usual loop for input that is refused or very short.
func (m *method) readBitsQuickly(loop *lower.Each, usual func()) {
	input, inputParameters := "r.Data, at, r.End", "byte[] data, int at, int end"
	if m.Target.hasSpans() {
		input, inputParameters = "r.Run(at, r.End - at)", "ReadOnlySpan<byte> data"
	}
	reader, context := m.quickLoop("Read", loop, func(q *method, name, contextParameter string) {
		q.Open("private static long %s(%s, long %s, %s items, int count%s)", name, inputParameters, q.name(loop.Bit), q.TypeName(loop.Of), contextParameter)
		q.Unchecked(func() { q.quickReader(loop) })
		q.Close()
	})
	list, count, bit := m.expr(loop.List), m.as(loop.Count, lower.Length), m.vars[loop.Bit]
	clears := false
	lower.Walk(loop.Body, func(op lower.Op) {
		_, isClear := op.(*lower.Clear)
		clears = clears || isClear
	})
	if clears && loop.Of.Array {
		m.Linef("global::System.Array.Clear(%s, 0, %s);", list, count)
	}
	end := m.locals.Add(loop.Path, "End")
	m.Linef("long %s = %s;", end, cs.Call(reader, input, bit, list, count, context))
	m.orElse(end, bit, func() {
		if !loop.Of.Array {
			m.do(list + ".Clear")
		}
		usual()
	})
}

func (m *method) quickReader(loop *lower.Each) {
	m.locals["data"], m.locals["end"], m.locals["count"] = true, true, true
	m.Line("if (data.Length < 8) return -1;")
	declared := map[*lower.Var]bool{loop.Bit: true}
	lower.Walk(loop.Body, func(op lower.Op) {
		if let, ok := op.(*lower.Let); ok {
			declared[let.Var] = true
		}
		if set, ok := op.(*lower.Set); ok {
			if v, isVar := set.Target.(*lower.Var); isVar && !declared[v] {
				declared[v] = true
				m.op(&lower.Let{Var: v})
			}
		}
	})
	if loop.Of.Array {
		m.Open("for (int i = 0; i < items.Length; i++)")
	} else {
		m.Open("for (; count > 0; count--)")
	}
	m.quickItem(loop)
	m.block(loop.Body)
	if !loop.Of.Array {
		m.do("items.Add", m.items[lower.Item{List: loop.List, Index: loop.Index}])
	}
	m.Close()
	m.Gap()
	m.Linef("return %[1]s <= 8L * %[2]s ? %[1]s : -1;", m.vars[loop.Bit], cs.Grouped(m.expr(lower.Left{})))
}

// isLeftOutOfQuick reports whether a quick reader can do without an operation: its items start as zeros, and it may read past the end.
func isLeftOutOfQuick(op lower.Op) bool {
	refusal, refuses := op.(*lower.Refuse)
	if refuses {
		_, isCut := refusal.Problem.(lower.CutBits)
		return isCut
	}
	_, clears := op.(*lower.Clear)
	return clears
}

// writeBitsQuickly writes a list, and prints the usual loop for one that is null, refused or very long.
func (m *method) writeBitsQuickly(loop *lower.Each, usual func()) {
	var first *lower.PutBits
	lower.Walk(loop.Body, func(op lower.Op) {
		if put, ok := op.(*lower.PutBits); ok && first == nil {
			first = put
		}
	})
	writer, context := m.quickLoop("Write", loop, func(q *method, name, contextParameter string) {
		q.Open("private static int %s(%s room, int at, %s items, ref ulong lastWord, ref int lastFilled%s)", name, q.Target.outputType(), q.TypeName(loop.Of), contextParameter)
		q.Unchecked(func() { q.quickWriter(loop, first) })
		q.Close()
	})
	mostBits, end := model.Sizer{}.TypeInBits(loop.Of.Item).Anywhere().Max, m.locals.Add(loop.Path, "End")
	m.Linef("int %s = %s ? %s : -1;", end, cs.Call("w.ReserveBits", "at", m.expr(loop.Count), mostBits, spareRoom),
		cs.Call(writer, "w.Buffer", "at", m.expr(loop.List), m.bitBuffer(first.BitBuffer), context))
	m.orElse(end, "at", usual)
}

func (m *method) quickWriter(loop *lower.Each, first *lower.PutBits) {
	m.locals["lastWord"], m.locals["lastFilled"] = true, true
	m.Line("if (items == null) return -1;")
	m.Linef("ulong %s = lastWord;", m.name(first.Word))
	m.Linef("int %s = lastFilled;", m.name(first.Filled))
	m.spills = map[*lower.PutBits]bool{}
	m.planSpills(loop.Body, bitsAfterSpill)
	m.Open("for (int i = 0; i < items.%s; i++)", lengthProperty(loop.Of))
	m.spill(first)
	m.quickItem(loop)
	m.block(loop.Body)
	m.Close()
	m.Gap()
	m.Linef("lastWord = %s;", m.vars[first.Word])
	m.Linef("lastFilled = %s;", m.vars[first.Filled])
	m.Line("return at;")
}

// A spill stores the word and drops its whole bytes. What is wider than the room after one goes in two parts.
const (
	mostInWord     = 63
	bitsAfterSpill = 7
	firstPartBits  = 32
)

func needsTwoParts(put *lower.PutBits) bool { return put.Width > mostInWord-bitsAfterSpill }

// planSpills notes the bits before which the word may be too full. It takes and returns the most that the word may hold.
func (m *method) planSpills(ops []lower.Op, most int) int {
	for _, op := range ops {
		if branch, ok := op.(*lower.If); ok {
			after := []int{m.planSpills(branch.Else, most)}
			for _, c := range branch.Cases {
				after = append(after, m.planSpills(c.Body, most))
			}
			most = slices.Max(after)
		}
		put, ok := op.(*lower.PutBits)
		switch {
		case !ok:
		case needsTwoParts(put):
			m.spills[put], most = most+firstPartBits > mostInWord, bitsAfterSpill+put.Width-firstPartBits
		case most+put.Width > mostInWord:
			m.spills[put], most = true, bitsAfterSpill+put.Width
		default:
			most += put.Width
		}
	}
	return most
}

func (m *method) spill(put *lower.PutBits) {
	m.Linef("at = %s;", cs.Call(bitsMethod("Spill", put.Order), "room", "at", m.bitBuffer(put.BitBuffer)))
}

func (m *method) putBitsQuickly(put *lower.PutBits) {
	add := func(bits string, width int) {
		m.do(bitsMethod("Add", put.Order), m.bitBuffer(put.BitBuffer), bits, width)
	}
	if m.spills[put] {
		m.spill(put)
	}
	value := m.as(put.Value, lower.Uint64)
	if !needsTwoParts(put) {
		add(value, put.Width)
		return
	}
	whole, rest := m.locals.Add("", "Bits"), put.Width-firstPartBits
	m.Linef("ulong %s = %s;", whole, value)
	first, second := "(uint)"+whole, fmt.Sprint(whole, " >> ", firstPartBits)
	if put.Order.IsBig() {
		first, second = fmt.Sprint(whole, " >> ", rest), whole+" & "+cs.Hex(1<<rest-1, 1)
	}
	add(first, firstPartBits)
	m.spill(put)
	add(second, rest)
}
