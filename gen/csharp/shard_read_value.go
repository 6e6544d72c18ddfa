package csharp

import (
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// value reads into target. The field's name is empty for a list's item, which the path already names.
func (m *readMethod) value(target, field string, t model.Type) {
	if list, ok := t.(*model.List); ok {
		m.gap()
		m.list(target, field, list)
		m.gap()
		return
	}
	entered := model.RecordOf(t) != nil && field != ""
	if entered {
		m.do("r.Enter", label(field))
	}
	m.linef("%s = %s;", target, m.expression(field, t))
	if entered {
		m.do("r.Leave")
	}
}

// expression reads anything but a list. It may print statements that must come first.
func (m *readMethod) expression(field string, t model.Type) string {
	switch t := t.(type) {
	case *model.Int:
		return m.number(t, field)
	case *model.Bool:
		return call("r.Read"+wireMethod(t.Wire, t.Endian), label(field)) + " != 0"
	case *model.Float:
		return call("r.Read"+floatMethod(t), label(field))
	case *model.Text:
		return m.text(field, t)
	case *model.Bytes:
		if end := t.Extent.Terminator; end != nil {
			return call("r.ReadBytesUntil", wordLiteral(end), len(end), label(field))
		}
		return call("r.ReadBytes", m.byteSize(field, t.Extent, 1))
	}
	record := model.RecordOf(t)
	return fmt.Sprintf("Read%s(ref r%s)", names.Pascal(record.Name), m.extraArguments(record))
}

func (m *readMethod) number(t *model.Int, field string) string {
	return m.fromWire(t, call("r.Read"+wireMethod(t.Wire, t.Endian), label(field)), scalarType(t.Wire), "")
}

// fromWire turns the number on the wire, of the C# type from, into the member's.
func (m *readMethod) fromWire(t *model.Int, number, from, part string) string {
	fits := t.Member.Range().Intersect(model.I64.Range())
	if t.Offset != 0 {
		number, from = plus(convert("long", from, number), -t.Offset), "long"
	}
	switch {
	case !narrows(t):
	case t.Wire == model.U64:
		number, from = call("r.NarrowUnsigned", number, fits.Max, label(part)), "ulong"
	case from == "ulong":
		number, from = call("r.Narrow", cast("long", number), fits.Min, fits.Max, label(part)), "long"
	default:
		number, from = call("r.Narrow", number, fits.Min, fits.Max, label(part)), "long"
	}
	return convert(m.typeName(t), from, number)
}

// narrows reports whether the wire can hold a number that the member cannot.
func narrows(t *model.Int) bool { return !t.Member.Range().Covers(t.Decoded()) }

func (m *readMethod) text(field string, t *model.Text) string {
	charset, unit := m.charset(t.Charset), t.Charset.Unit()
	switch end := t.Extent.Terminator; {
	case t.NulTerminated():
		return call("r.ReadNulText", charset, label(field))
	case end != nil:
		return call("r.ReadTextUntil", charset, wordLiteral(end), len(end), label(field))
	case t.Extent.Kind == model.Fixed:
		return call("r.ReadFixedText", charset, t.Extent.N*unit, label(field))
	case t.CountsBytes:
		unit = 1
	}
	if t.Nul {
		return call("r.ReadTextWithNul", charset, m.byteSize(field, t.Extent, unit))
	}
	return call("r.ReadText", charset, m.byteSize(field, t.Extent, unit))
}

// byteSize returns the size of text or bytes that have no terminator.
func (m *readMethod) byteSize(field string, e model.Extent, unit int) string {
	if e.Kind == model.ToEnd {
		return call("r.Rest", label(field))
	}
	count, next := m.length(field, e)
	if unit > 1 {
		return fmt.Sprintf("%d * %s", unit, call("r.Fit", count, unit, next))
	}
	return call("r.Fit", count, unit, next)
}

// length is count for a Fixed or Counted extent. It sets the sentinels, whose length is zero.
func (m *readMethod) length(field string, e model.Extent) (expression, nextLabel string) {
	if e.Kind == model.Fixed {
		return fmt.Sprint(e.N), label(field)
	}
	count, next := m.count(e.Count, field)
	if len(e.Sentinels) == 0 {
		return count, next
	}
	local := m.locals.add(field, "Count")
	m.linef("ulong %s = %s;", local, count)
	var anySet string
	for i, sentinel := range e.Sentinels {
		m.linef("%s = %s == %s;", m.member(sentinel.Member), local, hexLiteral(sentinel.Value.Bits(), 1))
		if i > 0 {
			anySet += " || "
		}
		anySet += m.member(sentinel.Member)
	}
	return anySet + " ? 0 : " + local, next
}

func (m *readMethod) list(target, field string, t *model.List) {
	switch {
	case t.Packed:
		m.packedList(target, field, t)
	case t.Extent.Kind == model.Fixed || t.Extent.Kind == model.Counted:
		m.countedList(target, field, t)
	default:
		m.openList(target, field, t)
	}
}

func (m *readMethod) countedList(target, field string, t *model.List) {
	count, next := m.length(field, t.Extent)
	fit := call("r.Fit", count, model.Sizer{}.Type(t.Item).Min, next)
	m.linef("%s = %s;", target, newArray(m.typeName(t.Item), fit))
	index := m.loopIndex()
	m.open("for (int %[1]s = 0; %[1]s < %[2]s.Length; %[1]s++)", index, target)
	m.loops++
	if readsSafely(t.Item) {
		m.value(target+"["+index+"]", "", t.Item)
	} else {
		m.do("r.Enter", enterArguments(field, index)...)
		m.value(target+"["+index+"]", "", t.Item)
		m.do("r.Leave")
	}
	m.loops--
	m.close()
}

// readsSafely reports whether an item cannot fail once its bytes are known to be there.
func readsSafely(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int:
		return !narrows(t)
	case *model.Bool, *model.Float:
		return true
	}
	return false
}

