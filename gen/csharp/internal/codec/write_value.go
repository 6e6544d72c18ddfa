package codec

import (
	"fmt"
	"math"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// value writes source.
func (m *writeMethod) value(source string, t model.Type) {
	if extent := model.ExtentOf(t); extent != nil && len(extent.Sentinels) > 0 {
		m.sentinels(source, t)
		return
	}
	m.plainValue(source, t)
}

func (m *writeMethod) plainValue(source string, t model.Type) {
	switch t := t.(type) {
	case *model.Int:
		m.putNumber(t.Form, m.checkedInt(source, t))
	case *model.Bool:
		m.putNumber(t.Form, number{source + " ? 1 : 0", "int"})
	case *model.Float:
		m.checkLimits(source, t)
		m.put(floatWord(t), cs.Call("BitsOf"+floatName(t), source))
	case *model.Text:
		m.text(source, t)
	case *model.Bytes:
		m.bytes(source, t.Extent)
	case *model.List:
		m.list(source, t)
	case *model.Struct:
		m.inner(source, t.Record, m.writerOf(t.Record, ""))
	case *model.Nested:
		m.inner(source, t.Packet.Record, m.packetWriter(t.Packet, true))
	case *model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
		panic(model.Unhandled{Case: t})
	default:
		panic(model.Unhandled{Case: t})
	}
}

// inner writes a record inside this one.
func (m *writeMethod) inner(source string, r *model.Record, writer string) {
	m.flush()
	m.Linef("at = %s(ref w, at, %s%s);", writer, source, m.extraArguments(r))
	m.refuseIf("at < 0", "w.Fault")
}

// sentinels writes the count of the sentinel that is set, or else the value.
func (m *writeMethod) sentinels(source string, t model.Type) {
	extent := model.ExtentOf(t)
	count := extent.Count
	m.flush()
	m.Gap()
	keyword := "if"
	for i, sentinel := range extent.Sentinels {
		m.Open("%s (%s)", keyword, m.member(sentinel.Member))
		m.require(m.hasValue(source, t), "it must be empty when "+sentinel.Member.Name+" is set")
		for _, other := range extent.Sentinels[i+1:] {
			m.require(m.member(other.Member), sentinel.Member.Name+" and "+other.Member.Name+" are both set")
		}
		m.scope(func() { m.putCount(count, number{cs.Hex(sentinel.Wire.Bits(), 1), "int"}) })
		m.Close()
		keyword = "else if"
	}
	m.Open("else")
	m.scope(func() { m.plainValue(source, t) })
	m.Close()
	m.Gap()
}

// extentCount is checkedCount for an extent, whose length must not be a sentinel's.
func (m *writeMethod) extentCount(e model.Extent, length string) number {
	for _, sentinel := range e.Sentinels {
		if sentinel.Value.Bits() <= math.MaxInt32 {
			m.require(fmt.Sprintf("%s == %s", length, sentinel.Value), fmt.Sprintf("a length of %s would be read as %s", sentinel.Value, sentinel.Member.Name))
		}
	}
	return m.checkedCount(e.Count.Int, length)
}

func (m *writeMethod) text(source string, t *model.Text) {
	e, unit := t.Extent, t.Charset.Unit()
	if e.Kind == model.Counted && !e.Count.Apart {
		m.reserve(e.Count, m.field+"Length")
	}
	m.flush()
	var start string
	if !t.NulTerminated() && e.Kind != model.ToEnd {
		start = m.position(m.field, "Start")
	}
	m.Linef("at = w.%s(at, %s);", charsetName(t.Charset), source)
	m.refuseIf("at < 0", "w.Fault")
	if t.Nul || t.NulTerminated() {
		m.run.addConstant(make([]byte, unit))
	}
	switch {
	case start == "":
	case e.Kind == model.Terminated:
		m.terminate(start, e.Terminator, unit)
	case e.Kind == model.Fixed:
		m.flush()
		m.Linef("at = w.PadText(%s, at, %d);", start, e.N*unit)
		m.refuseIf("at < 0", "w.Fault")
	default:
		m.flush()
		length := "at - " + start
		if plan.CountUnit(t) > 1 {
			length = fmt.Sprintf("(%s) / %d", length, unit)
		}
		m.fill(e.Count, m.extentCount(e, m.measured(length)))
	}
}

// terminate ends the bytes from start on with a terminator, which a reader seeks every step bytes.
func (m *writeMethod) terminate(start string, terminator []byte, step int) {
	m.run.addConstant(terminator)
	m.flush()
	size := len(terminator)
	m.require(cs.Call("w.EndsEarly", start, cs.Plus("at", -int64(size)), wordLiteral(terminator), size, step), "it holds its terminator")
}

// array declares a local for an array, in which null has become empty.
func (m *writeMethod) array(source, itemType string) string {
	local := m.locals.Add(m.field, "List")
	m.Linef("var %s = %s ?? Empty<%s>.List;", local, source, itemType)
	return local
}

// checkLength lets null pass, which stands for zeros.
func (m *writeMethod) checkLength(source string, length int) {
	m.refuseIf(fmt.Sprintf("%[1]s != null && %[1]s.Length != %[2]d", source, length), cs.Call("w.NotOfLength", length, source+".Length"))
}

func (m *writeMethod) bytes(source string, e model.Extent) {
	appendAll := func(data string) {
		m.flush()
		m.Linef("at = w.Append(at, %s);", data)
	}
	switch e.Kind {
	case model.Fixed:
		m.checkLength(source, e.N)
		m.flush()
		m.Linef("at = %[1]s == null ? w.Zeros(at, %[2]d) : w.Append(at, %[1]s);", source, e.N)
	case model.Terminated:
		start := m.position(m.field, "Start")
		appendAll(m.array(source, "byte"))
		m.terminate(start, e.Terminator, 1)
	case model.Counted:
		data := m.array(source, "byte")
		m.putCount(e.Count, m.extentCount(e, data+".Length"))
		appendAll(data)
	case model.ToEnd:
		appendAll(m.array(source, "byte"))
	case model.SelfDescribing:
		panic(model.Unhandled{Case: e.Kind})
	}
}
