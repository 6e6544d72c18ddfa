package codec

import (
	"encoding/binary"
	"fmt"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/gen/plan"
	"github.com/pktgen/pktgen/internal/model"
)

// bits is a number as the wire has it.
type bits struct {
	expression string
	typeName   string // an unsigned one
	offset     string // of its field, for a fault
}

// number reads a number that stands alone, and lets use print what becomes of it.
// That reports whether it may refuse the number.
func (m *readMethod) number(form model.Form, use func(bits) (mayRefuse bool)) {
	switch form := form.(type) {
	case model.Word:
		offset := m.here()
		expression, typeName := getWord(form, "b", m.take(form.Bytes()))
		if use(bits{expression, typeName, offset}) {
			m.flush() // or a later field that is cut off would be blamed first
		}
		return
	case model.Varint:
		m.flush()
		word, end := m.locals.Add(m.field, "Bits"), m.locals.Add(m.field, "End")
		m.Linef("ulong %s;", word)
		m.Linef("int %s = r.Varint(at, %d, out %s);", end, form.Scalar.Bits, word)
		m.refuseIf(end+" < 0", "r.Fault", "at")
		if form.Zigzag {
			word = cs.Call("FromZigzag", word)
		}
		use(bits{word, "ulong", "at"})
		m.Linef("at = %s;", end)
		return
	case model.BitField, model.Token:
	}
	panic(model.Unhandled{Case: form})
}

// assignInt turns a number on the wire into a member's.
func (m *readMethod) assignInt(target string, t *model.Int, found bits) (mayRefuse bool) {
	number, from, wire := found.expression, found.typeName, t.Form.Holds()
	switch {
	case wire.Signed && isOdd(wire):
		number, from = cs.Call("SignExtend", number, wire.Bits), "long"
	case wire.Signed:
		number, from = cs.Cast(cs.ScalarType(wire), number), cs.ScalarType(wire)
	}
	if t.Offset != 0 {
		number, from = cs.Plus(cs.Convert("long", from, number), -t.Offset), "long"
	}
	mayRefuse = !t.Member.Range().Covers(t.Decoded())
	if mayRefuse {
		stored := m.locals.Add(m.field, "Stored")
		m.statement("%s %s = %s;", from, stored, number)
		m.refuseIf(cs.Outside(stored, t.Decoded(), t.Member.Range()), cs.Call("r.Outside", stored, spellRange(t.Member.Range())), found.offset)
		number = stored
	}
	m.statement("%s = %s;", target, cs.Convert(m.TypeName(t), from, number))
	m.checkLimits(target, t, found.offset)
	return mayRefuse
}

// scalar reads an *Int, a *Bool or a *Float.
func (m *readMethod) scalar(target string, t model.Type) {
	switch t := t.(type) {
	case *model.Int:
		m.number(t.Form, func(found bits) bool { return m.assignInt(target, t, found) })
		return
	case *model.Bool:
		m.number(t.Form, func(found bits) bool {
			m.statement("%s = %s != 0;", target, found.expression)
			return false
		})
		return
	case *model.Float:
		m.number(floatWord(t), func(found bits) bool {
			m.statement("%s = %sOf(%s);", target, floatName(t), found.expression)
			m.checkLimits(target, t, found.offset)
			return false
		})
		return
	case *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested,
		*model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: t})
}

func (m *readMethod) constant(c *model.Const, isOpcode bool) {
	form, isVarint := model.FormOf(c.Type).(model.Varint)
	if !isVarint {
		sign := map[bool]string{false: "=", true: "!"}[isOpcode]
		m.layout = append(m.layout, fmt.Sprintf("%s%s%X", c.Name, sign, c.Bytes))
		m.run.addConstant(c.Bytes)
		return
	}
	want, _ := binary.Uvarint(c.Bytes)
	form.Zigzag = false // the bits are compared as they are
	m.number(form, func(found bits) bool {
		m.expect(found, want, isOpcode)
		return true
	})
}

func (m *readMethod) expect(found bits, want uint64, isOpcode bool) {
	fault := map[bool]string{false: "r.Mismatch", true: "r.OtherOpcode"}[isOpcode]
	m.refuseIf(cs.Grouped(found.expression)+" != "+cs.Hex(want, 1), cs.Call(fault, found.expression, cs.Hex(want, 1)), found.offset)
}

// split reads a split word, of which opcode may be a part.
func (m *readMethod) split(s *model.Split, opcode *model.Part) {
	counts := map[*model.Part]string{}
	for _, part := range s.Parts {
		if part.Count != nil {
			counts[part] = m.declareCount(part.Count)
		}
	}
	m.about(s.Parts[0].Name)
	m.unlessAtEnd(func() {
		if plan.IsPadding(s) {
			m.take(s.Form.Bytes())
			return
		}
		m.number(s.Form, func(found bits) (mayRefuse bool) {
			word := bits{m.locals.Add("", "Word"), arithmeticType(s.Form), found.offset}
			m.statement("%s %s = %s;", word.typeName, word.expression, found.expression)
			for _, part := range s.Parts {
				mayRefuse = m.part(part, s, word, counts[part], part == opcode) || mayRefuse
			}
			return mayRefuse
		})
	})
}

func (m *readMethod) part(part *model.Part, s *model.Split, word bits, count string, isOpcode bool) (mayRefuse bool) {
	m.about(part.Name)
	found := bits{extractPart(word.expression, s.Form.Scalar.Bits, part), word.typeName, word.offset}
	if part.Const != nil {
		m.expect(found, *part.Const, isOpcode)
		return true
	}
	switch t := part.Type.(type) {
	case nil: // padding
		return false
	case *model.Bool:
		m.statement("%s = (%s & %s) != 0;", m.member(part.Member), word.expression, cs.Hex(plan.PartMask(part), s.Form.Bytes()))
		return false
	case *model.Int:
		if part.Count != nil {
			m.assignCount(count, part.Count, found)
		} else {
			m.inMember(part.Member, t, func() { mayRefuse = m.assignInt(m.member(part.Member), t, found) })
		}
		return mayRefuse
	case *model.Float, *model.Text, *model.Bytes, *model.List, *model.Struct, *model.Nested,
		*model.Map, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID:
	}
	panic(model.Unhandled{Case: part.Type})
}