// openList reads up to a terminator or the end.
func (m *readMethod) openList(target, field string, t *model.List) {
	items, itemType := m.locals.add(field, "Items"), m.typeName(t.Item)
	m.linef("var %s = new List<%s>();", items, itemType)
	more := "r.Remaining > 0"
	if end := t.Extent.Terminator; end != nil {
		start := m.locals.add(field, "Start")
		m.linef("int %s = r.Position;", start)
		more = "!" + call("r.TakeTerminator", wordLiteral(end), len(end), start, label(field))
	}
	m.open("while (%s)", more)
	m.do("r.Enter", enterArguments(field, items+".Count")...)
	if _, isList := t.Item.(*model.List); isList {
		item := m.locals.add(field, "Item")
		m.linef("%s %s;", itemType, item)
		m.value(item, "", t.Item)
		m.do(items+".Add", item)
	} else {
		m.do(items+".Add", m.expression("", t.Item))
	}
	m.do("r.Leave")
	m.close()
	m.gap()
	m.linef("%s = %s.ToArray();", target, items)
}

func (m *readMethod) packedList(target, field string, t *model.List) {
	item := t.Item.(*model.Int)
	var count, next string
	if c := t.Extent.Count; c != nil && !c.Apart {
		count = m.fromWire(c.Int, call("r.ReadBits", c.Int.Wire.Bits, label(field)), "uint", "")
	} else {
		count, next = m.length(field, t.Extent)
	}
	m.linef("%s = %s;", target, newArray(m.typeName(item), call("r.FitBits", count, item.Wire.Bits, next)))
	index := m.loopIndex()
	m.open("for (int %[1]s = 0; %[1]s < %[2]s.Length; %[1]s++)", index, target)
	m.linef("%s[%s] = %s;", target, index, m.fromWire(item, call("r.ReadBits", item.Wire.Bits), "uint", ""))
	m.close()
	m.gap()
	m.do("r.EndBits")
}
