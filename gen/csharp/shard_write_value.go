package csharp

import (
	"fmt"
	"math"
	"strings"

	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// value writes source. The field's name is empty for a list's item, which the path already names.
func (m *writeMethod) value(source, field string, t model.Type) {
	if extent := model.ExtentOf(t); extent != nil && len(extent.Sentinels) > 0 {
		m.sentinels(source, field, t)
		return
	}
	m.plainValue(source, field, t)
}

func (m *writeMethod) plainValue(source, field string, t model.Type) {
	switch t := t.(type) {
	case *model.Int:
		m.checkRange(source, field, t)
		m.do("w.Write"+wireMethod(t.Wire, t.Endian), m.toWire(t, source, scalarType(t.Wire)))
	case *model.Bool:
		m.do("w.Write"+wireMethod(t.Wire, t.Endian), cast(scalarType(t.Wire), source+" ? 1 : 0"))
	case *model.Float:
		m.checkFloat(source, field, t)
		m.do("w.Write"+floatMethod(t), source)
	case *model.Text:
		m.text(source, field, t)
	case *model.Bytes:
		m.bytes(source, field, t.Extent)
	case *model.List:
		m.gap()
		m.list(source, field, t)
		m.gap()
	default:
		record := model.RecordOf(t)
		if field != "" {
			m.do("w.Enter", label(field))
		}
		m.linef("Write%s(ref w, %s%s);", names.Pascal(record.Name), source, m.extraArguments(record))
		if field != "" {
			m.do("w.Leave")
		}
	}
}

// toWire returns the number on the wire as the C# type to.
func (m *writeMethod) toWire(t *model.Int, source, to string) string {
	if t.Offset != 0 {
		return convert(to, "long", plus(cast("long", source), t.Offset))
	}
	return convert(to, m.typeName(t), source)
}

func isLimited(t *model.Int) bool { return !t.Allowed.Covers(t.Member.Range()) }

func (m *writeMethod) checkRange(source, field string, t *model.Int) {
	if !isLimited(t) {
		return
	}
	check, wide := "w.CheckRange", "long"
	if t.Member == model.U64 {
		check, wide = "w.CheckUnsignedRange", "ulong"
	}
	if t.Enum != nil {
		source = cast(wide, source)
	}
	m.do(check, source, t.Allowed.Min, t.Allowed.Max, label(field))
}

// checkFloat is written so that NaN fails.
func (m *writeMethod) checkFloat(source, field string, t *model.Float) {
	limit := func(operator, words string, bound *float64) {
		if bound != nil {
			literal := floatLiteral(t, *bound)
			problem := "it must be " + words + " " + literal[:len(literal)-1]
			m.do("w.Require", source+" "+operator+" "+literal, stringLiteral(problem), label(field))
		}
	}
	limit(">=", "at least", t.Min)
	limit("<=", "at most", t.Max)
}

// sentinels writes the count of the sentinel that is set, or else the value.
func (m *writeMethod) sentinels(source, field string, t model.Type) {
	extent := model.ExtentOf(t)
	m.gap()
	for i, sentinel := range extent.Sentinels {
		keyword := "if"
		if i > 0 {
			keyword = "else if"
		}
		m.open("%s (%s)", keyword, m.member(sentinel.Member))
		m.do("w.Require", m.isZero(source, t), stringLiteral("it must be empty when "+sentinel.Member.Name+" is set"), label(field))
		for _, other := range extent.Sentinels[i+1:] {
			problem := sentinel.Member.Name + " and " + other.Member.Name + " are both set"
			m.do("w.Require", "!"+m.member(other.Member), stringLiteral(problem), label(field))
		}
		m.putCount(extent.Count, hexLiteral(sentinel.Value.Plus(extent.Count.Int.Offset).Bits(), 1))
		m.close()
	}
	m.open("else")
	m.plainValue(source, field, t)
	m.close()
	m.gap()
}

// extentCount is checkedCount for an extent, whose length must not be a sentinel's.
func (m *writeMethod) extentCount(e model.Extent, length, field string) string {
	for _, sentinel := range e.Sentinels {
		if sentinel.Value.Bits() <= math.MaxInt32 {
			problem := fmt.Sprintf("a length of %s would be read as %s", sentinel.Value, sentinel.Member.Name)
			m.do("w.Require", fmt.Sprintf("%s != %s", length, sentinel.Value), stringLiteral(problem), label(field))
		}
	}
	return m.checkedCount(e.Count, length, field)
}

func (m *writeMethod) text(source, field string, t *model.Text) {
	function, unit, e := "w.WriteText", t.Charset.Unit(), t.Extent
	if t.Nul || t.NulTerminated() {
		function = "w.WriteNulText"
	}
	write := call(function, source, m.charset(t.Charset), label(field))
	switch {
	case t.NulTerminated() || e.Kind == model.ToEnd:
		m.line(write + ";")
	case e.Kind == model.Terminated:
		m.do("w.Terminate", write, unit, wordLiteral(e.Terminator), len(e.Terminator), label(field))
	case e.Kind == model.Fixed:
		m.do("w.PadText", write, e.N*unit, label(field))
	default:
		m.gap()
		if !e.Count.Apart {
			m.reserve(e.Count, field+"Length")
		}
		if unit > 1 && !t.CountsBytes {
			write += fmt.Sprint(" / ", unit)
		}
		length := m.locals.add(field, "Length")
		m.linef("int %s = %s;", length, write)
		m.fill(e.Count, m.extentCount(e, length, field))
		m.gap()
	}
}

func (m *writeMethod) bytes(source, field string, e model.Extent) {
	write := call("w.WriteBytes", source)
	switch e.Kind {
	case model.Fixed:
		m.do("w.WriteFixedBytes", source, e.N, label(field))
	case model.Terminated:
		m.do("w.Terminate", write, 1, wordLiteral(e.Terminator), len(e.Terminator), label(field))
	case model.Counted:
		m.putCount(e.Count, m.extentCount(e, call("LengthOf", source), field))
		fallthrough
	default:
		m.line(write + ";")
	}
}

func (m *writeMethod) list(source, field string, t *model.List) {
	index, e := m.loopIndex(), t.Extent
	length, item := call("LengthOf", source), source+"["+index+"]"
	switch {
	case e.Kind == model.Fixed:
		m.do("w.CheckLength", source, e.N, label(field))
		length, item = fmt.Sprint(e.N), call("ItemAt", source, index)
	case e.Kind == model.Counted && t.Packed && !e.Count.Apart:
		m.do("w.WriteBits", m.extentCount(e, length, field), e.Count.Int.Wire.Bits)
	case e.Kind == model.Counted:
		m.putCount(e.Count, m.extentCount(e, length, field))
	}
	m.open("for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++)", index, length)
	m.loops++
	if writesSafely(t.Item) && e.Terminator == nil {
		m.listItem(item, field, t)
	} else {
		m.do("w.Enter", enterArguments(field, index)...)
		m.listItem(item, field, t)
		m.do("w.Leave")
	}
	m.loops--
	m.close()
	m.gap()
	if e.Terminator != nil {
		m.constant(e.Terminator)
	}
	if t.Packed {
		m.do("w.EndBits")
	}
}

func (m *writeMethod) listItem(item, field string, t *model.List) {
	if strings.HasPrefix(item, "ItemAt") && model.ExtentOf(t.Item) != nil {
		local := m.locals.add(field, "Item")
		m.linef("var %s = %s;", local, item)
		item = local
	}
	switch end := t.Extent.Terminator; {
	case t.Packed:
		number := t.Item.(*model.Int)
		m.checkRange(item, "", number)
		m.do("w.WriteBits", m.toWire(number, item, "ulong"), number.Wire.Bits)
	case end != nil:
		start := m.locals.add("", "ItemStart")
		m.linef("int %s = w.Position;", start)
		m.value(item, "", t.Item)
		m.do("w.CheckItemStart", start, wordLiteral(end), len(end))
	default:
		m.value(item, "", t.Item)
	}
}

// writesSafely reports whether every value of the type can be written.
func writesSafely(t model.Type) bool {
	switch t := t.(type) {
	case *model.Int:
		return !isLimited(t)
	case *model.Float:
		return t.Min == nil && t.Max == nil
	case *model.Bool:
		return true
	}
	return false
}
